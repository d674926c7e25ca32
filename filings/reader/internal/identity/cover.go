package identity

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// A cover is the first page of an SEC form.
type cover struct {
	form string
	// named is the company in a heading that stands for a cover.
	named string
	// first is the index of its first line.
	first int
	lines []layout.Line
	text  string
}

var (
	formName   = lazy.Regexp(`(?i)\bF ?ORM\s*(10 ?-? ?[KQ](?:SB|405|T)?|[68] ?- ?K|[24]0 ?- ?F|11-K|[SF]-\d\d?(?:ASR)?|10\b|SD\b)(\s*/\s*A)?|\bSCHEDULE\s*(14[AC]|13[DG])`)
	prospectus = lazy.Regexp(`(?i)^filed pursuant to rule 424 ?\(?b\)? ?\(?(\d)`)
	periodCue  = lazy.Regexp(`(?i)(?:year|period|quarter)(?: 20\d\d \(?)?\s*end(?:ed|ing)`)
	transition = lazy.Regexp(`(?i)transition period from`)
	reportCue  = lazy.Regexp(`(?i)date of report|date of earliest event`)
	dashes     = strings.NewReplacer("‐", "-", "‑", "-", "–", "-", "—", "-", "−", "-")
	amendment  = lazy.Regexp(`(?i)^\W*amendment no\.? ?\d`)
)

const (
	// coverSearch is how far into a file its cover may be, behind a letter to shareholders.
	coverSearch = 80_000
	coverBytes  = 6000
)

// findCover looks for the Commission's name with the name of a form beside it.
func findCover(lines []layout.Line) (cover, bool) {
	early := len(opening(lines, 2500))
	for i, line := range opening(lines, coverSearch) {
		if line.Exhibit {
			break
		}
		text := strings.TrimSpace(line.Text)
		if i < early && prospectus().MatchString(text) {
			return newCover("424B"+prospectus().FindStringSubmatch(text)[1], lines, i), true
		}
		if !strings.Contains(text, "OMMISSION") && !strings.Contains(text, "ommission") || !namesCommission(lines[max(0, i-3):i+1]) {
			continue
		}
		from := max(0, i-3)
		around := dashes.Replace(start(lines[from:], 500))
		m := formName().FindStringSubmatchIndex(around)
		if m == nil || !strings.Contains(around, "FORM") && !strings.Contains(layout.Letters(around), "washington") || i >= early && !strings.Contains(layout.Letters(around), "reportpursuanttosection") {
			continue
		}
		return newCover(spellForm(around, m, start(lines[from:], coverBytes)), lines, from), true
	}
	return cover{}, false
}

// namesCommission reports whether the last line gives the Commission's name as a heading, not within a sentence.
func namesCommission(lines []layout.Line) bool {
	last, _, _ := strings.Cut(lines[len(lines)-1].Text, " | ")
	last = layout.Letters(last)
	before, after, ok := strings.Cut(last, "exchangecommission")
	if !ok {
		return strings.HasPrefix(last, "commission") && strings.HasSuffix(layout.Letters(layout.Join(lines[:len(lines)-1])), "securitiesandexchange")
	}
	before = strings.TrimSuffix(strings.TrimSuffix(before, "and"), "securities")
	return (before == "" || before == "us" || strings.HasSuffix(before, "unitedstates")) &&
		(after == "" || strings.HasPrefix(after, "washington") || strings.HasPrefix(after, "form") || strings.HasPrefix(after, "omb"))
}

func spellForm(text string, m []int, page string) string {
	if m[6] >= 0 {
		schedule := strings.ToUpper(text[m[6]:m[7]])
		if strings.HasPrefix(schedule, "13") {
			return "SC " + schedule
		} else if strings.Contains(layout.Letters(page), "preliminarycop") {
			return "PRE " + schedule
		}
		return "DEF " + schedule
	}
	form := strings.ToUpper(strings.ReplaceAll(text[m[2]:m[3]], " ", ""))
	if len(form) > 2 && !strings.Contains(form, "-") {
		form = form[:2] + "-" + form[2:]
	}
	if m[4] >= 0 || amendment().MatchString(text[m[1]:]) {
		form += "/A"
	}
	return form
}

func newCover(form string, lines []layout.Line, first int) cover {
	return cover{form: form, first: first, lines: opening(lines[first:], coverBytes), text: start(lines[first:], coverBytes)}
}

// header reads the cover. form overrides the cover's own, if it is known from a better source.
func (c cover) header(form string) filings.Header {
	form = cmp.Or(form, c.form)
	h := filings.Header{Form: form}
	h.Company = filings.Company{Name: cmp.Or(c.registrant(), c.named), Tickers: c.symbols(), FormerNames: c.formerNames()}
	switch {
	case strings.HasPrefix(form, "8-K"):
		h.PeriodEnd = c.reportDate()
	case h.Annual() || strings.HasPrefix(form, "10-Q") || strings.HasPrefix(form, "11-K"):
		h.PeriodEnd = c.periodEnd()
	}
	return h
}

func (c cover) periodEnd() filings.Date {
	if dates := datesAfter(c.text, transition().FindStringIndex(c.text), 60); len(dates) == 2 && dates[1] > dates[0] {
		return dates[1]
	}
	if dates := datesAfter(c.text, periodCue().FindStringIndex(c.text), 50); len(dates) > 0 {
		return dates[0]
	}
	return 0
}

// reportDate returns the date of an 8-K, which is printed after its caption or above it.
func (c cover) reportDate() filings.Date {
	cue := reportCue().FindStringIndex(c.text)
	if dates := datesAfter(c.text, cue, 70); len(dates) > 0 {
		return dates[0]
	}
	if dates := layout.Dates(c.text); len(dates) > 0 {
		return dates[0]
	}
	return 0
}

func datesAfter(text string, cue []int, reach int) []filings.Date {
	if cue == nil {
		return nil
	}
	return layout.Dates(text[cue[1]:min(len(text), cue[1]+reach)])
}

// isAnnualReport recognises the report to shareholders, which holds the statements that a 10-K refers to.
func isAnnualReport(clues Clues, exhibit string) bool {
	if strings.HasPrefix(exhibit, "EX-13") {
		return true
	}
	return exhibit == "" && len(clues.Lines) > 1000 && slices.ContainsFunc(clues.Lines, func(l layout.Line) bool {
		return len(l.Text) < 80 && layout.Letters(l.Text) == "reportofindependentregisteredpublicaccountingfirm"
	})
}
