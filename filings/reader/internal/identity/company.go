package identity

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

const legalForm = `(?:Inc|Incorporated|Corp|Corporation|Company|Co|Ltd|Limited|LLC|L\.?P|plc|p\.l\.c|N\.?V|S\.?A|SE|AG|Trust|Bancorp|Holdings|Group)`

var (
	endsLegally = lazy.Regexp(`(?i)^[\pL\d].{0,70}[ ,]` + legalForm + `\.?$`)
	// legalName matches capitalised words that end in a legal form.
	legalName   = lazy.Regexp(`((?:[A-Z\d][\pL\d.'’-]*,? (?:& )?){1,5}(?:Inc\.?|INC\.?|Incorporated|Corp\.|Corporation|CORPORATION|Company|COMPANY|Co\.|Ltd\.?|Limited|plc|PLC|N\.V\.|S\.A\.))(?:\W|$)`)
	fileNumber  = lazy.Regexp(`(?i)^.*\b(?:commission )?file (?:number|no\.?)s?:? ?[\d-]*\.?|^\W*number [\d-]+`)
	fieldName   = lazy.Regexp(`(?i)^(?:company|registrant|issuer)(?: name)?: `)
	nameNote    = lazy.Regexp(`(?i)\(?\s*(?:exact\s*name\s*of|name\s*of\s*(?:the )?(?:registrant|small business issuer|issuer)).*`)
	formerNote  = lazy.Regexp(`(?i)\(?\s*former\s*name.*`)
	coverWords  = lazy.Regexp(`(?i)\b(?:pursuant|report|period|commission|section|act of|form|number|registrant|ended|mark one|check)\b|\.(?:jpg|gif|png)|logo`)
	listedRow   = lazy.Regexp(`\b([A-Z]{1,5}(?:[./-][A-Z])?)[”"]? (?:The |THE )?(?:New York|NEW YORK|NYSE|Nasdaq|NASDAQ|Cboe|CBOE|OTC|Chicago)`)
	listedTable = lazy.Regexp(`(?i)12 ?\(b\) of the|trading\s*symbol`)
	symbolNote  = lazy.Regexp(`(?i:under the (?:ticker |trading |stock )?symbol|ticker symbol(?: is)?):? ?[“"]?([A-Z]{1,5}(?:\.[A-Z])?)\b`)
	ticker      = lazy.Regexp(`^[A-Z]{1,5}(?:-[A-Z])?$`)
	stockWords  = lazy.Regexp(`(?i)common|ordinary|capital stock|american deposit|\bADSs?\b|units|beneficial interest|class [a-c]\b`)
	otherWords  = lazy.Regexp(`(?i)preferred (?:stock|shares?|units)(?:[^ ]| [^p]|$)|preference|\bnotes?\b|debenture|^\W*(?:redeemable )?warrants?|^\W*rights?\b|\bbonds?\b|^\W*units, each`)
)

func isLegalName(text string) bool { return endsLegally().MatchString(text) }

func isCommonStock(title string) bool {
	return stockWords().MatchString(title) && !otherWords().MatchString(title)
}

// addTicker adds a symbol in EDGAR's spelling, unless it is no symbol.
func addTicker(tickers []string, symbol string) []string {
	symbol = strings.NewReplacer(".", "-", "/", "-", " ", "-").Replace(strings.ToUpper(strings.Trim(symbol, `“”". `)))
	if !ticker().MatchString(symbol) || slices.Contains(tickers, symbol) || slices.Contains([]string{"N-A", "NONE", "NYSE", "THE", "LLC", "INC", "STOCK", "SHARE", "VALUE"}, symbol) {
		return tickers
	}
	return append(tickers, symbol)
}

// registrant returns the name above the cover's note "Exact name of registrant",
// or else the first line that is a legal name. A logo in its place gives nothing.
func (c cover) registrant() string {
	for i, line := range c.lines {
		if nameNote().MatchString(line.Plain()) {
			if name := c.above(i, nameNote().ReplaceAllString(line.Plain(), "")); name != "" {
				return name
			}
			break
		}
	}
	for _, line := range opening(c.lines, 1200) {
		if strings.Contains(layout.Letters(line.Text), "12b") {
			break
		}
		texts := []string{line.Plain()}
		for _, cell := range line.Cells {
			texts = append(texts, cell.Text)
		}
		for _, text := range slices.Backward(texts) {
			if name := tidyName(text); isLegalName(name) && !coverWords().MatchString(name) {
				return name
			}
		}
	}
	return ""
}

// above returns the name that a note on line i explains: the rest of that line, or the text before it.
func (c cover) above(i int, rest string) string {
	name := tidyName(rest)
	for j := i - 1; name == "" && j >= max(0, i-4); j-- {
		if name = tidyName(c.lines[j].Plain()); name == "" && c.lines[j].Plain() != "" {
			return ""
		}
	}
	if len(name) > 100 || len(name) < 2 || coverWords().MatchString(name) || len(layout.Dates(name)) > 0 || !strings.ContainsFunc(name, isCapital) {
		return ""
	}
	return name
}

func isCapital(r rune) bool { return r >= 'A' && r <= 'Z' }

func tidyName(text string) string {
	text = fileNumber().ReplaceAllString(fieldName().ReplaceAllString(text, ""), "")
	return strings.Trim(strings.NewReplacer(" .", ".", " ,", ",", "®", "").Replace(text), " ,-–—")
}

func (c cover) formerNames() []string {
	for i, line := range c.lines {
		if text := line.Plain(); formerNote().MatchString(text) {
			if name := c.above(i, formerNote().ReplaceAllString(text, "")); isLegalName(name) {
				return []string{name}
			}
		}
	}
	return nil
}

// symbols reads the cover's table of listed securities.
func (c cover) symbols() []string {
	from := listedTable().FindStringIndex(c.text)
	if from == nil {
		return nil
	}
	table, _, _ := strings.Cut(c.text[from[0]:], "ndicate by")
	if !strings.Contains(strings.ToLower(table), "symbol") {
		return nil
	}
	var tickers []string
	previous := 0
	for _, m := range listedRow().FindAllStringSubmatchIndex(table, -1) {
		if isCommonStock(table[previous:m[0]]) {
			tickers = addTicker(tickers, table[m[2]:m[3]])
		}
		previous = m[1]
	}
	return tickers
}

// statedSymbols finds the symbol in the text of a report from before covers gave it.
func statedSymbols(lines []layout.Line) []string {
	for i, line := range lines {
		if !strings.Contains(line.Text, "symbol") {
			continue
		}
		text := layout.Join(lines[max(0, i-2):min(len(lines), i+2)])
		if m := symbolNote().FindStringSubmatchIndex(text); m != nil && ownStock().MatchString(text[max(0, m[0]-250):m[0]]) {
			return addTicker(nil, text[m[2]:m[3]])
		}
	}
	return nil
}

var ownStock = lazy.Regexp(`(?i)\b(?:our|company.s|registrant.s) (?:class [a-c] )?(?:common|ordinary) (?:stock|shares)|\bcompany.s $`)

// commonestName returns the legal name that the start of a document uses most.
func commonestName(lines []layout.Line) string {
	counts, best := map[string]int{}, ""
	for _, m := range legalName().FindAllStringSubmatch(start(lines, 40_000), -1) {
		name := m[1]
		if year, rest, _ := strings.Cut(name, " "); layout.IsYear(year) {
			name = rest
		}
		if first, _, _ := strings.Cut(strings.TrimPrefix(name, "The "), " "); first == "Company" || slices.Contains([]string{"Our", "THE", "Total", "Parent"}, first) {
			continue
		}
		if counts[name]++; counts[name] > counts[best] {
			best = name
		}
	}
	return best
}
