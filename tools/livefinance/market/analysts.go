package market

import (
	"fmt"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

// votes is one month's count of analysts' recommendations, as both services give it.
type votes struct {
	Period                                 string
	StrongBuy, Buy, Hold, Sell, StrongSell int64
}

func (s *Sheet) addVotes(v votes, day filings.Date) {
	buy, sell := v.StrongBuy+v.Buy, v.Sell+v.StrongSell
	if buy+v.Hold+sell == 0 {
		return
	}
	add := func(count int64, advice string) {
		s.add(decimal.NewNullDecimal(decimal.NewFromInt(count)),
			Figure{Measure: "analysts_" + advice, Label: advice + " ratings", Unit: "analysts", Date: day})
	}
	add(buy, "buy")
	add(v.Hold, "hold")
	add(sell, "sell")
}

func (s *Sheet) addRating(mean decimal.NullDecimal) {
	words := []string{"strong buy", "buy", "hold", "sell", "strong sell"}
	if step := mean.Decimal.Round(0).IntPart(); step >= 1 && step <= 5 {
		s.add(decimal.NewNullDecimal(mean.Decimal.Round(2)), Figure{
			Measure: "analyst_rating", Label: "analysts' mean rating", Text: words[step-1] + ", on a scale from 1 (strong buy) to 5 (strong sell)",
		})
	}
}

func (s *Sheet) addSurprise(quarter filings.Date, currency string, actual, expected, percent decimal.NullDecimal) {
	label := func(what string) string { return fmt.Sprintf("%s for the quarter ended %s", what, monthOf(quarter)) }
	s.add(actual, Figure{Measure: "eps_actual", Label: label("EPS on analysts' basis"), Unit: currency + "/share"})
	s.add(expected, Figure{Measure: "eps_consensus", Label: label("expected EPS"), Unit: currency + "/share", Forecast: true})
	s.add(percent, Figure{Measure: "eps_surprise", Label: label("EPS surprise"), Unit: "percent"})
}

// Yahoo rounds the ends of fiscal periods to the month, so labels name the month alone.
func monthOf(day filings.Date) string { return day.Time().Format("January 2006") }
