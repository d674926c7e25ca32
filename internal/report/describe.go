package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/runtime"
)

// Name returns what a piece of evidence is, without whose or when: "Revenue growth".
func Name(e runtime.Evidence) string {
	return english.Capital(cmp.Or(e.Label, strings.ReplaceAll(e.Measure, "_", " "), string(e.Kind)))
}

// Title returns whose it is, what and for when: "Apple Inc. · Revenue · FY2024".
func Title(e runtime.Evidence) string {
	return Join(" · ", e.Subject, Name(e), cmp.Or(e.Period, e.End))
}

// Dates returns the days that it covers.
func Dates(e runtime.Evidence) string { return Join(" to ", e.Start, e.End) }

// Value returns its value as a reader expects it, or "" if it is only text.
func Value(e runtime.Evidence) string {
	if e.Kind == runtime.KindGap {
		return "not available"
	}
	return amount.FormatText(e.Value, e.Unit)
}

// Working returns a calculation's formula with each id replaced by its value.
func (r *Report) Working(e runtime.Evidence) string {
	return r.spell(e.Formula, func(input runtime.Evidence) string {
		if strings.HasPrefix(input.Value, "-") {
			return "(" + Value(input) + ")"
		}
		return Value(input)
	})
}

// spell replaces each id in a formula by what write makes of its evidence.
func (r *Report) spell(formula string, write func(runtime.Evidence) string) string {
	return runtime.ReplaceCitations(formula, func(id string) string {
		if input, ok := r.Evidence(id); ok {
			return write(input)
		}
		return id
	})
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
