// Package providertest serves loopback stand-ins for the model providers. Each
// replies in its service's shapes and fails the test on a request that the
// service would reject: an unpaired call, a missing signature, stale thinking.
package providertest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// Key is the only key that a server accepts.
const Key = "mock-key-0123456789"

// Kinds lists the services that [New] stands in for. "azure-chat" is a
// deployment without the Responses API.
var Kinds = []string{"anthropic", "azure", "azure-chat", "compat", "gemini", "ollama", "openai", "vertex"}

// A Request is what a model was sent, whatever its service.
type Request struct {
	System   string
	Messages []Message
	Tools    []string
	// Signed counts the valid signatures and pieces of reasoning that came back.
	Signed int
	Path   string
	Body   gjson.Result
}

// A Message has the role "user", "assistant" or "tool"; there is one of the last for each result.
type Message struct {
	Role, Text string
	Calls      []Call
	CallID     string
}

// A Call is a use of a tool. In a [Reply], the server makes up its ID.
type Call struct{ ID, Name, Arguments string }

// A Reply is what a server should answer.
type Reply struct {
	Text  string
	Calls []Call
	// CutOff ends the reply as if at the output limit.
	CutOff bool
	// Raw, if set, is sent instead: an error if Status is set, else a stream,
	// or a whole reply in JSON, which is turned into a stream.
	Raw    string
	Status int
	Header http.Header
	Fault  Fault
}

// A Fault interrupts a stream after its first piece of text.
type Fault int

// The ways in which a stream can fail.
const (
	Break    Fault = iota + 1 // the connection drops
	Stall                     // nothing more is sent
	EndEarly                  // the body ends cleanly
	Overload                  // an error arrives within the stream
)

// The tokens of every generated reply. Input includes Cached, and Output Reasoning.
const (
	Input     = 100000
	Cached    = 60000
	Output    = 3000
	Reasoning = 1000
)

// A dialect is one API.
type dialect struct {
	// parse reads a request, or says why the service would reject it.
	parse func(*Request) error
	// generate returns a whole reply, and stream the events that deliver one.
	generate func(Request, Reply) object
	stream   func(whole gjson.Result) []string
	// overloaded is an error within a stream.
	overloaded string
}

// A Server stands in for one service.
type Server struct {
	URL string
	service
	t      testing.TB
	answer func(Request) Reply

	mu       sync.Mutex
	requests []Request
	calls    int
}

// New starts a server of one of the [Kinds]. It calls answer for one request at a time.
func New(t testing.TB, kind string, answer func(Request) Reply) *Server {
	t.Helper()
	s := &Server{t: t, answer: answer}
	listener := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	s.URL = "http://" + listener.Listener.Addr().String()
	s.service = serviceOf(t, kind, s.URL)
	listener.Start() // last, as serve reads the fields above without a lock
	return s
}

// InOrder answers with each reply in turn, and then with the last again.
func InOrder(replies ...Reply) func(Request) Reply {
	next := 0
	return func(Request) Reply {
		next++
		return replies[min(next, len(replies))-1]
	}
}

// Spec returns the model to ask for.
func (s *Server) Spec() string { return s.spec }

// Settings returns the settings that point a workspace at this server.
func (s *Server) Settings() map[string]string { return maps.Clone(s.settings) }

// Requests returns the requests accepted so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	switch {
	case err != nil: // the client was killed while it sent the request
		return
	case r.URL.Path == tokenPath:
		respond(w, http.StatusOK, encode(object{"access_token": Key, "token_type": "Bearer", "expires_in": 3600}))
		return
	case !s.route.MatchString(r.URL.RequestURI()):
		respond(w, http.StatusNotFound, `{"error":{"message":"no such resource"}}`)
		return
	case strings.TrimPrefix(r.Header.Get(s.keyHeader), "Bearer ") != Key:
		respond(w, http.StatusUnauthorized, encode(object{"error": object{"message": "wrong key: " + r.Header.Get(s.keyHeader)}}))
		return
	}
	request := Request{Path: r.URL.RequestURI(), Body: gjson.ParseBytes(body)}
	if err := cmp.Or(s.parse(&request), checkPairs(request.Messages)); err != nil {
		s.t.Errorf("%s would reject this request: %v\n%s", s.spec, err, body)
		respond(w, http.StatusBadRequest, encode(object{"error": object{"type": "invalid_request_error", "message": err.Error()}}))
		return
	}
	reply := s.replyTo(request)
	maps.Copy(w.Header(), reply.Header)
	switch {
	case reply.Status != 0:
		respond(w, reply.Status, reply.Raw)
	case reply.Raw == "":
		s.send(r.Context(), w, s.stream(gjson.Parse(encode(s.generate(request, reply)))), reply)
	case gjson.Valid(reply.Raw):
		s.send(r.Context(), w, s.stream(gjson.Parse(gjson.Get(reply.Raw, "@ugly").Raw)), reply)
	default:
		s.send(r.Context(), w, []string{reply.Raw}, reply)
	}
}

func (s *Server) replyTo(request Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	reply := s.answer(request)
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		s.calls++
		reply.Calls[i].ID = cmp.Or(reply.Calls[i].ID, fmt.Sprintf("call_%s_%d", s.URL[strings.LastIndex(s.URL, ":")+1:], s.calls))
		reply.Calls[i].Arguments = cmp.Or(reply.Calls[i].Arguments, "{}")
	}
	return reply
}

func (s *Server) send(ctx context.Context, w http.ResponseWriter, events []string, reply Reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	opening := encode(halves(reply.Text)[0])
	for _, event := range events {
		_, _ = io.WriteString(w, event)
		_ = http.NewResponseController(w).Flush()
		if reply.Fault == 0 || !strings.Contains(event, opening) {
			continue
		}
		switch reply.Fault {
		case Break:
			panic(http.ErrAbortHandler)
		case Stall:
			<-ctx.Done()
		case Overload:
			_, _ = io.WriteString(w, s.overloaded)
		}
		return
	}
}

// checkPairs requires each call's result directly after its message, and no other.
func checkPairs(messages []Message) error {
	var open []Call
	for i, message := range messages {
		if message.Role != "tool" {
			if len(open) > 0 {
				break
			}
			open = slices.Clone(message.Calls)
			continue
		}
		at := slices.IndexFunc(open, func(c Call) bool { return c.ID == message.CallID })
		if at < 0 {
			return fmt.Errorf("message %d answers %q, which is no open call", i, message.CallID)
		}
		open = slices.Delete(open, at, at+1)
	}
	if len(open) > 0 {
		return fmt.Errorf("call %q has no result directly after it", open[0].ID)
	}
	if len(messages) == 0 || messages[len(messages)-1].Role == "assistant" {
		return fmt.Errorf("the %d messages do not end with the user's", len(messages))
	}
	return nil
}
