package market

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	defaultTimeout = 8 * time.Second
	// restAfterFailure is how long a host that refused or hung is left alone.
	restAfterFailure = 20 * time.Second
	longestRetryWait = 2 * time.Second
	largestReply     = 32 << 20
)

// Access says how to reach a service. The zero value reaches the real one.
type Access struct {
	// URL replaces every host of the service.
	URL       string
	UserAgent string
	// Timeout limits one request. The default is 8 seconds.
	Timeout time.Duration
}

// A service sends one provider's requests, within its rate limit.
type service struct {
	name    string
	access  Access
	client  *http.Client
	limiter *rate.Limiter

	mu      sync.Mutex
	resting map[string]rest
}

// A rest is a time for which a host or endpoint is not asked.
type rest struct {
	until time.Time
	cause error
}

type reply struct {
	status int
	body   []byte
	// from is the address that answered, after redirects.
	from *url.URL
	// wait is what Retry-After asks for.
	wait time.Duration
}

func newService(name string, access Access, limiter *rate.Limiter, client *http.Client) (*service, error) {
	if base, err := url.Parse(access.URL); access.URL != "" && (err != nil || base.Host == "" || !strings.HasPrefix(base.Scheme, "http")) {
		return nil, fmt.Errorf("the address set for %s must start with http:// or https://", name)
	}
	client.Timeout = cmp.Or(access.Timeout, defaultTimeout)
	return &service{name: name, access: access, client: client, limiter: limiter, resting: map[string]rest{}}, nil
}

// address returns the URL of a path on one of the service's hosts.
func (s *service) address(host, path string, query url.Values) string {
	address := cmp.Or(strings.TrimRight(s.access.URL, "/"), "https://"+host) + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	return address
}

// get fetches an address, trying once more after a rate limit or server error.
// Those, if they last, and network failures are errors; other replies are the caller's to read.
func (s *service) get(ctx context.Context, address string, header http.Header) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return reply{}, err
	}
	if header != nil {
		request.Header = header
	}
	// A limit may cover one endpoint while the others still answer.
	segments := strings.SplitN(request.URL.Path, "/", 5)
	endpoint := request.URL.Host + strings.Join(segments[:min(len(segments), 4)], "/")
	if err := cmp.Or(s.restingFor(request.URL.Host), s.restingFor(endpoint)); err != nil {
		return reply{}, err
	}
	got, err := s.send(request)
	if err == nil && got.transient() && got.wait <= longestRetryWait {
		select {
		case <-ctx.Done():
			return reply{}, ctx.Err()
		case <-time.After(max(got.wait, 250*time.Millisecond)):
		}
		got, err = s.send(request)
	}
	switch {
	case err != nil:
		return reply{}, err
	case got.status == http.StatusTooManyRequests:
		return reply{}, s.rest(endpoint, got.wait, fmt.Errorf("%s is limiting requests (HTTP 429)", s.name))
	case got.transient():
		return reply{}, fmt.Errorf("%s is down (HTTP %d)", s.name, got.status)
	}
	return got, nil
}

func (r reply) transient() bool {
	return r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError
}

func (s *service) send(request *http.Request) (reply, error) {
	if err := s.limiter.Wait(request.Context()); err != nil {
		return reply{}, cmp.Or(request.Context().Err(), fmt.Errorf("no time is left to ask %s within its rate limit", s.name))
	}
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", cmp.Or(s.access.UserAgent, "Mozilla/5.0"))
	response, err := s.client.Do(request)
	if err != nil {
		return reply{}, s.unreachable(request, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if err != nil {
		return reply{}, s.unreachable(request, err)
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return reply{status: response.StatusCode, body: body, from: response.Request.URL, wait: time.Duration(seconds) * time.Second}, nil
}

// unreachable words a network failure without the URL, which holds the session's crumb.
func (s *service) unreachable(request *http.Request, err error) error {
	if cancelled := request.Context().Err(); cancelled != nil {
		return cancelled
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return s.rest(request.URL.Host, 0, fmt.Errorf("%s did not answer within %s", s.name, s.client.Timeout))
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s cannot be reached: %w", s.name, err)
}

func (s *service) rest(key string, asked time.Duration, cause error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resting[key] = rest{until: time.Now().Add(min(max(asked, restAfterFailure), time.Hour)), cause: cause}
	return cause
}

func (s *service) restingFor(key string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if resting := s.resting[key]; time.Now().Before(resting.until) {
		return resting.cause
	}
	return nil
}

// unreadable says what came back where data was expected.
func (s *service) unreadable(got reply) error {
	switch {
	case got.status != http.StatusOK:
		return fmt.Errorf("%s refused the request (HTTP %d)", s.name, got.status)
	case strings.HasPrefix(strings.TrimSpace(string(got.body)), "<"):
		return fmt.Errorf("%s is down: it sent a web page instead of data", s.name)
	}
	return fmt.Errorf("%s sent a reply that cannot be read", s.name)
}
