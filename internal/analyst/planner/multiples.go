package planner

import (
	"fmt"
	"slices"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// A multiple says which of two figures is to be divided by the other.
type multiple int

const (
	noMultiple multiple = iota
	largerOverSmaller
	firstOverSecond
	// percentApart is the first over the second, told as how far above or below it is.
	percentApart
)

const sized = `(?:larger|bigger|greater|higher|more|smaller|lower|less|as (?:large|big|great|high|much|many))`

var (
	timesOver = words(`how many times (?:` + sized + `|the size)|by (?:how many times|what (?:factor|multiple))|what multiple of|` +
		`(?:twice|double|triple|half|(?:[\d.]+|` + smallNumbers + `) times|[\d.]+x) (?:` + sized + `|the size|that of)`)
	inPercent   = words(`(?:by )?(?:what|how many) (?:%|percent|percentage)|in (?:%|percent|percentage)(?: terms)?`)
	comparative = words(`(?:how much )?` + sized)
	quotient    = words(`ratio (?:of|between)|divided by|as a multiple of`)
)

// readMultiple reads a question that sets two companies, two periods or two lines against each other.
func (f *figureRequest) readMultiple(w *wording, companies int, several bool) {
	two := len(f.metrics)*max(companies, 1) == 2 && !several || len(f.metrics) == 1 && len(f.periods) == 2 && len(f.singles()) == 2
	switch {
	case companies > 2 || companies == 2 && several || f.byLine() || len(f.formulas) > 0:
	case w.has(timesOver):
		f.multiple = largerOverSmaller
		if w.take(timesOver); !two && !several && !f.assumed && len(w.leftover()) == 0 {
			f.addOtherPeriod()
		}
	case !two:
	case w.take(quotient):
		f.multiple = firstOverSecond
	case !several && unitOf(f.metrics[0]) != metrics.Percent && w.has(comparative) && w.take(inPercent):
		f.multiple = percentApart
		w.take(comparative)
	}
}

// addOtherPeriod completes "twice as large as in 2020" with the latest period, and "as last year" with the one before.
func (f *figureRequest) addOtherPeriod() {
	if p := f.periods[0]; p.Latest() && p.Back == 0 {
		f.periods[0].Count = 2
	} else {
		f.periods = append(f.periods, query.Period{Basis: p.Basis, Span: p.Span, Part: p.Part})
	}
}

// multiples returns how many times one figure is another. Only two positive figures in one unit have a multiple.
func (f *figureRequest) multiples(asked sheet) []finding {
	if f.multiple == noMultiple {
		return nil
	}
	var findings []finding
	for _, pair := range f.pairs(asked) {
		if len(pair) != 2 || pair[0].Unit != pair[1].Unit || slices.ContainsFunc(pair, func(e runtime.Evidence) bool {
			value, _ := valueOf(e)
			return !value.IsPositive()
		}) {
			continue
		}
		if f.multiple == largerOverSmaller {
			pair = byValue(pair)
		}
		findings = append(findings, f.multiple.of(pair[0], pair[1]))
	}
	return findings
}

func (m multiple) of(over, under runtime.Evidence) finding {
	what, other := fmt.Sprintf("%s, %s: %s", over.Subject, over.Period, prose(over.Label)), prose(under.Label)
	if over.Subject != under.Subject {
		other = "that of " + under.Subject
	} else if over.Period != under.Period {
		other = "that of " + under.Period
	}
	label, ratio := what+" over "+other, over.ID+" / "+under.ID
	switch {
	case m != percentApart:
		return finding{lead: what + " as a multiple of " + other + " was", calculations: calculations(ratio, label)}
	case byValue([]runtime.Evidence{over, under})[0].ID == over.ID:
		return finding{lead: what + " was above " + other + " by", calculations: calculations("("+ratio+" - 1) * 100", label)}
	}
	return finding{lead: what + " was below " + other + " by", calculations: calculations("(1 - "+ratio+") * 100", label)}
}

// pairs returns the comparable figures to divide: each metric's across companies or from its first period to its last, or else the metrics themselves.
func (f *figureRequest) pairs(asked sheet) (pairs [][]runtime.Evidence) {
	var lines []runtime.Evidence
	for _, name := range f.subjectsOfWork() {
		cells := lists.Filter(asked, func(one series) bool { return one.Metric == name }).all()
		switch {
		case len(cells) < 2:
			lines = append(lines, lists.Filter(cells, hasValue)...)
		case !alike(cells):
		case len(asked.companies()) > 1 && !f.outOfStep(cells), len(asked.companies()) == 1 && !rebased(cells):
			pairs = append(pairs, []runtime.Evidence{cells[0], cells[len(cells)-1]})
		}
	}
	return append(pairs, lines)
}
