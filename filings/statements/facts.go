package statements

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// Quantify fills in the facts of the statements' rows. report is what the document's cover says.
func Quantify(found []Statement, lines []layout.Line, report filings.Header) {
	dates := newCalendar(lines, report, found)
	foreign := slices.ContainsFunc([]string{"20-F", "40-F", "6-K"}, func(form string) bool { return strings.HasPrefix(report.Form, form) })
	for i := range found {
		s := &found[i]
		stated, ok := s.scales(found, lines)
		switch currency := s.currency(lines, foreign); {
		case len(s.columns) == 0:
			s.unread = "its columns cannot be matched with periods"
		case !dates.date(s):
			s.unread = "the dates or lengths of its columns are not stated, or contradict the cover"
		case !ok:
			s.unread = "its scale, such as thousands or millions, is not stated beside it"
		case currency == "":
			s.unread = "its currency is not stated, or it has several"
		case s.opensWith(func(a layout.Amount) bool { return a.Places == 3 }):
			s.unread = "the points in its numbers may mark thousands or decimals"
		default:
			s.quantify(stated, currency)
		}
	}
}

func (s *Statement) quantify(stated scales, currency string) {
	measures := make([]measurement, len(s.Rows))
	for i, row := range s.Rows {
		measures[i] = s.measure(row)
	}
	businesses := s.businesses()
	implied, checked := s.impliedShareScale(measures, stated.money)
	if checked && (implied < 0 || implied > 9) {
		s.unread = "its scale is at odds with its earnings per share"
		return
	}
	for column, c := range s.columns {
		if !s.addsUp(column) {
			s.unread = "its totals do not add up"
			continue
		}
		for i := range s.Rows {
			row := &s.Rows[i]
			if row.values == nil || row.values[column] == nil || measures[i] == inDoubt {
				continue
			}
			scale, unit := stated.money, currency
			switch measures[i] {
			case moneyPerShare:
				scale, unit = 0, currency+"/share"
			case centsPerShare:
				scale, unit = -2, currency+"/share"
			case numberOfShares:
				if scale, unit = implied, "shares"; !checked {
					scale = row.shareScale(stated)
				}
			}
			row.Facts = append(row.Facts, filings.Fact{
				Label: row.Label, Section: row.Section, Statement: s.Kind, Row: row.Number,
				Period: s.periodOf(*row, c.period), Value: row.values[column].Decimal(scale), Unit: unit, Dimensions: businesses[i],
			})
		}
	}
}

func (r Row) shareScale(stated scales) int {
	if own := readScales(r.Section + " " + r.Label); own.stated || own.shares != 0 {
		return max(own.money, own.shares)
	}
	return stated.shares
}

var (
	openingCash = lazy.Regexp(`(?i)^(?:total )?(?:cash|balance|beginning).*\b(?:beginning|start) of|^beginning (?:cash|balance|of)|^cash.*beginning`)
	closingCash = lazy.Regexp(`(?i)^(?:total )?(?:cash|balance).*\b(?:end of|ending)|^end(?:ing cash|ing balance| of)`)
	heldCash    = lazy.Regexp(`(?i)^(?:total |less:? )?(?:cash|restricted)\b`)
	cashMoved   = lazy.Regexp(`(?i)paid|payment|received|flow|interest|tax|dividend|used|provided`)
)

// periodOf returns the column's period or, for the balances in a statement of cash flows, an instant.
func (s *Statement) periodOf(row Row, p filings.Period) filings.Period {
	switch {
	case s.Kind != filings.CashFlow:
	case openingCash().MatchString(row.Label):
		return filings.Period{End: p.Start - 1}
	case closingCash().MatchString(row.Label) || heldCash().MatchString(row.Label) && !cashMoved().MatchString(row.Label) && s.isPastClosingCash(row):
		return filings.Period{End: p.End}
	}
	return p
}

// isPastClosingCash reports whether a row comes after the closing balance, where that is broken down.
func (s *Statement) isPastClosingCash(row Row) bool {
	closing := s.find(closingCash)
	return closing >= 0 && s.Rows[closing].Number < row.Number
}

func (s *Statement) opensWith(wanted func(layout.Amount) bool) bool {
	return slices.ContainsFunc(s.Rows[0].values, func(a *layout.Amount) bool { return a != nil && wanted(*a) })
}
