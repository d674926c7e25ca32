package figures

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
)

// places is how many decimals a derived figure keeps.
const places = 6

// A term is part of a formula, worked out.
type term struct {
	value decimal.Decimal
	// text is its arithmetic over placeholders, and binds how tightly that holds together.
	text  string
	binds int
	// percent marks a value that is already multiplied by 100.
	percent bool
	// gap is the input for want of which there is no value. If omitted, it may be left out of a sum.
	gap     *Figure
	omitted bool
}

const atom = token.HighestPrec

// An evaluation works out one formula, gathering its inputs and notes in a figure.
type evaluation struct {
	view
	result *Figure
}

func (v view) evaluate(m *metrics.Metric, formula string, span fiscal.Span) *Figure {
	tree, err := parser.ParseExpr(formula)
	if err != nil {
		panic(fmt.Sprintf("the formula of %s: %v", m.Name, err))
	}
	e := evaluation{v, v.blank(m, span)}
	t := e.term(tree, span)
	if t.gap == nil {
		t.gap = cmp.Or(e.clash(), e.uncounted(m))
	}
	if t.gap != nil {
		gap := v.blank(m, span)
		gap.Reason, gap.Source, gap.absent = t.gap.Reason, t.gap.Source, t.gap.absent
		return gap
	}
	f := e.result
	if m.Unit == metrics.Percent && !t.percent {
		t = combine(t, token.MUL, number(100))
	}
	f.Value, f.Unit, f.template = t.value.Round(places), unitOf(m, f.Inputs), t.text
	for _, input := range f.Inputs {
		f.note(input.Notes...)
	}
	if t.text == placeholder(0) { // the formula comes down to one reported figure
		only := f.Inputs[0]
		f.Inputs, f.template, f.Source, f.Row, f.reading = only.Inputs, only.template, only.Source, only.Row, only.reading
	}
	return f
}

func unitOf(m *metrics.Metric, inputs []*Figure) string {
	currency := ""
	for _, input := range inputs {
		currency = cmp.Or(currency, amount.Currency(input.Unit))
	}
	switch m.Unit {
	case metrics.Money:
		return currency
	case metrics.PerShare:
		return currency + "/share"
	}
	return string(m.Unit)
}

// clash returns a gap if the inputs are in two currencies, or are per share on either side of a split.
func (e evaluation) clash() *Figure {
	currency := ""
	for _, leaf := range e.result.leaves() {
		other := amount.Currency(leaf.Unit)
		if currency = cmp.Or(currency, other); other != "" && other != currency {
			return &Figure{Reason: fmt.Sprintf("Its inputs are in different currencies, %s and %s.", currency, other)}
		}
	}
	inputs := e.result.Inputs
	for i := 1; i < len(inputs); i++ {
		if jump := e.shareJump(inputs[i-1], inputs[i]); jump != "" && mixed(inputs[i-1], inputs[i]) == nil {
			return &Figure{Reason: "Its inputs may lie on either side of a split: " + jump + "."}
		}
	}
	return nil
}

// uncounted returns a gap if the balance sheet has a liability that the formula should have counted and did not.
func (e evaluation) uncounted(m *metrics.Metric) *Figure {
	if m.Covers == "" {
		return nil
	}
	var counted []*entry
	for _, leaf := range e.result.leaves() {
		for _, row := range leaf.reading.rows {
			counted = append(counted, row.entry)
		}
	}
	assets := rowOf(metric("total_assets"), counted[0])
	for row := range counted[0].neighbours {
		caption := row.plainCaptions()[0]
		liability := assets != nil && row.Row > assets.Row && !strings.HasPrefix(caption, "total ") && !strings.Contains(caption, "reserve") && !deducts(row)
		if liability && m.MustCover(caption) && !row.Value.IsZero() && !slices.ContainsFunc(counted, func(c *entry) bool { return c.Value.Equal(row.Value) }) {
			source := e.sourceOf(row)
			return &Figure{Source: source, Reason: fmt.Sprintf("%s cannot be added up with certainty: the row %q (%s) may belong in it. See %s.", m.Label, row.Label, amount.Format(row.Value, row.Unit), source)}
		}
	}
	return nil
}

func number(n int) term {
	return term{value: decimal.NewFromInt(int64(n)), text: fmt.Sprint(n), binds: atom}
}

func failed(format string, args ...any) term {
	return term{gap: &Figure{Reason: fmt.Sprintf(format, args...)}}
}

func (e evaluation) term(node ast.Expr, span fiscal.Span) term {
	switch node := node.(type) {
	case *ast.ParenExpr:
		return e.term(node.X, span)
	case *ast.BasicLit:
		return term{value: decimal.RequireFromString(node.Value), text: node.Value, binds: atom}
	case *ast.BinaryExpr:
		x, inputs := e.term(node.X, span), len(e.result.Inputs)
		y := e.term(node.Y, span)
		if node.Op == token.ADD && inputs == 1 && len(e.result.Inputs) == 2 && taggedTwice(e.result.Inputs[0], e.result.Inputs[1]) {
			e.result.Inputs = e.result.Inputs[:1]
			return x
		}
		return combine(x, node.Op, y)
	case *ast.CallExpr:
		return e.call(node.Fun.(*ast.Ident).Name, node.Args, span)
	}
	name := node.(*ast.Ident).Name
	if name == "days" && span.Quarters() == 4 {
		return number(365)
	} else if name == "days" {
		return number(int(span.End-span.Start) + 1)
	}
	input := e.figure(metric(name), span)
	if input.Missing() {
		return term{gap: input}
	}
	at := slices.IndexFunc(e.result.Inputs, func(f *Figure) bool { return f.Metric == input.Metric && f.Period == input.Period })
	if at < 0 {
		at, e.result.Inputs = len(e.result.Inputs), append(e.result.Inputs, input)
	}
	return term{value: input.Value, text: placeholder(at), binds: atom, percent: input.Unit == amount.Percent}
}

// taggedTwice reports whether two parts of a sum are one amount, which a note repeats under another concept.
func taggedTwice(x, y *Figure) bool {
	if x.reading == nil || y.reading == nil || x.Period != y.Period || x.Value.IsZero() {
		return false
	}
	inNotes := !x.reading.rows[0].onStatement() || !y.reading.rows[0].onStatement()
	return inNotes && apart(x.Value, y.Value) < 0.002 && !strings.Contains(x.Row+y.Row, "CommercialPaper")
}

func combine(x term, op token.Token, y term) term {
	switch {
	case y.omitted && (x.gap == nil || x.omitted):
		return x
	case x.omitted && op == token.ADD:
		return y
	case x.gap != nil && !x.omitted:
		return x
	case y.gap != nil:
		return y
	}
	t := term{binds: op.Precedence(), percent: x.percent && !y.percent || x.percent && op != token.QUO}
	switch op {
	case token.ADD:
		t.value = x.value.Add(y.value)
	case token.SUB:
		t.value = x.value.Sub(y.value)
	case token.MUL:
		t.value = x.value.Mul(y.value)
	default:
		if y.value.IsZero() {
			return failed("It is %s, because it would divide by zero.", NotMeaningful)
		}
		t.value = x.value.Div(y.value)
	}
	t.text = x.within(t.binds) + " " + op.String() + " " + y.within(t.binds+1)
	return t
}

// within returns a term's text, bracketed unless it binds at least as tightly as asked.
func (t term) within(binds int) string {
	if t.binds < binds {
		return "(" + t.text + ")"
	}
	return t.text
}
