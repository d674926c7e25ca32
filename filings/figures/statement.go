package figures

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
)

// Statement returns a whole statement for each company of a request, whose Metrics are not used.
// It has the company's own rows if every period is held as printed, and the standard lines otherwise.
func (e *Engine) Statement(ctx context.Context, r Request, name string) ([]Row, error) {
	statement, err := parseStatement(name)
	if err != nil {
		return nil, err
	}
	q, err := e.understand(ctx, r)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for i, b := range q.books {
		periods, asked := q.singles(b)
		own := b.printedRows(statement, periods, asked)
		if own == nil {
			own = b.standardRows(statement, periods, asked)
		}
		for _, row := range own {
			row.Company = q.Companies[i]
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func parseStatement(name string) (filings.Statement, error) {
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
	}
	switch {
	case says("cash"):
		return filings.CashFlow, nil
	case says("balance", "position", "condition"):
		return filings.BalanceSheet, nil
	case says("income", "operations", "earnings", "p&l", "profit") && !says("comprehensive"):
		return filings.IncomeStatement, nil
	}
	return "", requestError{fmt.Errorf("%q is no statement: choose income, balance or cash_flow", name)}
}

// standardRows returns the defined lines that have a value in some period, or else the first, with its reasons.
func (b *Book) standardRows(statement filings.Statement, periods []query.Period, asked []string) []Row {
	var rows []Row
	for _, m := range metrics.All() {
		if m.Statement != statement || m.Name == coverShares {
			continue
		}
		figures := b.view(nil).series(m, periods)
		if slices.ContainsFunc(figures, func(f *Figure) bool { return !f.Missing() }) {
			rows = append(rows, Row{Metric: m.Name, Cells: cells(figures, asked)})
		}
	}
	if rows == nil {
		name := anchors[statement][0]
		return []Row{{Metric: name, Cells: cells(b.Series(name, periods), asked)}}
	}
	return rows
}

// printedRows lines up the columns that reports print for some periods. It returns nil if one is not printed.
func (b *Book) printedRows(statement filings.Statement, periods []query.Period, asked []string) []Row {
	var rows []Row
	spans := make([]fiscal.Span, len(periods))
	for i, period := range slices.Backward(periods) {
		var err error
		if spans[i], err = b.span(period); err != nil {
			return nil
		}
		column := b.column(statement, spans[i])
		if column == nil {
			return nil
		}
		next := 0 // a row that only this column has goes below the last row that it shares
		for _, e := range column {
			at := slices.IndexFunc(rows, func(row Row) bool {
				return row.Cells[i].Figure == nil && metrics.Plain(row.Metric) == metrics.Plain(e.rowName()) && metrics.Plain(row.Group) == metrics.Plain(e.Section)
			})
			if at < 0 {
				at, rows = next, slices.Insert(rows, next, Row{Metric: e.rowName(), Group: e.Section, Cells: make([]Cell, len(periods))})
			}
			rows[at].Cells[i], next = Cell{b.printed(e, column, spans[i]), asked[i]}, at+1
		}
	}
	for _, row := range rows {
		for i, cell := range row.Cells {
			if cell.Figure == nil {
				f := b.view(nil).blank(&metrics.Metric{Name: row.Metric, Label: row.Metric}, spans[i])
				f.Reason = fmt.Sprintf("The %s for %s has no row %q.", statementNames[statement], spans[i].Label, row.Metric)
				row.Cells[i] = Cell{f, asked[i]}
			}
		}
	}
	return rows
}

// column returns the rows that one report prints for a span: the report from which the statement's main line is cited.
func (b *Book) column(statement filings.Statement, span fiscal.Span) []*entry {
	anchor := b.view(nil).statementHeld(statement, span)
	if anchor == nil || len(anchor.Inputs) > 1 {
		return nil
	}
	r := anchor.leaves()[0].reading
	from := r.history.citable(r.at, r.version, len(b.reports)).report
	var column []*entry
	for _, e := range slices.Concat(from.rows, b.parts) {
		if e.report != from || e.Statement != statement {
			continue
		}
		at, ok := b.slotOf(e)
		closingCash := statement == filings.CashFlow && at == slot{instant, span.Last} && !strings.Contains(strings.ToLower(e.Label), "beginning")
		if ok && (at == r.at || closingCash) && !slices.ContainsFunc(column, func(other *entry) bool {
			return other.Row == e.Row && other.Label == e.Label && other.Value.Equal(e.Value)
		}) {
			column = append(column, e)
		}
	}
	slices.SortStableFunc(column, func(x, y *entry) int { return cmp.Compare(x.Row, y.Row) })
	return column
}

// printed makes the figure for a row, whose label takes its section's where it would be unclear alone.
func (b *Book) printed(e *entry, column []*entry, span fiscal.Span) *Figure {
	f := b.view(nil).blank(&metrics.Metric{Name: cmp.Or(e.Concept, e.rowName()), Label: e.rowName()}, span)
	f.Value, f.Unit, f.Source, f.Row = e.Value, e.Unit, b.sourceOf(e), e.rowName()
	if e.Negated {
		f.Value = f.Value.Neg()
	}
	if e.Start == 0 {
		f.Start = 0
	}
	repeated := slices.ContainsFunc(column, func(other *entry) bool { return other != e && other.Label == e.Label })
	if e.Business() != "" {
		f.Metric, f.Label = e.Business()+" "+f.Metric, f.Label+" ("+e.Business()+")"
	} else if e.Section != "" && (repeated || amount.Currency(e.Unit) != e.Unit && !strings.Contains(e.Label, " ")) {
		f.Label += " (" + strings.TrimRight(e.Section, ": ") + ")"
	}
	return f
}
