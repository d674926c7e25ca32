package identity

import (
	"cmp"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

const exchange = `(?:NYSE|NASDAQ|Nasdaq|New York Stock Exchange|OTCQX|OTCQB)[\w ]{0,22}`

var (
	listing      = lazy.Regexp(exchange + `: ?([A-Z]{1,5}(?:\.[A-Z])?)\b(?:, ([A-Z]{1,5}(?:\.[A-Z])?)\))?`)
	nameListed   = lazy.Regexp(`((?:[A-Z\d][\pL\d.'’-]*,? (?:& |of |and )?){1,6}(?:plc |p\.l\.c\. )?)(?:\([^()]{0,50}\) )?[(\[](?:` + exchange + `: ?[A-Z]|[A-Z]{1,5}\) (?:Q[1-4]|CEO|Earnings))`)
	bareSymbol   = lazy.Regexp(`\(([A-Z]{1,5}(?:\.[A-Z])?)\) (?:Q[1-4]|CEO|Earnings)`)
	headline     = lazy.Regexp(`^(.{2,60}?),? (?i:reports|announces|delivers|posts|releases)\b`)
	titled       = lazy.Regexp(`^(.{2,50}?)[ ,:–—-]+(?i:Q[1-4]\b|[1-4]Q|FY ?\d|(?:first|second|third|fourth)[ -]quarter|fiscal\b|earnings\b|investor\b|20\d\d\b)`)
	aboutHeading = lazy.Regexp(`^(?:About|ABOUT) ([A-Z\d].{1,50}?):?$`)
	announcement = lazy.Regexp(`(?i)\btoday,? (?:announced|reported|released|reports|announces)|\b(?:announced|reported|released) today|business wire|prnewswire|globe newswire|for immediate release|^\W*(?:news|press) release`)
	results      = lazy.Regexp(`(?i)\b(?:reports|announces|delivers|posts)\b.{0,80}\b(?:results|earnings|quarter)`)
	contacts     = lazy.Regexp(`(?i)forward-looking statements|investor relations|media contact`)
	call         = lazy.Regexp(`(?i)transcript|earnings call|conference call|prepared remarks`)
	speaker      = lazy.Regexp(`(?i)^(?:operator(?:$| ?[:\[(–—-])|question-and-answer|questions? (?:and|&) answers?|(?:call|corporate|company) participants)|\b(?:next|first) question (?:comes|is) from`)
	deck         = lazy.Regexp(`(?i)\b(?:presentation|slides|investor day)\b`)
	dateline     = lazy.Regexp(`^.*(?:--|[—–]|\)|/|\d{4} ?-?) ?`)
)

// withoutCover identifies a release, deck, transcript or note.
func withoutCover(clues Clues, h filings.Header, exhibit string) filings.Header {
	lines := clues.Lines
	text := start(lines, 3000)
	h.Kind = kindOf(clues, text, exhibit)
	fill(&h, filings.Header{Company: subject(lines, text, h.Kind)})
	if h.Kind == filings.KindNotes {
		h.FiscalYear, h.FiscalQuarter = namedPeriod(start(opening(lines, 1), 150))
		return h
	}
	fill(&h, reported(lines))
	h.PeriodEnd = h.Covers
	if h.Kind != filings.KindSlides {
		h.Filed = issued(text, h.Covers)
	}
	return h
}

func kindOf(clues Clues, text, exhibit string) filings.Kind {
	lines := clues.Lines
	title := text[:min(len(text), 400)]
	turns := 0
	for _, line := range opening(lines, 60_000) {
		if plain := line.Plain(); speaker().MatchString(plain[:min(len(plain), 120)]) {
			turns++
		}
	}
	announces := announcement().MatchString(text)
	switch {
	case turns >= 2 && call().MatchString(text) || turns >= 4 || turns > 0 && call().MatchString(title) && !announces:
		return filings.KindTranscript
	case !announces && (clues.Landscape || deck().MatchString(title) && len(lines) > 0 && lines[len(lines)-1].Page >= 3):
		return filings.KindSlides
	case exhibit != "":
		return filings.KindRelease
	case announces && (listing().MatchString(text) || isOfficial(lines) || results().MatchString(title) && hasFigures(lines)):
		return filings.KindRelease
	case results().MatchString(title) && isOfficial(lines), headlinesResults(lines) && hasStatement(lines):
		return filings.KindRelease
	}
	return filings.KindNotes
}

func hasFigures(lines []layout.Line) bool {
	rows := 0
	for _, line := range lines {
		if line.Amounts() >= 2 {
			rows++
		}
	}
	return rows >= 15
}

// isOfficial reports whether a text has the small print that companies add and note-takers don't.
func isOfficial(lines []layout.Line) bool {
	return contacts().MatchString(start(lines, 60_000))
}

// subject returns the company that a document without a cover is about, if it makes that plain.
func subject(lines []layout.Line, text string, kind filings.Kind) (c filings.Company) {
	if kind == filings.KindNotes {
		// Notes mention many companies. Only their title says which they are about.
		text = start(opening(lines, 1), 150)
	}
	if m := nameListed().FindStringSubmatch(text); m != nil {
		c.Name = tidyName(dateline().ReplaceAllString(m[1], ""))
	}
	whole := text
	if kind == filings.KindRelease {
		whole = start(lines, 60_000)
	}
	if m := listing().FindStringSubmatch(whole); m != nil {
		c.Tickers = addTicker(addTicker(nil, m[1]), m[2])
	} else if m := bareSymbol().FindStringSubmatch(text); m != nil {
		c.Tickers = addTicker(nil, m[1])
	}
	if kind == filings.KindNotes {
		if m := legalName().FindStringSubmatch(text); m != nil && c.Name == "" {
			c.Name = m[1]
		}
		c.Name = afterFiller(c.Name)
		return c
	}
	short := shortName(lines)
	if i := strings.LastIndex(c.Name, short); short != "" && i > 0 && c.Name[:i] != "The " {
		c.Name = c.Name[i:]
	}
	legal := commonestName(lines)
	if short != "" && !strings.HasPrefix(layout.Letters(strings.TrimPrefix(legal, "The ")), layout.Letters(strings.TrimPrefix(short, "The "))) {
		legal = ""
	}
	c.Name = cmp.Or(c.Name, legal, short)
	return c
}

// afterFiller drops the words with which a note's title leads up to a name.
func afterFiller(name string) string {
	for _, filler := range []string{"Notes ", "On ", "My ", "Thesis ", "Memo "} {
		name = strings.TrimPrefix(name, filler)
	}
	return name
}

// shortName returns the name in a headline ("Acme Reports…"), a title ("Acme Q2 2024…") or an "About Acme" heading.
func shortName(lines []layout.Line) string {
	for _, pattern := range []lazy.Pattern{headline, titled} {
		for _, line := range opening(lines, 600) {
			text := line.Plain()
			if m := pattern().FindStringSubmatch(text[:min(len(text), 200)]); m != nil && isName(m[1]) {
				name, _, _ := strings.Cut(m[1], " (")
				return tidyName(name)
			}
		}
	}
	for _, line := range lines {
		if len(line.Text) < 70 && strings.Contains(strings.ToLower(line.Text), "about") {
			if m := aboutHeading().FindStringSubmatch(line.Plain()); m != nil && isName(m[1]) {
				return m[1]
			}
		}
	}
	return ""
}

var noName = lazy.Regexp(`(?i)^(?:exhibit|ex-|q[1-4]\b|[1-4]q|fy|first\b.quarter|second|third|fourth|fiscal|full.year|quarter|annual|earnings|investor|non-gaap|the company|company|this|our|edited|corrected|transcript|\d{4}|\d\d? |` + layout.MonthPattern + `\b)|\b(?:today|for|with)\b`)

func isName(text string) bool {
	return strings.ContainsFunc(text[:min(len(text), 2)], isCapital) && strings.Count(text, " ") < 6 && !noName().MatchString(text)
}
