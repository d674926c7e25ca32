package query

import "slices"

// A Definition is a formula that the text states for one of its terms, as in
// "DPO is defined as 365 * average payables / COGS".
type Definition struct {
	Name, Formula []Term
}

// takeDefinitions moves the stated formulas out of the terms.
func (r *reading) takeDefinitions() {
	for _, sentence := range slices.Backward(r.sentences()) {
		start, end := sentence[0], sentence[1]
		name, verb, formula := r.definitionIn(start, end)
		if formula < 0 {
			continue
		}
		stop := end
		if r.endsSentence(end - 1) {
			stop--
		}
		definition := Definition{Name: slices.Clone(r.terms[name:verb]), Formula: slices.Clone(r.terms[formula:max(stop, formula)])}
		if !slices.ContainsFunc(definition.Formula, func(t Term) bool { return t.Kind == MetricTerm }) {
			continue
		}
		r.query.Definitions = slices.Insert(r.query.Definitions, 0, definition)
		// The sentence stays, up to its verb, if it also says what is asked.
		asks := func(t Term) bool { return t.Kind == CompanyTerm || t.Kind == UnknownTerm }
		if slices.ContainsFunc(definition.Name, asks) || start == 0 && end == len(r.terms) {
			r.terms = slices.Delete(r.terms, verb, max(stop, verb))
			r.terms = slices.Delete(r.terms, start, name)
		} else {
			r.terms = slices.Delete(r.terms, start, end)
		}
	}
}

// definitionIn finds "NAME is defined as FORMULA", "Define NAME as FORMULA" or
// "NAME = FORMULA" in a sentence. formula is -1 if there is none.
func (r *reading) definitionIn(start, end int) (name, verb, formula int) {
	imperative := r.wordIn(start, "define", "approximate", "calculate", "compute", "treat")
	for i := start + 1; i < end; i++ {
		name, verb, formula = start, i, i+1
		switch {
		case r.wordIn(i, "defined", "calculated", "computed", "measured") && r.wordIn(i+1, "as"):
			formula++
		case r.wordIn(i, "="):
		case imperative && r.wordIn(i, "as") && !r.wordIn(i+1, "a", "of", "at", "%", "percent", "percentage"):
			name++
		default:
			continue
		}
		if r.wordIn(formula, ":") {
			formula++
		}
		return name, verb, formula
	}
	return 0, 0, -1
}
