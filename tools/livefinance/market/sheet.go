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
