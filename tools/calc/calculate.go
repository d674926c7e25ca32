// Package calc does a model's arithmetic for it. The tool calculate works on
// evidence by id, in decimals and with units checked; take_figure turns a number
// in a passage into evidence once code has confirmed it.
package calc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cloudwego/eino/components/tool"
	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/runtime"
)

// The names under which models call the tools.
const (
	CalculateName  = "calculate"
	TakeFigureName = "take_figure"
)

// Tools returns calculate and take_figure. Both read the evidence of the thread that calls them.
func Tools(vets ...Vet) []tool.InvokableTool {
	return []tool.InvokableTool{
		runtime.NewTool(CalculateName, calculateDescription, runtime.Repeatable, func(ctx context.Context, in CalculateInput) (string, error) {
			return calculate(ctx, in, vets)
		}),
		runtime.NewTool(TakeFigureName, takeFigureDescription, runtime.Repeatable, takeFigure),
	}
}

const calculateDescription = `Do arithmetic on evidence, by id; never do it yourself, and never retype a value. ` +
	`Operators + - * / ^ and abs, min, max, sum, avg, round(x, places), growth(new, old), cagr(new, old, years). ` +
	`Values are in whole units and units are worked out and checked: E2.1 / E2.2 is a ratio, E2.1 / E2.2 * 100 a percentage. ` +
	`Any number other than a constant of units (100, 365, the count in a mean) is an assumption: name it, and the result is an estimate.`

// A Calculation is one expression to work out.
type Calculation struct {
	Expression string `json:"expression,omitempty" jsonschema_description:"Such as (E3.1 - E3.2) / E3.4 * 100"`
	Label      string `json:"label,omitempty" jsonschema_description:"What the result is, as a reader would say it"`
	Unit       string `json:"unit,omitempty" jsonschema_description:"The unit expected. For a pure number it chooses between percent, ratio, percentage points and basis points"`
}

// An Assumption is a number that no source states.
type Assumption struct {
	Name  string `json:"name" jsonschema_description:"One word to use in expressions, such as tax_rate"`
	Value string `json:"value" jsonschema_description:"Such as 21%, $500 million or 15"`
	Unit  string `json:"unit,omitempty" jsonschema_description:"If the value does not show it: shares, USD/share, EUR/USD"`
}

// CalculateInput is the arguments of calculate.
type CalculateInput struct {
	Calculation
	Calculations []Calculation `json:"calculations,omitempty" jsonschema_description:"Several at once, instead of expression. Later ones may use r1, r2... for earlier results"`
	Assumptions  []Assumption  `json:"assumptions,omitempty"`
}

// A sheet is the calculations of one call.
type sheet struct {
	// named holds assumptions and earlier results. An assumption is cited, and so gets its id, on first use.
	named map[string]*runtime.Evidence
	// cited holds this call's own evidence, by id.
	cited map[string]*runtime.Evidence
	lines []string
	vets  []Vet
}

func calculate(ctx context.Context, in CalculateInput, vets []Vet) (string, error) {
	all := in.Calculations
	if in.Expression != "" {
		all = append([]Calculation{in.Calculation}, all...)
	}
	if len(all) == 0 {
		return "", errors.New("give an expression, or a list of calculations")
	}
	s := sheet{named: map[string]*runtime.Evidence{}, cited: map[string]*runtime.Evidence{}, vets: vets}
	for _, assumption := range in.Assumptions {
		if err := s.declare(assumption); err != nil {
			return "", fmt.Errorf("assumption %q: %w", assumption.Name, err)
		}
	}
	var failures []error
	for i, calculation := range all {
		result, err := s.work(ctx, calculation)
		if err != nil {
			err = fmt.Errorf("%s cannot be worked out: %w", cmp.Or(calculation.Label, english.Clip(calculation.Expression, longestEcho)), err)
			result = runtime.Evidence{Kind: runtime.KindGap, Label: calculation.Label, Formula: english.Clip(calculation.Expression, longestEcho), Text: err.Error()}
			if failures = append(failures, err); len(failures) == len(all) {
				return "", errors.Join(failures...)
			}
		}
		s.cite(ctx, &result)
		s.named["r"+strconv.Itoa(i+1)] = &result
	}
	return strings.Join(s.lines, "\n"), nil
}

// longestEcho is how much of a bad expression its error repeats.
const longestEcho = 200

// resultPlaces is how many decimal places a result keeps.
const resultPlaces = 10

func (s *sheet) work(ctx context.Context, calculation Calculation) (runtime.Evidence, error) {
	if len(calculation.Expression) > longestExpression {
		return runtime.Evidence{}, fmt.Errorf("it is longer than %d characters", longestExpression)
	}
	var inputs []*runtime.Evidence
	tokens := tokenize(calculation.Expression)
	e := evaluation{
		tokens: tokens,
		operand: func(name string) (quantity, error) {
			input, err := s.find(ctx, name)
			if err != nil {
				return quantity{}, err
			}
			if !slices.Contains(inputs, input) {
				inputs = append(inputs, input)
			}
			return quantityOf(name, *input)
		},
		assume: func(value decimal.Decimal, unit string) { inputs = append(inputs, assumed("number", value, unit)) },
	}
	q, err := e.result()
	if err != nil {
		return runtime.Evidence{}, err
	}
	value, unit, err := shown(q, normalUnit(calculation.Unit))
	if err == nil {
		err = s.vet(ctx, inputs)
	}
	if err != nil {
		return runtime.Evidence{}, err
	}
	for _, input := range inputs {
		if input.ID == "" && input.Measure == "assumption" {
			s.cite(ctx, input)
		}
	}
	result := derived(inputs)
	result.Value, result.Unit = value.Round(resultPlaces).String(), unit
	result.Formula = s.spell(tokens, func(input *runtime.Evidence) string { return input.ID })
	result.Text = s.spell(tokens, func(input *runtime.Evidence) string { return amount.FormatText(input.Value, input.Unit) })
	result.Label = cmp.Or(strings.TrimSpace(calculation.Label), result.Formula)
	return result, nil
}

func (s *sheet) find(ctx context.Context, name string) (*runtime.Evidence, error) {
	if s.named[name] == nil {
		if runtime.CallOf(name) == 0 {
			return nil, fmt.Errorf("%q is neither an evidence id such as E3.1, an earlier result, nor one of the assumptions", name)
		}
		evidence, err := findEvidence(ctx, name)
		if err != nil {
			return nil, err
		}
		s.named[name] = &evidence
	}
	return s.named[name], nil
}

// shown returns a result in the unit asked for, which must be the one it has.
func shown(q quantity, asked string) (decimal.Decimal, string, error) {
	unit := q.unit()
	if asked == basisPoints {
		asked = amount.Points
	}
	if len(q.dim) == 0 && len(parseDimension(asked)) == 0 {
		unit = cmp.Or(asked, unit)
	} else if dim := parseDimension(asked); asked != "" && !maps.Equal(q.dim, dim) && !maps.Equal(q.dim, dim.times(dimension{"share": 1}, -1)) {
		return q.value, "", cmp.Or(checkWhole(asked), fmt.Errorf("the result is in %s, not %s", unit, asked))
	}
	if unit == amount.Percent || unit == amount.Points {
		return q.value.Shift(2), unit, nil
	}
	return q.value, unit, nil
}

// spell writes an expression out again, with each named value as write gives it.
func (s *sheet) spell(tokens []string, write func(*runtime.Evidence) string) string {
	var out strings.Builder
	for i, token := range tokens {
		afterValue := i > 0 && !strings.Contains("+-*/^(,", tokens[i-1])
		switch input := s.named[token]; {
		case input != nil:
			token = cmp.Or(write(input), token)
		case token == ",":
			token += " "
		case afterValue && strings.Contains("+-*/^", token):
			token = " " + token + " "
		}
		out.WriteString(token)
	}
	return out.String()
}

// cite records evidence, and adds its line to what the model will read.
func (s *sheet) cite(ctx context.Context, evidence *runtime.Evidence) {
	evidence.ID = runtime.Cite(ctx, *evidence)
	s.cited[evidence.ID], s.lines = evidence, append(s.lines, line(*evidence))
}
