package calc

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/tickmark/internal/mismatch"
	"example.com/tickmark/runtime"
)

func fact(id, value, unit, start, end string) runtime.Evidence {
	return runtime.Evidence{ID: id, Kind: runtime.KindFact, Subject: "Acme", Value: value, Unit: unit, Start: start, End: end, Standing: runtime.Verified}
}

var ledger = []runtime.Evidence{
	fact("E1.1", "1200000000", "USD", "2024-01-01", "2024-12-31"),
	fact("E1.2", "1000000000", "USD", "2023-01-01", "2023-12-31"),
	fact("E1.3", "150000000", "USD", "2021-01-01", "2021-12-31"),
	fact("E1.4", "300000000", "USD", "2024-10-01", "2024-12-31"),
	fact("E1.5", "120000000", "USD", "", "2024-12-31"),
	fact("E1.6", "-50000000", "USD", "2023-01-01", "2023-12-31"),
	fact("E2.1", "400000000", "shares", "", "2024-12-31"),
	fact("E2.2", "30", "USD/share", "", "2025-01-15"),
	fact("E2.3", "900000000", "EUR", "2024-01-01", "2024-12-31"),
	fact("E3.1", "25", "percent", "2024-01-01", "2024-12-31"),
	fact("E3.2", "22.5", "percent", "2023-01-01", "2023-12-31"),
	fact("E3.3", "0.1", "USD/share", "", ""),
	fact("E3.4", "0.2", "USD/share", "", ""),
	{ID: "E4.1", Kind: runtime.KindGap, Text: "no 10-K is held"},
	{ID: "E4.2", Kind: runtime.KindPassage, Text: "We had 6,000 employees."},
	{ID: "E4.3", Kind: runtime.KindFact, Subject: "Acme", Value: "6000", Unit: "employees", Standing: runtime.Quoted, Notes: []string{"Full-time only."}},
	{ID: "E4.4", Kind: runtime.KindFact, Subject: "Bolt", Value: "600000000", Unit: "USD", End: "2024-06-30", Standing: runtime.Reported},
}

// call runs one of the tools as the ninth call of a thread with the given evidence.
func call[In any](t *testing.T, name string, in In, earlier ...runtime.Evidence) ([]runtime.Evidence, string, error) {
	t.Helper()
	ctx, collector := runtime.Collect(t.Context(), 9)
	ctx = runtime.WithLedger(ctx, func(context.Context, int, int) ([]runtime.Evidence, error) { return earlier, nil })
	arguments, _ := json.Marshal(in)
	text, err := Tools()[slices.Index([]string{CalculateName, TakeFigureName}, name)].InvokableRun(ctx, string(arguments))
	return collector.Evidence(), text, err
}

func TestCalculate(t *testing.T) {
	for _, c := range [][3]string{
		{"E3.3 + E3.4", "", "0.3 USD/share verified"},
		{"[E1.1] − [E1.2]", "$", "200000000 USD verified"},
		{"E1.1 / E1.2", "", "1.2 ratio verified"},
		{"E1.1 / E1.2 - 1", "%", "20 percent verified"},
		{"(E1.1 - E1.2) / abs(E1.2) * 100", "", "20 percent verified"},
		{"100 * E1.4 / E1.1", "percent", "25 percent verified"},
		{"E1.1 / E1.2 * 100 - 100", "", "20 percent verified"},
		{"growth(E1.1, E1.2) * 100", "", "20 percent verified"},
		{"cagr(E1.1, E1.3)", "", "100 percent verified"},
		{"cagr(E1.1, E1.3, 3)", "", "100 percent verified"},
		{"((E1.1 / E1.3) ** (1/3) - 1) * 100", "", "100 percent verified"},
		{"E1.1 * E3.1", "", "300000000 USD verified"},
		{"E1.1 * E3.1 / 100", "", "300000000 USD verified"},
		{"E1.1 * (1 - E3.1 / 100)", "", "900000000 USD verified"},
		{"E1.1 * (1 - E3.1)", "", "900000000 USD verified"},
		{"E1.1 * (100 - E3.1) / 100", "", "900000000 USD verified"},
		{"E3.1 - E3.2", "", "2.5 percentage points verified"},
		{"E3.1 - E3.2", "bps", "2.5 percentage points verified"},
		{"E1.1 / E2.1", "", "3 USD/share verified"},
		{"E2.2 * E2.1", "", "12000000000 USD verified"},
		{"E2.2 / (E1.1 / E2.1)", "x", "10 ratio verified"},
		{"365 * E1.5 / E1.1", "days", "36.5 days verified"},
		{"365 / (E1.1 / E1.5)", "", "36.5 days verified"},
		{"E1.5 / E1.4 * 92", "", "36.8 days verified"},
		{"(E1.1 + E1.2) / 2", "", "1100000000 USD verified"},
		{"avg(E3.1, E3.2)", "", "23.75 percent verified"},
		{"E1.4 * 4", "", "1200000000 USD verified"},
		{"max(E1.6, 0) + min(E1.1, E1.2) + sum(-E1.6)", "", "1050000000 USD verified"},
		{"round(E1.2 / E1.1 * 100, 1)", "", "83.3 percent verified"},
		{"E1.1 / E4.3", "", "200000 USD/employee quoted"},
		{"E1.1 + E4.4", "", "1800000000 USD reported"},

		{"E1.1 * 1.1", "", "1320000000 USD estimate"},
		{"E1.1 * (1 + 10%) ^ 2", "", "1452000000 USD estimate"},
		{"E1.1 * 2", "", "2400000000 USD estimate"},
		{"E1.1 * 12", "", "14400000000 USD estimate"},
		{"E1.1 / 2", "", "600000000 USD estimate"},
		{"E2.2 * 100", "", "3000 USD/share estimate"},
		{"E2.2 + 1", "", "31 USD/share estimate"},
		{"E1.1 / E1.1 * (1 + 1 + 1)", "", "3 ratio estimate"},
		{"-2 ^ 2 + 2 * 3", "", "2 ratio estimate"},

		{"E1.1 + E2.3", "", "cannot add USD and EUR"},
		{"E1.1 - E2.1", "", "cannot subtract USD and shares"},
		{"E1.1 + E3.1", "", "cannot add USD and percent"},
		{"E1.1 / E2.3", "", "mixes currencies"},
		{"growth(E1.1, E2.3)", "", "cannot compare USD and EUR"},
		{"E1.1 * E1.2", "", "measures nothing"},
		{"E1.1", "EUR", "in USD, not EUR"},
		{"E1.1", "USD millions", "whole units"},
		{"E1.1 / 1000000", "", "whole units"},
		{"E3.1 - 5", "", "write 5% or 500%"},
		{"E1.1 / (E1.2 - E1.2)", "", "divides by zero"},
		{"growth(E1.1, E1.6)", "", "not meaningful"},
		{"growth(E1.2, E1.1)", "", "later value comes first"},
		{"cagr(E1.1, E1.3, 4)", "", "3 years apart, not 4"},
		{"E1.1 + E4.1", "", "missing is not zero: no 10-K is held"},
		{"E4.2", "", "call take_figure first"},
		{"E8.1", "", "no evidence E8.1"},
		{"revenue * 2", "", `"revenue" is neither`},
		{"E1.1 + 1,000", "", "without separators"},
		{"(E1.1 + E1.2", "", "closing bracket"},
		{"E1.1 +", "", "ends where a value"},
		{"log(E1.1)", "", "no function log"},
		{"9 ^ 9 ^ 9", "", "too large"},
		{strings.Repeat("(", 5000), "", "longer than"},
	} {
		cited, _, err := call(t, CalculateName, Calculation{Expression: c[0], Unit: c[1]}, ledger...)
		if err != nil {
			if !strings.Contains(err.Error(), c[2]) || len(cited) > 0 {
				t.Errorf("%.50s: %v; want %s", c[0], err, c[2])
			}
			continue
		}
		last := cited[len(cited)-1]
		if got := last.Value + " " + last.Unit + " " + string(last.Standing); got != c[2] {
			t.Errorf("%s = %s; want %s", c[0], got, c[2])
		}
	}
}

func TestResultsKeepTheirWorking(t *testing.T) {
	cited, text, err := call(t, CalculateName, CalculateInput{
		Assumptions: []Assumption{{Name: "exchange_rate", Value: "1.10", Unit: "USD/EUR"}, {Name: "unused", Value: "$5 million"}},
		Calculations: []Calculation{
			{Expression: "E2.3*exchange_rate", Label: "sales in dollars"},
			{Expression: "E4.1"},
			{Expression: "r1/E4.3", Label: "sales per head"},
			{Expression: "E1.1 - E4.4"},
		},
	}, ledger...)
	if err != nil || len(cited) != 5 {
		t.Fatalf("%v, %v", cited, err)
	}
	rate, sales, gap, perHead, lead := cited[0], cited[1], cited[2], cited[3], cited[4]
	if rate.Label != "exchange rate" || rate.Standing != runtime.Estimate || gap.Kind != runtime.KindGap {
		t.Errorf("assumption %+v, gap %+v", rate, gap)
	}
	if sales.Formula != "E2.3 * E9.1" || !slices.Equal(sales.Inputs, []string{"E2.3", "E9.1"}) || sales.Subject != "Acme" || sales.Start != "2024-01-01" || sales.End != "2024-12-31" {
		t.Errorf("sales %+v", sales)
	}
	if perHead.Formula != "E9.2 / E4.3" || perHead.Standing != runtime.Estimate || !slices.Equal(perHead.Notes, []string{"Assumed exchange rate: $1.10 per EUR.", "Full-time only."}) {
		t.Errorf("per head %+v", perHead)
	}
	if lead.Subject != "Acme and Bolt" || !slices.Equal(lead.Notes, []string{"The dates differ: Bolt to 2024-06-30, Acme to 2024-12-31."}) {
		t.Errorf("lead %+v", lead)
	}
	if want := "sales in dollars: $990 million [E9.2] = €900 million * $1.10 per EUR"; !strings.Contains(text, want) {
		t.Errorf("the model reads:\n%s", text)
	}
}

func TestANoteThatComparesCompaniesNeedsThemAllAmongTheInputs(t *testing.T) {
	notes := []string{
		mismatch.Note(mismatch.Ends, []string{"Acme Inc. 2024-09-28", "Acme Inc. Holdings 2024-12-31"}),
		mismatch.Note(mismatch.Lengths, []string{"Acme Inc. 371 days", "Acme Inc. Holdings 366 days"}),
		mismatch.Note(mismatch.Currencies, []string{"Acme Inc. USD", "Acme Inc. Holdings EUR"}),
		"Restated: as in the 10-K.",
	}
	own, other := fact("E1.1", "120", "shares", "", ""), fact("E1.2", "100", "shares", "", "")
	own.Subject, own.Notes, other.Subject, other.Notes = "Acme Inc.", notes, "Acme Inc. Holdings", notes
	cited, _, err := call(t, CalculateName, CalculateInput{Calculations: []Calculation{
		{Expression: "E1.1 / E1.1"}, {Expression: "E1.2 / E1.2"}, {Expression: "E1.1 - E1.2"}, {Expression: "r3 / E1.1"},
	}}, own, other)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [][]string{notes[3:], notes[3:], notes, notes} {
		if !slices.Equal(cited[i].Notes, want) {
			t.Errorf("%s has the notes %q", cited[i].Formula, cited[i].Notes)
		}
	}
}

func TestBadAssumptionsAreRefused(t *testing.T) {
	for _, bad := range []Assumption{{Name: "E1.1", Value: "5"}, {Name: "tax rate", Value: "5"}, {Name: "a", Value: "5 or 6"}, {Name: "a", Value: "1e999999"}, {Name: "a", Value: "$5", Unit: "EUR"}, {Name: "a", Value: "5", Unit: "USD bn"}} {
		if _, _, err := call(t, CalculateName, CalculateInput{Expression: "E1.1", Assumptions: []Assumption{bad}}, ledger...); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func FuzzCalculate(f *testing.F) {
	f.Add("cagr(E1.1, E1.3, 3) * round(E3.1, 2) ^ -0.5 / (1e9 - 5%)")
	f.Fuzz(func(t *testing.T, expression string) {
		cited, _, err := call(t, CalculateName, Calculation{Expression: expression}, ledger...)
		if err == nil && len(cited[len(cited)-1].Inputs) == 0 {
			t.Errorf("%q gave a value that rests on nothing", expression)
		}
	})
}
