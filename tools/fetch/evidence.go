package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/runtime"
)

// KindFetched is the evidence for a document that is now in the library.
const KindFetched runtime.EvidenceKind = "fetched"

// detail is the Detail of fetched evidence.
type detail struct {
	Accession string `json:"accession,omitempty"`
	// New is false for a document that was already held.
	New bool `json:"new"`
}

// cite records an outcome as evidence, and returns it as lines for the model.
func cite(ctx context.Context, request Request, outcome Outcome, failure error) (lines []string) {
	about := runtime.Evidence{
		Subject: cmp.Or(outcome.Company.Name, request.Company),
		Aliases: append(slices.Clone(outcome.Company.Tickers), request.Company),
		Measure: "filings", Label: "filings",
	}
	gap := func(reason string) {
		evidence := about
		evidence.Kind, evidence.Text = runtime.KindGap, reason
		lines = append(lines, about.Subject+": "+reason+runtime.Mark(runtime.Cite(ctx, evidence)))
	}
	const mostShown = 25
	for i, result := range outcome.Results {
		if result.Err != nil {
			gap(fmt.Sprintf("%s could not be added: %v", result.Path, result.Err))
			continue
		}
		evidence := fetched(about, result)
		if id := runtime.Cite(ctx, evidence); i < mostShown {
			lines = append(lines, about.Subject+": "+evidence.Text+runtime.Mark(id))
		}
	}
	if more := len(outcome.Results) - mostShown; more > 0 {
		lines = append(lines, fmt.Sprintf("%s: and %d more documents", about.Subject, more))
	}
	for _, missing := range outcome.Missing {
		gap(missing)
	}
	if outcome.Beyond > 0 {
		gap(fmt.Sprintf("%d more filings match but were not fetched; a limit of %d takes them all", outcome.Beyond, request.Limit+outcome.Beyond))
	}
	if failure != nil {
		gap(failure.Error())
	}
	return lines
}

func fetched(evidence runtime.Evidence, result library.Result) runtime.Evidence {
	header := result.Header
	evidence.Kind, evidence.Label, evidence.End = KindFetched, library.Sort(header.Kind, header.Form), header.PeriodEnd.String()
	evidence.Text = evidence.Label
	if header.Kind != filings.KindCompanyFacts {
		evidence.Text += fmt.Sprintf(" of %s, filed %s (%s)", header.PeriodEnd, header.Filed, header.File)
	}
	if result.Status == library.Added {
		evidence.Text = "fetched " + evidence.Text
	} else {
		evidence.Text = "already held " + evidence.Text
	}
	evidence.Source = runtime.Source{Title: evidence.Subject + " " + evidence.Label, Document: header.ID, File: header.File, URL: header.URL}
	evidence.Detail, _ = json.Marshal(detail{Accession: header.Accession, New: result.Status == library.Added}) // plain fields cannot fail
	return evidence
}
