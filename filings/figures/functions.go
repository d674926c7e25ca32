package figures

import (
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
)

// call works out one of the functions that docs/figures.md lists.
func (e evaluation) call(function string, args []ast.Expr, span fiscal.Span) term {
	x := args[0]
	switch function {
	case "opt":
		return e.optional(x, span)
	case "either":
		if trial := (evaluation{e.view, &Figure{}}); trial.term(x, span).gap != nil {
			x = args[1]
		}
		return e.term(x, span)
	case "outside":
		return e.outside(x, args[1], span)
	case "positive":
		return e.positive(x, span)
	case "yearly":
		if span.Quarters() == 4 || span == e.Calendar.YearToDate(span.Last) && span.Quarters() > 3 {
			return e.term(x, span)
		}
		year, ok := e.Calendar.Trailing(span.Last)
		if !ok {
			return failed("The twelve months to %s straddle a change of fiscal year-end.", span.End)
		}
		e.result.note(fmt.Sprintf("%s is over the twelve months to %s.", e.result.Label, span.End))
		return e.term(x, year)
	case "avg", "change":
		opening := e.spanOf(slot{instant, span.First - 1})
		if function == "change" {
			return combine(e.term(x, span), token.SUB, e.term(x, opening))
		}
		return combine(combine(e.term(x, opening), token.ADD, e.term(x, span)), token.QUO, number(2))
	case "sequential":
		before, _ := e.Calendar.Span(span.First-span.Quarters(), span.First-1)
		return rate(combine(e.notNegative(x, span), token.QUO, e.positive(x, before)))
	}
	years := 1
	if len(args) > 1 {
		years = int(e.term(args[1], span).value.IntPart())
	}
	return e.overYears(function, x, years, span)
}

// overYears works out the functions that set a period beside the same one of earlier years.
func (e evaluation) overYears(function string, x ast.Expr, years int, span fiscal.Span) term {
	earlier := func(back int, evaluate func(ast.Expr, fiscal.Span) term) term {
		before, ok := e.Calendar.YearsBefore(span, back)
		if !ok {
			return failed("No earlier period matches %s, because the fiscal year-end changed.", span.Label)
		}
		if length, other := span.End-span.Start, before.End-before.Start; max(length-other, other-length) == 7 && function != "mean" {
			e.result.note(fmt.Sprintf("%s has %d weeks and %s has %d.", span.Label, (length+1)/7, before.Label, (other+1)/7))
		}
		return evaluate(x, before)
	}
	switch function {
	case "growth":
		return rate(combine(e.notNegative(x, span), token.QUO, earlier(1, e.positive)))
	case "difference":
		return combine(e.term(x, span), token.SUB, earlier(1, e.term))
	case "cagr":
		t := combine(e.positive(x, span), token.QUO, earlier(years, e.positive))
		if t.gap == nil {
			t.value = decimal.NewFromFloat(math.Pow(t.value.InexactFloat64(), 1/float64(years)))
			t.text, t.binds = fmt.Sprintf("(%s) ^ (1 / %d)", t.text, years), atom
		}
		return rate(t)
	case "mean":
		sum := earlier(years-1, e.term)
		for back := years - 2; back >= 0 && sum.gap == nil; back-- {
			sum = combine(sum, token.ADD, earlier(back, e.term))
		}
		return combine(sum, token.QUO, number(years))
	}
	panic("formulas have no function " + function)
}

// rate turns the ratio of two periods into a percentage change.
func rate(ratio term) term {
	t := combine(combine(ratio, token.SUB, number(1)), token.MUL, number(100))
	t.percent = true
	return t
}

// optional lets a sum go without a part that the company does not report, and says so.
func (e evaluation) optional(x ast.Expr, span fiscal.Span) term {
	t := e.term(x, span)
	if t.gap != nil && t.gap.absent {
		t.omitted = true
		missing := (&metrics.Metric{Label: t.gap.Label}).Prose()
		e.result.note(fmt.Sprintf("%s leaves out %s, which has no line of its own in the statements.", e.result.Label, missing))
	}
	return t
}

func (e evaluation) positive(x ast.Expr, span fiscal.Span) term {
	t := e.term(x, span)
	if t.gap != nil || t.value.IsPositive() {
		return t
	}
	base := e.result.Inputs[len(e.result.Inputs)-1]
	return failed("It is %s, because it rests on a figure that is not positive (%s %s: %s).", NotMeaningful, base.Label, base.PeriodLabel, amount.Format(base.Value, base.Unit))
}

// notNegative allows a fall to nothing, which is -100%, but not one into a loss.
func (e evaluation) notNegative(x ast.Expr, span fiscal.Span) term {
	if t := e.term(x, span); t.gap != nil || !t.value.IsNegative() {
		return t
	}
	return e.positive(x, span)
}

// outside gives leases unless the lines of debt already include them.
func (e evaluation) outside(leases, debt ast.Expr, span fiscal.Span) term {
	trial := evaluation{e.view, &Figure{}}
	trial.term(debt, span)
	for _, leaf := range trial.result.leaves() {
		if strings.Contains(strings.ToLower(leaf.Row), "lease") {
			return term{gap: &Figure{absent: true, Reason: fmt.Sprintf("Finance leases are %s, as part of %q.", WithinDebt, leaf.Row)}}
		}
	}
	return e.term(leases, span)
}
