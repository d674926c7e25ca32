package livefinance

import (
	"context"
	"fmt"
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/financials"
	"example.com/tickmark/tools/livefinance/market"
)

// NoSplitSinceFiled is a calc.Vet. It refuses a price beside its company's share count, or figure per share, that
// was filed before a split, whether a statement or a passage gave it. Without a price history, nothing is refused.
func (d *Desk) NoSplitSinceFiled(ctx context.Context, values []runtime.Evidence) error {
	for _, figure := range values {
		at := slices.IndexFunc(values, func(e runtime.Evidence) bool { return isPrice(e) && sameCompany(e, figure) })
		if at < 0 || !amount.RestsOnShares(figure.Unit) {
			continue
		}
		price, splitsSince := values[at], d.splitsSinceStated
		if figure.Measure == "quoted_figure" {
			splitsSince = d.splitsSinceQuoted
		}
		splits, err := splitsSince(ctx, figure, financials.CompanyOf(price))
		if err != nil {
			return err
		}
		// A quote is on the basis of its own day, and a close on today's.
		if len(splits) > 0 && (price.AsOf.IsZero() || splits[0].Date.String() <= price.End) {
			return fmt.Errorf("%s was filed before the %s, and the price %s is for a share after it", figure.ID, splits[0], price.ID)
		}
	}
	return ctx.Err()
}

// splitsSinceStated returns the splits before which the statements already gave a figure its value.
func (d *Desk) splitsSinceStated(ctx context.Context, figure runtime.Evidence, company string) ([]market.Split, error) {
	end, _ := filings.ParseDate(figure.End)
	if d.Figures == nil || end == 0 || figure.Period == "" {
		return nil, nil
	}
	engine, err := d.Figures(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(d.splitsAfter(ctx, d.Resolve(ctx, company), end), func(split market.Split) bool {
		return financials.Reread(ctx, engine, split.Date-1, figure) == nil
	}), nil
}

// splitsSinceQuoted returns the splits that came after the document from which a figure was quoted.
func (d *Desk) splitsSinceQuoted(ctx context.Context, figure runtime.Evidence, company string) ([]market.Split, error) {
	// Results are public within about a quarter, which dates a document that does not say when it was filed.
	const publicWithin = 92
	security := d.Resolve(ctx, company)
	held, err := d.documentsOf(ctx, security)
	at := slices.IndexFunc(held, func(h filings.Header) bool { return h.ID == figure.Source.Document })
	if at < 0 {
		return nil, err
	}
	filed := held[at].Filed
	if end := max(held[at].PeriodEnd, held[at].Covers); filed == 0 && end != 0 {
		filed = end + publicWithin
	}
	return d.splitsAfter(ctx, security, filed), nil
}

// splitsAfter returns the splits known since a day, the earliest first, and none for no day.
func (d *Desk) splitsAfter(ctx context.Context, security Security, day filings.Date) []market.Split {
	if security.Err != nil || day == 0 {
		return nil
	}
	history, _ := d.Market.History(ctx, security.Symbol, day)
	return slices.DeleteFunc(slices.Clone(history.Splits), func(split market.Split) bool { return split.Date <= day })
}

func isPrice(e runtime.Evidence) bool {
	return slices.Contains([]string{"price", "close", "period_high", "period_low"}, e.Measure)
}

func sameCompany(a, b runtime.Evidence) bool {
	return a.Subject == b.Subject || slices.ContainsFunc(a.Aliases, func(alias string) bool { return slices.Contains(b.Aliases, alias) })
}
