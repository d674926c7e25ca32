package livefinance_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/calc"
	"example.com/tickmark/tools/financials"
)

func TestNoPriceMeetsAFigureFiledBeforeASplit(t *testing.T) {
	desk, _ := analystDesk(t)
	// SPLT split 5-for-1 after its report, and ACME did not. E1 and E3 are prices, E2 and E4 figures.
	var gathered []runtime.Evidence
	for i, symbol := range []string{"SPLT", "ACME"} {
		ctx, price := runtime.Collect(t.Context(), 2*i+1)
		if _, err := desk.Tools()[0].InvokableRun(ctx, `{"query":"`+symbol+` price"}`); err != nil {
			t.Fatal(err)
		}
		ctx, figures := runtime.Collect(t.Context(), 2*i+2)
		if _, err := financials.Tools(desk.Figures)[0].InvokableRun(ctx, `{"companies":["`+symbol+`"],"metrics":["eps_diluted","net_income"],"periods":["FY2024"]}`); err != nil {
			t.Fatal(err)
		}
		gathered = append(append(gathered, price.Evidence()...), figures.Evidence()...)
	}
	// E5.1 and E5.2 are passages of the two reports, and E6.1 and E7.1 the figures taken from them.
	for i, company := range [][]string{{"Splitter Inc.", "SPLT"}, {"Acme Corp", "ACME"}} {
		passage := runtime.Evidence{
			ID: fmt.Sprint("E5.", i+1), Kind: runtime.KindPassage, Subject: company[0], Aliases: company[1:],
			Text: "Adjusted earnings were $2.50 per share.", Source: runtime.Source{Document: company[0]},
		}
		ctx, taken := runtime.Collect(runtime.WithLedger(t.Context(), func(context.Context, int, int) ([]runtime.Evidence, error) {
			return []runtime.Evidence{passage}, nil
		}), 6+i)
		if _, err := calc.Tools()[1].InvokableRun(ctx, `{"passage":"`+passage.ID+`","quote":"$2.50 per share","label":"adjusted EPS"}`); err != nil {
			t.Fatal(err)
		}
		gathered = append(append(gathered, passage), taken.Evidence()...)
	}
	ctx := runtime.WithLedger(t.Context(), func(context.Context, int, int) ([]runtime.Evidence, error) { return gathered, nil })
	const refused = "E2.1 was filed before the 5-for-1 split of 2025-04-01"
	for arguments, want := range map[string]string{
		`"expression":"E1.1 / E2.1"`: refused,
		`"calculations":[{"expression":"abs(E2.1)"},{"expression":"E1.1 / r1"}]`:    refused,
		`"expression":"E1.1 / (E2.1 / split)"`:                                      "= 20 (estimate)",
		`"calculations":[{"expression":"E2.1 / split"},{"expression":"E1.1 / r1"}]`: "= 20 (estimate)",
		`"expression":"E3.1 / E4.1"`:                                                "= 20",
		`"expression":"E1.1 / E6.1"`:                                                "E6.1 was filed before the 5-for-1 split of 2025-04-01",
		`"expression":"E1.1 / (E6.1 / split)"`:                                      "= 20 (estimate)",
		`"expression":"E3.1 / E7.1"`:                                                "= 20 (quoted)",
		`"expression":"E2.2 / E2.1"`:                                                "= 100000000",
	} {
		ctx, _ := runtime.Collect(ctx, 8)
		text, err := calc.Tools(desk.NoSplitSinceFiled)[0].InvokableRun(ctx, `{`+arguments+`,"assumptions":[{"name":"split","value":"5"}]}`)
		if got := fmt.Sprint(text, err); !strings.Contains(got, want) {
			t.Errorf("%s gave %q; want %q", arguments, got, want)
		}
	}
}
