package livefinance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

// recent is what "recent performance" covers, the longest last.
func recent() []market.Window {
	return []market.Window{months(1), months(3), months(6), {Label: "year to date", YearToDate: true}, months(12)}
}

func (d *Desk) performance(ctx context.Context, security quoted, asked question) section {
	windows, history, err := d.windowsAndHistory(ctx, security, asked, recent())
	if err != nil {
		return gap("price_return", "price return", err)
	}
	var spans []labelledSpan
	var failures []error
	for _, window := range windows {
		if span, err := history.Span(window); err == nil {
			spans = append(spans, labelledSpan{span, window.Label})
		} else {
			failures = append(failures, err)
		}
	}
	against := d.benchmarkOver(ctx, asked.benchmark, spans)
	return func(r *Report) {
		closes := newCloses(r, history)
		if asked.period.day != 0 {
			closes.addDay(asked.period.day)
		}
		for i, span := range spans {
			own := closes.addPriceReturn(span)
			if i == len(spans)-1 {
				closes.addTotalReturn(span, !asked.period.isZero())
			}
			if against != nil && against.err == nil {
				against.compare(r, own, span, history.Currency)
			}
		}
		// Of the usual windows, one that the history doesn't reach is left out.
		if at := slices.IndexFunc(failures, func(err error) bool { return len(spans) == 0 || errors.Is(err, market.ErrUnitJump) }); at >= 0 {
			r.Gap("price_return", "price return", failures[at])
		}
		if against != nil && against.err != nil {
			r.Gap("excess_return", "return against "+against.Name(), against.err)
		}
	}
}

type labelledSpan struct {
	market.Span
	label string
}

func (c closes) change(measure, label string, span labelledSpan, first, last runtime.Evidence) runtime.Evidence {
	e := runtime.Evidence{
		Measure: measure, Label: label, Unit: "percent", Period: span.label, Start: first.End, End: last.End,
		Source: first.Source, Notes: slices.Clone(first.Notes),
	}
	if span.Partial {
		e.Notes = append(e.Notes, fmt.Sprintf("The period has not ended; the return runs to %s.", last.End))
	}
	if len(span.Jumps) > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("The closes jump about 100-fold on %s and later jump back, a fault in the data that this return is clear of.", span.Jumps[0]))
	}
	value := market.PercentChange(valueOf(first), valueOf(last))
	return Calculated(e, value, "(%s / %s - 1) * 100", last, first)
}

func (c closes) priceReturn(span labelledSpan) (change, first, last runtime.Evidence) {
	first = c.input("close", "close", span.First().Date, span.First().Close)
	last = c.input("close", "close", span.Last().Date, span.Last().Close)
	return c.change("price_return", "price return", span, first, last), first, last
}

func (c closes) addPriceReturn(span labelledSpan) runtime.Evidence {
	change, first, last := c.priceReturn(span)
	return c.report.Add(change, fmt.Sprintf("%s on %s to %s on %s", Cited(first), first.End, Cited(last), last.End))
}

// addTotalReturn adds the return with dividends reinvested: always if asked, else only where it differs.
func (c closes) addTotalReturn(span labelledSpan, asked bool) {
	first, last := span.First(), span.Last()
	paid := slices.ContainsFunc(c.history.Dividends, func(d market.Dividend) bool { return d.Date > first.Date && d.Date <= last.Date })
	const label = "total return with dividends reinvested"
	switch {
	case !asked && !paid || c.history.Unit() != c.history.Currency+"/share":
	case first.Adjusted.Valid && last.Adjusted.Valid:
		const measure, name = "adjusted_close", "close adjusted for dividends"
		c.report.Add(c.change("total_return", label, span,
			c.input(measure, name, first.Date, first.Adjusted.Decimal), c.input(measure, name, last.Date, last.Adjusted.Decimal)))
	case asked:
		c.report.Gap("total_return", label, fmt.Errorf("%s gave no closes adjusted for dividends", c.history.Source))
	}
}

type benchmark struct {
	Security
	history market.History
	err     error
}

// benchmarkOver fetches a benchmark's closes as far back as the spans go. It returns nil if there is nothing to compare.
func (d *Desk) benchmarkOver(ctx context.Context, security *Security, spans []labelledSpan) *benchmark {
	if security == nil || len(spans) == 0 {
		return nil
	}
	b := &benchmark{Security: *security, err: security.Err}
	if b.err == nil {
		earliest := slices.MinFunc(spans, func(a, b labelledSpan) int { return cmp.Compare(a.First().Date, b.First().Date) })
		b.history, b.err = d.Market.History(ctx, b.Symbol, earliest.First().Date)
	}
	return b
}

// compare sets a price return beside the benchmark's between the same days. Indexes leave out dividends too.
func (b *benchmark) compare(r *Report, own runtime.Evidence, span labelledSpan, currency string) {
	label := "price return less that of " + b.Name()
	same, err := b.history.Span(market.Window{From: span.First().Date, To: span.Last().Date})
	if err == nil && (same.Partial || same.First().Date > span.First().Date) {
		err = fmt.Errorf("its closes do not cover %s to %s", span.First().Date, span.Last().Date)
	}
	if err != nil {
		r.Gap("excess_return", label+", "+span.label, err)
		return
	}
	subject := r.subject
	r.subject = b.Security
	theirs, _, _ := newCloses(r, b.history).priceReturn(labelledSpan{same, span.label})
	theirs = r.Input(theirs)
	r.subject = subject

	excess := runtime.Evidence{Measure: "excess_return", Label: label, Unit: "percentage points", Period: own.Period, Start: own.Start, End: own.End, Source: own.Source}
	if b.history.Currency != currency {
		excess.Notes = []string{fmt.Sprintf("Each return is in its own currency: %s and %s.", currency, b.history.Currency)}
	}
	difference := valueOf(own).Sub(valueOf(theirs))
	r.Add(Calculated(excess, difference, "%s - %s", own, theirs), b.Name()+" "+Cited(theirs))
}
