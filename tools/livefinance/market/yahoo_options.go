package market

import (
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

// strikesShown is how many strikes around the price a sheet lists, for calls and for puts.
const strikesShown = 3

type yahooChain struct {
	UnderlyingSymbol string
	ExpirationDates  []number
	Quote            yahooQuote
	Options          []struct {
		ExpirationDate number
		Calls, Puts    []numbers
	}
}

func (y *yahoo) options(ctx context.Context, symbol string, topic Topic) (Sheet, error) {
	query := url.Values{}
	_, expiry, _ := strings.CutLast(string(topic), " ")
	wanted, _ := filings.ParseDate(expiry)
	if wanted != 0 {
		query.Set("date", strconv.FormatInt(wanted.Time().Unix(), 10))
	}
	got, err := y.getWithCrumb(ctx, "/v7/finance/options/"+url.PathEscape(symbol), query)
	if err != nil {
		return Sheet{}, err
	}
	chains, err := results[yahooChain](y, got)
	if err != nil && !errors.Is(err, errNotFound) {
		return Sheet{}, err
	}
	if len(chains) == 0 || chains[0].UnderlyingSymbol != symbol || len(chains[0].ExpirationDates) == 0 {
		return Sheet{}, fmt.Errorf("%s lists no options on %s", yahooName, symbol)
	}
	return chains[0].sheet(wanted)
}

func (c yahooChain) sheet(wanted filings.Date) (Sheet, error) {
	quote, err := c.Quote.quote()
	if err != nil {
		return Sheet{}, err
	}
	var expiries []string
	for _, date := range c.ExpirationDates {
		expiries = append(expiries, date.day(time.UTC).String())
	}
	if len(c.Options) == 0 || wanted != 0 && (c.Options[0].ExpirationDate.day(time.UTC) != wanted || !slices.Contains(expiries, wanted.String())) {
		return Sheet{}, fmt.Errorf("%s has no chain of %s for that day; options expire on %s", yahooName, quote.Symbol, strings.Join(expiries, ", "))
	}
	sheet := Sheet{Origin: quote.Origin, Time: quote.Time}
	sheet.Figures = []Figure{{Measure: "option_expiries", Label: "option expiries", Text: strings.Join(expiries, ", ")}}
	expiry := c.Options[0].ExpirationDate.day(time.UTC)
	_, power := MajorUnit(c.Quote.Currency)
	sheet.addContracts("call", c.Options[0].Calls, expiry, quote, power)
	sheet.addContracts("put", c.Options[0].Puts, expiry, quote, power)
	return sheet, nil
}

func (s *Sheet) addContracts(side string, contracts []numbers, expiry filings.Date, quote Quote, power int32) {
	var open decimal.NullDecimal
	for _, contract := range contracts {
		if interest := contract["openInterest"].positive(); interest.Valid { // Yahoo zeroes them all overnight
			open = decimal.NewNullDecimal(open.Decimal.Add(interest.Decimal))
		}
	}
	s.add(open, Figure{Measure: side + "_open_interest", Label: fmt.Sprintf("open interest in %ss expiring %s", side, expiry), Unit: "contracts"})

	strike := func(contract numbers) decimal.Decimal { return contract["strike"].shift(power).Decimal }
	slices.SortStableFunc(contracts, func(a, b numbers) int {
		return strike(a).Sub(quote.Price).Abs().Cmp(strike(b).Sub(quote.Price).Abs())
	})
	nearest := contracts[:min(len(contracts), strikesShown)]
	slices.SortFunc(nearest, func(a, b numbers) int { return strike(a).Cmp(strike(b)) })
	for _, contract := range nearest {
		title := fmt.Sprintf("%s %s %s", expiry, strike(contract), side)
		for _, field := range []struct{ key, name string }{{"bid", "bid"}, {"ask", "ask"}, {"lastPrice", "last"}} {
			s.add(contract[field.key].positive().shift(power), Figure{Measure: side + "_" + field.name, Label: title + ", " + field.name, Unit: quote.Unit()})
		}
		if contract["bid"].positive().Valid { // without a market, Yahoo's volatility is a placeholder
			s.add(contract["impliedVolatility"].shift(2), Figure{Measure: side + "_volatility", Label: title + ", implied volatility", Unit: "percent"})
		}
	}
}
