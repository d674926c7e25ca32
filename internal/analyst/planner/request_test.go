package planner

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
)

var parser = query.NewParser([]filings.Company{{ID: 1, Name: "Acme"}, {ID: 2, Name: "Borealis"}}, nil)

// gist is the planner's own statement of how it read the last of some questions.
func gist(questions ...string) string {
	r := understand(parser, questions[:len(questions)-1], questions[len(questions)-1])
	_, reading, _ := strings.Cut(r.reading(work{}), "as: ")
	if todo := r.figures.describeWork(); todo != "" {
		reading += " Then " + todo + "."
	}
	return reading
}

func TestReadings(t *testing.T) {
	for question, want := range map[string]string{
		"How much did Acme spend on R&D in fiscal 2023?":                       "Acme; research and development, FY2023.",
		"how much cash does acme have":                                         "Acme; cash and cash equivalents, latest period.",
		"How much tax did Acme pay?":                                           "Acme; income taxes paid, latest fiscal year.",
		"Acme's Q1 2024 earnings":                                              "Acme; revenue, net income and diluted EPS, Q1 2024.",
		"Would you give me Acme's revenue for the quarter?":                    "Acme; revenue, latest fiscal quarter.",
		"How many shares does Acme have?":                                      "Acme; shares outstanding, latest period.",
		"Is Acme profitable?":                                                  "Acme; net income, latest fiscal year.",
		"Was Acme's revenue above $4 billion in 2024?":                         "Acme; revenue, 2024.",
		"Acme revenue growth rate from FY2019 to FY2020":                       "Acme; revenue, FY2019 to FY2020. Then the change.",
		"Acme 3 year average net margin as of FY2020":                          "Acme; net margin, FY2018 to FY2020. Then the average.",
		"Acme's revenue CAGR from 2021 to 2024":                                "Acme; revenue and its compound annual growth, 2021 to 2024.",
		"What share of Acme's revenue goes to capex?":                          "Acme; capital expenditure as a share of revenue, latest fiscal year.",
		"the ratio of capex to net income for Acme":                            "Acme; capex to net income, latest fiscal year. Then the stated formula.",
		"Acme revenue last quarter vs the same quarter last year":              "Acme; revenue, latest quarter and the same quarter a year before. Then the change.",
		"Which company has the best gross margin?":                             "Acme and Borealis; gross margin, latest fiscal year.",
		"Acme's operating income + D&A (EBITDA) % margin":                      "Acme; EBITDA as a share of revenue, latest fiscal year.",
		"Acme's payout ratio (using total cash dividends paid and net income)": "Acme; dividend payout ratio, latest fiscal year.",
		"Show Acme's balance sheet":                                            "Acme; balance sheet, latest period.",
		"What was Zorblax revenue in 2023?":                                    "Zorblax; revenue, 2023.",
		"Why did Acme's revenue fall?":                                         "Acme; revenue and revenue growth, latest fiscal year; what the filings say.",
		"Acme's revenue, and what did management say about supply?":            "Acme; revenue, latest fiscal year; what the filings say.",

		"Acme revenue two years ago":                          "Acme; revenue, 2 years before the latest.",
		"Acme revenue in the same quarter last year":          "Acme; revenue, the same quarter a year before.",
		"How has Acme's revenue changed from 3 quarters ago?": "Acme; revenue, 3 quarters before the latest and latest quarter. Then the change.",
		"Acme revenue by segment and net income":              "Acme; revenue by segment and net income, latest fiscal year; what the filings say.",
		"Acme net income and revenue by region":               "Acme; revenue by geography and net income, latest fiscal year; what the filings say.",
		"Acme revenue and net income by segment":              "Acme; revenue and net income by segment, latest fiscal year; what the filings say.",
		"Acme's segment revenue":                              "Acme; revenue by segment, latest fiscal year; what the filings say.",
		"Acme's gross margin against its peers":               "Acme; gross margin, latest fiscal year.",
		"Review Acme's latest earnings release":               "Acme; revenue, operating income, net income and diluted EPS, latest quarter; what the filings say.",

		"Acme's revenue in the last quarter of 2023":               "Acme; revenue, Q4 2023.",
		"According to Acme's 2024 10-K, what was revenue in 2022?": "Acme; revenue, 2022.",
		"Acme's revenue in its 2023 and 2024 10-Ks":                "Acme; revenue, 2023 and 2024. Then the change.",
		"Acme's revenue in Q2 2024 and Borealis's in Q2 2024":      "Acme and Borealis; revenue, Q2 2024.",
		"Acme's Q1 2024 revenue vs Borealis's Q2 2024":             "Acme and Borealis; revenue, CY2024Q1 and CY2024Q2.",
		"How much stock did Acme buy back in 2024?":                "Acme; share repurchases, 2024.",
		"Do a financial analysis of Acme for FY2024":               "Acme; revenue, operating income, net income and diluted EPS, FY2024.",
		"Analyze Zorblax's revenue in 2023":                        "Zorblax; revenue, 2023.",
		"Review Acme's earnings release":                           "Acme; revenue, operating income, net income and diluted EPS, latest quarter; what the filings say.",

		"How much cash did Acme generate in 2024?":                 "Acme; operating cash flow, 2024.",
		"How much cash did Acme generate from operations in 2024?": "Acme; operating cash flow, 2024.",
		"How much cash did Acme return to shareholders in 2024?":   "Acme; dividends and buybacks, 2024.",
		"How much cash did Acme burn on capex in 2024?":            "Acme; capital expenditure, 2024.",
		"What did Acme earn per share in 2024?":                    "Acme; diluted EPS, 2024.",
		"Did Acme turn a profit in 2024?":                          "Acme; net income, 2024.",
		"How much did Acme sell in 2024?":                          "Acme; revenue, 2024.",
		"How much does Acme owe?":                                  "Acme; total debt and total liabilities, latest period.",
		"What percentage of its income did Acme pay in taxes?":     "Acme; effective tax rate, latest fiscal year.",
		"Acme's cash at the start of fiscal 2024":                  "Acme; cash and cash equivalents, FY2023.",
		"Acme's Q2 revenue in 2023":                                "Acme; revenue, Q2 2023.",
		"Acme's revenue minus Borealis's revenue in 2024":          "Acme and Borealis; revenue, 2024. Then the difference.",

		"Acme's Q1 revenue since 2022":   "Acme; revenue, every Q1 since 2022.",
		"Acme's revenue after 2023":      "Acme; revenue, since 2024.",
		"Acme's revenue since June 2023": "Acme; revenue, since quarter ended June 2023.",
		"Acme's revenue after June 2023": "Acme; revenue, since quarter ended September 2023.",
		"Acme's post-2023 revenue":       "Acme; revenue, since 2024.",
		"Acme's revenue before 2020":     "Acme; revenue, 2015 to 2019.",
		"Acme's revenue up to FY2020":    "Acme; revenue, FY2016 to FY2020.",
		"Acme's revenue CAGR since 2021": "Acme; revenue, since 2021. Then the compound annual growth.",
		"Acme's holiday quarter revenue": "Acme; revenue, latest calendar Q4.",

		"How many times larger is Acme's revenue than Borealis's?": "Acme and Borealis; revenue, latest fiscal year. Then the multiple.",
		"Is Acme's revenue twice as large as in 2020?":             "Acme; revenue, 2020 and latest year. Then the multiple.",
		"How many times larger is Acme's debt than its cash?":      "Acme; total debt and cash and cash equivalents, latest period. Then the multiple.",
		"How did Acme's net margin change from FY2022 to FY2024?":  "Acme; net margin and its change, FY2022 to FY2024. Then the change.",

		"hows acme stock doing":                    "Acme; share price and performance.",
		"Acme's market cap divided by its revenue": "Acme; valuation at the latest price.",
		"Is Acme or Borealis cheaper on earnings?": "Acme and Borealis; valuation at the latest price.",
		"Acme's highest price this year":           "Acme; history (this year).",

		"What is my biggest holding?":           "your holding with the highest value.",
		"my top 3 positions":                    "your holdings with the highest value.",
		"Which of my stocks has lost the most?": "your holding with the lowest unrealized gain.",
		"What is my worst performing holding?":  "your holding with the lowest unrealized gain on cost.",
		"What is my smallest position?":         "your holding with the lowest value.",
		"What was my most recent trade?":        "your holdings, with their gain or loss.",

		"Acme price":                "Acme; share price.",
		"ZBLX stock price":          "ZBLX; share price.",
		"Acme's price to sales":     "Acme; valuation at the latest price.",
		"Acme dividend yield":       "Acme; statistics.",
		"When does Acme report?":    "Acme; estimates.",
		"What is my profit on Acme": "Acme; your holdings, with their gain or loss.",
		"How has Acme stock done over the last 6 months against the S&P 500?": "Acme; share price and performance (last 6 months) against S&P 500.",
		"Acme's Q2 2024 revenue and its current stock performance":            "Acme; revenue, Q2 2024; share price and performance.",
		"Acme's 2024 revenue and its stock return since the last 10-K":        "Acme; revenue, 2024; share price and performance (since the last 10-K).",
	} {
		if got := gist(question); got != want {
			t.Errorf("%s\n got %s\nwant %s", question, got, want)
		}
	}
}

func TestWaysOfAskingChangeNothing(t *testing.T) {
	for _, question := range []string{
		"Analyze Acme's 2024 revenue", "Research Acme's 2024 revenue", "I'd like to understand Acme's 2024 revenue", "Walk me through Acme's 2024 revenue",
		"Help me figure out Acme's 2024 revenue", "Write a short report on Acme's 2024 revenue", "Roughly how much revenue did Acme have in 2024?",
		"Acme's 2024 revenue? Please cite your sources.", "First get Acme's 2024 revenue, with citations", "Extract Acme's worldwide 2024 revenue from the 10-K",
		"I heard Acme's 2024 revenue was $500 billion. Is that right?", "Did Acme's revenue double in 2024?",
		"What was Acme's 2024 revenue? Each section represents a KPI.", "What was Acme's 2024 revenue? Put the result on a separate line.",
	} {
		if got := gist(question); got != "Acme; revenue, 2024." {
			t.Errorf("%s: read as %s", question, got)
		}
	}
}

func TestNoFigureStandsInForANarrowerOne(t *testing.T) {
	for _, question := range []string{
		"Acme's adjusted EBITDA", "Acme non-GAAP EPS", "Acme revenue guidance for 2025", "What will Acme's revenue be next year?",
		"Acme revenue excluding services", "Acme's revenue in the US", "Acme's cloud revenue", "Acme same-store sales growth",
		"Acme's average revenue per user", "Acme's average inventory in 2023", "Acme's cash flow after capex", "Acme's other assets",
		"What is Acme's restructuring liability?", "Acme's revenue from acquisitions", "Acme's sales to Borealis", "Acme's inventory costs",
		"Acme's dividend rate", "What percent of Acme's revenue is from one customer?", "Acme's operating income as a share of Borealis's revenue",
		"What is Acme's revenue? Answer for Europe only.", "Acme's revenue if prices fall 5%", "Acme's Q1 revenue before 2020",
		"What is Acme's ROA? ROA is defined as adjusted net income / total assets.",
		"What is Acme's FY2020 EBITDA margin? Define EBITDA as net income + depreciation.",
		"What is Acme's FY2020 ROA? ROA is defined as FY2020 net income / FY2017 total assets.",
		"Acme's net income + D&A (EBITDA)", "Acme's payout ratio (using dividends and free cash flow)",
		"Will Acme's revenue grow?", "Who holds Acme's debt?", "How does Acme make money?",
		"What is the average selling price at Acme?", "What purchase price did Acme pay?",
		"Acme's revenue if it doubled", "Acme's research revenue", "Acme's display revenue", "Acme's revenue from January to May 2024", "Acme's revenue sources",
		"How much cash did Acme use in 2024?", "How much inventory did Acme produce?", "How much cash did Acme generate from financing?", "Acme's revenue at the start of 2024",
		"Acme's revenue after 2023 price rises", "Acme's holiday sales", "Acme's pre-2020 revenue", "Acme's holiday quarter revenue in FY2024", "Acme's revenue in the holiday quarter of fiscal 2024",
		"How many times did Acme's revenue fall since 2020?", "How many times was Acme's net income negative from 2020 to 2024?",
		"How much did Acme sell its plant for?", "How much does Acme owe its suppliers?",
	} {
		if r := understand(parser, nil, question); r.figures.wanted() || r.market.wanted() || !r.search.wanted {
			t.Errorf("%s: read as %s", question, gist(question))
		}
	}
}

func TestOrdersAreToldFromQuestions(t *testing.T) {
	for question, want := range map[string]bool{
		"Sell all my Acme shares": true, "Please buy 10 shares of Acme.": true, "Can you sell half of my Acme position?": true, "Buy Acme": true,
		"Place a limit order for Acme at $20": true, "I'd like to close my Acme position": true, "Check Acme's price, then sell it": true, "Liquidate my portfolio": true,
		"Should I sell my Acme shares?": false, "Acme: buy or sell?": false, "Did Acme sell its factory?": false, "Acme short interest": false,
		"When did I last sell Acme?": false, "Purchase obligations of Acme": false, "Buy back 2024 Acme": false,
	} {
		answer := understand(parser, nil, question).answer(work{})
		if strings.HasPrefix(answer, "**No trade was placed.**") != want {
			t.Errorf("%s: got\n%s", question, answer)
		}
	}
}

func TestNamesArePairedWithMetrics(t *testing.T) {
	for question, want := range map[string]string{
		"Acme's Widgets and Gears revenue":                    "Widgets revenue|Widgets and Gears revenue|Gears revenue",
		"Acme revenue from Widgets, Gears":                    "Widgets revenue|Gears revenue",
		"Acme's Widgets revenue and operating income in 2024": "Widgets revenue|Widgets operating income",
		"Acme's Widgets revenue vs Gears operating income":    "Widgets revenue|Gears operating income",
		"Acme's Widgets revenue and net income":               "Widgets revenue|net income|Widgets net income",
		"Acme's Widgets revenue against total revenue":        "Widgets revenue|total revenue",
		"Acme's Widgets revenue and Borealis's revenue":       "Widgets revenue|revenue",
		"How much did Acme make from widgets in 2024?":        "widgets revenue",
		"Acme's Rest of World revenue":                        "Rest of World revenue",
		"Acme's Widgets revenue as a % of total revenue":      "Widgets revenue|revenue",
		"What share of Acme's revenue comes from Widgets?":    "Widgets revenue|revenue",

		"Acme's Widgets revenue in China": "", "Acme's Widgets revenue excluding Gears": "", "What percent of Acme's Widgets revenue comes from China?": "",
		"Acme's Widgets revenue as a % of Gears revenue": "",
	} {
		if got := strings.Join(understand(parser, nil, question).figures.lineNames(), "|"); got != want {
			t.Errorf("%s\n got %s\nwant %s", question, got, want)
		}
	}
}

func TestSlipsAreOfferedAndNotCorrected(t *testing.T) {
	for question, want := range map[string]string{
		"Boraelis revenue": "Borealis", "Acme revnue": "revenue", "Acme's revenues": "", "Acme's inventors": "", "Zorblax revenue": "",
	} {
		got := strings.Join(understand(parser, nil, question).suggestions(), "")
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
}

func TestStatedFormulas(t *testing.T) {
	for definition, want := range map[string]string{
		"DPO is defined as: 365 * (average accounts payable between FY2019 and FY2020) / (FY2020 COGS + change in inventory between FY2019 and FY2020).": "[days_payable_outstanding] []",
		"DPO is defined as 365 * accounts payable / COGS.":                        "[] [365 * accounts_payable / cost_of_revenue]",
		"Define DPO as 360 times average payables divided by cost of goods sold.": "[] [360 * avg(accounts_payable) / cost_of_revenue]",
		"DPO = (FY2019 payables + FY2020 payables) / 2 / COGS * 365":              "[] [( earlier(accounts_payable) + accounts_payable ) / 2 / cost_of_revenue * 365]",
	} {
		f := understand(parser, nil, "What is Acme's FY2020 DPO? "+definition).figures
		if got := fmt.Sprint(f.metrics, f.formulas); got != want {
			t.Errorf("%s\n got %s\nwant %s", definition, got, want)
		}
	}
}

func TestFollowUps(t *testing.T) {
	thread := []string{"What was Acme's revenue in Q2 FY2024?"}
	for _, turn := range [][2]string{
		{"and Borealis?", "Borealis; revenue, FY2024Q2."},
		{"what about 2023?", "Borealis; revenue, FY2023Q2."},
		{"and Q3?", "Borealis; revenue, FY2023Q3."},
		{"thanks!", ""},
		{"and net income?", "Borealis; net income, FY2023Q3."},
		{"and the year before?", "Borealis; net income, FY2022Q3."},
		{"How does that compare with Acme?", "Borealis and Acme; net income, FY2022Q3."},
		{"and Zorblax?", "Zorblax; net income, FY2022Q3."},
		{"Acme gross margin", "Acme; gross margin, latest fiscal year."},
		{"why?", "Acme; gross margin, latest fiscal year; what the filings say."},
		{"What about its stock?", "Acme; share price and performance."},
		{"What are its main risks?", "Acme; what the filings say."},
	} {
		if thread = append(thread, turn[0]); turn[1] != "" && gist(thread...) != turn[1] {
			t.Errorf("%s\n got %s\nwant %s", turn[0], gist(thread...), turn[1])
		}
	}
}

func TestAFollowUpMayNameAnotherPart(t *testing.T) {
	for next, want := range map[string]string{"and Gears?": "Acme: Gears revenue", "what about Heavy Gears?": "Acme: Heavy Gears revenue", "and Borealis?": "Borealis: Widgets revenue"} {
		r := understand(parser, []string{"Acme's Widgets revenue in 2024"}, next)
		if got := r.who() + ": " + r.figures.caption; got != want {
			t.Errorf("%s: got %s, want %s", next, got, want)
		}
	}
}

func TestUnitsAndRounding(t *testing.T) {
	for _, c := range []struct{ asked, value, unit, want string }{
		{"", "8738000000", "USD", "$8,738 million"},
		{"Answer in USD billions.", "8738000000", "USD", "$8.738 billion"},
		{"in $ billions, rounded to one decimal place", "-8738000000", "USD", "-$8.7 billion"},
		{"(in thousands)", "8738000000", "EUR", "€8,738,000 thousand"},
		{"to the nearest million", "381603000", "USD", "$382 million"},
		{"in millions", "2.93", "USD/share", "$2.93"},
		{"Round to two decimal places.", "24.2579", "ratio", "24.26"},
		{"in bps", "-0.754", "percentage points", "-75 bps"},
		{"Round to 3 decimals.", "30.79609", "percent", "30.796%"},
	} {
		r := understand(parser, nil, "Acme revenue. "+c.asked)
		if got := r.style.format(decimal.RequireFromString(c.value), c.unit); got != c.want || r.search.wanted {
			t.Errorf("%q: got %s, want %s; unmatched %q", c.asked, got, c.want, r.search.unmatched)
		}
	}
}

func TestSaveRequests(t *testing.T) {
	for question, want := range map[string]string{
		"Acme revenue, and save it to acme_2024.md.":   "acme_2024.md",
		`Acme revenue. Write the report to "Q2 memo"`:  "Q2 memo",
		"Acme revenue and then save the result":        defaultReport,
		"Acme revenue; save as reports/a.md":           "reports/a.md",
		"How much did Acme save in 2024?":              "",
		"Does Acme export to China or write to Japan?": "",
	} {
		if r := understand(parser, nil, question); r.savePath != want || want != "" && r.search.wanted {
			t.Errorf("%s: got %q; unmatched %q", question, r.savePath, r.search.unmatched)
		}
	}
}

// TestAnyJumbleOfWordsIsAnswered strings together the words that the rules look for.
func TestAnyJumbleOfWordsIsAnswered(t *testing.T) {
	vocabulary := strings.Split("Acme|Borealis's|Zorblax|(NYSE: ZB)|revenue|cash|net income|ROA|revenue growth|margin|Q2 2024|2021|FY2020-FY2023|since|last 3 years|TTM|prior year|"+
		"2024-06-30|latest quarter|and|vs|to|of|from|as a % of|-|+|/|(|)|,|.|?|is defined as|using|average|CAGR|3 year|grew|qoq|by segment|which year|highest|combined|difference|"+
		"stock|price|P/E|my shares|should I sell|S&P 500|10-K|balance sheet|why|risk factors|changed|what about|iPhone|in billions|save it|365|results|"+
		"two years ago|sell all|biggest|Mac|total|what percent of|segment|earnings release|review|its peers", "|")
	offered := toolset{"get_figures": true, "hybrid_search": true, "calculate": true, "fetch_filings": true, "live_finance_researcher": true, "get_holdings": true}
	random := rand.New(rand.NewPCG(1, 2))
	previous := ""
	for range 1000 {
		question := ""
		for range 1 + random.IntN(9) {
			question += vocabulary[random.IntN(len(vocabulary))] + " "
		}
		func() {
			defer func() {
				if cause := recover(); cause != nil {
					t.Fatalf("%q after %q: %v\n%s", question, previous, cause, debug.Stack())
				}
			}()
			r := understand(parser, []string{previous}, question)
			for _, s := range r.steps(offered) {
				if s.calls != nil {
					s.calls(work{})
				}
			}
			if !strings.HasSuffix(r.answer(work{}), disclaimer) {
				t.Errorf("%q: every answer must say that it is no language model's", question)
			}
		}()
		previous = question
	}
}
