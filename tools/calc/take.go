package calc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/runtime"
)

const takeFigureDescription = `Turn a number or range in a passage (guidance, headcount, a non-GAAP line) into evidence that you can cite and calculate with. ` +
	`Code confirms the quote, the scale and the sign, and refuses what the passage does not bear out. A range gives its low and high ends. ` +
	`For a line of the financial statements use get_figures instead.`

// TakeFigureInput is the arguments of take_figure.
type TakeFigureInput struct {
	Passage string `json:"passage" jsonschema_description:"The passage's evidence id, such as E4.2"`
	Quote   string `json:"quote" jsonschema_description:"The words or table row that hold the number, copied exactly"`
	Figure  string `json:"figure,omitempty" jsonschema_description:"The number as written, if the quote has several"`
	Label   string `json:"label" jsonschema_description:"What it measures, such as revenue guidance"`
	Period  string `json:"period,omitempty" jsonschema_description:"The period that the number is for, such as FY2025Q1"`
	Unit    string `json:"unit,omitempty" jsonschema_description:"If none stands beside the number: USD, USD/share, percent, employees"`
	Scale   string `json:"scale,omitempty" jsonschema_description:"If a heading gives it: units, thousands, millions or billions"`
	Sign    string `json:"sign,omitempty" jsonschema_description:"positive or negative, if words or brackets leave it open"`
}

func takeFigure(ctx context.Context, in TakeFigureInput) (string, error) {
	passage, err := findEvidence(ctx, strings.Trim(in.Passage, "[] "))
	if err != nil {
		return "", err
	}
	if passage.Kind != runtime.KindPassage {
		return "", fmt.Errorf("%s is no passage; a value that is already evidence is cited as it is", passage.ID)
	}
	figures, err := in.choose(passage.Text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", passage.ID, err)
	}
	var lines []string
	for i, figure := range figures {
		evidence := runtime.Evidence{
			Kind: runtime.KindFact, Subject: passage.Subject, Aliases: passage.Aliases, Measure: "quoted_figure",
			Label: cmp.Or(strings.TrimSpace(in.Label), "quoted figure"), Value: figure.Value.String(), Unit: figure.Unit,
			Period: strings.TrimSpace(in.Period), AsOf: passage.AsOf, Text: figure.quote, Source: passage.Source, Inputs: []string{passage.ID},
			Standing: weakest(runtime.Quoted, cmp.Or(passage.Standing, runtime.Quoted)), Notes: slices.Concat(passage.Notes, figure.notes),
		}
		if len(figures) == 2 {
			evidence.Label += []string{", low end", ", high end"}[i]
		}
		evidence.ID = runtime.Cite(ctx, evidence)
		lines = append(lines, line(evidence))
	}
	return strings.Join(lines, "\n"), nil
}

// choose returns the one number, or the two ends of the one range, that the arguments point to.
// Amounts are read from the passage, so a quote cannot cut off a sign, a digit or a scale.
func (in TakeFigureInput) choose(passage string) ([]figure, error) {
	places := locate(in.Quote, passage)
	if len(places) == 0 {
		return nil, errors.New("the quote is not in the passage: copy it exactly, with nothing left out")
	}
	wanted := amount.Find(in.Figure)
	if in.Figure != "" && len(wanted) == 0 {
		return nil, fmt.Errorf("the figure %q is no amount", in.Figure)
	}
	var chosen []figure
	candidates, quoted := mentions(passage, places, wanted)
	for _, candidate := range candidates {
		confirmed, err := in.confirm(candidate)
		if len(candidates) > 1 && (err != nil || chosen != nil && !slices.EqualFunc(chosen, confirmed, figure.equal)) {
			return nil, fmt.Errorf("that could mean any of %s: name one as the figure, or quote the words around it", strings.Join(quoted, "; "))
		}
		if chosen = confirmed; err != nil {
			return nil, err
		}
	}
	if chosen == nil {
		return nil, fmt.Errorf("the quote does not hold that whole number; the passage there says: %s", cmp.Or(strings.Join(quoted, "; "), "no amount"))
	}
	for _, typed := range wanted {
		if typed.Scale != 0 && !slices.ContainsFunc(chosen, func(f figure) bool { return f.Value.Abs().Equal(typed.Value.Abs()) }) {
			return nil, fmt.Errorf("the passage says %s, not %s", amount.Brief(chosen[0].Value, chosen[0].Unit), typed.Text)
		}
	}
	return chosen, nil
}
