package livefinance

import (
	"context"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

func (d *Desk) history(ctx context.Context, security quoted, asked question) section {
	windows, history, err := d.windowsAndHistory(ctx, security, asked, []market.Window{months(12)})
	if err != nil {
		return gap("period_high", "price history", err)
	}
	span, err := history.Span(windows[0])
	if err != nil && asked.period.isZero() && len(history.Bars) > 0 {
		span, err = history.Span(market.Window{From: history.Bars[0].Date})
	}
	if err != nil {
		return gap("period_high", "price history", err)
	}
	return func(r *Report) {
		closes, first, last := newCloses(r, history), span.First().Date, span.Last().Date
		r.line("history from %s, %s to %s:", history.Source, first, last)
		closes.addExtremes(span)
		closes.addDividends(first, last)
		splits, _ := history.SplitsBetween(first-1, last)
		for _, split := range splits {
			r.Add(runtime.Evidence{
				Measure: "split", Label: "new shares for each old one", Value: split.New.DivRound(split.Old, 6).String(), Unit: "ratio",
				End: split.Date.String(), Text: split.String(), Source: sourceOf(history.Origin),
			})
		}
		if len(splits) == 0 {
			closes.addNone("split", "splits", first, last)
		}
	}
}

func (c closes) addNone(measure, label string, first, last filings.Date) {
	c.report.Add(runtime.Evidence{Measure: measure, Label: label, Text: "none", Start: first.String(), End: last.String(), Source: sourceOf(c.history.Origin)})
}

func (c closes) addExtremes(span market.Span) {
	const label = "highest and lowest close"
	// Trading days are five in seven, less holidays.
	if days := int(span.Last().Date - span.First().Date); len(span.Bars) < days/2 {
		c.report.Gap("period_high", label, fmt.Errorf("%s has only some days' closes", c.history.Source))
		return
	}
	if len(span.Jumps) > 0 {
		c.report.Gap("period_high", label, fmt.Errorf("%w on %s, which looks like a change of unit", market.ErrUnitJump, span.Jumps[0]))
		return
	}
	byClose := func(a, b market.Bar) int { return a.Close.Cmp(b.Close) }
	high, low := slices.MaxFunc(span.Bars, byClose), slices.MinFunc(span.Bars, byClose)
	c.report.Add(c.evidence("period_high", "highest close", high.Date, high.Close), high.Date.String())
	c.report.Add(c.evidence("period_low", "lowest close", low.Date, low.Close), low.Date.String())
}

func (c closes) addDividends(after, through filings.Date) {
	const mostListed = 12
	paid := slices.DeleteFunc(slices.Clone(c.history.Dividends), func(d market.Dividend) bool { return d.Date <= after || d.Date > through })
	if len(paid) == 0 {
		c.addNone("dividend", "dividends", after, through)
		return
	}
	var sum decimal.Decimal
	for i, dividend := range paid {
		if sum = sum.Add(dividend.Amount); i >= len(paid)-mostListed {
			c.report.Add(c.evidence("dividend", "dividend", dividend.Date, dividend.Amount), "ex-dividend "+dividend.Date.String())
		}
	}
	total := c.evidence("dividends_total", "dividends in all", paid[0].Date, sum)
	total.Start, total.End, total.Text = after.String(), through.String(), english.Count(len(paid), "payment")
	c.report.Add(total)
}
