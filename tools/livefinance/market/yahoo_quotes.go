package market

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

const symbolsPerRequest = 50

// A yahooQuote is a row of the quote endpoint, or the meta block of a chart.
type yahooQuote struct {
	yahooNames
	numbers numbers
}

// yahooNames are the fields of a row that are not numbers.
type yahooNames struct {
	Symbol, LongName, ShortName                string
	QuoteType, InstrumentType, DataGranularity string
	Currency, FinancialCurrency                string
	Exchange, ExchangeName                     string
	ExchangeTimezoneName, AverageAnalystRating string
	IsEarningsDateEstimate                     bool
}

func (q *yahooQuote) UnmarshalJSON(data []byte) error {
	return cmp.Or(json.Unmarshal(data, &q.yahooNames), json.Unmarshal(data, &q.numbers))
}

func (q yahooQuote) zone() *time.Location {
	offset := cmp.Or(q.numbers["gmtoffset"].Decimal.IntPart(), q.numbers["gmtOffSetMilliseconds"].Decimal.IntPart()/1000)
	return zoneOf(q.ExchangeTimezoneName, int(offset))
}

func (q yahooQuote) time() time.Time { return q.numbers["regularMarketTime"].time(q.zone()) }

func (n yahooNames) listing() Listing {
	return Listing{Symbol: n.Symbol, Name: cmp.Or(n.LongName, n.ShortName)}
}

// quote refuses the priceless rows that Yahoo keeps for dead symbols, most on its pseudo-exchange YHD.
func (q yahooQuote) quote() (Quote, error) {
	currency, power := MajorUnit(q.Currency)
	price := func(field string) decimal.NullDecimal { return q.numbers[field].positive().shift(power) }
	switch {
	case !price("regularMarketPrice").Valid || cmp.Or(q.Exchange, q.ExchangeName) == "YHD":
		return Quote{}, unknownSymbol(q.Symbol, yahooName)
	case currency == "" || !q.numbers["regularMarketTime"].positive().Valid:
		return Quote{}, fmt.Errorf("%s gave a price for %s without its currency or time", yahooName, q.Symbol)
	}
	quote := Quote{
		Listing: q.listing(), Origin: yahooOrigin(q.Symbol), Kind: cmp.Or(q.QuoteType, q.InstrumentType),
		Currency: currency, Scale: power, Price: price("regularMarketPrice").Decimal, Time: q.time(),
	}
	if q.DataGranularity == "" { // a chart's 52-week range is sometimes just the day's
		quote.High52, quote.Low52 = price("fiftyTwoWeekHigh"), price("fiftyTwoWeekLow")
	}
	if quote.Kind != "ETF" && quote.Kind != "MUTUALFUND" { // a fund's rests on a share count years old
		quote.MarketCap = q.numbers["marketCap"].positive().value()
	}
	return quote.withPreviousClose(price("regularMarketPreviousClose")), nil
}

func (y *yahoo) quoteRows(ctx context.Context, symbols []string) (map[string]yahooQuote, error) {
	got, err := y.getWithCrumb(ctx, "/v7/finance/quote", url.Values{"symbols": {strings.Join(symbols, ",")}})
	if err != nil {
		return nil, err
	}
	rows, err := results[yahooQuote](y, got)
	bySymbol := map[string]yahooQuote{}
	for _, row := range rows {
		bySymbol[row.Symbol] = row
	}
	return bySymbol, err
}

func (y *yahoo) Quotes(ctx context.Context, symbols []string) []Result {
	var all []Result
	for batch := range slices.Chunk(symbols, symbolsPerRequest) {
		rows, batchErr := y.quoteRows(ctx, batch)
		all = append(all, Each(batch, func(symbol string) Result {
			err := batchErr
			if row, ok := rows[symbol]; ok {
				var quote Quote
				if quote, err = row.quote(); err == nil || errors.Is(err, ErrUnknownSymbol) {
					return Result{Quote: quote, Err: err}
				}
			}
			// The chart needs no session, so it often answers when the quote endpoint doesn't.
			quote, chartErr := y.quoteFromChart(ctx, symbol)
			if chartErr == nil || errors.Is(chartErr, ErrUnknownSymbol) {
				return Result{Quote: quote, Err: chartErr}
			}
			return Result{Err: cmp.Or(err, unknownSymbol(symbol, yahooName))}
		})...)
	}
	return all
}

func (y *yahoo) quoteFromChart(ctx context.Context, symbol string) (Quote, error) {
	chart, err := y.chart(ctx, symbol, url.Values{"range": {"1mo"}})
	if err != nil {
		return Quote{}, err
	}
	quote, err := chart.Meta.quote()
	if err != nil {
		return Quote{}, err
	}
	if history, err := chart.history(); err == nil {
		if previous, ok := history.CloseOn(quote.Date() - 1); ok {
			quote = quote.withPreviousClose(decimal.NewNullDecimal(previous.Close))
		}
	}
	return quote, nil
}
