package figures

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/runtime"
)

// otherDocuments points to slides or a transcript for a span, which may state what no statement held does.
func (b *Book) otherDocuments(span fiscal.Span) string {
	for _, h := range b.documentsFor(span.Period) {
		if !givesFigures(h) {
			return fmt.Sprintf(" Figures are not read from %s (%s), but %s there.", h.File, h.Kind, SearchMayFind)
		}
	}
	return ""
}

// neighbours lists what is held for other lengths of time that end with a span.
func (v view) neighbours(h *history, span fiscal.Span) string {
	var held []string
	for first := span.Last; first > span.Last-4; first-- {
		at := slot{first, span.Last}
		if current, ok := h.current(at, v.reportCount); ok && current.doubt == "" {
			other := v.spanOf(at)
			held = append(held, fmt.Sprintf("%s (%s: %s)", other.Label, dates(other.Period), amount.Format(current.value, current.rows[0].Unit)))
		}
	}
	if len(held) == 0 {
		return ""
	}
	return "To that date, only this is held: " + strings.Join(held, ", ") + "."
}

// unread finds the report of results for a span, when no figure was taken from one of its statements.
func (b *Book) unread(statement filings.Statement, span fiscal.Span) (source runtime.Source, cause string, ok bool) {
	for _, h := range b.documentsFor(span.Period) {
		if own, _ := b.Calendar.Reported(h); statement != "" && givesFigures(h) && own.First == span.First {
			if source, cause = b.whyUnread(h, statement); fiscal.Periodic(h.Form) || source.Page != 0 || source.Place != "" {
				return source, cause, true
			}
		}
	}
	return runtime.Source{}, "", false
}

// whyUnread returns where a document has a statement and why that gave no figures.
func (b *Book) whyUnread(h filings.Header, statement filings.Statement) (runtime.Source, string) {
	place := entry{Fact: &filings.Fact{}, report: &report{header: h, form: h.Form, accession: h.Accession, end: h.PeriodEnd}}
	for _, page := range b.pages(h.ID) {
		if i := slices.IndexFunc(page.Tables, func(t filings.Table) bool { return t.Statement == statement }); i >= 0 {
			place.Origin = filings.Origin{Page: page.Number, Line: page.Line}
			return b.sourceOf(&place), cmp.Or(page.Tables[i].Unread, "its "+statementNames[statement]+" has no such row for that period")
		}
	}
	return b.sourceOf(&place), "no table is titled as its " + statementNames[statement] + " and has the usual rows under dated columns"
}

// holdings says for which periods a line is held.
func (v view) holdings(h *history) string {
	var years, quarters, days []fiscal.Span
	for _, at := range slices.SortedFunc(maps.Keys(h.versions), func(x, y slot) int { return cmp.Compare(x.last, y.last) }) {
		if _, ok := h.current(at, v.reportCount); !ok {
			continue
		}
		switch span := v.spanOf(at); {
		case at.first == instant:
			span.First, span.Label = span.Last, span.End.String()
			days = append(days, span)
		case span.Quarters() == 1:
			quarters = append(quarters, span)
		case span.Quarters() == 4 && span == v.Calendar.YearToDate(at.last):
			years = append(years, span)
		}
	}
	if held := slices.Concat(runs(years), runs(quarters), runs(days)); len(held) > 0 {
		return "Held" + v.asOfClause() + ": " + strings.Join(held, ", ") + "."
	}
	if len(v.reports) == 0 {
		return v.nothingHeld()
	}
	return "No report held" + v.asOfClause() + " gives it for any period."
}

// runs names spans in order: one by one if they are few, or else by the first and the last.
func runs(spans []fiscal.Span) []string {
	const few = 6
	var names []string
	for _, span := range spans {
		names = append(names, span.Label)
	}
	if len(names) > few {
		return []string{fmt.Sprintf("%d periods from %s to %s", len(names), names[0], names[len(names)-1])}
	}
	return names
}

func (b *Book) asOfClause() string {
	if b.asOf == 0 {
		return ""
	}
	return " as of " + b.asOf.String()
}

func (b *Book) nothingHeld() string {
	if len(b.headers) == 0 {
		return fmt.Sprintf("No document of %s is held%s.", b.Company.Name, b.asOfClause())
	}
	text := fmt.Sprintf("No financial statements of %s are held%s.", b.Company.Name, b.asOfClause())
	switch h := b.headers[0]; {
	case !givesFigures(h):
		return fmt.Sprintf("%s Figures are not read from %s (%s), only from reports and earnings releases.", text, h.File, h.Kind)
	case h.Kind == filings.KindRelease || h.Covers != 0 || fiscal.Periodic(h.Form):
		_, cause := b.whyUnread(h, filings.IncomeStatement)
		return fmt.Sprintf("%s None could be read from %s: %s.", text, h.File, cause)
	case h.Kind == filings.KindFiling:
		return fmt.Sprintf("%s The %s in %s announces no results.", text, h.Form, h.File)
	}
	return text
}

// documentsFor returns the documents that report to a period's end, those on that very period first.
func (b *Book) documentsFor(period filings.Period) []filings.Header {
	var own, others []filings.Header
	for _, h := range b.headers {
		switch span, ok := b.Calendar.Reported(h); {
		case ok && span.Period == period:
			own = append(own, h)
		case ok && span.End == period.End:
			others = append(others, h)
		}
	}
	return append(own, others...)
}

// pageWithRow finds a row of figures whose plain caption is wanted. hint is a word that the caption must have.
func pageWithRow(pages []filings.Page, hint string, wanted func(caption string) bool) (filings.Page, bool) {
	for _, page := range pages {
		for line := range strings.Lines(strings.ToLower(page.Text)) {
			digit := strings.IndexAny(line, "0123456789")
			if digit < 0 || !strings.Contains(line[:digit], hint) || strings.ContainsFunc(line[digit:], unicode.IsLetter) {
				continue
			}
			if wanted(metrics.Plain(line[:digit])) {
				return page, true
			}
		}
	}
	return filings.Page{}, false
}
