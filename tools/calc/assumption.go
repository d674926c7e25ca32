package calc

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/runtime"
)

func (s *sheet) declare(assumption Assumption) error {
	name, text := assumption.Name, strings.TrimSpace(assumption.Value)
	if tokens := tokenize(name); len(tokens) != 1 || tokens[0] != name || !isName(name) || runtime.CallOf(name) != 0 || s.named[name] != nil {
		return errors.New("its name must be one word of letters, digits and underscores, used once")
	}
	stated := amount.Find(text)
	if plain, err := parseValue(text); err == nil {
		stated = []amount.Amount{{Text: text, Value: plain}}
	}
	if len(stated) != 1 || stated[0].Text != text {
		return fmt.Errorf("%q is not one number, such as 21%%, $500 million or 15", text)
	}
	value, unit := stated[0].Value, normalUnit(assumption.Unit)
	if own := stated[0].Unit; unit != "" && own != "" && unit != own && !strings.HasPrefix(unit, own+"/") {
		return fmt.Errorf("%s is not in %s", text, unit)
	}
	if err := checkWhole(unit); err != nil {
		return err
	}
	s.named[name] = assumed(strings.ReplaceAll(name, "_", " "), value, cmp.Or(unit, stated[0].Unit))
	return nil
}

func assumed(label string, value decimal.Decimal, unit string) *runtime.Evidence {
	value = value.Round(resultPlaces)
	return &runtime.Evidence{
		Kind: runtime.KindFact, Measure: "assumption", Label: label, Value: value.String(), Unit: unit, Standing: runtime.Estimate,
		Source: runtime.Source{Title: "Assumption"}, Notes: []string{fmt.Sprintf("Assumed %s: %s.", label, amount.Format(value, unit))},
	}
}
