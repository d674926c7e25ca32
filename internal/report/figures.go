package report

import (
	"cmp"
	goruntime "runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/runtime"
)

// Figures returns the answer's figures, which the caller must not change.
// They are traced when first asked for, which is most of the cost of reading a thread.
func (s *Section) Figures() []check.Figure {
	if s.figures == nil || s.Answer == "" {
		return nil
	}
	return s.figures()
}

// TraceFigures has the figures of sections ready, using every core.
func TraceFigures(sections []*Section) {
	var tracing errgroup.Group
	tracing.SetLimit(goruntime.GOMAXPROCS(0))
	for _, s := range sections {
		tracing.Go(func() error {
			// A panic here would end the process. Figures raises it again for whoever asks for them.
			defer func() { _ = recover() }()
			s.Figures()
			return nil
		})
	}
	_ = tracing.Wait() // none can fail
}

// Traced keeps figures from one report of a growing log to the next. It is safe for concurrent use.
type Traced struct {
	mu      sync.Mutex
	figures map[tracedAnswer][]check.Figure
}

// A tracedAnswer is all that figures depend on within one log.
type tracedAnswer struct {
	text  string
	known int
}

// Share has a new report take its figures from t, and leave there those that it traces.
// Every report that shares t must be of the same log.
func (r *Report) Share(t *Traced) {
	for _, s := range r.Sections {
		key, trace := tracedAnswer{s.Answer, s.known}, s.figures
		s.figures = sync.OnceValue(func() []check.Figure { return t.get(key, trace) })
	}
}

func (t *Traced) get(key tracedAnswer, trace func() []check.Figure) []check.Figure {
	t.mu.Lock()
	figures, known := t.figures[key]
	t.mu.Unlock()
	if known {
		return figures
	}
	figures = trace()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.figures == nil {
		t.figures = map[tracedAnswer][]check.Figure{}
	}
	t.figures[key] = figures
	return figures
}

// figuresOf finds an answer's figures. One that failed when it was answered stays failed.
func figuresOf(answer string, evidence []runtime.Evidence) []check.Figure {
	figures := check.Figures(answer, evidence)
	for i, f := range figures {
		if strings.HasPrefix(strings.TrimLeft(answer[f.End:], "*_` "), "[unverified]") {
			figures[i].Evidence, figures[i].Standing, figures[i].Problem = "", "", cmp.Or(f.Problem, "it could not be traced to evidence")
		}
	}
	return figures
}
