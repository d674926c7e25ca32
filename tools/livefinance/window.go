package livefinance

import (
	"context"
	"fmt"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/tools/livefinance/market"
)

// Window reads a period such as 6mo, ytd, 2024 or "since 2024-01-30", in calendar dates.
func Window(text string) (market.Window, error) {
	asked, err := parsePeriod(text)
	if err != nil {
		return market.Window{}, err
	}
	return new(Desk).window(context.Background(), Security{Asked: "a chart"}, asked, 1)
}

// window gives a period its dates for one of several securities.
func (d *Desk) window(ctx context.Context, security Security, asked period, among int) (market.Window, error) {
	switch {
	case asked.err != nil || asked.filing == "" && asked.fiscal == nil && asked.day == 0:
		return asked.window, asked.err
	case asked.day != 0:
		return market.Window{Label: "since " + asked.day.String(), From: asked.day}, nil
	}
	held, err := d.documentsOf(ctx, security)
	if err != nil {
		return market.Window{}, err
	}
	if asked.filing != "" {
		return sinceFiled(security, held, asked)
	}

	wanted := fiscal.Align(*asked.fiscal, among)
	// Share prices go by the calendar year, and by the calendar wherever the company's own is unknown.
	if asked.fiscal.Basis == query.Unsaid && !wanted.Latest() && (len(held) == 0 || wanted.Span == query.Year || wanted.Span == query.AnySpan) {
		wanted.Basis = query.Calendar
	}
	if wanted.Basis == query.Calendar {
		held = nil
	} else if len(held) == 0 {
		return market.Window{}, fmt.Errorf("the dates of %s are not known for %s without its filings; give dates instead", wanted, security.Name())
	}
	since := wanted.Since
	wanted.Since = false
	spans, err := fiscal.Infer(held, nil).Resolve(wanted)
	if err != nil {
		return market.Window{}, err
	}
	window := market.Window{Label: asked.fiscal.String(), From: spans[0].Start - 1, To: spans[len(spans)-1].End}
	if since {
		window.To = 0
	}
	return window, nil
}

// sinceFiled starts from the close of the day on which the latest matching report was filed.
func sinceFiled(security Security, held []filings.Header, asked period) (market.Window, error) {
	calendar := fiscal.Infer(held, nil)
	var span fiscal.Span
	if asked.fiscal != nil && !asked.fiscal.Latest() {
		wanted := *asked.fiscal
		wanted.Since = false
		var err error
		if span, err = calendar.Single(wanted); err != nil {
			return market.Window{}, err
		}
	}
	for _, document := range held {
		reported, _ := calendar.Reported(document)
		isReport := asked.filing == anyReport && fiscal.Periodic(document.Form)
		if !isReport && document.Form != asked.filing || span.End != 0 && !fiscal.Near(span.End, reported.End) {
			continue
		}
		name := fmt.Sprintf("%s for %s", document.Form, document.PeriodEnd)
		if document.Filed == 0 {
			return market.Window{}, fmt.Errorf("the %s does not say when it was filed; give the date instead", name)
		}
		return market.Window{Label: fmt.Sprintf("since the %s, filed %s", name, document.Filed), From: document.Filed}, nil
	}
	return market.Window{}, fmt.Errorf("no such %s of %s is held, so its date is not known", asked.filing, security.Name())
}

// windowsAndHistory returns the windows asked for, or the usual ones, and closes that reach back over them.
func (d *Desk) windowsAndHistory(ctx context.Context, security quoted, asked question, usual []market.Window) ([]market.Window, market.History, error) {
	windows := usual
	if !asked.period.isZero() {
		window, err := d.window(ctx, security.Security, asked.period, len(asked.securities))
		if err != nil {
			return nil, market.History{}, err
		}
		windows = []market.Window{window}
	}
	latest := filings.DateOf(time.Now())
	if security.quote.Err == nil {
		latest = security.quote.Date()
	}
	history, err := d.Market.History(ctx, security.Symbol, windows[len(windows)-1].Start(latest))
	return windows, history, err
}
