package check_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/runtime"
)

// standings checks an answer, and reads back from the stored text a letter for each figure: v, q, r, e, or x for a failure.
func standings(answer, question string) (letters string, result check.Result) {
	result = check.Answer(answer, question, fixture(), today)
	for _, f := range check.Figures(result.Text, fixture()) {
		letters += string(cmp.Or(f.Standing, "x")[0])
	}
	return letters, result
}

func TestStandings(t *testing.T) {
	for line := range strings.Lines(cases) {
		want, answer, ok := strings.Cut(strings.TrimSpace(line), " ")
		if !ok || want == "#" {
			continue
		}
		question, answer, asked := strings.Cut(strings.ReplaceAll(answer, `\n`, "\n"), " => ")
		if !asked {
			question, answer = "", question
		}
		got, result := standings(answer, question)
		if got != strings.Trim(want, "-") || len(result.Unverified) != strings.Count(want, "x") {
			t.Errorf("%s\n got %s, want %s: %v", answer, got, want, result.Unverified)
		}
	}
}

const cases = `
# Rounding, scale and currency
vvvvv It was $62.02 billion [E1.1], 62,020 million [E1.1], $62.0B [E1.1], $62,020,000,000 [E1.1] or sixty-two billion dollars [E1.1].
xxxxx It was $62.1 billion [E1.1], $62,020 [E1.1], $62 million [E1.1], $60 billion [E1.1] or seventy billion dollars [E1.1].
vx SAP's revenue was €34.2 billion [E2.3], or $34.2 billion [E2.3].
vv Microsoft's net margin was 35.3% [E6.3], or 0.35 [E6.3].
x Microsoft's revenue was 17.6 billion [E1.3].
# Parts of a business
v Intelligent Cloud had revenue of $21.5 billion [E1.7].
x More Personal Computing generated revenue of $21.5 billion [E1.7].
xxx Azure revenue was $62.0 billion [E1.1]. Services revenue was $62.0 billion [E1.1]. iPhone revenue was $119.6 billion [E2.1].
vvv Quarterly revenue was $62.0 billion [E1.1]. Record revenue of $62.0 billion [E1.1] followed. Company revenue was $62.0 billion [E1.1].
vvv Overall revenue was $62.0 billion [E1.1]. Its revenue was $62.0 billion [E1.1]. Top-line revenue was $62.0 billion [E1.1].
# Bounds and ranges
vvvv Revenue was over $60 billion [E1.1], under $65 billion [E1.1], about $60 billion [E1.1] and nearly 18% higher [E1.3].
xxx Revenue was over $65 billion [E1.1], less than $60 billion [E1.1] and more than $60 million [E1.1].
vv Revenue was between $60 and $65 billion [E1.1].
xx Revenue was between $63 and $65 billion [E1.1].
vv Revenue passed the $60 billion mark, at $62.0 billion [E1.1].
# Signs
vvvv Snowflake had a net loss of $836 million [E2.2]. It lost $836M [E2.2]. Net income was -$836.1 million [E2.2], an $836 million loss [E2.2].
xx Snowflake's net income was $836 million [E2.2]. It made a profit of $836 million [E2.2].
x Microsoft had a net loss of $21.9 billion [E1.5].
vvv Apple's revenue fell 2.8% [E2.4], a 3% decline [E2.4]; growth was (2.8)% [E2.4].
xxx Apple's revenue rose 2.8% [E2.4]. Its growth was 2.8% [E2.4]. Microsoft's revenue declined by 18% [E1.3].
vx Revenue fell to $62.0 billion [E1.1] from $52.7 billion [E1.2].
vv Despite lower device sales, revenue rose to $62.0 billion [E1.1] from $52.7 billion [E1.2].
x Revenue rose $62.0 billion [E1.1].
vx Revenue rose by $9.3 billion [E6.4]. Revenue fell by $9.3 billion [E6.4].
vvx Apple's revenue was $57.6 billion [E6.5] higher than Microsoft's. Microsoft's was $57.6 billion lower [E6.5]. Microsoft's was $57.6 billion [E6.5] more than Apple's.
xx Revenue fell to $69.6 billion [E1.4] in Q2 FY2025. Microsoft cut its revenue to $69.6 billion [E1.4] in Q2 FY2025.
vv Revenue rose to $69.6 billion [E1.4] in Q2 FY2025. Device sales fell, but that took the top line to $69.6 billion [E1.4] in Q2 FY2025.
vx Revenue was down in Q2 FY2024, at $62.0 billion [E1.1] versus $52.7 billion [E1.2].
vv Revenue, despite falling prices, was $62.0 billion [E1.1] in Q2 FY2024 versus $52.7 billion [E1.2].
vvvx Apple's revenue was $119.6 billion [E2.1], well above Microsoft's $62.0 billion [E1.1]. Apple's revenue of $119.6 billion [E2.1] was lower than Microsoft's $62.0 billion [E1.1].
vv Microsoft's revenue of $62.0 billion [E1.1] was more than half of Apple's $119.6 billion [E2.1].
vx Revenue climbed from just over $52 billion [E1.2] to $69.6 billion [E1.1].
v | Bridge | Q2 FY2024 |\n|-|-|\n| Less: net income | ($21.9B) [E1.5] |
qqqq In the December 2024 quarter it had $69.6 billion of revenue and $24.1 billion of net income, against $62.0 billion and $21.9 billion a year before [E4.1].
vx Revenue was up on the year before, by 17.6% [E1.3]. The deterioration in revenue was 17.6% [E1.3].
x | Microsoft | Change | Direction |\n|-|-|-|\n| Revenue | 17.6% [E1.3] | Down |
ex You are $2,171 [E3.14] in the red. You are $2,171 [E3.14] in the black.
vv Microsoft's revenue of $62.0 billion [E1.1] is dwarfed by Apple's $119.6 billion [E2.1].
v In Q2 FY2025 it boils down to $69.6 billion [E1.4] of revenue.
vv Although devices declined, Microsoft booked $62.0 billion [E1.1] in Q2 FY2024 against $52.7 billion [E1.2].
# Companies, metrics and periods
vv Revenue was $62.0 billion [E1.1]; net was $21.9 billion [E1.5].
v After a weak Q2 FY2023, revenue recovered to $62.0 billion [E1.1].
xx | NVIDIA | '22 | FY22A |\n|-|-|-|\n| EPS | $2.94 [E7.1] | $11.93 [E2.5] |
x Microsoft's revenue for the quarter ended December 31, 2023 was $69.632 billion [E1.4].
x What was Microsoft's revenue for the quarter ended 2023-12-31? => Revenue was $69.632 billion [E1.4].
x Revenue in Q2 FY2025 (ended December 31, 2023) was $69.632 billion [E1.4].
vvvv Revenue was $62.0B [E1.1] in Q2 2024. It was $62.0B [E1.1] in calendar Q4 2023. In the December 2023 quarter it was $62.0B [E1.1]. In fiscal 2024, second-quarter revenue was $62.0B [E1.1].
xx Revenue in FY2024 was $62.0B [E1.1]. In fiscal 2024, first-quarter revenue was $62.0B [E1.1].
v Apple's revenue in its fiscal Q1 2024 was $119.6 billion [E2.1].
v According to the 10-Q filed on January 30, 2024, revenue was $62.0 billion [E1.1].
v For Q2 FY2024:\n\nRevenue was $62.0 billion [E1.1], helped by an acquisition in March 2022.
xx Google's revenue was $62.0 billion [E1.1]. AAPL's revenue was $62.0 billion [E1.1].
xx Operating income was $21.9 billion [E1.5]. Adjusted EPS was $2.93 [E1.6].
vv Earnings were $21.9 billion [E1.5], or $2.93 a share [E1.6].
qv | Group | Line | Value |\n|-|-|-|\n| Stockholders' equity | Common stock; $0.001 par value | $3 million [E1.10] |
# What is only implied
vx Revenue was $69.6 billion [E1.4] in Q2 FY2025. A year earlier it was $52.7 billion [E1.2].
vv Revenue was $69.6 billion [E1.4] in Q2 FY2025. Two years earlier it was $52.7 billion [E1.2].
vx Revenue rose to $69.6 billion [E1.4] in Q2 FY2025 from $52.7 billion [E1.2].
vv Revenue rose to $69.6 billion [E1.4] in Q2 FY2025 from $52.7 billion [E1.2] over two years.
x Did Microsoft do better than Apple in the December 2023 quarter? => No, Apple led. Its revenue was $62.0 billion [E1.1].
x What was Microsoft's net income in Q2 FY2024? => A good quarter. The company finished with $62.0 billion [E1.1].
vx Revenue was $62.0 billion [E1.1], against $62.0 billion [E1.1].
# Segments
vv Intelligent Cloud revenue was $21.5 billion [E1.7], and More Personal Computing brought in $14.6 billion [E1.8].
vv Total revenue was $62.0 billion [E1.1], including $21.5 billion [E1.7] from Intelligent Cloud.
v Driven by Intelligent Cloud, revenue reached $62.0 billion [E1.1].
x Microsoft's revenue was $21.5 billion [E1.7].
x Microsoft's Azure revenue was $21.5 billion [E1.7].
x Azure revenue was $21.5 billion [E1.7].
x Azure revenue was $21.5 billion [E1.9].
x Azure revenue was $62.0 billion [E1.1].
v - **Impressive Revenue Growth:** 18% [E1.3]
x Intelligent Cloud revenue was $62.0 billion [E1.1].
xv | Segment | Revenue |\n|-|-|\n| Intelligent Cloud | $14.6B [E1.8] |\n| Total | $62.0B [E1.1] |
x Intelligent Cloud revenue was $25,880 million [E1.7].
vq Intelligent Cloud revenue was $21,525 million [E1.7], though originally given as $25.9 billion [E1.7].
# The market
vvv MSFT closed at $541.55 [E3.1] on October 29, 2025, down 0.1% [E3.2] on the day, for a market cap of $4.03 trillion [E3.3].
x MSFT closed at $541.55 [E3.1] on October 22, 2025.
x The shares were up 0.1% [E3.2] today.
vv The 52-week range is $344.79–$555.45 [E3.4, E3.5].
x The 52-week high is $344.79 [E3.5].
x The share price is $555.45 [E3.4].
x The stock trades at $621.03 [E3.10].
vvv The stock has gained 5.2% [E3.6] in the past month, 37% [E3.7] over six months and 28.5% [E3.8] year to date.
xx Its 1-month return is 37% [E3.7], and it is up 5.2% [E3.6] YTD.
vv | Window | 1 month | 6 months |\n|-|-|-|\n| MSFT | +5.2% [E3.6] | +37.0% [E3.7] |
vv Microsoft returned 37.0% [E3.7] over the last 6 months, ahead of the S&P 500's 23.7% [E3.12].
vvv After FY2024 revenue results, it trades at 39.7x [E3.9] earnings; 56 analysts [E3.11] say buy, with a price target of $621 [E3.10].
xx It has a P/E of 35 [E3.9], and 57 analysts [E3.11] say buy.
eex You hold 20 shares [E3.15], with an unrealized loss of $2,171 [E3.14]. That is a gain of $2,171 [E3.14].
# Passages
qqqq Cloud sales rose 21% to about $41 billion, and devices fell 9% [E4.1]. It has 228,000 employees [E4.1].
xxx Cloud sales fell 21% [E4.1] to $40.9 million [E4.1], and devices grew 9% [E4.1].
qq It expects bookings of $67.7–68.7 billion [E4.1].
qq Net income was $24.1 billion and diluted EPS $3.23 in the quarter ended December 31, 2024 [E4.1].
x Net income was $24,108 [E4.1].
x Net income for the quarter ended December 31, 2023 was $24,108 million [E4.1].
x Revenue for the quarter ended December 31, 2023 was $69,632 million [E4.1].
x Revenue was $24,108 million [E4.1].
x Apple's cloud sales were $40.9 billion [E4.1].
qq The filing says [E4.1]:\n\n> Total revenue \| $ 69,632 \| $ 62,020
xx The filing says [E4.1]:\n\n> Total revenue \| $ 69,633 \| $ 62,020
r Brokers expect spending of $80 billion [E5.1].
# Assumptions and the user's numbers
ee At 10% [E6.1] growth, revenue would be $68.2 billion [E6.2].
x Was revenue $70 billion? => Yes, revenue was $70 billion.
x Why was revenue $70 billion? => Revenue was $70 billion, as you say.
x Why was revenue $70 billion? => Revenue reached $70 billion, not least because of the cloud.
x Why was revenue $70 billion? => Revenue of $70 billion [E1.1] came from the cloud.
ve Why was revenue $70 billion? => Revenue was $62.0 billion [E1.1], not $70 billion.
ev Why was revenue $70 billion? => The $70 billion figure in your question is wrong: revenue was $62.0 billion [E1.1].
ee I would sell if growth falls below 10% or the price drops under $400.
x If you look at the filing, revenue was over $70 billion.
x Is my stake worth $20,000? => Your stake is worth $20,000.
x Was revenue $70 billion? => Revenue hit $70 billion as you heard.
ve Was revenue $70 billion? => Revenue was $62.0 billion [E1.1]; nothing that I found reaches $70 billion.
# Citations
x Microsoft Corp: $71.4 billion
xx Revenue was $62.0 billion, up 18%.
xv Revenue was $62.0 billion, up 18% [E1.3].
xx Revenue was $62.0 billion [E1.5], and net income $21.9 billion [E1.1].
vvv Revenue was $62.0 billion, up 18% from $52.7 billion [E1.1–E1.3].
vv Revenue [E1.1] was $62.0 billion and net income (source: E1.5) was $21.9 billion.
vvv Net margin was 35.3% [E6.3] ($21,870 million / $62,020 million).
vv Revenue was $62.0 billion [E1.1].\n\nIn short, $62 billion of revenue.
vx Revenue was $62.0 billion [E1.1].\n\nIn short, $62 billion of net income.
x Revenue was $62.0 billion [verified].
# Numbers that only their citation or their name shows to be figures
qxx It has 228k employees [E4.1], not 300k [E4.1], and 900 stores [E4.1].
xx Its P/E is 35. You hold sixty shares [E3.15].
v Its growth was +18 pct [E1.3].
vx It trades at forty times [E3.9] earnings, and its revenue grew 20 pct [E1.3].
# What is no figure
- It raised guidance three times, and filed a 10K [E4.1] with 3 priorities [E4.1].
- On December 31, 2023 (page 31, pp. 4-5, Item 7, Item 2.02, Note 12 of the 10-K and 8‑K) [E4.1], 3M sold Microsoft 365 [E1.1], Windows 11, GPT-4.5 and Gemini 2.5 for 3 years, 52 weeks, 90 days and 1.5 quarters.
v | # | Company | Weeks | Revenue ($000) |\n|-|-|-|-|\n| 1 | Microsoft | 13 | 62,020,000 [E1.1] |
`

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestWhatTheReaderSees(t *testing.T) {
	const draft = "Revenue was **$69.6 billion** [E1.1], up 18% [E1.3]. Cloud sales rose 21% [E4.1] and brokers see $80 billion [E5.1]. Demand is strong [E9.9].\n\n" +
		"## Sources\n\n1. A report that I made up, page 4\n2. Another\n\n*Figures checked: 9 verified.*"
	const want = "Revenue was **$69.6 billion** [unverified] [E1.1], up 18% [E1.3]. Cloud sales rose 21% [quoted] [E4.1] and brokers see $80 billion [reported] [E5.1]. Demand is strong [E9.9] [unverified]." + `

---

**Unverified**

- $69.6 billion: E1.1 gives Microsoft Corporation revenue for FY2024Q2 (to 2023-12-31) as $62,020 million.
- \[E9.9]: there is no evidence E9.9.

**Sources**

- Microsoft Corporation report, page 3 [E1.1]
- Microsoft Corporation report, page 3 [E1.2]
- Microsoft Corporation report, page 31 [E4.1]
- A \*paper\* [E5.1] https://example.com/a%20b

**Calculations**

- Microsoft Corporation revenue growth FY2024Q2 [E1.3] = (E1.1 / E1.2 - 1) × 100

*Figures checked: 1 verified, 1 quoted from a passage, 1 reported by a web source, 2 unverified.*`
	got := check.Answer(draft, "", fixture(), today).Text
	if got != want {
		t.Errorf("got:\n%s", got)
	}
	if body, appendix := check.Split(got); body+appendix != got || !strings.HasSuffix(body, "[unverified].") {
		t.Errorf("the body is %q", body)
	}
}

func TestAQuotedRowPassesHoweverItWasSpaced(t *testing.T) {
	evidence := []runtime.Evidence{{ID: "E1.1", Kind: runtime.KindPassage, Text: "(in millions)\n" + strings.Join([]string{"Total", "$ 31", "$ (42)", "$ 1,153", "$ (2,964)"}, strings.Repeat(" ", 30))}}
	if result := check.Answer("It says [E1.1]:\n\n> Total $ 31 $ (42) $ 1,153 $ (2,964)", "", evidence, today); result.Unverified != nil {
		t.Error(result.Unverified)
	}
}

func TestManyMarksBecomeSymbols(t *testing.T) {
	letters, result := standings("Cloud sales rose 21% to $40.9 billion, devices fell 9%, and it has 228,000 employees [E4.1].", "")
	if contains(t, result.Text, "rose 21%† to $40.9 billion†,", "4 quoted from a passage (†)"); letters != "qqqq" {
		t.Errorf("read back as %s", letters)
	}
}

func TestFeedbackSaysWhatTheEvidenceHolds(t *testing.T) {
	for answer, want := range map[string]string{
		"Microsoft's revenue in the quarter ended 2023-12-31 was $69.6 billion [E1.4].": "E1.4 is Microsoft Corporation revenue for FY2025Q2 (to 2024-12-31), but the answer gives it as quarter ended 2023-12-31. " +
			"Microsoft Corporation revenue for FY2024Q2 (to 2023-12-31) is $62,020 million [E1.1].",
		"Net income was $21.9 billion.":      "it cites no evidence. If you mean Microsoft Corporation net income for FY2024Q2 (to 2023-12-31), cite [E1.5].",
		"Apple's revenue rose 2.8% [E2.4].":  `the answer says "rose", but E2.4 is a fall (-2.8%)`,
		"Azure made $30 billion [E1.9].":     "is not available",
		"Cloud made $40.9 million [E4.1].":   "E4.1 has $40.9 billion, but not in that scale or unit",
		"Revenue was $62.0 billion [E12.1].": "there is no evidence E12.1",
	} {
		contains(t, check.Answer(answer, "", fixture(), today).Feedback, want)
	}
}

func TestNotes(t *testing.T) {
	for answer, want := range map[string][]string{
		"Microsoft's revenue was $62.0B [E1.1] and SAP's €34.2B [E2.3].": {
			"The periods end on different dates: Microsoft Corporation 2023-12-31; SAP SE 2024-12-31.",
			"The periods differ in length: SAP SE FY2024 366 days; Microsoft Corporation FY2024Q2 92 days.",
			"The currencies differ and are not converted: Microsoft Corporation USD; SAP SE EUR.",
		},
		"NVIDIA's EPS was $11.93 [E2.5] in FY2024 and $2.94 [E7.1] in FY2025.":  {"a stock split may lie between them"},
		"NVIDIA trades at $134.43 [E3.13].":                                     {"The price of NVIDIA Corporation is from 2025-02-21, 251 days before this answer."},
		"Intelligent Cloud revenue was $21.5 billion [E1.7].":                   {"First reported as $25,880 million"},
		"Intelligent Cloud had $21.5 billion [E1.7], and Apple $119.6B [E2.1].": {"- Microsoft Corporation: First reported as"},

		"Intelligent Cloud revenue was $21.5 billion [E1.7].\n\nFirst reported as $25,880 million, and recast since.": nil,
		"Microsoft's revenue was $62.0B [E1.1] and Apple's $119.6B [E2.1]. Microsoft trades at $541.55 [E3.1].":       nil,
	} {
		result := check.Answer(answer, "", fixture(), today)
		_, appendix := check.Split(result.Text)
		if contains(t, appendix, want...); result.Unverified != nil || strings.Contains(appendix, "**Notes**") != (want != nil) {
			t.Errorf("got:\n%s", result.Text)
		}
	}
}

func TestANoteSaysWhoseItIs(t *testing.T) {
	const note = "The quarter has 14 weeks."
	for answer, want := range map[string]string{
		"Microsoft's revenue was $62.0B [E1.1].":                                                   "- " + note,
		"Microsoft's revenue grew 18% [E1.3].":                                                     "- " + note,
		"Microsoft's revenue was $62.0B [E1.1] and Apple's $119.6B [E2.1].":                        "- " + note,
		"Microsoft's revenue grew 18% [E1.3], and SAP's was €34.2B [E2.3].":                        "- Microsoft Corporation: " + note,
		"Microsoft's revenue was $62.0B [E1.1], Apple's $119.6B [E2.1] and SAP's €34.2B [E2.3].":   "- Apple Inc. and Microsoft Corporation: " + note,
		"Apple's revenue was $57.6 billion [E6.5] higher than Microsoft's. SAP had €34.2B [E2.3].": "- Apple Inc. and Microsoft Corporation: " + note,
	} {
		evidence := fixture()
		for i, e := range evidence {
			if e.ID == "E1.1" || e.ID == "E2.1" {
				evidence[i].Notes = []string{note}
			}
		}
		got := check.Answer(answer, "", evidence, today).Text
		if strings.Count(got, note) != 1 || !strings.Contains(got, want) {
			t.Errorf("want %q once in:\n%s", want, got)
		}
	}
}

func TestAComparisonThatTheAnswerDoesNotMakeIsNotNoted(t *testing.T) {
	evidence := fixture()
	evidence[0].Notes = []string{"The periods end on different dates: Microsoft Corporation 2023-12-31; SAP SE 2024-12-31."}
	if got := check.Answer("Microsoft's revenue was $62.0B [E1.1].", "", evidence, today).Text; strings.Contains(got, "SAP") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnAnswerWithoutFiguresIsLeftAlone(t *testing.T) {
	for _, answer := range []string{"Hello.", "One part.\n\n---\n\n**Notes**\n\n- Another.", "Sources of revenue:\n- cloud\n- games"} {
		if result := check.Answer(answer, "", fixture(), today); result.Text != answer || result.Feedback != "" {
			t.Errorf("got %+v", result)
		}
	}
}

// Whatever a model writes, the check ends, marks each failure, and can read its own output.
func TestAnyText(t *testing.T) {
	pieces := []string{
		"$62.0", " billion", "18%", "62,020", "(", ")", " [E1.1]", "E1.3", " [E4.1]", "[E6.5]", "–", "-", " to ", "from ", "over ", " fell ", "Apple's ", "revenue ", "FY2024 ", "Intelligent Cloud ",
		"|", "|", "\n", "\n\n", "---", "- ", "> ", "# ", "**", ". ", ", ", " and ", ":", `\`, "`", "é", "\xff", "\ue001", "in millions", "\r\n", "five percent", " = ",
	}
	evidence := fixture()
	rapid.Check(t, func(t *rapid.T) {
		draft := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 60).Draw(t, "draft"), "")
		result := check.Answer(draft, draft, evidence, today)
		if marks := strings.Count(result.Text, "[unverified]"); marks != len(result.Unverified) {
			t.Fatalf("%d marks for %v in %q", marks, result.Unverified, result.Text)
		}
		figures := check.Figures(result.Text, evidence)
		if !slices.IsSortedFunc(figures, func(a, b check.Figure) int { return a.Start - b.Start }) || len(figures) > 0 && figures[len(figures)-1].End > len(result.Text) {
			t.Fatalf("%+v in %q", figures, result.Text)
		}
	})
}

func BenchmarkAnswer(b *testing.B) {
	for name, rows := range map[string]int{"10 figures": 5, "2000 figures": 1000} {
		b.Run(name, func(b *testing.B) {
			answer := "| Company | Revenue | Growth |\n|-|-|-|\n" + strings.Repeat("| Microsoft, Q2 FY2024 | $62.0 billion [E1.1] | 18% [E1.3] |\n", rows)
			evidence := fixture()
			for b.Loop() {
				check.Answer(answer, "", evidence, today)
			}
		})
	}
}

func TestAFigureThatPassedByItsQuestionStaysPassed(t *testing.T) {
	evidence := []runtime.Evidence{{ID: "E1.1", Kind: runtime.KindFact, Standing: runtime.Verified, Subject: "Acme Corporation", Measure: "operating_income", Label: "Operating income", Value: "-34500000", Unit: "USD"}}
	const draft = "$34.5 million [E1.1]."
	result := check.Answer(draft, "What was Acme's operating loss?", evidence, today)
	if figures := check.Figures(result.Text, evidence); result.Unverified != nil || figures[0].Standing != runtime.Verified {
		t.Errorf("unverified %v, figures %v", result.Unverified, figures)
	}
	if figures := check.Figures(draft, evidence); figures[0].Standing != "" {
		t.Errorf("a draft that was never checked has %v", figures)
	}
}
