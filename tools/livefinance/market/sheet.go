package market

import (
	"time"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

// A Topic names a sheet of figures.
type Topic string

// The sheets that a source may offer.
const (
	Statistics      Topic = "statistics"
	Estimates       Topic = "estimates"
	Recommendations Topic = "recommendations"
	Holders         Topic = "holders"
	Options         Topic = "options"
)

// OptionsExpiring returns the topic of the option chain for one expiry. [Options] is the nearest.
func OptionsExpiring(day filings.Date) Topic { return Options + " expiring " + Topic(day.String()) }

// A Sheet is what a source says on one topic at one time.
type Sheet struct {
	Origin
	Time    time.Time `json:"time"`
	Figures []Figure  `json:"figures"`
}

// A Figure is one line of a sheet. One that is only a date or words has no Value.
type Figure struct {
	Measure string              `json:"measure"`
	Label   string              `json:"label"`
	Value   decimal.NullDecimal `json:"value,omitzero"`
	Unit    string              `json:"unit,omitempty"`
	// Date is the day that the figure is about, where that is not the sheet's own.
	Date filings.Date `json:"date,omitempty"`
	Text string       `json:"text,omitempty"`
	// Forecast marks what analysts expect rather than what happened.
	Forecast bool `json:"forecast,omitempty"`
}

// add appends a figure, unless the source left its value out.
func (s *Sheet) add(value decimal.NullDecimal, figure Figure) {
	if figure.Value = value; value.Valid {
		s.Figures = append(s.Figures, figure)
	}
}

// The statistics that both services give, named once so that a measure means the same from either.
var (
	trailingPE     = Figure{Measure: "pe_trailing", Label: "trailing P/E", Unit: "ratio"}
	forwardPE      = Figure{Measure: "pe_forward", Label: "forward P/E", Unit: "ratio", Forecast: true}
	priceToBook    = Figure{Measure: "price_to_book", Label: "price to book", Unit: "ratio"}
	priceToSales   = Figure{Measure: "ps_trailing", Label: "trailing price to sales", Unit: "ratio"}
	trailingEPS    = Figure{Measure: "eps_ttm", Label: "trailing 12-month EPS"}
	annualDividend = Figure{Measure: "dividend_rate", Label: "annual dividend"}
	dividendYield  = Figure{Measure: "dividend_yield", Label: "dividend yield", Unit: "percent"}
	beta           = Figure{Measure: "beta", Label: "beta", Unit: "ratio"}
	averageVolume  = Figure{Measure: "average_volume", Label: "average daily volume over 3 months", Unit: "shares"}
	netMargin      = Figure{Measure: "net_margin_ttm", Label: "trailing 12-month net margin", Unit: "percent"}
	returnOnEquity = Figure{Measure: "return_on_equity_ttm", Label: "trailing 12-month return on equity", Unit: "percent"}
	debtToEquity   = Figure{Measure: "debt_to_equity", Label: "debt to equity", Unit: "ratio"}
)

func (f Figure) perShare(currency string) Figure {
	f.Unit = currency + "/share"
	return f
}
