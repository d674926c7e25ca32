package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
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

// inUnitOf returns the size of a figure and of its last digit in the unit of some evidence,
// once for each way of reading it. It returns none if the units cannot be the same.
func (j *judgement) inUnitOf(f *figure, unit string) []amount.Amount {
	a := f.amount
	a.Value = a.Value.Abs()
	shifted := func(places int32) amount.Amount {
		b := a
		b.Value, b.Precision = a.Value.Shift(places), a.Precision+places
		return b
	}
	h, said, have := j.headingOf(f), kindOf(a.Unit), kindOf(unit)
	if a.Unit == "" && a.Scale == 0 && h.percent && have == proportion {
		a.Unit, said = amount.Percent, proportion
	}
	currency := amount.Currency(a.Unit)
	if currency == "" || currency == "USD" && strings.HasPrefix(strings.TrimLeft(a.Text, "(-−+"), "$") && strings.HasSuffix(h.currency, "D") {
		currency = h.currency
	}
	switch {
	case have == proportion:
		hundredths := unit == amount.Percent || unit == amount.Points
		switch {
		case hundredths && strings.HasSuffix(a.Text, "cents") && f.in.says(0, len(f.in.tokens), " dollar "):
			return []amount.Amount{shifted(2)}
		case unit == amount.Ratio && said == money && a.Scale == 0 && f.in.says(f.at, f.at+7, " dollar "):
		case a.Scale != 0 || a.Unit != "" && said != proportion:
			return nil
		case a.Unit == "" && hundredths && a.Precision <= -2:
			return []amount.Amount{a, shifted(2)}
		case a.Unit == amount.Ratio && hundredths:
			return []amount.Amount{shifted(2)}
		case a.Unit != "" && a.Unit != amount.Ratio && !hundredths:
			return []amount.Amount{shifted(-2)}
		}
	case have == money || have == perShare:
		if a.Unit != "" && said != money && said != perShare || currency != "" && currency != amount.Currency(unit) {
			return nil
		}
	case a.Unit != "" && a.Unit != unit && unit != "":
		return nil
	}
	if a.Scale == 0 && h.scale != 0 && (have == money || have == things) && said != perShare {
		// A heading does not reach a figure that is plainly whole, such as a price or a headcount.
		if have == things || !f.in.cell || a.Precision == -2 || a.Value.GreaterThan(decimal.New(1, 7)) {
			return []amount.Amount{shifted(h.scale), a}
		}
		return []amount.Amount{shifted(h.scale)}
	}
	return []amount.Amount{a}
}

// shows reports whether a figure gives the size of a value, as closely as its words promise.
func (j *judgement) shows(f *figure, value decimal.Decimal, unit string) bool {
	size := value.Abs()
	return slices.ContainsFunc(j.inUnitOf(f, unit), func(a amount.Amount) bool {
		if f.bound != 0 {
			return f.bounds(a, size, unit) || strings.Contains(a.Digits, ".") && !strings.HasSuffix(a.Digits, "0") && a.Shows(size)
		}
		// "2 billion" from a leading question is no way to round 1.56 billion.
		if a.Value.Sub(size).Abs().Shift(1).GreaterThan(size) && kindOf(unit) != proportion && j.wasAsked(f) {
			return false
		}
		// The tools show a percentage to one place and a multiple to two, and a model rounds what it was shown.
		if a.Shows(size) || unit == amount.Percent && a.Precision == 0 && a.Shows(size.Round(1)) || f.amount.Unit != amount.Percent && kindOf(unit) == proportion && a.Precision == -2 && unit != amount.Ratio && a.Value.Equal(size.Round(1)) ||
			unit == amount.Ratio && a.Precision > -2 && a.Shows(size.Round(2)) {
			return true
		}
		digits := strings.ReplaceAll(a.Digits, ",", "")
		zeros := int32(len(digits) - len(strings.TrimRight(digits, "0")))
		if strings.Contains(digits, ".") || a.Value.IsZero() {
			return false
		}
		if !f.rough {
			zeros -= zeros % 3
		}
		a.Precision += zeros
		// "About $60 billion" may round to its last digit that is not zero, within reason.
		tolerance := map[bool]int64{true: 10, false: 1000}[f.rough]
		return a.Shows(size) && size.Sub(a.Value).Abs().Mul(decimal.NewFromInt(tolerance)).LessThanOrEqual(size)
	})
}

// bounds requires a bound to be true and of the right order: "over $60 million" does not describe $62 billion.
func (f *figure) bounds(a amount.Amount, size decimal.Decimal, unit string) bool {
	// One given to three digits or more is meant to be close.
	if significant(a) >= 3 && size.Sub(a.Value).Abs().Shift(1).GreaterThan(a.Value) {
		return false
	}
	if f.bound > 0 {
		return size.GreaterThanOrEqual(a.Value) && (size.LessThan(a.Value.Shift(1)) || a.Value.IsZero())
	}
	return size.LessThanOrEqual(a.Value) && (size.GreaterThan(a.Value.Shift(-1)) || kindOf(unit) == proportion)
}

// significant counts an amount's digits, without the zeros at either end.
func significant(a amount.Amount) int {
	return len(strings.Trim(strings.NewReplacer(",", "", ".", "").Replace(a.Digits), "0"))
}

// spans reports whether a value lies within a range of which the figure is one end.
func (j *judgement) spans(f *figure, p *piece) bool {
	// An end that is given to many digits is a value in its own right.
	if f.other == nil || significant(f.amount) > 3 {
		return false
	}
	ours, theirs := j.inUnitOf(f, p.Unit), j.inUnitOf(f.other, p.Unit)
	if ours == nil || theirs == nil {
		return false
	}
	low, high, size := decimal.Min(ours[0].Value, theirs[0].Value), decimal.Max(ours[0].Value, theirs[0].Value), p.value.Abs()
	return size.GreaterThan(low) && size.LessThan(high) && high.LessThanOrEqual(low.Add(low)) && !j.shows(f.other, p.value, p.Unit)
}

// sign returns the sign that a figure is written with, or 0 if it has none.
func (j *judgement) sign(f *figure) int {
	a := f.amount
	switch alone := f.in.cell && strings.TrimSpace(j.plain[f.in.start:f.Start]) == ""; {
	case a.SignUnsure && alone, f.in.cell && inBrackets().MatchString(j.plain[f.in.start:f.in.end]) && len(f.in.figures) == 1, !a.SignUnsure && a.Value.IsNegative():
		return -1
	case strings.Contains(a.Text, "+"):
		return 1
	}
	return 0
}

// wrongSign says how a figure's sign, in symbols or words, differs from that of the evidence, or "".
func (j *judgement) wrongSign(f *figure, p *piece) string {
	have, written := p.value.Sign(), j.sign(f)
	if have == 0 {
		return ""
	}
	if word := f.turn(p); way(word, p) != 0 && f.moved == 0 && p.isChange() {
		if truth, known := j.direction(f, p); known && truth != way(word, p) {
			return fmt.Sprintf("the answer says %q, but %s is %s", word, p.ID, p.shown())
		} else if known && written == 0 {
			return ""
		}
	}
	if f.moved != 0 {
		if truth, known := j.direction(f, p); known && (truth != f.moved && written != truth || written*f.moved < 0 && f.moved < 0) {
			return fmt.Sprintf("the answer says %q, but %s is a %s", f.mover, p.ID, map[int]string{1: "rise", -1: "fall"}[truth]+" ("+p.shown()+")")
		} else if known && written == truth || written == 0 && (known || p.isChange()) {
			return ""
		}
	}
	namesLoss := containsAny(strings.ToLower(p.Label), []string{"loss", "deficit", "decline", "decrease", "drop", "burn", "outflow"}) && !containsAny(strings.ToLower(p.Label), []string{"gain", "income", "earnings"})
	switch {
	case written == 0 && f.restates(p):
	case written < 0 && have > 0 && (f.deducted || f.lost && namesLoss || p.isPayment() && (strings.Contains(f.amount.Text, "(") || f.in.cell && f.lost)):
	case written != 0 && written != have, written == 0 && f.lost && have > 0 && !namesLoss && (!p.isChange() || f.in.word(f.first-1) == "negative") && !p.isPayment(),
		written == 0 && f.lost && have > 0 && !namesLoss && (strings.HasSuffix(p.Measure, "_return") || strings.Contains(p.Measure, "gain") || p.Measure == "change_percent"):
		return fmt.Sprintf("the sign is wrong: %s is %s", p.ID, p.shown())
	case written == 0 && have < 0 && !f.lost && !f.unsigned && !f.amount.SignUnsure && f.bound >= 0 && (!p.isChange() || !f.mayBeFall(p)) && !j.speaksOfFall(f):
		return fmt.Sprintf("the answer gives it as positive, but %s is %s", p.ID, p.shown())
	}
	return ""
}

// restates reports whether a figure gives the one before it again in other units: "1.9 points (190 basis points)".
func (f *figure) restates(p *piece) bool {
	at := slices.Index(f.in.figures, f)
	return at > 0 && f.in.figures[at-1].source == p && f.first-f.in.figures[at-1].at <= 4 && f.moved == 0 && !f.lost
}

// isPayment reports whether statements print the value in brackets although it is given as positive.
func (p *piece) isPayment() bool {
	m, ok := metrics.Lookup(p.metric)
	return ok && (m.Sign == metrics.Outflow || m.Sign == metrics.Cost || m.Sign == metrics.Magnitude)
}

// direction returns whether evidence is a rise or a fall, as seen from the figure's subject.
func (j *judgement) direction(f *figure, p *piece) (sign int, known bool) {
	earlier, later, compares := p.pair()
	switch {
	case compares && earlier.Subject == later.Subject && earlier.end != later.end:
		// Whichever way round it was subtracted. A loss that grows is said to rise as often as to fall.
		return later.value.Cmp(earlier.value), !later.value.IsNegative() || !earlier.value.IsNegative()
	case compares:
		subjects := f.in.within(company, 0, f.at)
		if len(subjects) == 0 || subjects[0].aside || earlier.Subject == later.Subject || len(subjects) > 2 {
			return 0, false
		}
		if j.isAbout(earlier, subjects[0]) {
			earlier, later = later, earlier
		}
		return later.value.Cmp(earlier.value), f.relative && (len(subjects) == 1 || subjects[1].aside)
	case p.worked():
		return p.value.Sign(), (!f.relative || overOne().MatchString(p.Formula)) && !strings.Contains(p.Formula, "abs(")
	case p.Measure == "quoted_figure" && p.value.IsPositive():
		return 1, !containsAny(strings.ToLower(p.Text+p.Label), []string{"decreas", "declin", "down", "fell", "lower", "reduc", "drop"})
	}
	return p.value.Sign(), (p.isChange() || !f.relative) && p.Measure != "assumption" && !f.lost
}
