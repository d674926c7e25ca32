// Package edgartest serves a stand-in for EDGAR on loopback. It lays out its
// replies and refusals as the real service does, and knows only the filers it is given.
package edgartest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// UserAgent is one that the server accepts, as it does any with an email address.
const UserAgent = "Tickmark tests tests@example.com"

// A Reply is what the server answers for one path.
type Reply struct {
	Status int
	Body   string
}

// EDGAR's refusals.
var (
	Undeclared   = Reply{http.StatusForbidden, "<html><title>SEC.gov | Your Request Originates from an Undeclared Automated Tool</title></html>"}
	RateExceeded = Reply{http.StatusTooManyRequests, "<html><title>SEC.gov | Request Rate Threshold Exceeded</title></html>"}
	NoSuchKey    = Reply{http.StatusNotFound, `<?xml version="1.0" encoding="UTF-8"?><Error><Code>NoSuchKey</Code></Error>`}
	AccessDenied = Reply{http.StatusForbidden, `<?xml version="1.0" encoding="UTF-8"?><Error><Code>AccessDenied</Code></Error>`}
)

// A Request is one that the server received.
type Request struct {
	Path string
	At   time.Time
}

// A Server stands in for both of the SEC's hosts.
type Server struct {
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	replies  map[string]Reply
	failures map[string][]Reply
	requests []Request
}

// New is [Start] for a server that stops with the test.
func New(t testing.TB, filers ...Filer) *Server {
	s := Start(filers...)
	t.Cleanup(s.Close)
	return s
}

// Start starts a server for the given filers.
func Start(filers ...Filer) *Server {
	s := &Server{replies: map[string]Reply{}, failures: map[string][]Reply{}}
	s.publish(filers)
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.server.URL
	return s
}

// Close stops the server.
func (s *Server) Close() { s.server.Close() }

// Settings returns the environment that points a workspace at the server.
func (s *Server) Settings() map[string]string {
	return map[string]string{"RESEARCH_EDGAR_URL": s.URL, "SEC_USER_AGENT": UserAgent, "RESEARCH_OFFLINE": "0"}
}

// Put serves body at path, such as a recorded reply.
func (s *Server) Put(path, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies[path] = Reply{http.StatusOK, body}
}

// Fail gives the replies, one each, to the next requests whose path ends in suffix.
func (s *Server) Fail(suffix string, replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[suffix] = replies
}

// Requests returns what has been asked so far, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	reply := s.answer(r)
	w.WriteHeader(reply.Status)
	fmt.Fprint(w, reply.Body)
}

func (s *Server) answer(r *http.Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := r.URL.Path
	s.requests = append(s.requests, Request{Path: path, At: time.Now()})
	if !strings.Contains(r.UserAgent(), "@") {
		return Undeclared
	}
	for suffix, replies := range s.failures {
		if strings.HasSuffix(path, suffix) && len(replies) > 0 {
			s.failures[suffix] = replies[1:]
			return replies[0]
		}
	}
	if reply, ok := s.replies[path]; ok {
		return reply
	}
	if strings.HasSuffix(path, "-index.html") {
		return AccessDenied
	}
	return NoSuchKey
}

func putJSON[T any](s *Server, path string, value T) {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	s.Put(path, string(body))
}
