package livefinance

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

// closes cites the bars of one history, each once.
type closes struct {
	report  *Report
	history market.History
	cited   map[string]runtime.Evidence
}

func newCloses(r *Report, history market.History) closes {
	return closes{report: r, history: history, cited: map[string]runtime.Evidence{}}
}

func (c closes) evidence(measure, label string, day filings.Date, value decimal.Decimal) runtime.Evidence {
	e := runtime.Evidence{
		Measure: measure, Label: label, Value: value.String(), Unit: c.history.Unit(),
		End: day.String(), Source: sourceOf(c.history.Origin), Notes: c.history.Notes,
	}
	for _, split := range c.history.Splits {
		if split.Date > day {
			e.Notes = append(slices.Clip(e.Notes), fmt.Sprintf("Earlier prices and dividends are adjusted for the %s.", split))
		}
	}
	return e
}

func (c closes) input(measure, label string, day filings.Date, value decimal.Decimal) runtime.Evidence {
	key := measure + day.String()
	if _, done := c.cited[key]; !done {
		c.cited[key] = c.report.Input(c.evidence(measure, label, day, value))
	}
	return c.cited[key]
}

func (c closes) addDay(day filings.Date) {
	if bar, ok := c.history.CloseOn(day); ok && day <= c.history.LastTrade {
		c.cited["close"+bar.Date.String()] = c.report.Add(c.evidence("close", "close", bar.Date, bar.Close), bar.Date.String(), "on today's share basis")
	} else {
		c.report.Gap("close", "close on "+day.String(), fmt.Errorf("%s has no close for that day", c.history.Source))
	}
}
