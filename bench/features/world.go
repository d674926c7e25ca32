package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/cloudwego/eino/components/tool"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/server/team"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/portfolio"
)

// The usual sizes. All but the directory and an ordinary filing's pages are multiplied by a world's scale.
const (
	directorySize = 10_000
	heldCompanies = 10
	filingPages   = 20
	threadCount   = 100
	longQuestions = 10
	holdingCount  = 15
	segmentCount  = 5
	reportCount   = 20
)

const (
	token       = "the-token-of-the-benchmark"
	longThread  = "long"
	account     = "Sheet"
	firstReport = "0/report-0.md"
	// saveIt ends a question whose run will wait for approval.
	saveIt = " Save it to note.md"
)

var builtin = analyst.Options{Model: workspace.Builtin}

// A world is a generated workspace, with its servers and mocks of the market and EDGAR.
type world struct {
	*workspace.Workspace
	generator
	scale  int
	binary string
	// database is the URL of its PostgreSQL, or "".
	database string
	// directory starts with the companies whose filings are held.
	directory []filings.Company
	threads   runtime.Checkpointer
	holdings  *portfolio.Portfolio
	tools     map[string]tool.InvokableTool
	people    *team.Team
	web       *httptest.Server
	session   *mcp.ClientSession
	closers   []func()
	// longLength is how many events the long thread has, and revenues has the id of a figure from each of its answers.
	longLength int
	revenues   []string
}

func (w *world) String() string {
	return fmt.Sprintf("%d filings, %d threads and %d holdings", heldCompanies*w.scale*(lastYear-firstYear+1), threadCount*w.scale, holdingCount*w.scale)
}

// build makes the workspace afresh in the folder home.
func (w *world) build(ctx context.Context, home string, seed uint64) (err error) {
	w.generator = generator{rand.New(rand.NewPCG(seed, uint64(w.scale)))}
	w.directory = w.companies(directorySize)
	listings, sheet := w.generator.holdings(w.directory[:holdingCount*w.scale])
	if err := os.RemoveAll(home); err != nil {
		return err
	}
	if w.Workspace, err = workspace.OpenAt(home, false); err != nil {
		return err
	}
	w.closers = append(w.closers, closing(w.Workspace))
	if err := errors.Join(w.startMocks(listings), w.UseDatabase(w.database), os.WriteFile(w.Path("trades.csv"), sheet, 0o600)); err != nil {
		return err
	}
	// Checking the holdings' splits, once a day, mostly waits for the market's rate limit.
	var seeding errgroup.Group
	seeding.Go(func() error { return w.addHoldings(ctx) })
	seeding.Go(func() error { return cmp.Or(w.addFilings(ctx), w.addThreads(ctx), w.addReports(ctx)) })
	return cmp.Or(seeding.Wait(), w.openTools(ctx), w.serveHTTP(ctx), w.serveMCP(ctx))
}

// closing ignores a failure, which comes after every measurement.
func closing(c io.Closer) func() { return func() { _ = c.Close() } }

func (w *world) close() {
	for _, closer := range slices.Backward(w.closers) {
		closer()
	}
}

func (w *world) addHoldings(ctx context.Context) (err error) {
	if w.holdings, err = w.Portfolio(ctx); err != nil {
		return err
	}
	if _, err := w.holdings.ImportFiles(ctx, []string{w.Path("trades.csv")}, portfolio.Options{}); err != nil {
		return err
	}
	_, err = w.valueHoldings(ctx, "")
	return err
}

// addFilings gives each held company four annual reports. Only the first company's pages, and the third's segments, grow with the scale.
func (w *world) addFilings(ctx context.Context) error {
	documents, err := w.Library(ctx)
	if err != nil {
		return err
	}
	for i, company := range w.directory[:heldCompanies*w.scale] {
		risks, segments := w.pages(filingPages/2), 0
		switch i {
		case 0:
			risks = w.pages(filingPages / 2 * w.scale)
		case 2:
			segments = segmentCount * w.scale
		}
		for year := firstYear; year <= lastYear; year++ {
			w.revise(risks)
			result, err := documents.IngestFile(ctx, fileOf(company, year), w.annualReport(company, year, risks, w.pages(filingPages/2), segments))
			if err := cmp.Or(err, result.Err); err != nil {
				return err
			}
		}
	}
	return cmp.Or(documents.SetDirectory(ctx, w.directory), w.index(ctx))
}

func fileOf(company filings.Company, year int) string {
	return fmt.Sprint(company.Tickers[0], year, ".htm")
}

func (w *world) index(ctx context.Context) error {
	index, err := w.Index(ctx)
	if err != nil {
		return err
	}
	return index.Sync(ctx, nil)
}

// question compares two of the held companies.
func (w *world) question() string {
	pair := w.Perm(heldCompanies * w.scale)
	return fmt.Sprintf("Compare the revenue and operating margin of %s and %s in FY%d.", w.directory[pair[0]].Name, w.directory[pair[1]].Name, firstYear+w.IntN(lastYear-firstYear+1))
}

func (w *world) addThreads(ctx context.Context) (err error) {
	if w.threads, err = w.Threads(ctx); err != nil {
		return err
	}
	var asking errgroup.Group
	asking.SetLimit(goruntime.GOMAXPROCS(0))
	for i := 1; i < threadCount*w.scale; i++ {
		question := w.question()
		if i%10 == 1 {
			question += saveIt
		}
		asking.Go(func() error {
			_, err := w.ask(ctx, fmt.Sprint("thread-", i), question)
			return err
		})
	}
	if err := asking.Wait(); err != nil {
		return err
	}
	for range longQuestions * w.scale {
		outcome, err := w.ask(ctx, longThread, w.question())
		at := slices.IndexFunc(outcome.Evidence, func(e runtime.Evidence) bool { return e.Measure == "revenue" && e.Value != "" })
		if err != nil || at < 0 {
			return errors.Join(fmt.Errorf("an answer has no revenue: %s", outcome.Answer), err)
		}
		w.revenues = append(w.revenues, outcome.Evidence[at].ID)
	}
	events, err := w.threads.Events(ctx, longThread, 1)
	w.longLength = len(events)
	return err
}

// addReports saves reports of about 100 kB, five to a folder.
func (w *world) addReports(ctx context.Context) error {
	for i := range reportCount * w.scale {
		if err := w.saveReport(ctx, fmt.Sprintf("%d/report-%d.md", i/5, i), strings.Join(w.pages(filingPages*2), "\n\n")); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) saveReport(ctx context.Context, name, content string) error {
	if !w.Shared() {
		file := w.Path("reports", name)
		return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600))
	}
	stored, err := w.Stored(ctx)
	if err == nil {
		_, err = stored.SaveReport(ctx, name, "."+name, content)
	}
	return err
}

func (w *world) ask(ctx context.Context, thread, question string) (runtime.Outcome, error) {
	return w.askWith(ctx, builtin, thread, question)
}

func (w *world) askWith(ctx context.Context, options analyst.Options, thread, question string) (runtime.Outcome, error) {
	agent, err := analyst.ForQuestion(ctx, w.Workspace, thread, options)
	if err != nil {
		return runtime.Outcome{}, err
	}
	return runtime.Wait(agent.Run(ctx, thread, question))
}
