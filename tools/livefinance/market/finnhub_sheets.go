package market

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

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
	if profile := f.profile(ctx, symbol); profile.domestic() {
		sheet.add(fields["peTTM"].positive().value(), trailingPE)
		sheet.add(fields["forwardPE"].positive().value(), forwardPE)
		sheet.add(fields["pb"].positive().value(), priceToBook)
		sheet.add(fields["psTTM"].positive().value(), priceToSales)
		sheet.add(fields["epsTTM"].value(), trailingEPS.perShare("USD"))
		sheet.add(fields["dividendIndicatedAnnual"].positive().value(), annualDividend.perShare("USD"))
		sheet.add(fields["dividendYieldIndicatedAnnual"].positive().value(), dividendYield)
		sheet.add(profile.ShareOutstanding.positive().shift(6), Figure{Measure: "shares_outstanding", Label: "shares outstanding", Unit: "shares"})
		sheet.add(fields["3MonthAverageTradingVolume"].positive().shift(6), averageVolume)
	}
	sheet.add(fields["beta"].value(), beta)
	sheet.add(fields["netProfitMarginTTM"].value(), netMargin)
	sheet.add(fields["roeTTM"].value(), returnOnEquity)
	sheet.add(fields["totalDebt/totalEquityQuarterly"].value(), debtToEquity)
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
