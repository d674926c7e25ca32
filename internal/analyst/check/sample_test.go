package check_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cloudwego/eino/components/tool"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/internal/sharedtest"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/calc"
	"example.com/tickmark/tools/financials"
	"example.com/tickmark/tools/hybridsearch"
)

// evidenceOf makes the calls in a set's calls.txt, one a line, and logs what a model would read. They run
// on the sample or, if the set has a filings.txt, on the real filings that it lists.
func evidenceOf(t *testing.T, set string) (evidence []runtime.Evidence) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("RESEARCH_OFFLINE", "1")
	listed, err := os.ReadFile(filepath.Join(set, "filings.txt"))
	w, err := workspace.OpenAt(t.TempDir(), errors.Is(err, fs.ErrNotExist))
	must(err)
	defer w.Close()
	for name := range strings.FieldsSeq(string(listed)) {
		held, err := w.Library(t.Context())
		must(err)
		_, err = held.Ingest(t.Context(), []string{sharedtest.Path(t, name)}, nil)
		must(err)
	}
	ctx := runtime.WithLedger(t.Context(), func(_ context.Context, first, last int) ([]runtime.Evidence, error) {
		return slices.DeleteFunc(slices.Clone(evidence), func(e runtime.Evidence) bool { return runtime.CallOf(e.ID) < first || runtime.CallOf(e.ID) > last }), nil
	})
	desk, err := w.Market(ctx)
	must(err)
	holdings, err := w.Portfolio(ctx)
	must(err)
	tools := map[string]tool.InvokableTool{}
	for _, each := range slices.Concat(financials.Tools(w.Figures), hybridsearch.Tools(w.Index), calc.Tools(), desk.Tools(), holdings.Tools()) {
		info, err := each.Info(ctx)
		must(err)
		tools[info.Name] = each
	}
	calls, err := os.ReadFile(filepath.Join(set, "calls.txt"))
	must(err)
	for i, line := range strings.Split(strings.TrimSpace(string(calls)), "\n") {
		name, arguments, _ := strings.Cut(strings.TrimSpace(line), " ")
		ctx, collector := runtime.Collect(ctx, i+1)
		if tools[name] == nil {
			t.Fatalf("there is no tool %s", name)
		}
		text, err := tools[name].InvokableRun(ctx, arguments)
		if err != nil {
			t.Errorf("%s: %v", line, err)
		}
		t.Logf("%s\n%s", line, text)
		evidence = append(evidence, collector.Evidence()...)
	}
	return evidence
}

// choice is a place in an answer that can go wrong: «right¦kind:wrong¦kind:wrong».
var choice = regexp.MustCompile(`«[^»]*»`)

// rightly returns a text with the right words at each choice.
func rightly(text string) string {
	return choice.ReplaceAllStringFunc(text, func(options string) string {
		right, _, _ := strings.Cut(strings.Trim(options, "«»"), "¦")
		return right
	})
}

// TestSampleAnswers scores answers that a language model wrote, and labelled, from the tools' output.
// Each folder with a calls.txt is a set. Those named unseen show how the check does on new wording: do not fit it to them.
func TestSampleAnswers(t *testing.T) {
	sets, _ := filepath.Glob("testdata/*/calls.txt")
	var fitted, unseen tally
	for _, calls := range sets {
		set := filepath.Dir(calls)
		t.Run(filepath.Base(set), func(t *testing.T) {
			if testing.Short() && strings.Contains(filepath.Base(set), "-") {
				t.Skip("the numbered sets check thousands of answers")
			}
			own, all := &tally{}, &fitted
			if strings.HasPrefix(filepath.Base(set), "unseen") {
				all = &unseen
			}
			evidence := evidenceOf(t, set)
			files, _ := filepath.Glob(filepath.Join(set, "*.md"))
			for _, file := range files {
				for _, answer := range answersIn(t, file) {
					scoreAnswer(t, answer, evidence, own, all)
				}
			}
			t.Logf("SCORE of the set %s: %v", filepath.Base(set), own)
		})
	}
	t.Logf("SCORE in all, fitted: %v", &fitted)
	t.Logf("SCORE in all, unseen: %v", &unseen)
	fitted.require(t, 2, 99)
	if unseen.flagged.tries > 0 {
		unseen.require(t, 3, 97)
	}
}

func (got *tally) require(t *testing.T, flagged, caught int) {
	if got.flagged.tries == 0 || got.flagged.hits*100 > got.flagged.tries*flagged || got.caught.hits*100 < got.caught.tries*caught {
		t.Errorf("want at most %d%% of answers flagged, and at least %d%% of faults caught", flagged, caught)
	}
}

// scoreAnswer checks the right answer and then each of its faults. It may open with its question and "=>".
func scoreAnswer(t *testing.T, answer string, evidence []runtime.Evidence, tallies ...*tally) {
	question, rest, asked := strings.Cut(answer, " => ")
	if asked {
		answer = rest
	} else {
		question = ""
	}
	failed := check.Answer(rightly(answer), question, evidence, today).Unverified
	for _, each := range tallies {
		each.flagged.add(failed != nil)
	}
	if failed != nil {
		t.Logf("FLAGGED %v\n%s", failed, rightly(answer))
		return
	}
	for _, at := range choice.FindAllStringIndex(answer, -1) {
		for _, option := range strings.Split(strings.Trim(answer[at[0]:at[1]], "«»"), "¦")[1:] {
			_, words, _ := strings.Cut(option, ":")
			wrong := rightly(answer[:at[0]] + words + answer[at[1]:])
			result := check.Answer(wrong, question, evidence, today)
			_, appendix := check.Split(result.Text)
			hit := result.Unverified != nil
			unmarked := !hit && isVerified(wrong+appendix, len(rightly(answer[:at[0]]+words)), evidence)
			for _, each := range tallies {
				each.caught.add(hit)
				each.unmarked.add(unmarked)
			}
			if !hit {
				t.Logf("MISSED %s\n%s", option, wrong)
			}
		}
	}
}

// isVerified reports whether the figure nearest to a place in an answer is shown with no mark.
func isVerified(answer string, at int, evidence []runtime.Evidence) bool {
	figures := check.Figures(answer, evidence)
	distance := func(f check.Figure) int { return max(f.Start-at, at-f.End) }
	return figures == nil || slices.MinFunc(figures, func(a, b check.Figure) int { return distance(a) - distance(b) }).Standing == runtime.Verified
}
