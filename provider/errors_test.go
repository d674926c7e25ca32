package provider_test

import (
	"errors"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	mock "example.com/tickmark/provider/providertest"
	"example.com/tickmark/runtime"
)

func TestErrorsGetTheirClass(t *testing.T) {
	for _, c := range []struct {
		kind   string
		status int
		body   string
		header http.Header
		class  runtime.Class
		says   string
		wait   time.Duration
	}{
		{kind: "openai", status: 429, body: `{"error":{"type":"insufficient_quota","message":"Check your plan."}}`, class: runtime.ClassQuota, says: "add credit"},
		{kind: "openai", status: 429, body: `{"error":{"message":"Slow down."}}`, header: http.Header{"Retry-After-Ms": {"1500"}}, class: runtime.ClassRetry, wait: 1500 * time.Millisecond},
		{kind: "openai", status: 429, body: `{"error":{"message":"Request too large for this model: limit 30000"}}`, class: runtime.ClassOverflow},
		{kind: "openai", body: "data: {\"type\":\"error\",\"error\":{\"type\":\"invalid_request_error\",\"code\":\"context_length_exceeded\"}}\n\n", class: runtime.ClassOverflow},
		{kind: "anthropic", status: 429, body: `{"error":{"type":"rate_limit_error","message":"Wait."}}`, header: http.Header{"Retry-After": {"7"}}, class: runtime.ClassRetry, wait: 7 * time.Second},
		{kind: "anthropic", status: 529, body: `{"error":{"type":"overloaded_error","message":"Overloaded"}}`, class: runtime.ClassRetry, says: "529: Overloaded"},
		{kind: "anthropic", status: 400, body: `{"error":{"message":"Your credit balance is too low."}}`, class: runtime.ClassQuota},
		{kind: "anthropic", status: 413, class: runtime.ClassOverflow},
		{kind: "gemini", status: 429, body: `{"error":{"message":"Quota.","details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProject"}]},{"retryDelay":"9s"}]}}`, class: runtime.ClassQuota},
		{kind: "gemini", status: 429, body: `{"error":{"message":"Quota.","details":[{"violations":[{"quotaId":"InputTokensPerMinute","quotaValue":"5"}]}]}}`, class: runtime.ClassOverflow},
		{kind: "gemini", body: `{"candidates":[{"content":{"parts":[{"text":"Half"}]},"finishReason":"OTHER"}]}`, class: runtime.ClassBadReply, says: "OTHER"},
		{kind: "gemini", body: "data: {broken\n\n", class: runtime.ClassRetry, says: "cannot be read"},
		{kind: "azure", status: 400, body: `{"error":{"code":"content_filter","message":"Filtered."}}`, class: runtime.ClassBlocked, says: "reword"},
		{kind: "azure", status: 429, body: `{"error":{"message":"Limit."}}`, header: http.Header{"X-Ratelimit-Limit-Tokens": {"5"}}, class: runtime.ClassOverflow},
		{kind: "azure", status: 400, body: `{"error":{"message":"No such parameter."}}`, class: runtime.ClassRefused, says: "No such parameter"},
		{kind: "compat", status: 400, body: `{"error":{"code":400,"type":"exceed_context_size_error","message":"Too many."}}`, class: runtime.ClassOverflow},
		{kind: "compat", status: 502, body: "<html>\n<h1>Bad Gateway</h1></html>", class: runtime.ClassRetry, says: "Bad Gateway"},
		{kind: "compat", status: 402, body: `{"error":"No credit"}`, class: runtime.ClassQuota, says: "No credit"},
		{kind: "ollama", status: 404, body: `{"error":"model 'qwen3' not found"}`, class: runtime.ClassRefused, says: "model 'qwen3' not found"},
		{kind: "ollama", status: 400, body: `{"error":"the input length exceeds the context length"}`, class: runtime.ClassOverflow},
		{kind: "ollama", status: 500, body: `{"error":"error parsing tool call: raw='{'"}`, class: runtime.ClassBadReply},
	} {
		t.Run(c.kind+" "+string(c.class), func(t *testing.T) {
			server := mock.New(t, c.kind, mock.InOrder(mock.Reply{Status: c.status, Raw: c.body, Header: c.header}))
			_, err := open(t, server).Generate(t.Context(), question())
			wantError(t, err, c.class, server.Spec(), c.says)
			if classed, _ := errors.AsType[*runtime.Error](err); classed.RetryAfter != c.wait || len(server.Requests()) != 1 {
				t.Errorf("wait %v after %d requests, want %v after one", classed.RetryAfter, len(server.Requests()), c.wait)
			}
		})
	}
}

func TestAServerThatIsDownIsNamed(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	_, err := open(t, mock.New(t, "ollama", nil), "OLLAMA_HOST="+down.Listener.Addr().String()).Generate(t.Context(), question())
	wantError(t, err, runtime.ClassRetry, down.Listener.Addr().String(), "OLLAMA_HOST")
}

func TestVertexWithoutCredentialsSaysHowToGetThem(t *testing.T) {
	_, err := open(t, mock.New(t, "vertex", nil), "GOOGLE_APPLICATION_CREDENTIALS="+t.TempDir()+"/none.json").Generate(t.Context(), question())
	wantError(t, err, runtime.ClassBadKey, "gcloud auth application-default login")
}

func TestGooglesClientLogsNothingOfKeysInTheEnvironment(t *testing.T) {
	t.Setenv("GEMINI_API_KEY", "one")
	t.Setenv("GOOGLE_API_KEY", "another")
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	for _, kind := range []string{"vertex", "gemini"} {
		open(t, mock.New(t, kind, nil))
	}
	if logged.Len() > 0 || log.Writer() != &logged {
		t.Errorf("logged %q, and the log now goes to %T", logged.String(), log.Writer())
	}
}
