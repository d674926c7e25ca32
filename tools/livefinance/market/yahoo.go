package market

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"golang.org/x/time/rate"
)

const (
	yahooName = "Yahoo Finance"
	yahooHost = "query1.finance.yahoo.com"
)

// errNotFound is Yahoo's own "Not Found", as opposed to any other 404.
var errNotFound = errors.New("not found")

type yahoo struct {
	*service
	summaries cache[yahooSummary]
	rows      cache[map[string]yahooQuote]

	session sync.Mutex
	crumb   string
	// sessions counts handshakes, so that requests which fail together renew once.
	sessions int
}

// Yahoo returns Yahoo Finance as a source. It needs no key.
func Yahoo(access Access) (Source, error) {
	client := &http.Client{Jar: &cookies{byName: map[string]*http.Cookie{}}}
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 || !mayVisit(next.URL, via[0].URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	s, err := newService(yahooName, access, rate.NewLimiter(8, 40), client)
	return &yahoo{service: s}, err
}

func yahooOrigin(symbol string) Origin {
	return Origin{Source: yahooName, URL: "https://finance.yahoo.com/quote/" + url.PathEscape(symbol)}
}

// results opens the envelope that most endpoints share, whose outer key varies.
func results[T any](y *yahoo, got reply) ([]T, error) {
	var envelope map[string]struct {
		Result []T
		Error  *struct{ Code, Description string }
	}
	if json.Unmarshal(got.body, &envelope) != nil || len(envelope) != 1 {
		return nil, y.unreadable(got)
	}
	inner := slices.Collect(maps.Values(envelope))[0]
	switch {
	case inner.Error != nil && inner.Error.Code == "Not Found":
		return nil, errNotFound
	case inner.Error != nil:
		return nil, fmt.Errorf("%s refused the request: %.120s", y.name, inner.Error.Description)
	case got.status != http.StatusOK || inner.Result == nil:
		return nil, y.unreadable(got)
	}
	return inner.Result, nil
}
