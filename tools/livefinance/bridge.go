package livefinance

import (
	"errors"
	"strings"

	"example.com/tickmark/filings/figures"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/runtime"
)

// bridge walks from market value to enterprise value, and names each usual part that the report doesn't have.
func (v *valuer) bridge(equity runtime.Evidence, operatingLeases bool) (runtime.Evidence, error) {
	cash, debt := v.balance("cash"), v.balance("total_debt")
	switch {
	case cash.Missing():
		return runtime.Evidence{}, errors.New(cash.Reason)
	case debt.Missing() && !debt.Unreported():
		return runtime.Evidence{}, errors.New(debt.Reason)
	}
	claims := []string{"total_debt", "finance_leases_outside_debt", "preferred_stock", "minority_interest", "redeemable_equity"}
	if operatingLeases {
		claims = append(claims, "operating_leases")
	} else {
		v.note("Enterprise value leaves out operating leases.")
	}
	v.line("bridge from market value to enterprise value:")
	total, formula, inputs := valueOf(equity), "%s", []runtime.Evidence{equity}
	var absent []string
	for i, metric := range append(claims, "cash", "short_term_investments") {
		part, sign := v.balance(metric), "+"
		if strings.Contains(part.Reason, figures.WithinDebt) {
			v.note("%s: %s", v.security.Name(), part.Reason)
			continue
		}
		// Quarterly reports often leave leases to the annual one.
		if strings.Contains(metric, "leases") && part.Unreported() {
			if annual := v.book.Figure(metric, query.Period{Span: query.Year}); !annual.Missing() {
				part = annual
				v.note("%s of %s are from its annual report, at %s.", annual.Label, v.security.Name(), annual.End)
			}
		}
		switch {
		case part.Missing():
			absent = append(absent, strings.ToLower(part.Label))
			continue
		case i >= len(claims):
			total, sign = total.Sub(part.Value), "-"
		default:
			total = total.Add(part.Value)
		}
		formula, inputs = formula+" "+sign+" %s", append(inputs, v.addFigure(sign, part))
	}
	if len(absent) > 0 {
		v.note("The enterprise value of %s leaves out what no line of its statements gives: %s.", v.security.Name(), strings.Join(absent, ", "))
	}
	return v.Add(Calculated(v.result("enterprise_value", "enterprise value", equity.Unit), total, formula, inputs...)), nil
}
