package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// quotes looks for a figure among the numbers in some evidence's words.
// If it is not there as stated, problem may say what comes closest.
func (j *judgement) quotes(f *figure, p *piece) (found bool, problem string) {
	for _, n := range j.numbersOf(p) {
		if j.repeats(f, n) {
			f.verbatim = true
			return true, ""
		}
	}
	// What a gap says is held instead is of a longer period, and must be given as that.
	if p.Kind == runtime.KindGap && !f.isOfYearToDate() {
		return false, ""
	}
	var passed []number
	for _, n := range j.numbersOf(p) {
		switch {
		case j.equals(f, n):
			if wrong := j.otherNumber(f, p, n); wrong != "" {
				problem = wrong
			} else {
				passed = append(passed, n)
			}
		case problem == "" && strings.ReplaceAll(n.Digits, ",", "") == strings.ReplaceAll(f.amount.Digits, ",", ""):
			problem = fmt.Sprintf("%s has %s, but not in that scale or unit", p.ID, n.Text)
		}
	}
	if passed == nil {
		return false, problem
	}
	problem = j.contradicts(f, p, passed)
	return problem == "", problem
}

// contradicts catches a figure with the wrong sign that the same digits elsewhere in the passage let through:
// those of something that the answer describes less well, or that have no sign.
func (j *judgement) contradicts(f *figure, p *piece, passed []number) string {
	for _, n := range j.numbersOf(p) {
		if n.Digits != f.amount.Digits || !j.equals(f, n) || j.otherWay(f, p, n) == "" || j.otherPlace(f, p, n) != "" {
			continue
		}
		if !slices.ContainsFunc(passed, func(other number) bool {
			lead := j.overlap(f, other) - j.overlap(f, n)
			name, _ := j.wordsOf(other)
			_, theirs := j.wordsOf(n)
			return lead > 0 || name.without(theirs).in(j.descriptionOf(f).around) != nil || lead == 0 && (other.change || other.polarity() != 0)
		}) {
			return j.otherWay(f, p, n)
		}
	}
	return ""
}

// repeats reports whether a figure and a good stretch of the words around it are copied from a text.
func (j *judgement) repeats(f *figure, n number) bool {
	// A source's table may be set out with far more spaces than its quotation has.
	const window, theirWindow, enough, longestNote = 80, 400, 30, 400
	if n.Digits != f.amount.Digits || !n.Value.Abs().Equal(f.amount.Value.Abs()) || n.Value.Sign() != f.amount.Value.Sign() || kindOf(n.Unit) != kindOf(f.amount.Unit) {
		return false
	}
	if f.in.cell && n.scales != nil {
		if scale := j.headingOf(f).scale; scale != 0 && !slices.Contains(n.scales, scale) {
			return false // a copied row under another scale
		}
	}
	first, last := f.in.block.statements[0].start, f.in.block.statements[len(f.in.block.statements)-1].end
	ourBefore, theirBefore := squeeze(j.plain[max(first, f.Start-window):f.Start]), squeeze(n.text[max(0, n.Start-theirWindow):n.Start])
	ourAfter, theirAfter := squeeze(j.plain[f.End:min(last, f.End+window)]), squeeze(n.text[n.End:min(len(n.text), n.End+theirWindow)])
	before, after := 0, 0
	for before < min(len(ourBefore), len(theirBefore)) && ourBefore[len(ourBefore)-1-before] == theirBefore[len(theirBefore)-1-before] {
		before++
	}
	for after < min(len(ourAfter), len(theirAfter)) && ourAfter[after] == theirAfter[after] {
		after++
	}
	// The word before a figure gives its direction, so that must be copied too.
	led := before >= min(len(ourBefore), 12)
	whole := before == len(ourBefore) && after == len(ourAfter) && before+after >= 8
	return led && (f.in.block.quoted || whole || before+after >= enough && (j.inQuotes(f) || len(n.text) < longestNote))
}

// inQuotes reports whether a figure stands within quotation marks.
func (j *judgement) inQuotes(f *figure) bool {
	before := j.text[f.in.block.statements[0].start:f.Start]
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "“") > strings.Count(before, "”")
}

// equals reports whether a figure is a passage's number, rounded, at a scale that the passage allows.
func (j *judgement) equals(f *figure, n number) bool {
	unit, scales := n.Unit, []int32{0}
	if unit == "" {
		// In a table only the first row has a currency sign, or a percent sign.
		if unit = f.amount.Unit; unit != "" && unit != "shares" && !n.tabular && n.Scale == 0 && n.scales == nil || kindOf(unit) == proportion && !n.tabular || unit == amount.Percent && !strings.Contains(n.text, "%") && !strings.Contains(n.text, "ercent") {
			return false
		}
		if code := amount.Currency(unit); code != "" && code != cmp.Or(n.currency, code) {
			return false
		}
	}
	// "2%" is no way to round 150 basis points.
	if kindOf(unit) == proportion && n.Unit != "" && f.amount.Unit != "" && n.Unit != f.amount.Unit && !n.Value.Abs().Equal(f.amount.Value.Abs()) && significant(f.amount) < 2 {
		return false
	}
	if inYears().MatchString(n.text[n.End:]) && f.amount.Unit != "" {
		return false
	}
	if theirs, ours := prefixedUnit().FindString(n.text[n.End:]), prefixedUnit().FindString(j.plain[f.End:]); theirs != "" && ours != "" && theirs != ours {
		return false
	}
	if k := kindOf(unit); n.Scale == 0 && n.scales != nil && k != proportion && k != perShare && k != duration {
		scales = n.scales
		if scaled := f.in.cell && j.headingOf(f).scale != 0; n.Precision <= -2 || !n.tabular || k != money && !scaled && f.amount.Scale == 0 {
			scales = append(slices.Clone(scales), 0)
		}
	}
	return slices.ContainsFunc(scales, func(scale int32) bool {
		value := n.Value.Shift(scale)
		// Among a passage's many numbers, some would satisfy any loose bound.
		near := slices.ContainsFunc(j.inUnitOf(f, unit), func(a amount.Amount) bool {
			return a.Value.Sub(value.Abs()).Abs().LessThanOrEqual(a.Value.Div(decimal.NewFromInt(5)))
		})
		return j.shows(f, value, unit) && (f.bound == 0 || near)
	})
}

var inYears = lazy.Regexp(`^ years\b`)

var prefixedUnit = lazy.Regexp(`^ [kMGT](?:Wh?|B)\b`)

// otherNumber says how a passage gives a number otherwise than the answer gives a figure of its size, or "".
func (j *judgement) otherNumber(f *figure, p *piece, n number) string {
	return cmp.Or(j.otherWay(f, p, n), j.otherPlace(f, p, n))
}

// otherPlace is [judgement.otherNumber] for all but the sign.
func (j *judgement) otherPlace(f *figure, p *piece, n number) string {
	for _, against := range []func(*figure, *piece, number) string{j.otherRow, j.otherColumn, j.otherReport, j.betterDescribed} {
		if problem := against(f, p, n); problem != "" {
			return problem
		}
	}
	return ""
}
