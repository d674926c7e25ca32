// Package markettest serves Yahoo Finance and Finnhub on loopback, with made-up
// prices, the cookie and crumb exchange, and the failures that the real ones have.
package markettest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// FinnhubKey is the only key that the server accepts.
const FinnhubKey = "test-finnhub-key"

// A Server stands for every host of both services.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	listings map[string]Listing
	canned   map[string]http.HandlerFunc
	session  int
	consent  bool
	requests []string
}

// New is [Start] for a server that stops with the test.
func New(t testing.TB, listings ...Listing) *Server {
	s := Start(listings...)
	t.Cleanup(s.Close)
	return s
}

// Start starts a server that lists the given securities, or [Usual] if there are none.
func Start(listings ...Listing) *Server {
	s := &Server{listings: map[string]Listing{}, canned: map[string]http.HandlerFunc{}}
	if len(listings) == 0 {
		listings = Usual()
	}
	for _, listing := range listings {
		s.listings[listing.Symbol] = listing
	}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Handle answers every path that starts with prefix, the longest prefix winning. A nil handler undoes it.
func (s *Server) Handle(prefix string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.canned[prefix] = handler; handler == nil {
		delete(s.canned, prefix)
	}
}

// Reply is Handle with a fixed reply.
func (s *Server) Reply(prefix string, status int, body string) {
	s.Handle(prefix, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

// LimitYahoo makes all of Yahoo answer 429, in plain text that could pass for a crumb.
func (s *Server) LimitYahoo() { s.Reply("/v", http.StatusTooManyRequests, "Too Many Requests\r\n") }

// TakeYahooDown makes all of Yahoo answer with its outage page.
func (s *Server) TakeYahooDown() {
	s.Reply("/v", http.StatusOK, "<!DOCTYPE html><html><body><h1>Will be right back...</h1></body></html>")
}

// ExpireSession makes the cookie and crumb given out so far invalid.
func (s *Server) ExpireSession() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session++
}

// RequireConsent gives the cookie only to those who pass the consent form, as in Europe.
func (s *Server) RequireConsent() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.consent = true
}

// Requests returns the paths and queries asked for so far that start with prefix.
func (s *Server) Requests(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(uri string) bool { return !strings.HasPrefix(uri, prefix) })
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.URL.RequestURI())
	var canned http.HandlerFunc
	for _, prefix := range slices.Sorted(maps.Keys(s.canned)) {
		if strings.HasPrefix(r.URL.Path, prefix) {
			canned = s.canned[prefix]
		}
	}
	session, consent := s.session, s.consent
	s.mu.Unlock()

	switch {
	case canned != nil:
		canned(w, r)
	case strings.HasPrefix(r.URL.Path, "/api/v1/"):
		s.serveFinnhub(w, r)
	case strings.HasPrefix(r.UserAgent(), "Go-http-client"):
		http.Error(w, "Too Many Requests", http.StatusTooManyRequests)
	case !admit(w, r, session, consent):
	default:
		s.serveYahoo(w, r)
	}
}

type object = map[string]any

func send(w http.ResponseWriter, body any) { _ = json.NewEncoder(w).Encode(body) }
