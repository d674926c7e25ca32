package markettest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// admit plays Yahoo's part in the session, and reports whether the request may go on to the data.
func admit(w http.ResponseWriter, r *http.Request, session int, consent bool) bool {
	cookie := &http.Cookie{Name: "A3", Value: fmt.Sprint("d=session", session), Domain: ".yahoo.com", Secure: true}
	crumb := fmt.Sprint("a/b+c=", session)
	sent, err := r.Cookie(cookie.Name)
	switch path := r.URL.Path; {
	case path == "/" && consent && r.Header.Get("Accept") == "text/html":
		http.Redirect(w, r, "/v2/collectConsent?sessionId=s1", http.StatusTemporaryRedirect)
	case path == "/":
		if !consent {
			http.SetCookie(w, cookie)
		}
		http.NotFound(w, r)
	case path == "/v2/collectConsent" && r.PostFormValue("csrfToken") == "t1" && r.PostFormValue("agree") != "":
		http.Redirect(w, r, "/copyConsent", http.StatusFound)
	case path == "/v2/collectConsent":
		fmt.Fprint(w, `<form method="post"><input type="hidden" name="csrfToken" value="t1"><input type="hidden" name="sessionId" value="s1"></form>`)
	case path == "/copyConsent":
		http.SetCookie(w, cookie)
	case strings.HasPrefix(path, "/v8/") || path == "/v1/finance/search":
		return true
	case err != nil || sent.Value != cookie.Value:
		refuse(w, http.StatusUnauthorized, "finance", "Unauthorized", "Invalid Cookie")
	case path == "/v1/test/getcrumb":
		fmt.Fprint(w, crumb)
	case r.FormValue("crumb") != crumb:
		refuse(w, http.StatusUnauthorized, "finance", "Unauthorized", "Invalid Crumb")
	default:
		return true
	}
	return false
}

func refuse(w http.ResponseWriter, status int, key, code, description string) {
	w.WriteHeader(status)
	send(w, object{key: object{"result": nil, "error": object{"code": code, "description": description}}})
}

func (s *Server) serveYahoo(w http.ResponseWriter, r *http.Request) {
	endpoint, symbol, _ := strings.CutLast(r.URL.Path, "/")
	listing, listed := s.listings[symbol]
	result := func(key string, rows ...object) {
		send(w, object{key: object{"result": append([]object{}, rows...), "error": nil}})
	}
	switch {
	case r.URL.Path == "/v7/finance/quote":
		var rows []object
		for symbol := range strings.SplitSeq(r.FormValue("symbols"), ",") {
			if listing, ok := s.listings[symbol]; ok {
				rows = append(rows, listing.quote())
			}
		}
		result("quoteResponse", rows...)
	case r.URL.Path == "/v1/finance/search":
		send(w, s.search(r.FormValue("q")))
	case endpoint == "/v8/finance/chart" && listed:
		result("chart", listing.chart())
	case endpoint == "/v8/finance/chart":
		refuse(w, http.StatusNotFound, "chart", "Not Found", "No data found, symbol may be delisted")
	case endpoint == "/v10/finance/quoteSummary" && listed:
		result("quoteSummary", listing.summary())
	case endpoint == "/v10/finance/quoteSummary":
		refuse(w, http.StatusNotFound, "quoteSummary", "Not Found", "Quote not found for symbol")
	default:
		http.NotFound(w, r)
	}
}

// search matches loosely, as Yahoo does, and always has one story about another company.
func (s *Server) search(text string) object {
	quotes := []object{}
	story := func(title string, tags ...string) object {
		return object{"title": title, "publisher": "Example Wire", "link": "https://news.example/" + tags[0], "providerPublishTime": Now.Add(-time.Hour).Unix(), "relatedTickers": tags}
	}
	news := []object{story("Carmakers' suppliers warn of a slow winter", "OTHER", text)}
	for _, symbol := range slices.Sorted(maps.Keys(s.listings)) {
		if name := s.listings[symbol].Name; strings.Contains(strings.ToLower(name), strings.ToLower(text)) {
			quotes = append(quotes, object{"symbol": symbol, "longname": name, "quoteType": "EQUITY"})
		} else if symbol == text {
			news = append(news, story(name+" opens a new plant", symbol))
		}
	}
	return object{"quotes": quotes, "news": news}
}
