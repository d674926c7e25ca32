package livefinance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

// A Report records a call's evidence and writes the short text that the model
// reads: a heading for each subject, a line for each value, and each note once.
type Report struct {
	ctx     context.Context
	text    strings.Builder
	subject Security
	noted   []string
}

// NewReport starts the report of the tool call that ctx belongs to.
func NewReport(ctx context.Context) *Report { return &Report{ctx: ctx} }

func (r *Report) String() string { return strings.TrimSpace(r.text.String()) }

// About makes a security the subject of what follows.
func (r *Report) About(subject Security) {
	r.subject = subject
	heading := subject.Name()
	if subject.Symbol != "" && subject.Symbol != heading {
		heading += " (" + subject.Symbol + ")"
	}
	r.text.WriteString("\n")
	r.line("%s", heading)
}

// line keeps text from a service on one line, where it cannot pass for another value.
func (r *Report) line(format string, args ...any) {
	r.text.WriteString(strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ") + "\n")
}

// Input records evidence that a calculation rests on, without a line of its own.
func (r *Report) Input(e runtime.Evidence) runtime.Evidence { return r.InputOn(r.subject, e) }

// InputOn is Input for evidence about another subject.
func (r *Report) InputOn(subject Security, e runtime.Evidence) runtime.Evidence {
	e.Subject, e.Aliases = subject.Name(), subject.aliases()
	if e.Kind = cmp.Or(e.Kind, runtime.KindFact); e.Kind != runtime.KindGap {
		e.Standing = cmp.Or(e.Standing, runtime.Verified)
	}
	e.ID = runtime.Cite(r.ctx, e)
	return e
}

// Add records evidence and writes its line, ending with the remarks.
func (r *Report) Add(e runtime.Evidence, remarks ...string) runtime.Evidence {
	e = r.Input(e)
	said := Cited(e)
	switch {
	case e.Kind == runtime.KindGap:
		said = "not available: " + e.Text + runtime.Mark(e.ID)
	case e.Value == "":
		said = e.Text + runtime.Mark(e.ID)
	case e.Text != "":
		remarks = append([]string{e.Text}, remarks...)
	}
	if len(remarks) > 0 {
		said += " (" + strings.Join(remarks, "; ") + ")"
	}
	r.line("%s: %s", strings.TrimSuffix(e.Label+", "+e.Period, ", "), said)
	for _, note := range e.Notes {
		if !slices.Contains(r.noted, note) {
			r.noted = append(r.noted, note)
			r.line("Note: %s", note)
		}
	}
	return e
}

// Gap records that something asked for is not available, and why.
func (r *Report) Gap(measure, label string, reason error) {
	r.Add(runtime.Evidence{Kind: runtime.KindGap, Measure: measure, Label: label, Text: reason.Error()})
}

// Price records a quote's price.
func (r *Report) Price(quote market.Quote) runtime.Evidence {
	return r.Add(fromQuote(quote, "price", "price", quote.Price, quote.Unit()), quote.When(), quote.Source)
}

// Cited writes a piece of evidence as the model should: its value, then its id.
func Cited(e runtime.Evidence) string { return amount.FormatText(e.Value, e.Unit) + runtime.Mark(e.ID) }

func sourceOf(origin market.Origin) runtime.Source {
	return runtime.Source{Title: origin.Source, URL: origin.URL}
}

func fromQuote(quote market.Quote, measure, label string, value decimal.Decimal, unit string) runtime.Evidence {
	return runtime.Evidence{
		Measure: measure, Label: label, Value: value.String(), Unit: unit,
		End: quote.Date().String(), AsOf: quote.Time, Source: sourceOf(quote.Origin), Notes: quote.Notes,
	}
}

// Calculated completes e as the result of a formula, in which each %s stands for
// an input's id. It is an estimate if any input is.
func Calculated(e runtime.Evidence, value decimal.Decimal, formula string, inputs ...runtime.Evidence) runtime.Evidence {
	e.Kind, e.Value, e.Inputs = runtime.KindCalculation, value.String(), nil
	names := make([]any, len(inputs))
	for i, input := range inputs {
		names[i] = cmp.Or(input.ID, input.Value)
		if input.ID != "" && !slices.Contains(e.Inputs, input.ID) {
			e.Inputs = append(e.Inputs, input.ID)
		}
		if input.Standing == runtime.Estimate {
			e.Standing = runtime.Estimate
		}
	}
	e.Formula = fmt.Sprintf(formula, names...)
	return e
}

func valueOf(e runtime.Evidence) decimal.Decimal { return decimal.RequireFromString(e.Value) }
