package market

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/time/rate"

	"example.com/tickmark/filings"
)

const finnhubName = "Finnhub"

type finnhub struct {
	*service
	key      string
	profiles cache[finnhubProfile]
}

// Finnhub returns Finnhub's free plan as a source: US listings, and no price history.
func Finnhub(access Access, key string) (Source, error) {
	// A redirect would carry the key to another host.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	// A full bucket and a minute's refill stay within 60 calls a minute.
	s, err := newService(finnhubName, access, rate.NewLimiter(0.5, 30), client)
	return &finnhub{service: s, key: key}, err
}

func finnhubOrigin() Origin { return Origin{Source: finnhubName, URL: "https://finnhub.io"} }

func askFinnhub[T any](ctx context.Context, f *finnhub, path string, query url.Values) (answer T, err error) {
	if symbol := query.Get("symbol"); symbol != "" {
		// Quotes name no currency, so only dollar listings can be read.
		if !IsUSListing(symbol) {
			return answer, errors.ErrUnsupported
		}
		query.Set("symbol", strings.ReplaceAll(symbol, "-", "."))
	}
	if !strings.HasSuffix(strings.TrimRight(f.access.URL, "/"), "/api/v1") {
		path = "/api/v1" + path
	}
	got, err := f.get(ctx, f.address("finnhub.io", path, query), http.Header{"X-Finnhub-Token": {f.key}})
	switch {
	case err != nil:
	case got.status == http.StatusUnauthorized:
		err = fmt.Errorf("%s refused the key in FINNHUB_API_KEY", finnhubName)
	case got.status == http.StatusForbidden:
		err = fmt.Errorf("%s's plan does not include this", finnhubName)
	case got.status != http.StatusOK || json.Unmarshal(got.body, &answer) != nil:
		err = f.unreadable(got)
	}
	return answer, err
}

type finnhubProfile struct {
	Name, Ticker, Currency, Country string
	// Both are in millions.
	MarketCapitalization, ShareOutstanding number
}

// domestic reports that the company's amounts are surely in dollars and for this share, as an ADR's may not be.
func (p finnhubProfile) domestic() bool { return p.Currency == "USD" && p.Country == "US" }

// profile returns what is known of a company, which is nothing for a fund or after a failure.
func (f *finnhub) profile(ctx context.Context, symbol string) finnhubProfile {
	profile, _ := f.profiles.get(ctx, symbol, quoteLife, func() (finnhubProfile, error) {
		return askFinnhub[finnhubProfile](ctx, f, "/stock/profile2", url.Values{"symbol": {symbol}})
	})
	if listed, _ := Symbol(profile.Ticker); listed != symbol {
		return finnhubProfile{}
	}
	return profile
}

func (f *finnhub) Quotes(ctx context.Context, symbols []string) []Result {
	return Each(symbols, func(symbol string) Result {
		fields, err := askFinnhub[numbers](ctx, f, "/quote", url.Values{"symbol": {symbol}})
		if err != nil {
			return Result{Err: err}
		}
		if !fields["c"].positive().Valid || !fields["t"].positive().Valid {
			return Result{Err: unknownSymbol(symbol, finnhubName)}
		}
		quote := Quote{
			Symbol: symbol, Origin: finnhubOrigin(), Currency: "USD", Price: fields["c"].Decimal,
			Time: fields["t"].time(zoneOf("America/New_York", 0)),
		}
		// In a long list, the minute's calls go to prices.
		if len(symbols) <= f.limiter.Burst()/2 {
			profile := f.profile(ctx, symbol)
			if quote.Name = profile.Name; profile.domestic() && profile.MarketCapitalization.positive().Valid {
				quote.MarketCap = decimal.NewNullDecimal(profile.MarketCapitalization.Decimal.Shift(6).Round(0))
			}
		}
		return Result{Quote: quote.withPreviousClose(fields["pc"].value())}
	})
}

func (f *finnhub) History(context.Context, string, filings.Date) (History, error) {
	return History{}, errors.ErrUnsupported
}

func (f *finnhub) News(ctx context.Context, symbol string) ([]Story, error) {
	type item struct {
		Datetime              int64
		Headline, Source, URL string
	}
	today := filings.DateOf(time.Now().UTC())
	items, err := askFinnhub[[]item](ctx, f, "/company-news", url.Values{"symbol": {symbol}, "from": {(today - 7).String()}, "to": {today.String()}})
	var stories []Story
	for _, found := range items {
		stories = append(stories, Story{Headline: found.Headline, Publisher: found.Source, URL: found.URL, Time: time.Unix(found.Datetime, 0).UTC()})
	}
	return stories, err
}

func (f *finnhub) Search(ctx context.Context, name string) ([]Listing, error) {
	type matches struct {
		Result []struct{ Description, Symbol string }
	}
	found, err := askFinnhub[matches](ctx, f, "/search", url.Values{"q": {name}})
	var listings []Listing
	for _, match := range found.Result {
		if symbol, err := Symbol(match.Symbol); err == nil && IsUSListing(symbol) {
			listings = append(listings, Listing{Symbol: symbol, Name: match.Description})
		}
	}
	return listings, err
}
