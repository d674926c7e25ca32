package market

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// mayVisit keeps the session's cookies among Yahoo's hosts, or on the one that replaces them.
func mayVisit(next, origin *url.URL) bool {
	isYahoo := func(u *url.URL) bool { return u.Scheme == "https" && strings.HasSuffix(u.Hostname(), ".yahoo.com") }
	return next.Host == origin.Host || isYahoo(origin) && isYahoo(next)
}

// cookies is a jar for one site: every cookie goes to each of its hosts.
type cookies struct {
	mu     sync.Mutex
	byName map[string]*http.Cookie
}

func (c *cookies) SetCookies(_ *url.URL, set []*http.Cookie) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cookie := range set {
		c.byName[cookie.Name] = cookie
	}
}

func (c *cookies) Cookies(*url.URL) []*http.Cookie {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.byName))
}

// getWithCrumb fetches from an endpoint that wants a session, and renews one that has expired.
func (y *yahoo) getWithCrumb(ctx context.Context, path string, query url.Values) (got reply, err error) {
	expired := 0
	for range 2 {
		var crumb string
		if crumb, expired = y.crumbAfter(ctx, expired); crumb != "" {
			query.Set("crumb", crumb)
		}
		got, err = y.get(ctx, y.address(yahooHost, path, query), nil)
		if err != nil || got.status != http.StatusUnauthorized && got.status != http.StatusForbidden {
			break
		}
	}
	return got, err
}

// crumbAfter returns the crumb of a session later than the numbered one, and its
// number. The crumb is "" if Yahoo gave none; the request is then tried without.
func (y *yahoo) crumbAfter(ctx context.Context, expired int) (string, int) {
	y.session.Lock()
	defer y.session.Unlock()
	if y.sessions <= expired {
		y.sessions++
		_, _ = y.get(ctx, y.address("fc.yahoo.com", "/", nil), nil) // answers 404, and sets the cookie
		var refused bool
		if y.crumb, refused = y.askCrumb(ctx); refused {
			y.consent(ctx)
			y.crumb, _ = y.askCrumb(ctx)
		}
	}
	return y.crumb, y.sessions
}

func (y *yahoo) askCrumb(ctx context.Context) (crumb string, cookieRefused bool) {
	got, err := y.get(ctx, y.address(yahooHost, "/v1/test/getcrumb", nil), nil)
	crumb = strings.TrimSpace(string(got.body))
	if got.status == http.StatusOK && crumb != "" && len(crumb) <= 64 && !strings.ContainsAny(crumb, " <{\n") {
		return crumb, false
	}
	return "", err == nil && got.status != http.StatusNotFound
}

// consent gets the cookie from the home page, passing the form that Europe is shown first.
func (y *yahoo) consent(ctx context.Context) {
	page, err := y.get(ctx, y.address("finance.yahoo.com", "/", nil), http.Header{"Accept": {"text/html"}})
	if err != nil {
		return
	}
	form := hiddenFields(page.body)
	if !form.Has("csrfToken") {
		return
	}
	form.Set("agree", "agree")
	if request, err := http.NewRequestWithContext(ctx, http.MethodPost, page.from.String(), strings.NewReader(form.Encode())); err == nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		_, _ = y.send(request) // a failure shows as a refused crumb
	}
}

func hiddenFields(page []byte) url.Values {
	form := url.Values{}
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		tag, attributes := tokens.Token(), map[string]string{}
		for _, attribute := range tag.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		if tag.Data == "input" && attributes["type"] == "hidden" {
			form.Set(attributes["name"], attributes["value"])
		}
	}
	return form
}
