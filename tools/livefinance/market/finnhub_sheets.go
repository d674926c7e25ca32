package market

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

func (f *finnhub) Sheet(ctx context.Context, symbol string, topic Topic) (Sheet, error) {
	sheet := Sheet{Origin: finnhubOrigin(), Time: time.Now().UTC()}
	var err error
	switch topic {
	case Statistics:
		err = f.statistics(ctx, symbol, &sheet)
	case Recommendations:
		err = f.recommendations(ctx, symbol, &sheet)
	case Estimates:
		err = f.surprises(ctx, symbol, &sheet)
	default:
		err = errors.ErrUnsupported
	}
	if err == nil && len(sheet.Figures) == 0 {
		err = fmt.Errorf("%s has no %s for %s", finnhubName, topic, symbol)
	}
	return sheet, err
}

func (f *finnhub) statistics(ctx context.Context, symbol string, sheet *Sheet) error {
	answer, err := askFinnhub[struct{ Metric numbers }](ctx, f, "/stock/metric", url.Values{"symbol": {symbol}, "metric": {"all"}})
	if err != nil {
		return err
	}
	fields := answer.Metric
	add := func(value decimal.NullDecimal, measure, label, unit string) {
		sheet.add(value, Figure{Measure: measure, Label: label, Unit: unit})
	}
	if profile := f.profile(ctx, symbol); profile.domestic() {
		add(fields["peTTM"].positive().value(), "pe_trailing", "trailing P/E", "ratio")
		sheet.add(fields["forwardPE"].positive().value(), Figure{Measure: "pe_forward", Label: "forward P/E", Unit: "ratio", Forecast: true})
		add(fields["pb"].positive().value(), "price_to_book", "price to book", "ratio")
		add(fields["psTTM"].positive().value(), "ps_trailing", "trailing price to sales", "ratio")
		add(fields["epsTTM"].value(), "eps_ttm", "trailing 12-month EPS", "USD/share")
		add(fields["dividendIndicatedAnnual"].positive().value(), "dividend_rate", "annual dividend", "USD/share")
		add(fields["dividendYieldIndicatedAnnual"].positive().value(), "dividend_yield", "dividend yield", "percent")
		add(profile.ShareOutstanding.positive().shift(6), "shares_outstanding", "shares outstanding", "shares")
		add(fields["3MonthAverageTradingVolume"].positive().shift(6), "average_volume", "average daily volume over 3 months", "shares")
	}
	add(fields["beta"].value(), "beta", "beta", "ratio")
	add(fields["netProfitMarginTTM"].value(), "net_margin_ttm", "trailing 12-month net margin", "percent")
	add(fields["roeTTM"].value(), "return_on_equity_ttm", "trailing 12-month return on equity", "percent")
	add(fields["totalDebt/totalEquityQuarterly"].value(), "debt_to_equity", "debt to equity", "ratio")
	return nil
}

func (f *finnhub) recommendations(ctx context.Context, symbol string, sheet *Sheet) error {
	months, err := askFinnhub[[]votes](ctx, f, "/stock/recommendation", url.Values{"symbol": {symbol}})
	if len(months) > 0 {
		latest := slices.MaxFunc(months, func(a, b votes) int { return strings.Compare(a.Period, b.Period) })
		day, _ := filings.ParseDate(latest.Period)
		sheet.addVotes(latest, day)
	}
	return err
}

func (f *finnhub) surprises(ctx context.Context, symbol string, sheet *Sheet) error {
	type quarter struct {
		Period                            filings.Date
		Actual, Estimate, SurprisePercent number
	}
	quarters, err := askFinnhub[[]quarter](ctx, f, "/stock/earnings", url.Values{"symbol": {symbol}})
	if err == nil && f.profile(ctx, symbol).domestic() {
		for _, past := range quarters[:min(len(quarters), 4)] {
			sheet.addSurprise(past.Period, "USD", past.Actual.value(), past.Estimate.value(), past.SurprisePercent.value())
		}
	}
	return err
}
