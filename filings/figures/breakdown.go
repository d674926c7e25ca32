package figures

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
)

// Breakdown returns each metric of a request (revenue by default) for every segment,
// product or region that has a value, along one axis or, for "" or "all", along each.
func (e *Engine) Breakdown(ctx context.Context, r Request, by string) ([]Row, error) {
	axes, err := parseAxes(by)
	if err != nil {
		return nil, err
	}
	q, err := e.understand(ctx, r, "revenue")
	if err != nil {
		return nil, err
	}
	var rows []Row
	for i, b := range q.books {
		periods, asked := q.singles(b)
		for _, name := range q.Metrics {
			m, ok := known(name)
			if !ok {
				return nil, requestError{fmt.Errorf("%w %q", errUnknownMetric, name)}
			}
			for _, row := range b.breakdown(b.ownConcept(m), axes, periods, asked) {
				row.Company, row.Metric = q.Companies[i], name
				rows = append(rows, row)
			}
		}
	}
	return rows, nil
}

func parseAxes(by string) ([]Axis, error) {
	switch word := strings.TrimSuffix(metrics.Plain(by), "s"); word {
	case "", "all":
		return Axes, nil
	case "segment", "product":
		return []Axis{Axis(word)}, nil
	case "geography", "geographie", "region", "country":
		return []Axis{Geography}, nil
	}
	return nil, requestError{fmt.Errorf("%q is no breakdown: choose segment, product, geography or all", by)}
}

// breakdown ends with the company's own figure, since members may overlap or leave something out.
func (b *Book) breakdown(m *metrics.Metric, axes []Axis, periods []query.Period, asked []string) []Row {
	var rows []Row
	members := b.reporting(m)
	for _, axis := range axes {
		along := slices.DeleteFunc(slices.Clone(members), func(member *member) bool { return member.axis != axis })
		for _, figures := range b.grid(m, along, periods) {
			if slices.ContainsFunc(figures, func(f *Figure) bool { return !f.Missing() }) {
				rows = append(rows, Row{Group: string(axis), Cells: cells(figures, asked)})
			}
		}
	}
	whole := b.view(nil).series(m, periods)
	if rows == nil {
		gaps := make([]*Figure, len(whole))
		for i, f := range whole {
			label := f.Label + " by " + string(axes[0])
			gaps[i] = &Figure{Company: b.Company, Metric: label, Label: label, PeriodLabel: f.PeriodLabel, Period: f.Period,
				Reason: fmt.Sprintf("No such breakdown of %s for %s was read from the reports held. Company facts carry none; the filing itself may, in its notes on segments and revenue.", m.Prose(), f.PeriodLabel)}
		}
		rows = append(rows, Row{Cells: cells(gaps, asked)})
	}
	return append(rows, Row{Group: "whole company", Cells: cells(whole, asked)})
}
