package market

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"
)

type yahooSearch struct {
	Quotes []yahooNames
	News   []struct {
		Title, Publisher, Link string
		ProviderPublishTime    int64
		RelatedTickers         []string
	}
}

func (y *yahoo) search(ctx context.Context, text, quotes, news string) (found yahooSearch, err error) {
	query := url.Values{"q": {text}, "quotesCount": {quotes}, "newsCount": {news}}
	got, err := y.get(ctx, y.address(yahooHost, "/v1/finance/search", query), nil)
	if err == nil && (got.status != http.StatusOK || json.Unmarshal(got.body, &found) != nil) {
		err = y.unreadable(got)
	}
	return found, err
}

func (y *yahoo) Search(ctx context.Context, name string) ([]Listing, error) {
	found, err := y.search(ctx, name, "10", "0")
	var listings []Listing
	for _, match := range found.Quotes {
		if match.Symbol != "" && (match.QuoteType == "EQUITY" || match.QuoteType == "ETF" || match.QuoteType == "MUTUALFUND") {
			listings = append(listings, match.listing())
		}
	}
	return listings, err
}

func (y *yahoo) News(ctx context.Context, symbol string) ([]Story, error) {
	found, err := y.search(ctx, symbol, "0", "20")
	var stories []Story
	for _, item := range found.News {
		stories = append(stories, Story{
			Headline: item.Title, Publisher: item.Publisher, URL: item.Link,
			Time: time.Unix(item.ProviderPublishTime, 0).UTC(), Symbols: item.RelatedTickers,
		})
	}
	return stories, err
}
