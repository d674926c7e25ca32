package server_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/postgresdb/postgrestest"
	"example.com/tickmark/internal/server"
	"example.com/tickmark/internal/server/queue"
	"example.com/tickmark/internal/server/team"
	"example.com/tickmark/provider/providertest"
	"example.com/tickmark/runtime"
)

// newQueuingSite returns a server with a folder of its own on a database, and what starts a worker for it.
func newQueuingSite(t *testing.T, url string, changes ...func(*site)) (s *site, startWorker func()) {
	s = newSite(t, append(changes, func(s *site) { must(t, s.config.Workspace.UseDatabase(url)) })...)
	jobs, err := queue.Open(t.Context(), s.config.Workspace, slog.New(slog.NewTextHandler(failing{t}, &slog.HandlerOptions{Level: slog.LevelWarn})))
	must(t, err)
	s.config.Runner = jobs
	s.config.Team, err = team.Open(t.Context(), s.config.Workspace)
	must(t, err)
	web := httptest.NewServer(server.New(s.config))
	s.url = web.URL
	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	t.Cleanup(func() {
		web.Close()
		cancel()
		working.Wait()
		must(t, s.config.Team.Close())
	})
	return s, func() { working.Go(func() { must(t, jobs.Work(ctx, 2, func() {})) }) }
}

func TestOnADatabase(t *testing.T) {
	database := postgrestest.Start(t)
	t.Run("deleting a thread drops its queued run", func(t *testing.T) {
		s, _ := newQueuingSite(t, database.NewDatabase())
		s.host().want(http.StatusAccepted, "POST /api/threads", questionBody("a", "Hello"))
		s.host().want(http.StatusNoContent, "DELETE /api/threads/a", "")
		s.host().want(http.StatusConflict, "POST /api/threads/a/stop", "")
		s.host().want(http.StatusNotFound, "GET /api/threads/a", "")
	})
	t.Run("a question stopped in the queue keeps its gates", func(t *testing.T) {
		s, startWorker := newQueuingSite(t, database.NewDatabase())
		s.host().want(http.StatusAccepted, "POST /api/threads", `{"thread":"a","question":"Apple revenue in FY2024?","gates":["get_figures"]}`)
		s.host().want(http.StatusNoContent, "POST /api/threads/a/stop", "")
		startWorker()
		s.host().want(http.StatusAccepted, "POST /api/threads/a/resume", "")
		equal(t, "status", s.host().outcome("a").Status, runtime.AwaitingApproval)
	})
	for name, anew := range map[string]bool{"a run is stopped at the end of a long thread": false, "or of one that was made anew meanwhile": true} {
		t.Run(name, func(t *testing.T) {
			s, _ := newQueuingSite(t, database.NewDatabase())
			agent, err := analyst.ForQuestion(t.Context(), s.config.Workspace, "a", analyst.Options{})
			must(t, err)
			ask := func() runtime.Thread {
				_, err := runtime.Wait(agent.Run(t.Context(), "a", "Apple revenue in FY2024?"))
				must(t, err)
				row, err := agent.Store().Thread(t.Context(), "a")
				must(t, err)
				return row
			}
			for asked := 0; ask().ResumeFrom < 100; asked++ {
				if asked == 100 {
					t.Fatal("the thread is never summarized")
				}
			}
			s.host().want(http.StatusAccepted, "POST /api/threads", questionBody("a", "Hello"))
			if anew {
				must(t, agent.Store().Delete(t.Context(), "a"))
				ask()
			}
			s.host().want(http.StatusNoContent, "POST /api/threads/a/stop", "")
			equal(t, "the notice", s.host().get("/api/threads/a?last=1").Get("turns.0.notices.0").String(), "this question was not asked: Hello")
		})
	}
	t.Run("a worker's draft reaches every watcher", func(t *testing.T) {
		s, startWorker := newQueuingSite(t, database.NewDatabase(), withModel(providertest.InOrder(stalled)))
		startWorker()
		s.host().want(http.StatusAccepted, "POST /api/threads", questionBody("a", "Hello"))
		if first, late := s.host().draft("a"), s.host().draft("a"); first != late || !strings.HasPrefix(stalled.Text, late) {
			t.Errorf("drafts began with %q and %q", first, late)
		}
		s.host().want(http.StatusNoContent, "POST /api/threads/a/stop", "")
		equal(t, "reason", s.host().outcome("a").Reason, "stopped by operator")
	})
	t.Run("tokens and shares hold on every server", func(t *testing.T) {
		url := database.NewDatabase()
		first, startWorker := newQueuingSite(t, url)
		second, _ := newQueuingSite(t, url)
		startWorker()
		ann := user{second, first.member("ann", false).token}
		first.host().ask("a", "Hello")
		ann.want(http.StatusNotFound, "GET /api/threads/a?owner=host", "")
		first.host().want(http.StatusOK, "PUT /api/shares/thread/a", `{"with":["ann"]}`)
		equal(t, "the shared question", ann.get("/api/threads/a?owner=host").Get("turns.0.question").String(), "Hello")
		must(t, first.config.Team.Revoke(t.Context(), "ann"))
		ann.want(http.StatusUnauthorized, "GET /api/threads", "")
	})
}
