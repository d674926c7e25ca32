package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/cloudwego/eino/components/embedding"

	"example.com/tickmark/bench/internal/measure"
	"example.com/tickmark/filings"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/tools/hybridsearch"
	"example.com/tickmark/tools/hybridsearch/hub"
)

const (
	reportsPerCompany = 8
	vectorWidth       = 384
)

var timedQueries = []string{
	"What drove the change in gross margin?", "supply chain disruption risk", "How much was spent on share repurchases?",
	"goodwill impairment charge", "What is the inventory turnover ratio?", "pending lawsuits and government investigations",
	"effect of foreign currency on net sales", "terms of the revolving credit facility", "Who are the largest customers?",
}

// scale times searches of a library made of copies of the FinanceBench annual reports under made-up companies.
func (b bench) scale(ctx context.Context) error {
	w, err := workspace.OpenAt(filepath.Join(b.Work, "scale-"+strconv.Itoa(b.pages)), false)
	if err != nil {
		return err
	}
	defer w.Close()
	if err := download(ctx, w); err != nil {
		return err
	}
	companies, err := b.fill(ctx, w)
	if err != nil {
		return err
	}
	index, err := w.Index(ctx)
	if err != nil {
		return err
	}
	status, err := index.Status(ctx)
	if err != nil {
		return err
	}
	binary, err := b.Research(ctx)
	if err != nil {
		return err
	}
	measure.Table(fmt.Sprintf("Median speed before reranking: %d companies, %s (random vectors), %d cores", len(companies), status, runtime.NumCPU()),
		"Scope", "Search, ms", "CPU ms", "Whole process, ms", "CPU ms", "Peak MB")
	for _, scope := range []string{"within a company", "over all"} {
		var queries []string
		for i := range 5 * len(timedQueries) {
			if queries = append(queries, timedQueries[i%len(timedQueries)]); scope != "over all" {
				queries[i] = companies[i%len(companies)].Name + ": " + queries[i]
			}
		}
		inProcess, err := medians(queries, func(query string) (spent measure.Cost, err error) {
			spent = measure.CostOf(func() { err = searchFully(ctx, index, query) })
			return spent, err
		})
		if err != nil {
			return err
		}
		peak := int64(0)
		whole, err := medians(queries[:len(timedQueries)], func(query string) (measure.Cost, error) {
			_, spent, err := measure.Launch(ctx, append(os.Environ(), "RESEARCH_HOME="+w.Dir, "RESEARCH_OFFLINE=1"), binary, "search", "--json", query)
			peak = max(peak, spent.Peak)
			return spent, err
		})
		if err != nil {
			return err
		}
		measure.Row(slices.Concat([]string{scope}, inProcess, whole, []string{strconv.FormatInt(peak/1e6, 10)})...)
	}
	return nil
}

func searchFully(ctx context.Context, index *hybridsearch.Index, query string) error {
	result, err := index.Search(ctx, hybridsearch.Request{Query: query})
	if err == nil && (len(result.Hits) < top || result.Lexical != "") {
		return fmt.Errorf("%q was no full hybrid search: %d hits. %s", query, len(result.Hits), result.Lexical)
	}
	return err
}

// medians returns the median elapsed and processor time of a query, in milliseconds.
func medians(queries []string, run func(string) (measure.Cost, error)) ([]string, error) {
	var elapsed, busy []time.Duration
	for _, query := range queries {
		spent, err := run(query)
		if err != nil {
			return nil, err
		}
		elapsed, busy = append(elapsed, spent.Elapsed), append(busy, spent.CPU)
	}
	median := func(times []time.Duration) string {
		return fmt.Sprintf("%.0f", measure.Median(times).Seconds()*1000)
	}
	return []string{median(elapsed), median(busy)}, nil
}

// fill brings a workspace up to the size asked for, with random vectors under the default model's name.
func (b bench) fill(ctx context.Context, w *workspace.Workspace) ([]filings.Company, error) {
	reports, err := b.annualReports(ctx)
	if err != nil {
		return nil, err
	}
	documents, err := w.Library(ctx)
	if err != nil {
		return nil, err
	}
	for n, pages := 0, 0; pages < b.pages; n++ {
		report, company := reports[n%len(reports)], n/reportsPerCompany
		id, end := fmt.Sprintf("%032x", n), filings.NewDate(2024-n%reportsPerCompany, time.December, 31)
		pages += len(report)
		if _, err := documents.Document(ctx, id); err == nil {
			continue
		}
		name := fmt.Sprintf("Zorv%c%cx Corp", 'a'+company/26%26, 'a'+company%26)
		if _, _, err := documents.Add(ctx, &filings.Document{Pages: report, Header: filings.Header{
			ID: id, File: id + ".pdf", Kind: filings.KindFiling, Form: "10-K", PeriodEnd: end, YearEnd: end, PageCount: len(report),
			Company: filings.Company{Name: name, CIK: int64(9_000_000 + company)},
		}}); err != nil {
			return nil, err
		}
	}
	index, err := hybridsearch.Open(ctx, hybridsearch.Config{Path: w.Path(workspace.IndexFile), Holdings: documents, Embedder: hybridsearch.Embedder{
		Name: hub.Embedder.Repository, Open: func(context.Context) (embedding.Embedder, error) { return randomEmbedder{}, nil },
	}})
	if err != nil {
		return nil, err
	}
	defer index.Close()
	if err := index.Embed(ctx, nil); err != nil {
		return nil, err
	}
	return documents.Companies(ctx)
}

func (b bench) annualReports(ctx context.Context) (reports [][]filings.Page, err error) {
	b.embed = false
	paths, _ := filepath.Glob(filepath.Join(b.financeBenchPDFs(), "*_10K.pdf")) // the pattern is sound
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no annual reports", b.financeBenchPDFs())
	}
	c, err := b.corpus(ctx, "financebench", paths)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	documents, err := c.Library(ctx)
	for i := 0; err == nil && i < len(paths); i++ {
		reports = append(reports, nil)
		reports[i], err = documents.Pages(ctx, c.ids[filepath.Base(paths[i])])
	}
	return reports, err
}

type randomEmbedder struct{}

func (randomEmbedder) EmbedStrings(_ context.Context, texts []string, _ ...embedding.Option) ([][]float64, error) {
	vectors := make([][]float64, len(texts))
	for i := range vectors {
		vectors[i] = make([]float64, vectorWidth)
		for j := range vectors[i] {
			vectors[i][j] = rand.Float64() - 0.5
		}
	}
	return vectors, nil
}
