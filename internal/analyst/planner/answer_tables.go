package planner

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/figures"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/runtime"
)

// periodTable has a row for each company and period, and a column for each metric.
func (f *figureRequest) periodTable(d *draft, s sheet) string {
	var columns []string
	header := []string{"Company", "Period", "Dates"}
	for _, one := range s {
		if !slices.Contains(columns, one.Metric) {
			columns, header = append(columns, one.Metric), append(header, escape(english.Capital(one.cells[0].Label)))
		}
	}
	var rows [][]string
	for _, company := range s.companies() {
		own := s.of(company)
		some := slices.ContainsFunc(own.all(), hasValue)
		for _, n := range own.inDateOrder() {
			widest, found := own.widest(n)
			if !found && f.assumed && some {
				continue // a default span reaches back further than what is held
			}
			row := []string{escape(widest.Subject), escape(widest.Period), dates(widest)}
			for _, metric := range columns {
				row = append(row, f.cellText(d, own, metric, n, widest))
			}
			rows = append(rows, row)
		}
	}
	return table(header, rows)
}

func (f *figureRequest) cellText(d *draft, own sheet, metric string, n int, widest runtime.Evidence) string {
	cells := own.cells(own[0].Company, metric)
	isCompound := slices.ContainsFunc(f.metrics, func(base string) bool { return metric == metrics.CAGR(base, f.compound) })
	// Where some periods have a rate of change, the first one's lack of it needs no remark.
	firstRate := f.isMovement(metric) && n == own.inDateOrder()[0] && slices.ContainsFunc(cells, hasValue)
	switch {
	case n < len(cells) && isGap(cells[n]) && f.optional(metric) && strings.Contains(cells[n].Text, figures.NotMeaningful):
		d.gaps = append(d.gaps, cells[n])
		return figures.NotMeaningful + runtime.Mark(cells[n].ID)
	case n >= len(cells), isCompound && n < len(cells)-1, isGap(cells[n]) && (f.optional(metric) || firstRate):
		return ""
	case hasValue(cells[n]) && cells[n].End != widest.End:
		return d.show(cells[n]) + " (" + dates(cells[n]) + ")"
	}
	return d.show(cells[n])
}

// inDateOrder returns the positions of one company's periods, the earliest first.
func (s sheet) inDateOrder() []int {
	positions := make([]int, len(s[0].cells))
	for n := range positions {
		positions[n] = n
	}
	slices.SortStableFunc(positions, func(a, b int) int { return strings.Compare(s[0].cells[a].End, s[0].cells[b].End) })
	return positions
}

// widest returns the figure whose dates head the nth period: a span rather than
// an instant, and a value rather than a gap.
func (s sheet) widest(n int) (e runtime.Evidence, found bool) {
	for _, one := range s {
		if n >= len(one.cells) {
			continue
		}
		if cell := one.cells[n]; e.ID == "" || hasValue(cell) && (!found || e.Start == "" && cell.Start != "") {
			e, found = cell, hasValue(cell)
		}
	}
	return e, found
}

func dates(e runtime.Evidence) string { return strings.TrimPrefix(e.Start+" to "+e.End, " to ") }

// lineTables has, for each company, a row for each line of a statement or breakdown.
func (d *draft) lineTables(s sheet) string {
	var tables []string
	for _, company := range s.companies() {
		own := s.of(company)
		order := own.inDateOrder()
		header := []string{"Group", escape(own[0].cells[0].Subject)}
		for _, n := range order {
			widest, _ := own.widest(n)
			header = append(header, escape(widest.Period)+", "+dates(widest))
		}
		var rows [][]string
		for _, one := range own {
			row := []string{escape(one.Group), escape(english.Capital(one.cells[0].Label))}
			for _, n := range order {
				if row = append(row, ""); n < len(one.cells) {
					row[len(row)-1] = d.show(one.cells[n])
				}
			}
			rows = append(rows, row)
		}
		tables = append(tables, table(header, rows))
	}
	return paragraphs(tables...)
}
