package refresh

import (
	"cmp"
	"context"
	"math"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/report"
	"example.com/tickmark/tools/financials"
	"example.com/tickmark/tools/livefinance"
)

// A stride is the periods that advance together, so that they keep their distances.
type stride struct {
	subject  string
	calendar bool
	// months is how long a step is. Halves and years to date step by a year, to stay the same part of it.
	months int
	annual bool
}

func strideOf(subject string, period query.Period) stride {
	s := stride{subject: subject, calendar: period.Basis == query.Calendar, months: 12, annual: period.Span == query.Year}
	if period.Span == query.Quarter || period.Span == query.TTM {
		s.months = 3
	}
	return s
}

// advanced returns the cell's period as a tool reads it, so many steps on.
func (c cell) advanced(steps map[stride]int) string {
	period, err := query.ParsePeriod(c.Period)
	if err != nil || period.Year == 0 {
		return cmp.Or(c.Period, c.asked.Period)
	}
	return advance(period, steps[strideOf(c.Subject, period)]).String()
}

func advance(period query.Period, steps int) query.Period {
	span := period.Span
	if span != query.Quarter && span != query.TTM || period.Part == 0 {
		period.Year += steps
		return period
	}
	period.Span = query.Quarter
	period = period.Earlier(-steps)
	period.Span = span
	return period
}

// stepsToNewest returns how far each stride goes for its last period to be the newest held.
// Calendar periods go only as far as every company can, so that they stay aligned.
func (p *replay) stepsToNewest(ctx context.Context) map[stride]int {
	last := map[stride]cell{}
	for _, call := range p.Calls() {
		for _, c := range cellsOf(call.Evidence) {
			if period, err := query.ParsePeriod(c.Period); err == nil && c.End > last[strideOf(c.Subject, period)].End {
				last[strideOf(c.Subject, period)] = c
			}
		}
	}
	steps := map[stride]int{}
	for s, c := range last {
		newest := query.Period{Basis: query.Fiscal, Span: query.Quarter}
		if s.annual && !s.calendar {
			newest.Span = query.Year
		}
		found, _ := p.invoke(ctx, financials.FiguresTool, encoded(financials.FiguresInput{
			Companies: []string{c.asked.Company}, Metrics: []string{"net_income"}, Periods: []string{newest.String()},
		}))
		if cells := cellsOf(found); len(cells) > 0 && cells[0].End != "" {
			steps[s] = max(0, int(math.Round(float64(daysBetween(c.End, cells[0].End))/365.25*4))*3/s.months)
		}
	}
	for s := range steps {
		for other, theirs := range steps {
			if other.subject = s.subject; s.calendar && other == s {
				steps[s] = min(steps[s], theirs)
			}
		}
	}
	return steps
}

// marketArguments returns a call's arguments, with a return over one company's fiscal period advanced as its figures are.
func (p *replay) marketArguments(call report.Call) []byte {
	if p.steps == nil || call.Tool != livefinance.ToolName || len(call.Evidence) == 0 {
		return []byte(call.Arguments)
	}
	return amended(call, func(in *livefinance.Request) {
		if period, err := query.ParsePeriod(in.Period); err == nil && period.Basis == query.Fiscal && period.Year != 0 && period.ToYear == 0 && len(in.Companies) <= 1 {
			in.Period = advance(period, p.steps[strideOf(call.Evidence[0].Subject, period)]).String()
		}
	})
}
