package calc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
)

// A dimension gives the power of each base unit: {"USD": 1, "share": -1}. A pure number has none.
type dimension map[string]int

// parseDimension reads a unit of evidence. Percentages and ratios are pure numbers.
func parseDimension(unit string) dimension {
	dim := dimension{}
	if slices.Contains([]string{"", "pure", amount.Ratio, amount.Percent, amount.Points}, unit) {
		return dim
	}
	power := 1
	for base := range strings.SplitSeq(unit, "/") {
		if base = strings.TrimSpace(base); amount.Currency(base) == "" {
			base = strings.TrimSuffix(strings.ToLower(base), "s")
		}
		dim = dim.times(dimension{base: 1}, power)
		power = -1
	}
	return dim
}

// times returns d multiplied by other to the given power.
func (d dimension) times(other dimension, power int) dimension {
	product := dimension{}
	maps.Copy(product, d)
	for base, n := range other {
		if product[base] += n * power; product[base] == 0 {
			delete(product, base)
		}
	}
	return product
}

func (d dimension) split() (above, below []string) {
	for _, base := range slices.Sorted(maps.Keys(d)) {
		above = append(above, slices.Repeat([]string{base}, max(d[base], 0))...)
		below = append(below, slices.Repeat([]string{base}, max(-d[base], 0))...)
	}
	return above, below
}

// String returns the unit as evidence spells it.
func (d dimension) String() string {
	above, below := d.split()
	for i, base := range above {
		if amount.Currency(base) == "" && base != "people" {
			above[i] += "s"
		}
	}
	switch {
	case len(d) == 0:
		return "a pure number"
	case len(above) == 0:
		above = []string{"1"}
	}
	return strings.Join(append([]string{strings.Join(above, "*")}, below...), "/")
}

// check refuses a unit that no figure is stated in.
func (d dimension) check() error {
	above, below := d.split()
	currencies := slices.DeleteFunc(slices.Collect(maps.Keys(d)), func(base string) bool { return amount.Currency(base) == "" })
	switch {
	case len(currencies) > 1:
		return fmt.Errorf("the result would be in %s, which mixes currencies: convert one first, with a rate such as an assumption of unit EUR/USD", d)
	case len(d) > 0 && (len(above) != 1 || len(below) > 1):
		return fmt.Errorf("the result would be in %s, which measures nothing: check the formula", d)
	}
	return nil
}

// normalUnit returns a unit as a model may write it ("$ per share", "%") in the spelling of evidence.
func normalUnit(text string) string {
	parts := strings.Split(strings.ReplaceAll(strings.TrimSpace(text), " per ", "/"), "/")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
		if known := amount.ParseUnit(parts[i]); known != "" && i == 0 {
			parts[i] = known
		} else if amount.Currency(parts[i]) == "" {
			parts[i] = strings.ToLower(parts[i])
		}
	}
	return strings.Join(parts, "/")
}

const basisPoints = "basis points"

// checkWhole refuses a unit with a scale in it, which evidence never has.
func checkWhole(unit string) error {
	for word := range strings.FieldsSeq(strings.ReplaceAll(unit, "/", " ")) {
		if amount.ParseScale(word) != 0 || word == "cents" || word == "basis" {
			return fmt.Errorf("the unit %q has a scale in it: values are in whole units, such as USD or percent", unit)
		}
	}
	return nil
}
