package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tickmark/internal/sharedtest"
	pt "example.com/tickmark/provider/providertest"
	"example.com/tickmark/runtime"
)

func (s *shell) put(name, text string) {
	s.Helper()
	file := filepath.Join(s.home, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

func TestThePythonClientUsesOurMCPServer(t *testing.T) {
	s := newShell(t, nil)
	client := exec.CommandContext(t.Context(), sharedtest.Python(t, "mcp"), "testdata/mcp_client.py", "What was Microsoft's net income in FY2024?")
	client.Env = s.command().Env
	out, err := client.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	s.says(string(out), "get_figures worked ['evidence', 'text']", "$245,122 million [E1.1]", "get_figures failed", "hybrid_search worked", "live_finance_researcher failed", "get_valuation worked",
		"$88,136 million", "Thread first: done", `"status":"completed"`, "resume worked", "Thread gated: awaiting_approval", "resume failed")
	if tools, _, _ := strings.Cut(string(out), "\n"); !strings.Contains(tools, " ask ") || strings.Contains(tools, "approve") {
		t.Errorf("it offers %s", tools)
	}
	if waiting := listed[runtime.Approval](s, "approvals", "--sample"); len(waiting) != 1 {
		t.Errorf("%d requests wait", len(waiting))
	}
}

func TestAModelGetsTheWorkspacesSkillsAndMCPServers(t *testing.T) {
	replies := pt.InOrder(calling("load_skill", `{"name":"house"}`), calling("mcp__peer__get_figures", `{"companies":["MSFT"],"metrics":["revenue"],"periods":["FY2024"]}`), pt.Reply{Text: "Done."})
	requests := make(chan pt.Request, 3)
	s, _, model := withModel(t, func(request pt.Request) pt.Reply { requests <- request; return replies(request) })
	peer, _ := json.Marshal(map[string]string{"RESEARCH_HOME": t.TempDir()})
	s.put("mcp.json", `{"mcpServers":{"peer":{"command":"research","args":["mcp","--sample"],"env":`+string(peer)+`}}}`)
	s.put("gates.yaml", "gates: [mcp__peer__ask]")
	s.put("AGENTS.md", "Write for the credit desk.")
	s.put("skills/house/SKILL.md", "---\ndescription: Our own method.\n---\nStart with leverage.")

	paused := s.outcome(exitAwaiting, "ask", model, "Review Microsoft.")
	s.outcome(0, "approve", paused.Pending[0].ID)
	first, _, last := <-requests, <-requests, <-requests
	s.says(first.System, "credit desk", "- house: Our own method.", "- peer-comparison: ", "- earnings-review: ", "- risk-factor-changes: ")
	if !slices.Contains(first.Tools, "task") || strings.Contains(first.System, "leverage") {
		t.Errorf("the first request has the tools %v and the prompt %s", first.Tools, first.System)
	}
	s.says(last.Messages[2].Text+last.Messages[4].Text, "Start with leverage.", "$245,122 million")

	s.put("gates.yaml", "gates: [mcp__pier__ask]")
	_, misspelt := s.run(exitUsage, "ask", model, "Hello")
	s.says(misspelt, `cannot gate "mcp__pier__ask"`)

	s.put("mcp.json", "{,}")
	s.run(0, "ask", "Hello") // the built-in planner reads no config and starts no server
	_, complaint := s.run(exitFailed, "ask", model, "Hello")
	s.says(complaint, "mcp.json: line 1")
}

func TestAGateOnAnMCPServerThatIsDownHoldsOnceItIsBack(t *testing.T) {
	s, _, model := withModel(t, pt.InOrder(pt.Reply{Text: "Hello."}, calling("mcp__peer__hybrid_search", `{"query":"cloud"}`), pt.Reply{Text: "Done."}))
	s.put("mcp.json", `{"mcpServers":{"peer":{"command":"research","args":["no-such-command"]}}}`)
	s.outcome(0, "ask", model, "--thread", "t", "--gate", "mcp__peer__hybrid_search", "Hello")
	peer, _ := json.Marshal(map[string]string{"RESEARCH_HOME": t.TempDir()})
	s.put("mcp.json", `{"mcpServers":{"peer":{"command":"research","args":["mcp","--sample"],"safe":["hybrid_search"],"env":`+string(peer)+`}}}`)
	s.outcome(exitAwaiting, "ask", "--thread", "t", "Search.")
}

func TestSpansGoToTheCollectorInTheSettings(t *testing.T) {
	received := make(chan string, 10)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		received <- request.URL.Path + string(body)
	}))
	s := newShell(t, nil)
	s.put(".env", "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL)
	s.run(0, "ask", "--sample", "What was Microsoft's revenue in FY2024?")
	collector.Close()
	close(received)
	spans := ""
	for body := range received {
		spans += body
	}
	if s.says(spans, "/v1/traces", "invoke_agent research", "chat builtin", "execute_tool get_figures"); strings.Contains(spans, "Microsoft") {
		t.Error("the spans hold the question")
	}
	s.run(0, "ask", "--sample", "Hello") // a collector that is down fails nothing
}
