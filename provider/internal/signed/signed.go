// Package signed adds credentials to requests on their way out.
package signed

import "net/http"

// A Transport sets one header on each request that it passes to Next.
type Transport struct {
	Next          http.RoundTripper
	Header, Value string
}

// RoundTrip leaves the caller's request as it is.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set(t.Header, t.Value)
	return t.Next.RoundTrip(request)
}
