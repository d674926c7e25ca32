package check_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/runtime"
)

// passages are made-up pages in the layouts that filings have, each with answers to it. Their faults are marked as in testdata.
var passages = []struct{ name, text, answers string }{
	{"changes between the years", `Sales by region were as follows (in millions):
2024 | Change | 2023 | Change | 2022
EUROPE | $4,120 | 3% | $4,000 | (5)% | $4,210
Canada | 915 | —% | 912 | 8% | 844
Total sales | $5,035 | 3% | $4,912 | (3)% | $5,054`, `
Sales in Europe were «$4.12 billion¦scale:$4.12 million¦period:$4.21 billion¦column:$915 million» in 2024 [E1.1].
Canadian sales were «$912 million¦column:$4,912 million» in 2023 [E1.1].
European sales «fell¦sign:rose» 5% in 2023 [E1.1].
Canada grew «8%¦column:3%» in 2023 [E1.1].`},

	{"losses and payments", `(In millions)
2023 2024
Operating income (loss):
Tools $ 310 $ 355
Robotics (84) (61)
Cash flows
Purchases of equipment (120) (133)`, `
Robotics had an operating «loss¦sign:profit» of $61 million in 2024 [E1.1].
Tools «earned¦sign:lost» $355 million in 2024 [E1.1].
The company spent «$133 million¦period:$120 million» on equipment in 2024 [E1.1].`},

	{"quarters beside the year so far", `12 Weeks Ended | 36 Weeks Ended
12/31/2024 | 12/31/2023 | 12/31/2024 | 12/31/2023
Shipments (in thousands) | 642 | 598 | 1,905 | 1,771`, `
Shipments were «642 thousand¦scale:642 million¦period:1,905 thousand» in the quarter ended December 31, 2024 [E1.1].`},

	{"years down the page", `($ millions)
Operating Cash Flow | Capital Spending | Adjusted Free Cash Flow
2024 | $1,730 | $(410) | $1,320
2023 | $1,615 | $(385) | $1,230`, `
Adjusted free cash flow was «$1,320 million¦period:$1,230 million¦column:$1,730 million» in 2024 [E1.1].
Capital spending was «$385 million¦period:$410 million» in 2023 [E1.1].`},

	{"totals under some columns", `Period | Class A Shares Purchased (in thousands) | Class B Shares Purchased (in thousands) | Average Price (1)
October | 410 | 95 | $31.20
November | 380 | 70 | $33.75
Total | 790 | 165
(1) Includes commissions.`, `
It bought «790 thousand¦column:165 thousand¦scale:790 million» Class A shares [E1.1].
The average price in October was «$31.20¦period:$33.75¦digit:$1.00» [E1.1].`},

	{"a scale for one table, and another for the page", `Sales by region were as follows (in billions):
2024 | 2023
Canada | $4.1 | $3.9
No other country has a tenth of the company's sales, and no customer has as much either.
2024 | 2023
Grooming | $6,662 | $6,654
Amounts in millions of dollars except as otherwise specified.`, `
Canada had sales of «$4.1 billion¦scale:$4.1 million» in 2024 [E1.1].
Grooming had sales of «$6,662 million¦scale:$6,662 billion» in 2024 [E1.1].`},

	{"prose", `Gaming revenue increased $210 million or 14%, up 3% sequentially. Headset revenue decreased 14%.
Rent was $48 million and $52 million in 2023 and 2024, respectively. A stronger dollar reduced sales by $17 million.
We run 618 stores in Canada and 212 kiosks in Mexico, and deployed 20.0 GWh of storage.`, `
Gaming revenue grew «14%¦column:3%» from a year earlier [E1.1].
Headset revenue «fell¦sign:rose» 14% [E1.1].
Rent was «$52 million¦period:$48 million» in 2024 [E1.1].
The dollar «cut¦sign:boosted» sales by $17 million [E1.1].
It has «618¦digit:681¦column:212» stores in Canada, where it opened in the spring of that year [E1.1].
It deployed «20.0 GWh¦scale:20.0 MWh¦digit:35 GWh» [E1.1] in the twelve months.`},
}

func passage(text string) []runtime.Evidence {
	return []runtime.Evidence{{ID: "E1.1", Kind: runtime.KindPassage, Subject: "Acme Corporation", Period: "FY2024", End: "2024-12-31", Text: text}}
}

func TestAPassageSaysWhatEachNumberIs(t *testing.T) {
	for _, p := range passages {
		t.Run(p.name, func(t *testing.T) {
			var got tally
			for answer := range strings.Lines(strings.TrimSpace(p.answers)) {
				scoreAnswer(t, answer, passage(p.text), &got)
			}
			got.require(t, 0, 100)
		})
	}
}

func TestAPassageWithNoScaleTakesThatOfItsCompanysFigures(t *testing.T) {
	evidence := passage("2024 | 2023\nAdjusted EBITDA | $231 | $234")
	const answer = "Adjusted EBITDA was «$231 million¦scale:$231 billion» in 2024 [E1.1]."
	if check.Answer(rightly(answer), "", evidence, today).Unverified == nil {
		t.Error("a scale that nothing gives has passed")
	}
	var got tally
	scoreAnswer(t, answer, append(evidence, runtime.Evidence{ID: "E2.1", Kind: runtime.KindFact, Subject: "Acme Corporation", Measure: "revenue", Label: "Revenue", Value: "3579000000", Unit: "USD"}), &got)
	got.require(t, 0, 100)
}

func TestACompanyThatWasNotHeldIsTheSameOnceItIs(t *testing.T) {
	evidence := []runtime.Evidence{
		{ID: "E1.1", Kind: runtime.KindGap, Subject: "Nvidia", Label: "Revenue"},
		{ID: "E3.1", Kind: runtime.KindFact, Standing: runtime.Verified, Subject: "NVIDIA Corp", Aliases: []string{"NVDA"}, Measure: "revenue", Label: "Revenue", Value: "60922000000", Unit: "USD"},
	}
	if failed := check.Answer("Nvidia's revenue was $60,922 million [E3.1].", "", evidence, today).Unverified; failed != nil {
		t.Error(failed)
	}
}

// Whatever a passage holds, a number that is not in it fails.
func TestNoPassageBearsOutANumberThatItLacks(t *testing.T) {
	var pieces []string
	for _, p := range passages {
		pieces = append(pieces, strings.SplitAfter(p.text, " ")...)
	}
	pieces = append(pieces, "\n", "|", "(", ")", "—", "respectively", "\xff", "é", "$", "%", " and ", " or ")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "text"), "")
		failed := check.Answer("Sales in Europe rose 3% to $4,120 million in 2024 [E1.1]. Rent was $777.77 billion [E1.1].", "", passage(text), today).Unverified
		if len(failed) == 0 || failed[len(failed)-1].Text != "$777.77 billion" {
			t.Errorf("%q gave %v", text, failed)
		}
	})
}

func BenchmarkPassage(b *testing.B) {
	for _, rows := range []int{40, 400} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			text, answer := "(in millions)\n2024 | 2023 | 2022\n", ""
			for i := range rows {
				name := fmt.Sprintf("Line%c%c", 'a'+i%26, 'a'+i/26)
				if text += fmt.Sprintf("%s | %d | %d | %d\n", name, 3000+i, 5000+i, 7000+i); i < 20 {
					answer += fmt.Sprintf("- %s was $%d million in 2024 [E1.1]\n", name, 3000+i)
				}
			}
			for b.Loop() {
				if failed := check.Answer(answer, "", passage(text), today).Unverified; failed != nil {
					b.Fatal(failed)
				}
			}
		})
	}
}
