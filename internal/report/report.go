// Package report reads a thread as its reader needs it: each question with its
// answer, the figures in it linked to evidence, and that evidence traced to the
// rows of the filings. It renders answers as safe HTML and draws their charts.
package report

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
)

// A Report is a thread's questions, answers and evidence. It holds no draft. It is safe for concurrent use.
type Report struct {
	Thread   string     `json:"thread"`
	Sections []*Section `json:"sections"`
	// Sample reports that the thread rests on the built-in sample.
	Sample bool `json:"sample,omitempty"`

	gathered []runtime.Evidence
	position map[string]int
	tools    map[int]string
	calls    func() []Call
	pages    Pages
}

// A Section is one question and what came of it.
type Section struct {
	Question string        `json:"question"`
	Asked    time.Time     `json:"asked"`
	Model    string        `json:"model,omitempty"`
	Status   runtime.State `json:"status"`
	Reason   string        `json:"reason,omitempty"`
	// Answer is Markdown, with the figure check's marks and appendix. It is empty if there is none yet.
	Answer string `json:"answer"`
	// Todos ends with an item without Content if evidence was gathered outside the plan.
	Todos []Todo `json:"todos"`

	// states are the events that may hold its plan.
	states []*runtime.Event
	calls  []int
	// known is how much of the thread's evidence had been gathered by the end.
	known   int
	figures func() []check.Figure
}

// Pages returns a document's pages, as filings.Holdings does.
type Pages func(ctx context.Context, document string) ([]filings.Page, error)

// Load reads one of a workspace's threads, or returns runtime.ErrNotFound.
func Load(ctx context.Context, w *workspace.Workspace, thread string) (*Report, error) {
	store, err := w.Threads(ctx)
	if err != nil {
		return nil, err
	}
	row, err := store.Thread(ctx, thread)
	if err != nil {
		return nil, err
	}
	events, err := store.Events(ctx, thread, 1)
	if err != nil {
		return nil, err
	}
	return Of(w, row, events), nil
}

// Of is Load for a thread whose whole log has been read already.
func Of(w *workspace.Workspace, row runtime.Thread, events []runtime.Event) *Report {
	r := New(row, events, func(ctx context.Context, document string) ([]filings.Page, error) {
		library, err := w.Library(ctx)
		if err != nil {
			return nil, err
		}
		return library.Pages(ctx, document)
	}, w.Secrets()...)
	r.Sample = w.Sample
	return r
}

// New makes the report of a thread's whole log, with every secret blotted out.
func New(thread runtime.Thread, events []runtime.Event, pages Pages, secrets ...string) *Report {
	r := &Report{Thread: thread.ID, position: map[string]int{}, tools: map[int]string{}, pages: remembered(pages)}
	clean := cleaner(secrets)
	section, model := &Section{}, ""
	for i := range events {
		switch event := &events[i]; {
		case event.Type == runtime.EventRunStarted:
			model = cmp.Or(event.Labels[analyst.LabelModel], model)
		case event.Type == runtime.EventQuestion:
			section = &Section{Question: clean(event.Text), Asked: event.Time, Model: clean(model), Status: runtime.Incomplete, known: len(r.gathered)}
			r.Sections = append(r.Sections, section)
		case event.Type == runtime.EventToolResult && event.Result.Tool != todo.ToolName:
			r.gather(event.Result, clean)
			section.calls, section.known = append(section.calls, event.Result.Call), len(r.gathered)
		case event.Type == runtime.EventRunFinished && (section.Answer == "" || event.Outcome.Answer != ""):
			section.Status, section.Reason, section.Answer = event.Outcome.Status, clean(event.Outcome.Reason), clean(event.Outcome.Answer)
			section.Model = clean(model)
		case event.Type == runtime.EventState:
			section.states = append(section.states, event)
		}
	}
	if section.Answer == "" && section.Status != thread.Status {
		section.Status, section.Reason = thread.Status, ""
	}
	r.calls = sync.OnceValue(func() []Call { return r.callsOf(events) })
	ids := map[int][]string{}
	for _, e := range r.gathered {
		call := runtime.CallOf(e.ID)
		ids[call] = append(ids[call], e.ID)
	}
	for _, s := range r.Sections {
		s.figures = sync.OnceValue(func() []check.Figure { return figuresOf(s.Answer, r.gathered[:s.known]) })
		s.Todos = s.todosOf(ids, clean)
	}
	return r
}

func (r *Report) gather(result *runtime.Result, clean func(string) string) {
	r.tools[result.Call] = result.Tool
	for _, e := range result.Evidence {
		e.Notes, e.Source.URL = slices.Clone(e.Notes), WebAddress(clean(e.Source.URL))
		for _, text := range []*string{&e.Subject, &e.Label, &e.Period, &e.Text, &e.Source.Title, &e.Source.File, &e.Source.Place} {
			*text = clean(*text)
		}
		for i, note := range e.Notes {
			e.Notes[i] = clean(note)
		}
		r.position[e.ID], r.gathered = len(r.gathered), append(r.gathered, e)
	}
}

// Evidence returns the thread's evidence with the given id.
func (r *Report) Evidence(id string) (runtime.Evidence, bool) {
	at, ok := r.position[id]
	if !ok {
		return runtime.Evidence{}, false
	}
	return r.gathered[at], true
}

// Cited returns the evidence that the answers of sections cite and all that it
// was calculated from, in the order of its ids.
func (r *Report) Cited(sections ...*Section) []runtime.Evidence {
	TraceFigures(sections)
	var queue []string
	for _, s := range sections {
		queue = append(queue, s.cites()...)
	}
	var cited []runtime.Evidence
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		if e, ok := r.Evidence(queue[0]); ok && !seen[e.ID] {
			seen[e.ID], cited, queue = true, append(cited, e), append(queue, e.Inputs...)
		}
	}
	slices.SortFunc(cited, func(a, b runtime.Evidence) int {
		return cmp.Or(runtime.CallOf(a.ID)-runtime.CallOf(b.ID), r.position[a.ID]-r.position[b.ID])
	})
	return cited
}

// cites returns the ids that the answer itself names or rests a figure on.
func (s *Section) cites() []string {
	body, _ := check.Split(s.Answer)
	ids := runtime.Citations(body)
	for _, f := range s.Figures() {
		if f.Evidence != "" && !slices.Contains(ids, f.Evidence) {
			ids = append(ids, f.Evidence)
		}
	}
	return ids
}

// Byline says when a question was asked, of which model, and in which thread.
func (r *Report) Byline(s *Section) string {
	parts := []string{s.Asked.UTC().Format("2 January 2006, 15:04 UTC"), "thread " + r.Thread}
	if s.Model != "" {
		parts = append(parts, "model "+s.Model)
	}
	if r.Sample {
		parts = append(parts, "sample data")
	}
	return strings.Join(parts, " · ")
}

// Caution says why a section has no answer or only a partial one. It is empty if the run was done.
func (s *Section) Caution() string {
	status := strings.ReplaceAll(string(s.Status), "_", " ")
	if s.Reason != "" {
		status += ": " + strings.TrimSuffix(s.Reason, ".")
	}
	switch {
	case s.Answer == "":
		return "This question has no answer (" + status + ")."
	case s.Status != runtime.Done:
		return "This answer is " + status + "."
	}
	return ""
}

// Body returns the answer without the lists of sources and calculations in its appendix.
func (s *Section) Body() string {
	body, appendix := check.Split(s.Answer)
	for _, heading := range []string{"**Sources**\n\n", "**Calculations**\n\n"} {
		before, list, _ := strings.Cut(appendix, heading)
		_, after, _ := strings.Cut(list, "\n\n")
		appendix = before + after
	}
	return body + strings.TrimSuffix(strings.TrimRight(appendix, "\n"), "\n\n---")
}
