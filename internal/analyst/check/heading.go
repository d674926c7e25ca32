package check

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lazy"
)

// A heading is the scale and currency that a table or a list gives once for all its figures.
type heading struct {
	scale    int32
	currency string
	// percent is set by a column or row of percentages.
	percent bool
}

const currencyPattern = `(?:US|[CA]|HK|NT)?\$|[€£¥₹₩]|\b(?:USD|EUR|GBP|JPY|CNY|RMB|CAD|AUD|CHF|TWD)`

var (
	scaleHeading = lazy.Regexp(`(?:(?i:\bin|^)|\(|,|` + currencyPattern + `)\s*(?i:(thousands|millions|billions|trillions))\b|` +
		`(?:\(|` + currencyPattern + `)\s*(?:in )?(?i:(thousand|million|billion|trillion|tn|trn|bn|mn|mm|[kmbt]))\b\.?(?:[^\pL\d/&-]|$)|[$(']'?(000)s?\b|` +
		`\b(?i:(million|billion|bn|mn|m|b))\s*(?:` + currencyPattern + `)\s*\)`)
	currencyHeading = lazy.Regexp(`(` + currencyPattern + `)(?:[^A-Z]|[MBK]N?\b|$)`)
	overOne         = lazy.Regexp(`^\(*E[\d.]+ ?/ ?E[\d.]+\)? ?- ?1\b`)
	inBrackets      = lazy.Regexp(`^\s*\([^\s()]+ \w{1,2}\)\s*$`)
	everyFigure     = lazy.Regexp(`(?i)\b(?:figures|amounts|values|numbers|dollars)\b`)
)

func readHeading(text string) (h heading) {
	if m := scaleHeading().FindStringSubmatch(text); m != nil {
		h.scale = amount.ParseScale(m[1] + m[2] + m[4] + strings.Replace(m[3], "000", "k", 1))
	}
	h.currency = currencyIn(text)
	return h
}

// currencyIn returns the first currency that a text names, which "EUROPE" does not.
func currencyIn(text string) string {
	if m := currencyHeading().FindStringSubmatch(text); m != nil {
		return amount.ParseUnit(m[1])
	}
	return ""
}

// headingOf returns what is said once, near a figure, of the unit of figures like it.
func (j *judgement) headingOf(f *figure) (h heading) {
	s := f.in
	around := s.labels()
	near := len(around)
	around = append(around, s.section, s.corner, s)
	for _, b := range slices.Concat(s.block.leads, j.footerOf(s.block), s.block.headings) {
		around = append(around, b.statements...)
	}
	for i, other := range append(around, j.scaleNotes...) {
		if other == nil {
			continue
		}
		said := j.headingIn(other)
		h.scale, h.percent = cmp.Or(h.scale, said.scale), h.percent || i < near && said.percent
		if i < near || said.scale != 0 {
			h.currency = cmp.Or(h.currency, said.currency)
		}
	}
	return h
}

func (j *judgement) headingIn(s *statement) heading {
	h, ok := j.headings[s]
	if !ok {
		text := []byte(j.plain[s.start:s.end])
		for _, f := range s.figures {
			copy(text[f.Start-s.start:], blank(j.plain[f.Start:f.End]))
		}
		h = readHeading(strings.TrimSpace(string(text)))
		h.percent = slices.Contains(text, '%')
		j.headings[s] = h
	}
	return h
}

func (j *judgement) footerOf(b *block) []*block {
	if b.group == nil || b.group.footer == nil {
		return nil
	}
	return []*block{b.group.footer}
}
