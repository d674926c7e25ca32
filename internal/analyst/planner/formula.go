package planner

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A formula is arithmetic over metrics that the question itself states.
type formula struct {
	label string
	parts []part
}

// A part is an operator, a bracket, a number or a metric.
type part struct {
	symbol string
	metric string
	// function is avg or change, over the opening and closing balance.
	function string
	// earlier is set for the metric's value a year before the period asked about.
	earlier bool
}

// String writes the formula as the metric table does.
func (f formula) String() string {
	var text []string
	for _, p := range f.parts {
		switch {
		case p.function != "":
			text = append(text, p.function+"("+p.metric+")")
		case p.earlier:
			text = append(text, "earlier("+p.metric+")")
		default:
			text = append(text, p.symbol+p.metric)
		}
	}
	return strings.Join(text, " ")
}

var operators = map[string]string{
	"+": "+", "plus": "+", "-": "-", "minus": "-", "less": "-", "*": "*", "x": "*", "times": "*", "multiplied": "*",
	"/": "/", "divided": "/", "over": "/", "(": "(", ")": ")", "[": "(", "]": ")",
}

// readFormula reads terms as arithmetic for a question about the given year,
// which may be 0. It fails on any word that could change the result.
func readFormula(terms []query.Term, year int) (formula, bool) {
	var f formula
	var next part
	for i, t := range terms {
		last := len(f.parts) - 1
		switch {
		case isMetric(t) || t.Word == "cfo":
			if next.metric = t.Metric; t.Word == "cfo" {
				next.metric = "operating_cash_flow"
			}
			f.parts, next = append(f.parts, next), part{}
		case isPeriod(t):
			// A period follows its metric ("inventory between FY2016 and FY2017") or comes before it.
			target := &next
			if last >= 0 && f.parts[last].metric != "" {
				target = &f.parts[last]
			}
			if !target.setPeriod(t.Period, year) {
				return f, false
			}
		case operators[t.Word] != "":
			if next != (part{}) {
				return f, false
			}
			f.parts = append(f.parts, part{symbol: operators[t.Word]})
		case t.Kind == query.Number:
			f.parts = append(f.parts, part{symbol: t.Word})
		case t.Word == "average" || t.Word == "avg":
			next.function = "avg"
		case t.Word == "change":
			next.function = "change"
		case t.Kind == query.Filler && (t.Word != "and" || i+1 < len(terms) && isPeriod(terms[i+1])), t.Kind == query.Statement, t.Word == "total", t.Word == "unadjusted":
		default:
			return f, false
		}
	}
	f.parts = withoutIdleBrackets(f.parts)
	return f, next == part{} && wellFormed(f.parts)
}

// setPeriod accepts the year asked about, the one before, or both for a function of the two.
func (p *part) setPeriod(period query.Period, year int) bool {
	switch {
	case period.Span != query.Year || year == 0:
		return false
	case period.ToYear != 0:
		return p.function != "" && period.Year == year-1 && period.ToYear == year
	case period.Year == year-1:
		p.earlier = p.function == ""
		return p.earlier
	}
	return period.Year == year
}

// withoutIdleBrackets drops the brackets around one operand, and around the whole.
func withoutIdleBrackets(parts []part) []part {
	var open []int
	for i, p := range parts {
		if p.symbol == "(" {
			open = append(open, i)
		} else if p.symbol == ")" && len(open) > 0 {
			start := open[len(open)-1]
			if open = open[:len(open)-1]; i <= start+2 || start == 0 && i == len(parts)-1 {
				return withoutIdleBrackets(slices.Concat(parts[:start], parts[start+1:i], parts[i+1:]))
			}
		}
	}
	return parts
}

func wellFormed(parts []part) bool {
	depth, wantOperand := 0, true
	for _, p := range parts {
		operator := p.symbol != "" && strings.Contains("+-*/", p.symbol)
		if wantOperand == (operator || p.symbol == ")") || p.function != "" && !isInstant(p.metric) {
			return false
		}
		if depth += strings.Count(p.symbol, "(") - strings.Count(p.symbol, ")"); depth < 0 {
			return false
		}
		wantOperand = operator || p.symbol == "("
	}
	return depth == 0 && !wantOperand
}

// matches reports whether the formula is, symbol for symbol, how the table defines
// a metric for a year. Anything less is no proof, and is worked out as stated.
func (f formula) matches(name string) bool {
	m, ok := metrics.Lookup(name)
	if !ok || m.Formula == "" {
		return false
	}
	ours := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(m.Formula))
	var parts []part
	for i := 0; i < len(ours); i++ {
		switch word := ours[i]; {
		case word == "opt" || word == "positive" || word == "yearly":
		case word == "days":
			parts = append(parts, part{symbol: "365"})
		case (word == "avg" || word == "change") && i+3 < len(ours) && ours[i+3] == ")":
			parts, i = append(parts, part{function: word, metric: ours[i+2]}), i+3
		default:
			parts = append(parts, part{symbol: word})
		}
	}
	return formula{parts: withoutIdleBrackets(parts)}.String() == f.String()
}

// applyDefinitions honours each formula that the question states: ours is used
// where it is the same, and otherwise the stated one is worked out in its place.
func (f *figureRequest) applyDefinitions(q question) {
	year := 0
	if periods := lists.Filter(q.Terms, isPeriod); len(periods) == 1 && periods[0].Period.ToYear == 0 {
		year = periods[0].Period.Year
	}
	for _, definition := range q.Definitions {
		named := lists.Filter(definition.Name, isMetric)
		stated, ok := readFormula(definition.Formula, year)
		stated.label = query.Text(lists.Filter(definition.Name, func(t query.Term) bool {
			return isMetric(t) || t.Kind == query.Word && t.Word != "unadjusted"
		})) + " as defined in the question"
		name := ""
		if len(named) > 0 {
			name = named[len(named)-1].Metric
		}
		asked := slices.Index(f.metrics, name)
		switch {
		case ok && stated.matches(name):
			if asked >= 0 && unitOf(name) == metrics.Percent && !strings.Contains(q.text, "%") && !strings.Contains(q.text, "percent") {
				f.formulas = append(f.formulas, stated) // as defined it is a fraction
			}
		case ok && asked >= 0 && len(f.metrics) == 1 && len(q.Definitions) == 1:
			f.metrics, f.formulas = nil, append(f.formulas, stated)
		default:
			f.doubts = append(f.doubts, query.Text(definition.Formula))
		}
	}
}

var arithmetic = words(`\+|/|\*|plus|minus|less|divided by|ratio of|to`)

// readInlineFormula reads arithmetic that stands in the question itself: "revenue
// minus capex", "net income / total assets", "the ratio of debt to cash".
func (f *figureRequest) readInlineFormula(w *wording) {
	positions := w.open(query.MetricTerm)
	if len(positions) < 2 || !w.has(arithmetic) {
		return
	}
	first, last := positions[0], positions[len(positions)-1]
	if w.terms[last-1].Word == "(" {
		// "A + B (NAME)" is the metric in brackets, if that is its formula.
		if stated, ok := readFormula(w.terms[first:last-1], 0); ok && stated.matches(w.terms[last].Metric) {
			w.use(first, last-1)
			return
		}
	}
	if first > 0 && (w.terms[first-1].Word == "(" || w.terms[first-1].Word == "average") {
		first--
	}
	terms := slices.Clone(w.terms[first : last+1])
	if link := w.between(positions[0], positions[1]); len(positions) == 2 && link == "to" && w.has(ratioWord) {
		terms = []query.Term{w.terms[positions[0]], {Kind: query.Mark, Word: "/"}, w.terms[last]}
	}
	stated, ok := readFormula(terms, 0)
	if !ok && last+1 < len(w.terms) && w.terms[last+1].Word == ")" {
		last++
		stated, ok = readFormula(w.terms[first:last+1], 0)
	}
	if !ok {
		return
	}
	stated.label = query.Text(w.terms[first : last+1])
	w.use(first, last)
	w.take(ratioWord)
	f.formulas, f.at = append(f.formulas, stated), append(f.at, first)
}

var usingAside = words(`\( using [^()]* \)`)

// readInputsAside accounts for "(using A and B)" after a metric, if ours is worked out from those.
func (f *figureRequest) readInputsAside(w *wording) {
	aside, _ := w.match(usingAside)
	if len(aside) == 0 || aside[0] == 0 {
		return
	}
	m, ok := metrics.Lookup(w.terms[aside[0]-1].Metric)
	if ok && !slices.ContainsFunc(aside, func(i int) bool {
		t := w.terms[i]
		return t.Kind == query.Word && !t.Neutral() || isMetric(t) && !slices.ContainsFunc(m.Inputs(), func(input *metrics.Metric) bool { return input.Name == t.Metric })
	}) {
		w.take(usingAside)
	} else if terms := w.terms[aside[0] : aside[len(aside)-1]+1]; slices.ContainsFunc(terms, isMetric) {
		f.doubts = append(f.doubts, query.Text(terms))
	}
}

// inputs returns the metrics that the formula needs for the period asked about, and for the year before.
func (f formula) inputs() (current, earlier []string) {
	for _, p := range f.parts {
		if p.metric != "" && !p.earlier {
			current = lists.AppendNew(current, p.metric)
		}
		if p.earlier || p.function != "" {
			earlier = lists.AppendNew(earlier, p.metric)
		}
	}
	return current, earlier
}

// expression writes the formula over evidence ids, or returns "" if id has none for an input.
func (f formula) expression(id func(metric string, earlier bool) string) string {
	var text []string
	missing := false
	value := func(p part, earlier bool) string {
		found := id(p.metric, earlier)
		missing = missing || found == ""
		return found
	}
	for _, p := range f.parts {
		switch {
		case p.function == "avg":
			text = append(text, fmt.Sprintf("avg(%s, %s)", value(p, true), value(p, false)))
		case p.function == "change":
			text = append(text, fmt.Sprintf("(%s - %s)", value(p, false), value(p, true)))
		case p.metric != "":
			text = append(text, value(p, p.earlier))
		default:
			text = append(text, p.symbol)
		}
	}
	if missing {
		return ""
	}
	return strings.Join(text, " ")
}
