package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/runtime"
)

func newName(context.Context) (string, error) { return strings.ToLower(runtime.NewID()), nil }

// copyOfLong keeps the long thread the same length for every try, and gives the server a thread that it has not read.
func (w *world) copyOfLong(ctx context.Context) (string, error) {
	row, missing := w.threads.Thread(ctx, longThread)
	events, err := w.threads.Events(ctx, longThread, 1)
	if err := errors.Join(missing, err); err != nil {
		return "", err
	}
	row.ID = runtime.NewID()
	writer, err := w.threads.Claim(ctx, row.ID)
	if err != nil {
		return "", err
	}
	return row.ID, errors.Join(writer.Append(ctx, row, events), writer.Close())
}

// pendingSave returns the id of a request that waits at the end of a long thread.
func (w *world) pendingSave(ctx context.Context) (string, error) {
	thread, err := w.copyOfLong(ctx)
	if err != nil {
		return "", err
	}
	outcome, err := w.ask(ctx, thread, w.question()+saveIt)
	if len(outcome.Pending) == 0 {
		return "", errors.Join(fmt.Errorf("the run did not pause, but ended as %s", outcome.Status), err)
	}
	return outcome.Pending[0].ID, err
}

// stopped returns a long thread whose last run met its limit after one step.
func (w *world) stopped(ctx context.Context) (string, error) {
	thread, err := w.copyOfLong(ctx)
	if err != nil {
		return "", err
	}
	limited := builtin
	limited.Limits.Steps = 1
	outcome, err := w.askWith(ctx, limited, thread, w.question())
	if err == nil && outcome.Status != runtime.Incomplete {
		err = fmt.Errorf("the run did not stop, but ended as %s", outcome.Status)
	}
	return thread, err
}

func (w *world) lastCitation(context.Context) (string, error) {
	return w.revenues[len(w.revenues)-1], nil
}

// newFiling writes the report of a company that is not held yet.
func (w *world) newFiling(context.Context) (string, error) {
	company := w.directory[len(w.directory)-1]
	w.directory = w.directory[:len(w.directory)-1]
	file := w.Path("new.htm")
	return file, os.WriteFile(file, w.annualReport(company, lastYear, w.pages(filingPages*w.scale), w.pages(filingPages*w.scale), 0), 0o600)
}

// heldFiling adds a new filing, and returns its id.
func (w *world) heldFiling(ctx context.Context) (string, error) {
	file, err := w.newFiling(ctx)
	if err != nil {
		return "", err
	}
	header, err := w.add(ctx, file)
	return header.ID, err
}

// latestFiling returns what finds the id of a company's latest filing.
func (w *world) latestFiling(company filings.Company) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		documents, err := w.Library(ctx)
		if err != nil {
			return "", err
		}
		header, err := documents.Find(ctx, fileOf(company, lastYear))
		return header.ID, err
	}
}

// unfetched forgets all that was fetched, down to EDGAR's cached replies and the time of the last request.
func (w *world) unfetched(ctx context.Context) (string, error) {
	documents, err := w.Library(ctx)
	if err != nil {
		return "", err
	}
	headers, err := documents.Documents(ctx, 0)
	var fetched []string
	for _, header := range headers {
		if header.URL != "" {
			fetched = append(fetched, header.ID)
		}
	}
	return "", errors.Join(err, documents.Remove(ctx, fetched...), w.index(ctx), os.RemoveAll(w.Path("edgar")))
}

// newMachine deletes what this machine has derived from the database. Nothing that is open can be used afterwards.
func (w *world) newMachine(context.Context) (string, error) {
	return "", os.RemoveAll(w.Path("copies"))
}
