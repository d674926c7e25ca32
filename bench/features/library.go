package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/tickmark/filings"
	shelf "example.com/tickmark/filings/library"
	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/report"
	"example.com/tickmark/internal/report/export"
	"example.com/tickmark/internal/report/refresh"
	"example.com/tickmark/internal/server/team"
	"example.com/tickmark/internal/setup"
	"example.com/tickmark/internal/teamdb"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/middleware/subagent"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/fetch"
	"example.com/tickmark/tools/portfolio"
)

// A use is a feature as a Go program has it. Its text is just enough to show that it worked.
type use = func(ctx context.Context, input string) (string, error)

func each[T any](items []T, text func(T) string) string {
	var all []byte
	for _, item := range items {
		all = append(all, text(item)...)
	}
	return string(all)
}

func (w *world) listThreads(ctx context.Context, _ string) (string, error) {
	threads, err := subagent.Threads(ctx, w.threads)
	return each(threads, func(t runtime.Thread) string { return t.ID }), err
}

func (w *world) todos(ctx context.Context, _ string) (string, error) {
	plan, err := subagent.Tree(ctx, w.threads, longThread)
	return each(plan, func(n subagent.Node) string { return n.Content }), err
}

func (w *world) show(ctx context.Context, thread string) (string, error) {
	r, err := report.Load(ctx, w.Workspace, thread)
	if err != nil {
		return "", err
	}
	return each(r.Sections, func(s *report.Section) string { return s.Question }), nil
}

func (w *world) replay(ctx context.Context, _ string) (last string, _ error) {
	for event, err := range runtime.Follow(ctx, w.threads, longThread, 1) {
		if last = string(event.Type); err != nil {
			return "", err
		}
	}
	return last, nil
}

func (w *world) deleteThread(ctx context.Context, thread string) (string, error) {
	return "", subagent.Delete(ctx, w.threads, thread)
}

func (w *world) listApprovals(ctx context.Context, _ string) (string, error) {
	pending, err := w.threads.Pending(ctx)
	return each(pending, func(a runtime.Approval) string { return a.Tool }), err
}

func (w *world) trace(ctx context.Context, id string) (string, error) {
	r, err := report.LoadFor(ctx, w.Workspace, longThread, id)
	if err != nil {
		return "", err
	}
	node, err := r.Trace(ctx, id, false)
	if err != nil {
		return "", err
	}
	return node.Subject, nil
}

func (w *world) exporter(name string) use {
	return func(ctx context.Context, thread string) (string, error) {
		format, unknown := export.FormatNamed(name)
		r, err := report.Load(ctx, w.Workspace, thread)
		if err := cmp.Or(unknown, err); err != nil {
			return "", err
		}
		data, err := format.Render(ctx, r)
		return string(data), err
	}
}

func (w *world) refresh(ctx context.Context, _ string) (string, error) {
	changes, err := refresh.Thread(ctx, w.Workspace, longThread, false)
	return each(changes, func(c refresh.Change) string { return string(c.Status) }), err
}

func (w *world) listReports(ctx context.Context, _ string) (string, error) {
	reports, err := w.Reports(ctx)
	return each(reports, func(r teamdb.Report) string { return r.Name }), err
}

func (w *world) readReport(ctx context.Context, _ string) (string, error) {
	content, err := w.ReadReport(ctx, firstReport)
	return string(content), err
}

func (w *world) asker(question string) use {
	return func(ctx context.Context, thread string) (string, error) {
		outcome, err := w.ask(ctx, thread, question)
		return outcome.Answer, err
	}
}

func (w *world) resume(ctx context.Context, thread string) (string, error) {
	agent, err := analyst.ForResume(ctx, w.Workspace, thread, analyst.Options{})
	if err != nil {
		return "", err
	}
	outcome, err := runtime.Wait(agent.Resume(ctx, thread))
	return outcome.Answer, err
}

func (w *world) approve(ctx context.Context, id string) (string, error) {
	approval, err := runtime.Decide(ctx, w.threads, runtime.Decision{Approval: id, Approved: true})
	if err != nil {
		return "", err
	}
	agent, err := analyst.ForResume(ctx, w.Workspace, approval.Thread, analyst.Options{})
	if err != nil {
		return "", err
	}
	outcome, err := runtime.Wait(agent.Apply(ctx, approval))
	return outcome.Answer, err
}

func (w *world) approveOverHTTP(ctx context.Context, id string) (string, error) {
	approval, err := w.threads.Approval(ctx, id)
	if err != nil {
		return "", err
	}
	if _, err := w.send(ctx, "POST approvals/"+id+` {"approved":true}`); err != nil {
		return "", err
	}
	return w.send(ctx, fmt.Sprintf("GET threads/%s/events?after=%d", approval.Thread, w.longLength))
}

func (w *world) quoter(symbols []string) use {
	return func(ctx context.Context, _ string) (string, error) {
		last := w.holdings.Market.Market.Quotes(ctx, symbols...)[len(symbols)-1]
		return last.Symbol, last.Err
	}
}

func (w *world) importHoldings(ctx context.Context, _ string) (string, error) {
	imported, err := w.holdings.ImportFiles(ctx, []string{w.Path("trades.csv")}, portfolio.Options{})
	return each(imported, func(a portfolio.Imported) string { return fmt.Sprint(a.Held()) }), err
}

func (w *world) removeHoldings(ctx context.Context, _ string) (string, error) {
	store, err := w.holdings.Store(ctx)
	if err == nil {
		_, err = store.Remove(ctx, account)
	}
	return "", err
}

func (w *world) valueHoldings(ctx context.Context, _ string) (string, error) {
	accounts, err := w.holdings.Accounts(ctx, "")
	return each(portfolio.Value(ctx, w.holdings.Market.Market, accounts).Holdings, func(h portfolio.Holding) string {
		err = cmp.Or(err, h.NoValue, h.NoCost)
		return h.Symbol
	}), err
}

func (w *world) listFilings(ctx context.Context, _ string) (string, error) {
	documents, err := w.Library(ctx)
	if err != nil {
		return "", err
	}
	headers, err := documents.Documents(ctx, 0)
	return each(headers, func(h filings.Header) string { return h.Company.Name }), err
}

func (w *world) add(ctx context.Context, file string) (filings.Header, error) {
	documents, err := w.Library(ctx)
	if err != nil {
		return filings.Header{}, err
	}
	results, err := documents.Ingest(ctx, []string{file}, nil)
	if err != nil {
		return filings.Header{}, err
	}
	return results[0].Header, cmp.Or(results[0].Err, w.index(ctx))
}

func (w *world) ingest(ctx context.Context, file string) (string, error) {
	header, err := w.add(ctx, file)
	return header.Form, err
}

func (w *world) correctFiling(ctx context.Context, id string) (string, error) {
	documents, err := w.Library(ctx)
	if err != nil {
		return "", err
	}
	header, err := documents.Correct(ctx, id, shelf.Correction{Form: "20-F"})
	return header.Form, err
}

func (w *world) removeFiling(ctx context.Context, id string) (string, error) {
	documents, err := w.Library(ctx)
	if err != nil {
		return "", err
	}
	return "", cmp.Or(documents.Remove(ctx, id), w.index(ctx))
}

// fetcher fetches until the filings can be searched, as the command does.
func (w *world) fetcher(company filings.Company) use {
	return func(ctx context.Context, _ string) (string, error) {
		fetcher, err := w.Fetcher(ctx)
		if err != nil {
			return "", err
		}
		outcome, err := fetcher.Fetch(ctx, fetch.Request{Company: company.Tickers[0], Forms: []string{"10-K"}, Limit: w.scale}, nil)
		return each(outcome.Results, func(r shelf.Result) string { return r.Header.File }), cmp.Or(err, w.index(ctx))
	}
}

func (w *world) initialise(ctx context.Context, _ string) (string, error) {
	saved, err := setup.Save(ctx, w.Workspace, setup.Choices{Model: workspace.Builtin})
	return each(saved, func(s setup.Saved) string { return s.Value }), err
}

func (w *world) doctor(ctx context.Context, _ string) (string, error) {
	var err error
	text := each(setup.Doctor(ctx, w.Workspace, workspace.Builtin), func(f setup.Finding) string {
		if f.Status == setup.Failed {
			err = errors.New(f.Detail)
		}
		return f.Detail
	})
	return text, err
}

func (w *world) addToken(ctx context.Context, name string) (string, error) {
	return w.people.Add(ctx, name, false)
}

func (w *world) shareReport(ctx context.Context, _ string) (string, error) {
	return team.Everyone, w.people.Share(ctx, team.Item{Owner: team.Host, Kind: team.Report, ID: firstReport}, []string{team.Everyone})
}

// reindexer opens the workspace anew and brings its index up to date, having discarded it if asked.
func (w *world) reindexer(discard bool) use {
	return func(ctx context.Context, _ string) (string, error) {
		fresh, err := workspace.OpenAt(w.Dir, false)
		if err != nil {
			return "", err
		}
		defer fresh.Close()
		if err = fresh.UseDatabase(w.database); err == nil && discard {
			err = fresh.DiscardIndex()
		}
		if err != nil {
			return "", err
		}
		index, err := fresh.Index(ctx)
		if err == nil {
			err = index.Sync(ctx, nil)
		}
		if err != nil {
			return "", err
		}
		status, err := index.Status(ctx)
		return status.String(), err
	}
}
