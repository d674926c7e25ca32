package calc

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/runtime"
)

// parseValue refuses the exponents that would make arithmetic take for ever.
func parseValue(text string) (decimal.Decimal, error) {
	value, err := decimal.NewFromString(text)
	if err != nil || len(text) > 100 || max(value.Exponent(), -value.Exponent()) > 100 {
		return value, fmt.Errorf("%q is not a number", english.Clip(text, longestEcho))
	}
	return value, nil
}

func findEvidence(ctx context.Context, id string) (runtime.Evidence, error) {
	evidence, err := runtime.FindEvidence(ctx, id)
	if errors.Is(err, runtime.ErrNotFound) {
		err = fmt.Errorf("there is no evidence %s: use an id that an earlier step returned", id)
	}
	return evidence, err
}

func quantityOf(name string, input runtime.Evidence) (quantity, error) {
	switch {
	case input.Kind == runtime.KindGap:
		return quantity{}, fmt.Errorf("%s is not available, and missing is not zero: %s", name, input.Text)
	case input.Value == "":
		return quantity{}, fmt.Errorf("%s has no value; to use a number in a passage, call %s first", name, TakeFigureName)
	}
	value, err := parseValue(input.Value)
	q := measured(value, input.Unit)
	if end, undated := filings.ParseDate(input.End); undated == nil {
		start, _ := filings.ParseDate(input.Start) // an instant has none
		q.periods = []filings.Period{{Start: start, End: end}}
	}
	return q, err
}

func line(evidence runtime.Evidence) string {
	if evidence.Kind == runtime.KindGap {
		return evidence.Text + runtime.Mark(evidence.ID)
	}
	text := evidence.Label + ": " + amount.FormatText(evidence.Value, evidence.Unit) + runtime.Mark(evidence.ID)
	if evidence.Formula != "" {
		text += " = " + evidence.Text + " = " + evidence.Value
	}
	if evidence.Standing != runtime.Verified {
		text += " (" + string(evidence.Standing) + ")"
	}
	if evidence.Measure == "assumption" {
		return "assumed " + text
	}
	return strings.Join(append([]string{text}, evidence.Notes...), " ")
}
