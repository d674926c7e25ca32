package check_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tickmark/filings/figures"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/internal/sharedtest"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/financials"
)

// A cast is the companies and periods that fill a pattern: A and B, in the period 0 and a year before it, 1.
type cast struct {
	a, b          string
	year, quarter int
}

var casts = []cast{
	{"MSFT", "AAPL", 2024, 0}, {"AAPL", "NVDA", 2023, 0}, {"SNOW", "GOOGL", 2024, 0}, {"NVDA", "MSFT", 2024, 1},
	{"GOOGL", "SNOW", 2023, 2}, {"AAPL", "GOOGL", 2023, 1},
}

var spokenNames = map[string]string{"MSFT": "Microsoft", "AAPL": "Apple", "NVDA": "Nvidia", "GOOGL": "Alphabet", "SNOW": "Snowflake"}

const corpusMetrics = `"revenue","net_income","operating_income","gross_profit","research_and_development","operating_cash_flow","capex","free_cash_flow",` +
	`"eps_diluted","eps_basic","gross_margin","operating_margin","net_margin","research_and_development_to_revenue","revenue_growth","gross_profit_growth","operating_cash_flow_growth",` +
	`"research_and_development_growth","revenue_change","gross_margin_change","cash","total_assets","total_liabilities","stockholders_equity","current_ratio","asset_turnover","shares_diluted","days_sales_outstanding"`

func (c cast) period(back int) string {
	return strings.TrimSuffix(fmt.Sprintf("FY%dQ%d", c.year-back, c.quarter), "Q0")
}

// realEvidence returns what get_figures gives for each cast, from real filings.
func realEvidence(t *testing.T) map[cast][]runtime.Evidence {
	t.Helper()
	ctx := t.Context()
	paths := []string{sharedtest.Path(t, "text")}
	for _, cik := range []string{"0000320193", "0001045810", "0001640147", "0001652044"} {
		paths = append(paths, sharedtest.Path(t, "edgar", "api", "companyfacts", "CIK"+cik+".json"))
	}
	held, err := library.Open(ctx, filepath.Join(t.TempDir(), "library.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if _, err := held.Ingest(ctx, append(paths, sharedtest.Path(t, "edgar", "api", "company_tickers.json")), nil); err != nil {
		t.Fatal(err)
	}
	engine := figures.New(held, func(ctx context.Context) (*query.Parser, error) {
		companies, err := held.Companies(ctx)
		return query.NewParser(companies, nil), err
	})
	tool := financials.Tools(func(context.Context) (*figures.Engine, error) { return engine, nil })[0]
	evidence := map[cast][]runtime.Evidence{}
	for _, c := range casts {
		ctx, collector := runtime.Collect(ctx, 1)
		arguments := fmt.Sprintf(`{"companies":[%q,%q],"metrics":[%s],"periods":[%q,%q]}`, c.a, c.b, corpusMetrics, c.period(1), c.period(0))
		if _, err := tool.InvokableRun(ctx, arguments); err != nil {
			t.Fatal(err)
		}
		evidence[c] = collector.Evidence()
	}
	return evidence
}

type score struct{ hits, tries int }

func (s *score) add(hit bool) {
	if s.tries++; hit {
		s.hits++
	}
}

func (s *score) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", s.hits, s.tries, 100*float64(s.hits)/float64(max(s.tries, 1)))
}

// A tally counts the right answers that were flagged, the faults that were caught, and those that passed as verified.
type tally struct{ flagged, caught, unmarked score }

func (t *tally) String() string {
	text := fmt.Sprintf("right answers flagged %v; faults caught %v", &t.flagged, &t.caught)
	if t.unmarked.tries > 0 {
		text += fmt.Sprintf("; passed as verified %v", &t.unmarked)
	}
	return text
}

// answersIn returns the parts of a file that lines of "====" divide.
func answersIn(t *testing.T, file string) []string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n====\n")
}

// TestCorpus fills each pattern from each cast, then plants each kind of fault in it, one at a time.
// The patterns are model-written, and right by construction.
func TestCorpus(t *testing.T) {
	if testing.Short() {
		t.Skip("checks thousands of answers")
	}
	evidence := realEvidence(t)
	files, _ := filepath.Glob("testdata/patterns/*.md")
	var all tally
	for _, file := range files {
		var own tally
		byKind := map[string]*score{}
		patterns := answersIn(t, file)
		for i, pattern := range patterns {
			for k, c := range casts {
				w := writer{cast: c, evidence: evidence[c], seed: uint64(i*len(casts) + k)}
				right, ok := w.write(pattern, fault{})
				if !ok {
					continue
				}
				result := check.Answer(right, "", w.evidence, time.Time{})
				own.flagged.add(result.Unverified != nil)
				if all.flagged.add(result.Unverified != nil); result.Unverified != nil {
					t.Logf("FLAGGED %v\n%s", result.Unverified[0], right)
					continue
				}
				random := rand.New(rand.NewPCG(w.seed, 1))
				for _, kind := range faultKinds {
					wrong, ok := w.plant(pattern, right, kind, random)
					if !ok {
						continue
					}
					hit := check.Answer(wrong, w.question, w.evidence, time.Time{}).Unverified != nil
					if byKind[kind] == nil {
						byKind[kind] = &score{}
					}
					own.caught.add(hit)
					all.caught.add(hit)
					if byKind[kind].add(hit); !hit {
						t.Logf("MISSED %s, %s\n%s", kind, w.planted, wrong)
					}
				}
			}
		}
		t.Logf("SCORE %s, %d patterns: %v", file, len(patterns), &own)
		for _, kind := range faultKinds {
			t.Logf("SCORE   %s: %v", kind, byKind[kind])
		}
	}
	t.Logf("SCORE in all: %v", &all)
	if all.flagged.tries < 300 || all.flagged.hits*50 > all.flagged.tries || all.caught.hits*100 < all.caught.tries*99 {
		t.Error("want 300 answers, at most 2% of them flagged, and at least 99% of faults caught")
	}
}

// plant returns the answer with a fault in one of the figures that can take it.
func (w *writer) plant(pattern, right, kind string, random *rand.Rand) (string, bool) {
	for _, at := range random.Perm(w.figures) {
		if wrong, ok := w.write(pattern, fault{kind: kind, at: at, luck: random.IntN(1 << 20)}); ok && wrong != right && w.planted != "" {
			return wrong, true
		}
	}
	return "", false
}

func (w *writer) find(who byte, back int, metric string) (runtime.Evidence, bool) {
	asked := fmt.Sprintf(`{"company":%q,"metric":%q,"period":%q}`, w.symbol(who), metric, w.period(back))
	at := slices.IndexFunc(w.evidence, func(e runtime.Evidence) bool { return string(e.Detail) == asked && e.Value != "" })
	if at < 0 {
		return runtime.Evidence{}, false
	}
	return w.evidence[at], true
}
