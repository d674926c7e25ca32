package calc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/internal/lists"
	"example.com/tickmark/internal/mismatch"
	"example.com/tickmark/runtime"
)

// weakest returns the least trusted of some standings. A value whose tool gave none counts as reported.
func weakest(standings ...runtime.Standing) runtime.Standing {
	order := []runtime.Standing{runtime.Verified, runtime.Quoted, runtime.Reported, runtime.Estimate}
	rank := 0
	for _, standing := range standings {
		if !slices.Contains(order, standing) {
			standing = runtime.Reported
		}
		rank = max(rank, slices.Index(order, standing))
	}
	return order[rank]
}

// derived returns what a calculation takes from its inputs: whom and when it is
// about, how far it can be trusted, and their caveats.
func derived(inputs []*runtime.Evidence) runtime.Evidence {
	result := runtime.Evidence{Kind: runtime.KindCalculation, Measure: "calculation", Standing: runtime.Verified}
	var subjects []string
	var dated []*runtime.Evidence
	for _, input := range inputs {
		result.Inputs = including(result.Inputs, input.ID)
		result.Standing = weakest(result.Standing, input.Standing)
		result.Aliases = including(result.Aliases, input.Aliases...)
		result.Notes = including(result.Notes, input.Notes...)
		subjects = including(subjects, input.Subject)
		if !input.AsOf.IsZero() && (result.AsOf.IsZero() || input.AsOf.Before(result.AsOf)) {
			result.AsOf = input.AsOf
		}
		if input.End != "" || input.Period != "" {
			dated = append(dated, input)
		}
	}
	if result.Subject = strings.Join(subjects, " and "); len(subjects) > 1 {
		result.Aliases = including(result.Aliases, subjects...)
	}
	// A tool's note on what it set side by side says nothing of a result that leaves one of them out.
	result.Notes = slices.DeleteFunc(result.Notes, func(note string) bool {
		return slices.ContainsFunc(mismatch.Companies(note), func(name string) bool {
			return name != result.Subject && !slices.Contains(result.Aliases, name)
		})
	})
	slices.SortStableFunc(dated, func(a, b *runtime.Evidence) int { return cmp.Compare(a.End, b.End) })
	var periods []string
	for _, input := range dated {
		periods = including(periods, input.Period)
		result.End = input.End
		if input.Start != "" {
			result.Start = min(cmp.Or(result.Start, input.Start), input.Start)
		}
	}
	if result.Period = strings.Join(periods, ", "); len(periods) > 2 {
		result.Period = periods[0] + " to " + periods[len(periods)-1]
	}
	if len(subjects) > 1 && len(dated) > 1 && dated[0].End != "" && dated[0].End != result.End {
		last := dated[len(dated)-1]
		result.Notes = append(result.Notes, fmt.Sprintf("The dates differ: %s to %s, %s to %s.", dated[0].Subject, dated[0].End, last.Subject, last.End))
	}
	return result
}

// including is lists.AppendNew for the values that are not empty.
func including(list []string, values ...string) []string {
	return lists.AppendNew(list, lists.Filter(values, func(value string) bool { return value != "" })...)
}
