package statements

import (
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// A measurement is what a row's numbers count.
type measurement int

const (
	inDoubt measurement = iota
	amountOfMoney
	moneyPerShare
	centsPerShare
	numberOfShares
)

var (
	shareCount = lazy.Regexp(`(?i)(?:weighted|average)\b.*\b(?:shares|units|stock)|\b(?:shares|units)\b.*\b(?:used|outstanding|average)|number of (?:\w+ ){0,3}(?:shares|units)|^(?:basic|diluted|common) shares|^shares\b|share base|denominator`)
	// ratioFirst matches a label in which "per share" comes before any mention of shares.
	ratioFirst = lazy.Regexp(`(?i)^(?:[^s]|s[^h]|sh[^a]|shareh|shareo)*?\bper\b`)
	countFirst = lazy.Regexp(`(?i)^(?:basic |diluted |and )*(?:weighted|average|number|denominator)`)
	dilution   = lazy.Regexp(`(?i)\b(?:basic|dilut\w+)\b|^class [a-z]\b`)
	dilutive   = lazy.Regexp(`(?i)\bdilutive\b|\bdilution\b.*(?:options|awards|securities)`)
	notMoney   = lazy.Regexp(`(?i)%$|^%|% of|\(%\)|\bpercent|tax rate|\bratio\b|number of|\bemployees$`)
	cents      = lazy.Regexp(`(?i)\b(?:cents|pence)\b`)
)

// measure decides what a row counts, from its words and the look of its numbers.
func (s *Statement) measure(row Row) measurement {
	fine, blank := false, true
	for _, a := range row.values {
		fine, blank = fine || a != nil && a.Places >= 2, blank && (a == nil || a.Digits == 0)
	}
	label := parenthesis().ReplaceAllString(row.Label, "")
	ratio := moneyPerShare
	if cents().MatchString(row.Label + " " + row.Section) {
		ratio, fine = centsPerShare, true
	}
	switch {
	case row.Label == "":
		return inDoubt
	case s.Kind != filings.IncomeStatement:
		return s.measureOutsideIncome(row, fine)
	case counts(label):
		return numberOfShares
	case perShare().MatchString(label) && (fine || blank || !strings.Contains(label, "$") && !containsAny(strings.ToLower(label), " for ", "used", "numerator")):
		return ratio
	case dilutive().MatchString(label) && !fine && s.followsShares(row):
		return numberOfShares
	case notMoney().MatchString(row.Label):
		return inDoubt
	case counts(row.Section) && (dilution().MatchString(label) || strings.Contains(strings.ToLower(label), "share") && !profitRow().MatchString(label)):
		return numberOfShares
	case perShare().MatchString(row.Section+" "+row.Label) && (fine || blank):
		return ratio
	case fine && !s.isFine() || subsection().MatchString(label) && !profitRow().MatchString(row.Section) || counts(row.Section) && !profitRow().MatchString(label):
		return inDoubt
	case perShare().MatchString(row.Section) && dilution().MatchString(label):
		return inDoubt
	}
	return amountOfMoney
}

func (s *Statement) followsShares(row Row) bool {
	return counts(row.Section) || row.Number > 1 && counts(s.Rows[row.Number-2].Label)
}

// counts reports whether words describe a number of shares, as "shares used in earnings per share" does.
func counts(words string) bool {
	return shareCount().MatchString(words) && (countFirst().MatchString(words) || !perShare().MatchString(words) || !ratioFirst().MatchString(words))
}

var sharesOnly = lazy.Regexp(`(?i)^(?:number of |common |ordinary |class [a-z] )*shares (?:issued|outstanding|authori[sz]ed|of common)[a-z ]*$`)

func (s *Statement) measureOutsideIncome(row Row, fine bool) measurement {
	switch {
	case fine && !s.isFine() && perShare().MatchString(row.Label):
		return moneyPerShare
	case fine && !s.isFine() || s.Kind == filings.BalanceSheet && sharesOnly().MatchString(row.Label):
		return inDoubt
	}
	return amountOfMoney
}

// isFine reports whether even the statement's first amounts have two decimals.
func (s *Statement) isFine() bool {
	return s.opensWith(func(a layout.Amount) bool { return a.Places >= 2 })
}
