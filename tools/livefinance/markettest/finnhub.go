package markettest

import (
	"net/http"
	"strings"
)

func (s *Server) serveFinnhub(w http.ResponseWriter, r *http.Request) {
	symbol := r.FormValue("symbol")
	listing, listed := s.listings[strings.ReplaceAll(symbol, ".", "-")]
	listed = listed && !strings.Contains(symbol, "-")
	switch endpoint := strings.TrimPrefix(r.URL.Path, "/api/v1"); {
	case r.Header.Get("X-Finnhub-Token") != FinnhubKey:
		http.Error(w, `{"error":"Invalid API key"}`, http.StatusUnauthorized)
	case endpoint == "/quote" && listed:
		send(w, object{"c": listing.Price, "pc": listing.Previous, "t": Now.Unix()})
	case endpoint == "/quote":
		send(w, object{"c": 0, "d": nil, "dp": nil, "pc": 0, "t": 0})
	case endpoint == "/stock/profile2" && listed:
		send(w, object{"name": listing.Name, "ticker": symbol, "country": "US", "currency": "USD", "marketCapitalization": listing.Price * listing.Shares / 1e6})
	default:
		http.Error(w, `{"error":"You don't have access to this resource."}`, http.StatusForbidden)
	}
}
