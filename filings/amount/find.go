package amount

import (
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/internal/lazy"
)

// An Amount is a number as a text states it.
type Amount struct {
	// Text is the number with its sign, currency, scale and unit, and stands at [Start:End].
	Text       string
	Start, End int
	// Digits is the bare number as written: "62,020".
	Digits string
	// Value is signed and in whole units. Basis points are given as [Points].
	Value decimal.Decimal
	// Unit is "" where the text gives none.
	Unit string
	// Scale is the power of ten that the text states: 9 for "billion".
	Scale int32
	// Precision is the power of ten of the last digit shown: 7 for "$62.02 billion".
	Precision int32
	// SignUnsure is set for "(5%)" and "($3 million)", whose brackets may mark a loss or an aside.
	SignUnsure bool
	// OpensRange is set if this and the next amount are the two ends of a range.
	// Each end has the currency, scale and unit that the text gives for both.
	OpensRange bool
}

// Shows reports whether the amount is value, rounded to the digits shown.
func (a Amount) Shows(value decimal.Decimal) bool {
	return value.Sub(a.Value).Abs().LessThanOrEqual(decimal.New(5, a.Precision-1))
}

const (
	space  = `[ \x{a0}\x{2009}\x{202f}]`
	gap    = space + `*`
	months = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?`
	codes  = `USD|EUR|GBP|JPY|CNY|RMB|CAD|AUD|CHF|HKD|TWD|INR|KRW|BRL|MXN|SEK|DKK|NOK|SGD|NZD|ZAR|ILS`
	// reach is how many bytes on either side of a number can bear on it.
	reach = 48
)

var (
	digits = lazy.Regexp(`\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+`)
	// labels are the things written with digits that are not amounts.
	labels = lazy.Regexp(`\b\d{4}-\d\d(?:-\d\d(?:T[\d:.+-]+)?)?\b|\b\d\d?/\d\d?/\d\d(?:\d\d)?\b|\b\d\d?:\d\d(?::\d\d)?\b|\b\d+-\d{2,}-\d{2,}\b|\b\d\d-\d{7}\b|` +
		`\b(?i:` + months + `)` + space + `+\d\d?\b(?:[^.,%\d]|[.,](?:\D|$)|$)|\b\d\d?` + space + `+` + months + `|\b\d+-[A-Z]{1,2}\b|https?://\S+|S&P \d+|` +
		`\b(?i:items?|notes?|pages?|pp?\.|lines?|sections?|rules?|exhibits?|forms?|parts?|levels?|tiers?|topic|ASC|ASU|IFRS|IAS|CIK|no\.)` + space + `\d+(?:[-–.]\d+)*\b|(?m:^ *\d\d?[.)] )`)

	before = lazy.Regexp(`(\()?([-−–+])?(?:((?:\b(?:U\.?S\.?|C|CA|A|AU|HK|NT|R|S|NZ|MX))?\$|[€£¥₹₩]|\b(?:` + codes + `))` + gap + `)?(\(` + gap + `)?([-−–+])?$`)
	after  = lazy.Regexp(`^(` + gap + `\))?` +
		`(?:(?:` + gap + `|-|\n)((?i:thousand|million|billion|trillion)s?|(?i:bn|mn|mm|tn|mil|bil))\b|(` + space + `[KMBT]|[KkMmBbTt])\b)?` +
		`(?:(?:` + gap + `|\n|-)(%|¢|×|(?i:percentage[ -]points?|percent|per cent|basis[ -]points?|bps?|ppts?|pts?|pp|cents?|cps|times|(?:U\.?S\.? |Canadian |Australian )?dollars|euros?|yen|yuan|shares|days|` + codes + `)\b)|([xX])\b)?` +
		`(\))?`)
	perShare = lazy.Regexp(`^(?:\s+(?i:per|a)\s+|` + gap + `/` + gap + `)(?i:(?:basic |diluted |common |ordinary )*share)\b`)
	joiner   = lazy.Regexp(`^\s*(to|and|through|[-–—])\s*$`)
	// A change looks like a range: "rose $5 billion to $62 billion".
	changeLead  = lazy.Regexp(`(?i)\b(?:from|(?:increased|decreased|rose|fell|grew|declined|improved|dropped|climbed|gained)(?: by)?)\s+(?:approximately |about )?$`)
	rangeLead   = lazy.Regexp(`(?i)\brang(?:e|es|ed|ing) from\s+(?:approximately |about )?$`)
	betweenLead = lazy.Regexp(`(?i)\b(?:between|range of)\s+(?:approximately |about )?$`)
)

// Find returns the amounts in a text, in order. Dates, years, and numbers that
// are part of a name (10-K, Q2, Item 7, 3M, E7.2) are left out.
func Find(text string) []Amount {
	var found []Amount
	skip := labels().FindAllStringIndex(text, -1)
	from := 0
	for _, at := range digits().FindAllStringIndex(text, -1) {
		for len(skip) > 0 && skip[0][1] <= at[0] {
			skip = skip[1:]
		}
		if at[0] < from {
			continue
		}
		next, ok := read(text, from, at[0], at[1])
		if labelled := len(skip) > 0 && skip[0][0] <= at[0]; !ok || labelled && (next.bare() || next.End < skip[0][1]) {
			continue
		}
		if len(found) > 0 {
			join(text, &found[len(found)-1], &next)
		}
		found, from = append(found, next), next.End
	}
	for i := range found {
		found[i].settle()
	}
	return found
}

func (a Amount) bare() bool { return a.Unit == "" && a.Scale == 0 }

// read takes in what stands around the digits at [start:end], no further back than from.
// The value is left unscaled.
func read(text string, from, start, end int) (a Amount, ok bool) {
	const mostDigits = 40
	m := marksAround(text, from, start, end)
	if !m.standsApart(text, from, start, end) || end-start > mostDigits {
		return a, false
	}
	a = Amount{Digits: text[start:end], Start: m.start, End: m.end}
	if m.letter != "" && m.currency+m.unit == "" && !strings.Contains(a.Digits, ".") { // a name, such as 3M
		return a, false
	}
	a.Scale, a.Unit = ParseScale(m.scale+m.letter), ParseUnit(m.unit)
	if m.currency != "" && (Currency(a.Unit) == "" || m.currency != "$") {
		a.Unit = ParseUnit(m.currency)
	}
	if a.bare() && isYear(a.Digits) {
		return a, false
	}
	a.Value, _ = decimal.NewFromString(strings.ReplaceAll(a.Digits, ",", "")) // the pattern admits only numbers
	a.Precision = a.Value.Exponent()
	// In "(506)", "$(506)" and "(5)%" the brackets hug the digits, as only accountants' do.
	a.SignUnsure = m.bracketed && m.sign == "" && (m.innerOpen == "" || m.innerClose == "" && m.currency == "")
	if m.sign != "" && m.sign != "+" || m.bracketed && m.sign == "" && (!a.SignUnsure || a.Scale == 0) {
		a.Value = a.Value.Neg()
	}
	if rate := perShare().FindString(text[a.End:min(len(text), a.End+reach)]); rate != "" && (Currency(a.Unit) != "" || a.Unit == cents) {
		a.Unit, a.End = a.Unit+"/share", a.End+len(rate)
	}
	a.Text = text[a.Start:a.End]
	return a, true
}

func isYear(number string) bool {
	return len(number) == 4 && number >= "1900" && number <= "2099" && !strings.Contains(number, ".")
}

// join lets two neighbours share what is written once for both, as in "$89.5 to 92.5 billion".
func join(text string, low, high *Amount) {
	if high.Start-low.End > reach {
		return
	}
	word := joiner().FindStringSubmatch(text[low.End:high.Start])
	lead := text[max(0, low.Start-reach):low.Start]
	if word == nil || word[1] == "and" && !betweenLead().MatchString(lead) {
		return
	}
	// In a table's row, a dash with space around it is an empty cell.
	if spaced := len(word[0]) > len(word[1]); spaced && strings.ContainsAny(word[1], "-–—") && (word[1] == "—" || low.bare() && high.bare()) {
		return
	}
	lowUnit, highUnit := low.Unit, high.Unit
	switch {
	case low.bare() && !strings.ContainsAny(high.Text[:1], "0123456789.(-"):
		return
	case low.bare() || highUnit == lowUnit+"/share":
		lowUnit = highUnit
	case highUnit == "" && Currency(lowUnit) != "":
		highUnit = lowUnit
	}
	if lowUnit != highUnit {
		return
	}
	low.Unit, high.Unit = lowUnit, highUnit
	if low.Scale == 0 && high.Scale > 0 {
		// "$900 to $1.1 billion" starts in millions.
		if low.Scale = high.Scale; low.Value.Abs().GreaterThan(high.Value.Abs().Shift(2)) {
			low.Scale -= 3
		}
	}
	low.OpensRange = !changeLead().MatchString(lead) || rangeLead().MatchString(lead)
}

// settle brings the value to whole units.
func (a *Amount) settle() {
	shift := a.Scale
	if hundredth, rate, _ := strings.Cut(a.Unit, "/"); hundredth == cents {
		a.Unit, shift = strings.TrimSuffix("USD/"+rate, "/"), shift-2
	} else if a.Unit == basisPoints {
		a.Unit, shift = Points, shift-2
	}
	a.Value, a.Precision = a.Value.Shift(shift), a.Precision+shift
}
