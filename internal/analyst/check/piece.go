package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// A piece is evidence, with its fields read.
type piece struct {
	runtime.Evidence
	// order is its place in the thread's evidence, and call the number of the call that gave it.
	order, call int
	value       decimal.Decimal
	dates
	inputs []*piece
	// metric is the name of a defined metric, or "". Part is the segment or product that it is of.
	metric, part string
	// numbers are those in a passage, read on first use.
	numbers []number
	// table holds all the cells of a passage, if the piece is one of them.
	table []*piece
	// series is the words that tell such a cell from all but those of other periods.
	series string
	// rivals and words are worked out on first use.
	rivals *[dimensions][]*piece
	words  []string
}

func newPiece(e runtime.Evidence) *piece {
	p := &piece{Evidence: e, call: runtime.CallOf(e.ID), dates: datesOf(e)}
	var err error
	if p.value, err = decimal.NewFromString(e.Value); err != nil || max(p.value.Exponent(), -p.value.Exponent()) > 100 {
		p.Value, p.value = "", decimal.Zero
	}
	// A segment's measure is its name and a metric's.
	space := strings.LastIndexByte(e.Measure, ' ')
	if m, ok := metrics.Lookup(e.Measure[space+1:]); ok && m.Name == e.Measure[space+1:] && m.Unit != metrics.AsTagged && (space < 0 || strings.HasSuffix(e.Label, " "+m.Prose())) {
		p.metric, p.part = m.Name, e.Measure[:max(space, 0)]
	}
	return p
}

// traced returns some evidence and all that it rests on, once each.
func traced(pieces ...*piece) []*piece {
	var all []*piece
	seen := map[*piece]bool{}
	for queue := slices.Clone(pieces); len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; !seen[p] {
			seen[p] = true
			all, queue = append(all, p), append(queue, p.inputs...)
		}
	}
	return all
}

func (p *piece) valued() bool { return p.Value != "" }

// worked reports whether a model chose the calculation, and so its label.
func (p *piece) worked() bool { return p.Measure == "calculation" }

// counts reports whether the value is a number of things.
func (p *piece) counts() bool { return kindOf(p.Unit) == things }

// live reports whether the value is the market's or the portfolio's, rather than a filing's.
func (p *piece) live() bool {
	return p.Kind != runtime.KindPassage && (!p.AsOf.IsZero() || strings.HasSuffix(p.Measure, "_return") || strings.HasSuffix(p.Measure, "close") ||
		p.metric == "" && p.label == (query.Period{}) && p.Source.Document == "" && !p.worked())
}

// standing counts evidence that states none as the weakest that its kind allows.
func (p *piece) standing() runtime.Standing {
	if p.Kind == runtime.KindPassage {
		return cmp.Or(p.Standing, runtime.Quoted)
	}
	return cmp.Or(p.Standing, runtime.Reported)
}

var variantEnding = lazy.Regexp(`_(?:growth_qoq|growth|change|cagr_\d+y)$`)

// baseOf returns the metric of which a metric is the growth or change, or the metric itself.
func baseOf(name string) string { return variantEnding().ReplaceAllString(name, "") }

var changeWords = []string{"growth", "change", "cagr", "return ", "return,", "gain", "surprise", "increase", "decrease", "decline", "difference"}

// isChange reports whether the value may be a rise or a fall, rather than a level.
func (p *piece) isChange() bool {
	if p.metric != "" {
		return baseOf(p.metric) != p.metric || strings.Contains(p.metric, "change")
	}
	return p.worked() || p.Measure == "quoted_figure" || p.Measure == "assumption" || containsAny(strings.ToLower(p.Measure+" "+p.Label+" "), changeWords)
}

// pair returns the two values that a calculation compares, the earlier first.
func (p *piece) pair() (earlier, later *piece, ok bool) {
	if len(p.inputs) != 2 || p.inputs[0].Measure != p.inputs[1].Measure || !p.worked() {
		return nil, nil, false
	}
	earlier, later = p.inputs[0], p.inputs[1]
	if earlier.end > later.end {
		earlier, later = later, earlier
	}
	return earlier, later, strings.Contains(p.Formula, "-") || strings.Contains(p.Formula, "growth(") || strings.Contains(p.Formula, "cagr(")
}

// describe says what a piece is, without its value.
func (p *piece) describe() string {
	what := strings.TrimSpace(p.Subject + " " + p.prose())
	switch {
	case p.Period != "" && p.End != "":
		return fmt.Sprintf("%s for %s (to %s)", what, p.Period, p.End)
	case p.Period != "":
		return what + " for " + p.Period
	case p.End != "":
		return what + " at " + p.End
	}
	return what
}

// prose returns the label as it reads within a sentence.
func (p *piece) prose() string {
	if p.part != "" {
		return p.Label
	}
	return (&metrics.Metric{Label: p.Label}).Prose()
}

func (p *piece) shown() string { return amount.Format(p.value, p.Unit) }

// A kind is a class of units.
type kind int

const (
	unknown kind = iota
	money
	perShare
	proportion
	duration
	things
)

func kindOf(unit string) kind {
	switch {
	case amount.Currency(unit) != "" && strings.Contains(unit, "/"):
		return perShare
	case amount.Currency(unit) != "":
		return money
	case unit == amount.Percent || unit == amount.Points || unit == amount.Ratio || unit == "pure":
		return proportion
	case unit == "days":
		return duration
	}
	return things
}

func kindOfMetric(name string) kind {
	m, ok := metrics.Lookup(name)
	if !ok {
		return unknown
	}
	return map[metrics.Unit]kind{
		metrics.Money: money, metrics.PerShare: perShare, metrics.Shares: things, metrics.Days: duration,
		metrics.Percent: proportion, metrics.Points: proportion, metrics.Ratio: proportion,
	}[m.Unit]
}

// isShare reports whether a calculation only divides one value by another of the same period.
func (p *piece) isShare() bool {
	return p.worked() && len(p.inputs) == 2 && p.Unit == amount.Percent && p.inputs[0].Subject == p.inputs[1].Subject && p.inputs[0].alongside(p.inputs[1]) &&
		!p.inputs[0].isChange() && !p.inputs[0].live() && strings.Contains(p.Formula, "/") && !strings.Contains(p.Formula, "-")
}
