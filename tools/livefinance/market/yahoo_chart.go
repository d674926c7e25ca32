package market

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

type yahooChart struct {
	Meta      yahooQuote
	Timestamp []int64
	Events    struct {
		Dividends map[string]struct{ Amount, Date number }
		Splits    map[string]struct{ Numerator, Denominator, Date number }
	}
	// Yahoo keeps closes in single precision; read so, they are the prices as traded. A null is 0.
	Indicators struct {
		Quote    []struct{ Close []float32 }
		AdjClose []struct{ AdjClose []float32 }
	}
}

func (y *yahoo) chart(ctx context.Context, symbol string, query url.Values) (yahooChart, error) {
	query.Set("interval", "1d")
	query.Set("events", "div|split")
	got, err := y.get(ctx, y.address(yahooHost, "/v8/finance/chart/"+url.PathEscape(symbol), query), nil)
	if err != nil {
		return yahooChart{}, err
	}
	charts, err := results[yahooChart](y, got)
	switch {
	case errors.Is(err, errNotFound) || err == nil && len(charts) == 0:
		return yahooChart{}, unknownSymbol(symbol, yahooName)
	case err != nil:
		return yahooChart{}, err
	case charts[0].Meta.Symbol != symbol:
		return yahooChart{}, fmt.Errorf("%s sent the prices of %.24s when asked for %s", yahooName, charts[0].Meta.Symbol, symbol)
	}
	return charts[0], nil
}

func (y *yahoo) History(ctx context.Context, symbol string, from filings.Date) (History, error) {
	// Dates, unlike range=max, keep the bars daily.
	start := int64(-1 << 31)
	if from != 0 {
		start = from.Time().Unix()
	}
	chart, err := y.chart(ctx, symbol, url.Values{
		"period1": {strconv.FormatInt(start, 10)},
		"period2": {strconv.FormatInt(time.Now().Add(24*time.Hour).Unix(), 10)},
	})
	if err != nil {
		return History{}, err
	}
	return chart.history()
}

func (c yahooChart) history() (History, error) {
	currency, power := MajorUnit(c.Meta.Currency)
	if step := c.Meta.DataGranularity; step == "5d" || strings.HasSuffix(step, "wk") || strings.HasSuffix(step, "mo") {
		return History{}, fmt.Errorf("%s sent bars of %s where daily ones were asked for", yahooName, step)
	}
	if currency == "" {
		return History{}, fmt.Errorf("%s gave prices for %s without their currency", yahooName, c.Meta.Symbol)
	}
	zone := c.Meta.zone()
	history := History{
		Listing: c.Meta.listing(), Origin: yahooOrigin(c.Meta.Symbol), Currency: currency, Kind: c.Meta.InstrumentType,
		FirstTrade: c.Meta.numbers["firstTradeDate"].day(zone), LastTrade: c.Meta.numbers["regularMarketTime"].day(zone),
		Bars: c.bars(zone, power),
	}
	for _, event := range c.Events.Dividends {
		if event.Amount.Valid && event.Date.Valid {
			history.Dividends = append(history.Dividends, Dividend{Date: event.Date.day(zone), Amount: event.Amount.shift(power).Decimal})
		}
	}
	for _, event := range c.Events.Splits {
		if event.Numerator.positive().Valid && event.Denominator.positive().Valid && event.Date.Valid {
			history.Splits = append(history.Splits, Split{Date: event.Date.day(zone), New: event.Numerator.Decimal, Old: event.Denominator.Decimal})
		}
	}
	slices.SortFunc(history.Dividends, func(a, b Dividend) int { return cmp.Compare(a.Date, b.Date) })
	slices.SortFunc(history.Splits, func(a, b Split) int { return cmp.Compare(a.Date, b.Date) })
	return history, nil
}

// bars skips null closes and keeps the last of a day, since a live bar may repeat its date.
func (c yahooChart) bars(zone *time.Location, power int32) []Bar {
	var closes, adjusted []float32
	if len(c.Indicators.Quote) > 0 {
		closes = c.Indicators.Quote[0].Close
	}
	if len(c.Indicators.AdjClose) > 0 {
		adjusted = c.Indicators.AdjClose[0].AdjClose
	}
	exact := func(price float32) decimal.Decimal {
		return decimal.RequireFromString(strconv.FormatFloat(float64(price), 'f', -1, 32)).Shift(power)
	}
	bars := make([]Bar, 0, len(closes))
	for i, stamp := range c.Timestamp[:min(len(c.Timestamp), len(closes))] {
		if closes[i] <= 0 {
			continue
		}
		bar := Bar{Date: filings.DateOf(time.Unix(stamp, 0).In(zone)), Close: exact(closes[i])}
		if i < len(adjusted) && adjusted[i] > 0 {
			bar.Adjusted = decimal.NewNullDecimal(exact(adjusted[i]))
		}
		if len(bars) > 0 && bars[len(bars)-1].Date == bar.Date {
			bars = bars[:len(bars)-1]
		}
		bars = append(bars, bar)
	}
	return bars
}
