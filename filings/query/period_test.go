package query_test

import (
	"fmt"
	"testing"

	"example.com/tickmark/filings/query"
)

func TestPeriodSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"FY2024":   {"FY2024", "fy24", "FY 2024", "FY'24", "fiscal 2024", "Fiscal Year 2024", "the 2024 fiscal year", "FY-2024", "fy_2024"},
		"2024":     {"2024", " 2024 ", "full year 2024", "year-end 2024"},
		"CY2024":   {"CY24", "calendar 2024", "calendar year 2024"},
		"FY2024Q2": {"FY2024Q2", "fy24q2", "Q2 FY24", "Q2 of FY2024", "2QFY24", "FY2024-Q2", "F2Q24", "second fiscal quarter of 2024", "fiscal Q2 2024", "fiscal second quarter of 2024", "second quarter of fiscal 2024"},
		"CY2024Q2": {"CY2024Q2", "calendar Q2 2024"},
		"Q2 2024":  {"Q2 2024", "2Q24", "Q2'24", "Q2’2024", "Q22024", "2024Q2", "2024-Q2", "Q2/2024", "2nd quarter 2024", "Q2 24", "q2-24"},
		"Q4 2023":  {"the last quarter of 2023", "final quarter of 2023", "last three months of 2023", "2023's final quarter", "the quarter before Q1 2024", "the quarter after Q3 2023", "a year before Q4 2024"},
		"FY2024Q1": {"fiscal first quarter of 2024", "first three months of FY2024"},
		"H2 2024":  {"last six months of 2024", "the last half of 2024"},
		"FY2023":   {"the year after FY2022", "the year before fiscal 2024", "two years before FY2025"},
		"H1 2024":  {"H1 2024", "1H24", "first half of 2024"},

		"YTD FY2024Q3":           {"9M FY2024", "first nine months of fiscal 2024", "first three quarters of FY24"},
		"YTD":                    {"YTD", "year-to-date"},
		"TTM":                    {"ttm", "LTM", "trailing twelve months", "last 12 months"},
		"TTM FY2026Q2":           {"TTM through Q2 FY26"},
		"latest period":          {"latest"},
		"latest fiscal year":     {"their latest fiscal year", "most recent full fiscal year", "annual"},
		"latest quarter":         {"last quarter", "MRQ", "past 3 months"},
		"latest quarter minus 1": {"previous quarter"},
		"latest quarter minus 2": {"two quarters ago", "six months earlier"},
		"latest quarter minus 4": {"the same quarter last year", "year-ago quarter"},
		"latest quarter minus 8": {"the same quarter two years ago"},
		"latest year minus 2":    {"two years ago", "2 years earlier"},
		"latest Q2":              {"Q2", "the second quarter", "Q2 this year"},
		"latest Q4":              {"Q4 of last year", "last year's fourth quarter"},
		"last 2 Q1s":             {"Q1 last year"},
		"Q3 2024 to Q4 2024":     {"the last two quarters of 2024"},
		"last 3 years through year ended 2024-09-28": {"three years ended September 28, 2024"},
		"last 3 years":                       {"past three years", "since two years ago"},
		"last 2 quarters":                    {"last six months"},
		"last 4 fiscal years through FY2023": {"last 4 years to FY2023"},
		"FY2021 to FY2024":                   {"FY2021-FY2024", "FY21–24", "FY2021..FY2024", "from fiscal 2021 through 2024", "between FY2024 and FY2021", "since FY2021 until FY2024", "after FY2020 through FY2024"},
		"Q3 2023 to Q1 2024":                 {"Q3 2023 - Q1 2024"},
		"Q1 2024 to Q3 2024":                 {"Q1-Q3 2024"},
		"since 2021":                         {"since 2021"},
		"since FY2024":                       {"after FY2023", "post-FY2023", "from FY2024 onwards", "from fiscal 2024 on", "FY2024 and later", "from FY2024 to date", "FY2024 to the present", "starting in FY24"},
		"since Q1 2024":                      {"after Q4 2023", "since the first quarter of 2024", "Q1 2024 onward"},
		"since quarter ended December 2023":  {"since the December 2023 quarter", "after the September 2023 quarter"},
		"every Q1 since 2022":                {"Q1 since 2022", "each first quarter after 2021"},
		"every Q4 since CY2022":              {"every holiday quarter since 2022"},
		"CY2023Q4":                           {"the holiday quarter of 2023", "2023 holiday quarter", "Christmas quarter 2023"},
		"latest calendar Q4":                 {"the holiday quarter", "last holiday quarter", "the December quarter", "calendar Q4"},
		"latest calendar Q2":                 {"the June quarter"},
		"last 3 calendar Q4s":                {"the last three holiday quarters"},
		"period ended 2024-06-30":            {"2024-06-30", "6/30/2024", "30.06.2024", "June 30th, 2024", "30-Jun-2024"},
		"quarter ended 2023-12-30":           {"three months ended December 30, 2023", "13 weeks ended Dec. 30, 2023"},
		"quarter ended December 2023":        {"the December 2023 quarter", "quarter ending in Dec 2023", "Oct-Dec 2023", "from October to December 2023"},
		"fiscal year ended 2024-05-31":       {"fiscal year ended 5/31/2024"},
		"first 6 months ended 2023-12-31":    {"six months ended December 31, 2023"},
	} {
		for _, text := range append(spellings, want) {
			if got, err := query.ParsePeriod(text); err != nil || got.String() != want {
				t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
			}
		}
	}
	for _, text := range []string{"", "soon", "Q5 2024", "FY2024Q5", "24", "2024 and 2025", "2023-02-30", "FY20245", "H3 2024", "January to May 2024", "last five months of 2024", "last six quarters of 2024", "holiday quarter of FY2024", "the holiday season"} {
		if got, err := query.ParsePeriod(text); err == nil {
			t.Errorf("%q is no period, but gave %q", text, got)
		}
	}
}

func TestPeriodsInQuestions(t *testing.T) {
	for text, want := range map[string]string{
		"Q1 and Q2 2024":                               "[Q1 2024 Q2 2024] ",
		"Q2 FY24 revenue against Q1":                   "[FY2024Q2 FY2024Q1] ",
		"fiscal 2023 and 2024":                         "[FY2023 FY2024] ",
		"Q2 2024 vs 2023":                              "[Q2 2024 Q2 2023] ",
		"Q2 FY24 against the same quarter last year":   "[FY2024Q2 FY2023Q2] ",
		"Q1 2024 vs the previous quarter":              "[Q1 2024 Q4 2023] ",
		"Q2 FY24 against two years earlier":            "[FY2024Q2 FY2022Q2] ",
		"last year and two years ago":                  "[latest year latest year minus 1] ",
		"Q2 FY24 vs Q2 last year":                      "[FY2024Q2 FY2023Q2] ",
		"Q2 this year against Q2 of last year":         "[latest Q2 latest Q2 minus 1] ",
		"Q2 revenue in 2023":                           "[Q2 2023] ",
		"in fiscal 2023, what was Q2 revenue?":         "[FY2023Q2] ",
		"Q1 and Q2 revenue in 2023":                    "[Q1 2023 Q2 2023] ",
		"first-half revenue in 2023 and 2024":          "[H1 2023 H1 2024] ",
		"Q1 revenue from 2022 to 2024":                 "[Q1 2022 Q1 2023 Q1 2024] ",
		"H2 revenue between FY2022 and FY2024":         "[FY2022H2 FY2023H2 FY2024H2] ",
		"Q1 revenue, 2022-2024":                        "[Q1 2022 Q1 2023 Q1 2024] ",
		"compare Q1 revenue in 2022 to 2024":           "[Q1 2022 Q1 2024] ",
		"revenue from Q1 2022 to Q1 2024":              "[Q1 2022 to Q1 2024] ",
		"Q4 revenue against the whole of 2023":         "[Q4 2023 2023] ",
		"Q1 revenue since 2022":                        "[every Q1 since 2022] ",
		"since FY2022, H1 revenue":                     "[every H1 since FY2022] ",
		"Q1 and Q2 revenue after 2021":                 "[every Q1 since 2022 every Q2 since 2022] ",
		"Q1 revenue since two years ago":               "[last 3 Q1s] ",
		"Q1 revenue in FY22-23":                        "[FY2022Q1 FY2023Q1] ",
		"Q1 and Q2 revenue from 2022 to 2023":          "[Q1 2022 Q2 2022 Q1 2023 Q2 2023] ",
		"Q1 revenue in 2022 and Q2 revenue in 2023":    "[Q1 2022 Q2 2023] ",
		"Q4 revenue and the stock's return since 2022": "[latest Q4 since 2022] ",
		"revenue after Q2 2024 earnings":               "[Q2 2024] ",
		"revenue after 2023's fall":                    "[2023] ",
		"holiday quarter revenue in 2023":              "[CY2023Q4] ",
		"holiday quarter 2023 vs 2022":                 "[CY2023Q4 CY2022Q4] ",
		"holiday quarter revenue in FY2024":            "[FY2024] ",
		"Q4 revenue last year":                         "[latest Q4] ",
		"Q2 revenue vs last year":                      "[latest Q2 latest Q2 minus 1] ",
		"Q3 revenue for the last three years":          "[last 3 Q3s] ",
		"TTM revenue as of Q2 2024":                    "[TTM Q2 2024] ",
		"TTM revenue ending June 2024":                 "[TTM ended June 2024] ",
		"YTD revenue in Q3 FY24":                       "[YTD FY2024Q3] ",
		"TTM revenue against revenue in FY2023":        "[TTM FY2023] ",
		"the March quarter in 2024":                    "[quarter ended March 2024] ",
		"revenue through Q3 2024":                      "[YTD Q3 2024] ",
		"compare FY2020 to FY2024":                     "[FY2020 FY2024] ",
		"between FY2023 and Q2 of FY2024":              "[FY2023 FY2024Q2] ",
		"quarterly revenue in 2023":                    "[Q1 2023 to Q4 2023] ",
		"the last 3 years (FY 2022-2024)":              "[FY2022 to FY2024] ",
		"2024 on a calendar basis":                     "[CY2024] ",
		"TTM revenue as of 2025-09-01":                 "[TTM] 2025-09-01",
		"cash as of June 30, 2024":                     "[period ended 2024-06-30] ",
		"debt as of March 10, 2025":                    "[] 2025-03-10",
		"$2000 for 2000 stores":                        "[] ",
	} {
		if q := parser.Parse(text); fmt.Sprint(q.Periods, " ", q.AsOf) != want {
			t.Errorf("%s: got %v %v, want %s", text, q.Periods, q.AsOf, want)
		}
	}
}

func TestPeriodsOfSeparateRequestsStayApart(t *testing.T) {
	for _, text := range []string{"YTD stock return, revenue for Q2 2024", "What is TTM revenue? What was it in 2023?"} {
		if periods := parser.Parse(text).Periods; len(periods) != 2 {
			t.Errorf("%s: got %v, want two periods", text, periods)
		}
	}
}

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"FY2023Q3-FY2024Q1":           "[FY2023Q3 FY2023Q4 FY2024Q1]",
		"last 2 years":                "[latest year minus 1 latest year]",
		"last 2 years through FY2020": "[FY2019 FY2020]",
		"H2 2023 to H1 2024":          "[H2 2023 H1 2024]",
		"since 2021":                  "[since 2021]",
	} {
		if period, _ := query.ParsePeriod(text); fmt.Sprint(period.Expand()) != want {
			t.Errorf("%s: got %v", text, period.Expand())
		}
	}
	// A year of 53 weeks may end in the first days of the next month.
	if period, _ := query.ParsePeriod("year ended 2024-02-03"); period.YearBefore().String() != "year ended January 2023" {
		t.Error(period.YearBefore())
	}
}

func TestParseDate(t *testing.T) {
	for text, want := range map[string]string{
		"2024/6/30": "2024-06-30", "30/06/2024": "2024-06-30", "1st July 2022": "2022-07-01", "20240630": "2024-06-30", "05.06.2024": "2024-06-05",
		"5/6/2024": "", "2024-13-01": "", "February 30, 2024": "", "yesterday": "",
	} {
		if got, err := query.ParseDate(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
