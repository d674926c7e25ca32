package refresh

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/internal/report"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/financials"
)

// A cell is evidence that answers a call for figures, as opposed to an input behind it.
type cell struct {
	runtime.Evidence
	asked financials.Asked
}

func cellOf(e runtime.Evidence) (c cell, ok bool) {
	c.Evidence = e
	return c, json.Unmarshal(e.Detail, &c.asked) == nil && c.asked.Company != ""
}

func cellsOf(evidence []runtime.Evidence) (cells []cell) {
	for _, e := range evidence {
		if c, ok := cellOf(e); ok {
			cells = append(cells, c)
		}
	}
	return cells
}

// key tells a call's cells apart, all but the periods of one range. Members of a breakdown differ only in their labels.
func (c cell) key(tool, period string) string {
	parts := []string{c.asked.Company, c.asked.Metric, c.asked.Group, period}
	if tool == financials.BreakdownTool {
		parts = append(parts, c.Label)
	}
	return strings.Join(parts, "\x00")
}

// figures replays a call for figures. If that moves its periods, the old ones are looked up too, for restatements.
func (p *replay) figures(ctx context.Context, call report.Call, roll bool) {
	var now []runtime.Evidence
	var err error
	periodOf := func(c cell) string { return c.asked.Period }
	if roll || p.tools[call.Tool] == nil {
		periodOf = func(c cell) string { return c.advanced(p.steps) }
		now, err = p.fetch(ctx, call, periodOf)
	} else {
		now, err = p.invoke(ctx, call.Tool, []byte(call.Arguments))
	}
	p.compare(call.Evidence, now, paired(call, now, periodOf), err)

	moved := false
	for _, old := range call.Evidence {
		p.moved[old.ID] = daysBetween(old.End, p.twins[old.ID].End)
		moved = moved || p.moved[old.ID] != 0
	}
	if !moved {
		return
	}
	same := func(c cell) string { return c.advanced(nil) }
	again, _ := p.fetch(ctx, call, same) // what fails here has just been reported above
	pairs := match(call.Evidence, again, paired(call, again, same))
	for _, old := range call.Evidence {
		if twin, ok := pairs[old.ID]; ok && p.moved[old.ID] != 0 && statusOf(&old, &twin) == Restated {
			p.record(&old, &twin, nil)
		}
	}
}

// fetch asks again for a call's cells, a company at a time, each in the period that periodOf gives.
// A helper agent's figures are asked for in the same way, without the helper.
func (p *replay) fetch(ctx context.Context, call report.Call, periodOf func(cell) string) (now []runtime.Evidence, err error) {
	var companies []string
	periods, metrics := map[string][]string{}, map[string][]string{}
	for _, c := range cellsOf(call.Evidence) {
		company := c.asked.Company
		companies = lists.AppendNew(companies, company)
		if period := periodOf(c); period != "" {
			periods[company] = lists.AppendNew(periods[company], period)
		}
		if metric := c.asked.Metric; metric != "" {
			metrics[company] = lists.AppendNew(metrics[company], metric)
		}
	}
	for _, company := range companies {
		tool, when := call.Tool, financials.When{Periods: periods[company]}
		var arguments []byte
		switch tool {
		case financials.StatementTool:
			arguments = amended(call, func(in *financials.StatementInput) { in.When = when })
		case financials.BreakdownTool:
			arguments = amended(call, func(in *financials.BreakdownInput) { in.When = when })
		default:
			tool, arguments = financials.FiguresTool, encoded(financials.FiguresInput{Companies: []string{company}, Metrics: metrics[company], When: when})
		}
		evidence, failure := p.invoke(ctx, tool, arguments)
		now, err = append(now, evidence...), cmp.Or(err, failure)
	}
	return now, err
}

// amended returns a call's arguments, which its tool has read before, after a change.
func amended[T any](call report.Call, change func(*T)) []byte {
	var arguments T
	_ = json.Unmarshal([]byte(call.Arguments), &arguments)
	change(&arguments)
	return encoded(arguments)
}

// paired returns, by the id of each old cell, the new one that was asked for in its place.
func paired(call report.Call, now []runtime.Evidence, periodOf func(cell) string) map[string]runtime.Evidence {
	fresh, taken := map[string][]cell{}, map[string]int{}
	for _, c := range cellsOf(now) {
		key := c.key(call.Tool, c.asked.Period)
		fresh[key] = append(fresh[key], c)
	}
	pairs := map[string]runtime.Evidence{}
	for _, c := range cellsOf(call.Evidence) {
		// A period that was asked for twice, in other words, is fetched once.
		if key := c.key(call.Tool, periodOf(c)); len(fresh[key]) > 0 {
			pairs[c.ID] = fresh[key][min(taken[key], len(fresh[key])-1)].Evidence
			taken[key]++
		}
	}
	return pairs
}

func daysBetween(from, to string) int {
	first, _ := filings.ParseDate(from)
	last, _ := filings.ParseDate(to)
	if first == 0 || last == 0 {
		return 0
	}
	return int(last - first)
}
