package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/financials"
)

// A Chart sets values of one measure and unit side by side.
type Chart struct {
	Title    string
	Subtitle string
	Unit     string
	// OverTime charts have a column for each period and series; the others a bar for each point.
	OverTime bool
	Points   []Point

	// subjects are those of all the section's charts, in the order of their colours.
	subjects []string
}

// A Point is one value of a chart.
type Point struct {
	Series, Category string
	Value            decimal.Decimal
	Evidence         runtime.Evidence
}

// Charts returns charts of what a section's answer compares: periods, companies
// or the parts of a breakdown. They are drawn from evidence, never from the answer's words.
func (r *Report) Charts(s *Section) []Chart {
	const mostCharts, mostPoints, mostSeries = 6, 40, 6
	var order []comparison
	groups := map[comparison][]Point{}
	stated := s.cites()
	var inputs []Point
	cited := r.Cited(s)
	summed := r.summands(cited)
	for _, e := range cited {
		value, err := decimal.NewFromString(e.Value)
		if err != nil || e.Period == "" && !isRate(e.Unit) || e.Measure == "change_percent" {
			continue
		}
		point, key := Point{Series: e.Subject, Category: e.Period, Value: value, Evidence: e}, r.comparisonOf(e)
		if !slices.Contains(stated, e.ID) {
			if !summed[e.ID] {
				inputs = append(inputs, point)
			}
			continue
		}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = withPoint(groups[key], point)
	}
	// The earlier value behind a growth rate is worth seeing beside the later one.
	for _, point := range inputs {
		key := r.comparisonOf(point.Evidence)
		if slices.ContainsFunc(groups[key], func(p Point) bool { return p.Series == point.Series }) {
			groups[key] = withPoint(groups[key], point)
		}
	}
	var charts []Chart
	for _, key := range order {
		chart := chartOf(key, groups[key])
		fits := len(chart.Points) <= mostPoints && (!chart.OverTime || len(chart.series()) <= mostSeries)
		// One company's share is not another's, so amounts per share don't compare across them.
		if len(chart.Points) > 1 && fits && len(charts) < mostCharts && (chart.OverTime || !strings.HasSuffix(key.unit, "/share")) {
			charts = append(charts, chart)
		}
	}
	return arranged(charts)
}

// summands returns the ids of values that go to make up another period of their own measure, as a year does a TTM figure.
func (r *Report) summands(evidence []runtime.Evidence) map[string]bool {
	summed := map[string]bool{}
	for _, e := range evidence {
		for _, id := range e.Inputs {
			input, _ := r.Evidence(id)
			summed[id] = summed[id] || input.Measure == e.Measure
		}
	}
	return summed
}

// arranged puts charts of one shape together, and has each company keep its colour throughout.
func arranged(charts []Chart) []Chart {
	var columns, bars []Chart
	subjects := Chart{}
	for _, chart := range charts {
		subjects.Points = append(subjects.Points, chart.Points...)
	}
	for _, chart := range charts {
		if chart.subjects = subjects.series(); chart.OverTime {
			columns = append(columns, chart)
		} else {
			bars = append(bars, chart)
		}
	}
	return append(columns, bars...)
}

func isRate(unit string) bool { return unit == amount.Percent || unit == amount.Ratio }

// A comparison is what values must share to stand in one chart.
type comparison struct {
	label, unit string
	// quarters is the length of a filing's period, and whole names the total of a breakdown.
	quarters int
	whole    string
}

func (r *Report) comparisonOf(e runtime.Evidence) comparison {
	var asked financials.Asked
	if r.tools[runtime.CallOf(e.ID)] == financials.BreakdownTool && json.Unmarshal(e.Detail, &asked) == nil && asked.Group != "" {
		return comparison{label: Name(runtime.Evidence{Measure: asked.Metric}) + " by " + asked.Group, unit: e.Unit, whole: Join(" · ", e.Subject, e.Period)}
	}
	key := comparison{label: Name(e), unit: e.Unit}
	start, _ := filings.ParseDate(e.Start)
	if end, _ := filings.ParseDate(e.End); start != 0 && !strings.HasSuffix(e.Measure, "_return") {
		key.quarters = (int(end-start) + 45) / 91
	}
	return key
}

func withPoint(points []Point, next Point) []Point {
	if slices.ContainsFunc(points, func(p Point) bool {
		return p.Series == next.Series && p.Category == next.Category && p.Evidence.Label == next.Evidence.Label
	}) {
		return points
	}
	return append(points, next)
}

func chartOf(key comparison, points []Point) Chart {
	chart := Chart{Title: key.label, Subtitle: key.whole, Unit: key.unit, Points: points}
	series := chart.series()
	if chart.OverTime = key.whole == "" && len(series) < len(points); chart.OverTime {
		slices.SortStableFunc(points, func(a, b Point) int {
			return cmp.Or(cmp.Compare(a.Evidence.End, b.Evidence.End), cmp.Compare(b.Evidence.Start, a.Evidence.Start))
		})
		if len(series) == 1 {
			chart.Subtitle = series[0]
		}
		return chart
	}
	periods := distinct(points, func(p Point) string { return p.Category })
	if len(periods) == 1 && key.whole == "" {
		chart.Subtitle = periods[0]
	}
	for i, p := range points {
		switch points[i].Category = p.Series; {
		case key.whole != "":
			points[i].Category = Name(p.Evidence)
		case len(periods) > 1:
			points[i].Category = Join(" · ", p.Series, p.Category)
		}
	}
	slices.SortStableFunc(points, func(a, b Point) int { return b.Value.Cmp(a.Value) })
	return chart
}

func (c Chart) series() []string {
	return slices.Sorted(slices.Values(distinct(c.Points, func(p Point) string { return p.Series })))
}

func distinct(points []Point, of func(Point) string) (names []string) {
	for _, p := range points {
		names = lists.AppendNew(names, of(p))
	}
	return names
}
