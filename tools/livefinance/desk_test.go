package livefinance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance"
	"example.com/tickmark/tools/livefinance/market"
	"example.com/tickmark/tools/livefinance/markettest"
)

func deskOn(t *testing.T, server *markettest.Server) *livefinance.Desk {
	t.Helper()
	yahoo, err := market.Yahoo(market.Access{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return &livefinance.Desk{Market: market.NewClient(t.TempDir(), yahoo)}
}

func research(t *testing.T, desk *livefinance.Desk, request livefinance.Request) markettest.Answer {
	t.Helper()
	return markettest.Call(t, desk.Tools()[0], request)
}

func TestPlainQueryGivesPriceValueAndRecentPerformance(t *testing.T) {
	got := research(t, deskOn(t, markettest.New(t)), livefinance.Request{Query: "Microsoft's Q2 2024 revenue and current stock performance"})
	got.Want("price", "500 USD/share")
	got.Want("change_percent", "-2.3438 percent")
	got.Want("market_cap", "3700000000000 USD")
	got.Want("price_return", "11.1111 percent", "11.1111 percent", "25 percent", "25 percent", "25 percent")
	got.Want("total_return", "26.2626 percent")
	price := got.Of("price")[0]
	if price.Subject != "Microsoft Corporation" || !slices.Contains(price.Aliases, "MSFT") || price.End != "2025-06-13" ||
		!price.AsOf.Equal(markettest.Now) || price.Source.Title != "Yahoo Finance" || price.Standing != runtime.Verified {
		t.Errorf("price evidence = %+v", price)
	}
	if year := got.Of("price_return")[4]; year.Period != "1 year" || year.Start != "2024-06-13" || len(year.Inputs) != 2 {
		t.Errorf("one-year return = %+v", year)
	}
	got.Says("price: $500.00 [E1.1] (2025-06-13 16:00 EDT; Yahoo Finance)")
}

func TestQueriesAreRead(t *testing.T) {
	server := markettest.New(t, append(markettest.Usual(),
		markettest.Listing{Symbol: "OCDO.L", Name: "Ocado Group plc", Currency: "GBp", Price: 300, Previous: 290},
		markettest.Listing{Symbol: "QQQ", Name: "Invesco QQQ Trust", Price: 530, Previous: 520},
		markettest.Listing{Symbol: "GOOG", Name: "Alphabet Inc.", Price: 171, Previous: 170},
		markettest.Listing{Symbol: "MMM", Name: "3M Company", Price: 140, Previous: 139},
		markettest.Listing{Symbol: "SPGI", Name: "S&P Global Inc.", Price: 500, Previous: 499},
		markettest.Listing{Symbol: "NDAQ", Name: "Nasdaq, Inc.", Price: 85, Previous: 84},
		markettest.Listing{Symbol: "EURUSD=X", Name: "EUR/USD", Price: 1.15, Previous: 1.14})...)
	for query, want := range map[string]string{
		"AAPL":                                 "AAPL: price price_return",
		"tesla stock price":                    "TSLA: price price_return",
		"Compare Apple, NVDA and brk.b":        "AAPL NVDA BRK-B: price price_return",
		"ocado share price":                    "OCDO.L: price",
		"How is OCDO.L doing?":                 "OCDO.L: price",
		"price of QQQ and GOOG in USD":         "QQQ GOOG: price",
		"prices of MSFT OCDO.L QQQ":            "MSFT QQQ OCDO.L: price price_return",
		"EURUSD=X":                             "EURUSD=X: price",
		"How has the S&P 500 done this year?":  "^GSPC: price price_return",
		"Did Tesla beat the market?":           "TSLA: price price_return excess_return",
		"S&P Global stock price":               "SPGI: price",
		"Nasdaq, Inc. news":                    "NDAQ: price news",
		"3M stock performance":                 "MMM: price",
		"What is the price of 3M":              "MMM: price",
		"Compare Apple and 3M":                 "AAPL MMM: price price_return",
		"Apple 3M return":                      "AAPL: price price_return",
		"1M and 3M returns of Apple":           "AAPL: price price_return",
		"Tesla news":                           "TSLA: price news",
		"What do analysts say about Apple?":    "AAPL: price analyst_rating",
		"When does Nvidia report earnings?":    "NVDA: price eps_estimate",
		"Microsoft P/E and dividend yield":     "MSFT: price dividend pe_trailing",
		"Should I sell my Tesla stock?":        "TSLA: price price_return eps_estimate analyst_rating news",
		"Apple (NASDAQ: AAPL) latest quote":    "AAPL: price price_return",
		"NVDA dividends and splits since 2024": "NVDA: price dividend",
	} {
		got := research(t, deskOn(t, server), livefinance.Request{Query: query})
		var symbols, measures []string
		for _, price := range got.Of("price") {
			symbols = append(symbols, price.Aliases[:min(1, len(price.Aliases))]...)
		}
		for measure := range strings.FieldsSeq("price price_return excess_return dividend pe_trailing eps_estimate analyst_rating news") {
			if slices.ContainsFunc(got.Of(measure), func(e runtime.Evidence) bool { return e.Kind != runtime.KindGap }) {
				measures = append(measures, measure)
			}
		}
		if read := strings.Join(symbols, " ") + ": " + strings.Join(measures, " "); read != want {
			t.Errorf("%q was read as %q, want %q\n%s", query, read, want, got.Text)
		}
	}
}

func TestPeriodsStartFromTheRightClose(t *testing.T) {
	desk := deskOn(t, markettest.New(t))
	for period, want := range map[string]string{
		"5d": "2025-06-06 2025-06-13", "1d": "2025-06-12 2025-06-13", "6mo": "2024-12-13 2025-06-13", "3 months": "2025-03-13 2025-06-13",
		"the past two years": "2023-06-13 2025-06-13", "YTD": "2024-12-31 2025-06-13", "max": "2020-01-02 2025-06-13", "TTM": "2024-06-13 2025-06-13",
		"2024": "2023-12-29 2024-12-31", "Q3 2024": "2024-06-28 2024-09-30", "2025": "2024-12-31 2025-06-13", "since 2023": "2022-12-30 2025-06-13",
		"since January 30, 2024": "2024-01-30 2025-06-13", "in March 2024": "2024-02-29 2024-03-29", "2024-01-06 to 2024-06-30": "2024-01-05 2024-06-28",
		"10y": "gap", "since 2030-01-01": "gap", "FY2024": "gap", "since last 10-K": "gap",
	} {
		for _, request := range []livefinance.Request{{Query: "AAPL", Period: period}, {Query: "AAPL return " + period}} {
			if request.Period == "" && (period == "max" || period == "TTM") {
				continue
			}
			returns := research(t, desk, request).Of("price_return")
			got := returns[0].Start + " " + returns[0].End
			if returns[0].Kind == runtime.KindGap {
				got = "gap"
			}
			if got != want || len(returns) != 1 {
				t.Errorf("%+v gave %d returns over %s (%s), want %s", request, len(returns), got, returns[0].Text, want)
			}
		}
	}
}

func TestAWordThatStartsLikeAMonthIsNone(t *testing.T) {
	got := research(t, deskOn(t, markettest.New(t)), livefinance.Request{Query: "AAPL return during market 2024"}).Of("price_return")[0]
	if got.Start != "2023-12-29" || got.End != "2024-12-31" {
		t.Errorf("the return is from %s to %s, want all of 2024", got.Start, got.End)
	}
}

func TestCloseOnADay(t *testing.T) {
	got := research(t, deskOn(t, markettest.New(t)), livefinance.Request{Query: "Nvidia's price on June 2, 2024"})
	if day := got.Of("close")[0]; day.End != "2024-05-31" || day.Value != "75" {
		t.Errorf("the close in force on a Sunday = %+v", day)
	}
	got.Says("adjusted for the 10-for-1 split of 2024-06-10")
}

func TestReturnAgainstAnIndex(t *testing.T) {
	got := research(t, deskOn(t, markettest.New(t)), livefinance.Request{Query: "Tesla vs the S&P 500 over the last year"})
	got.Want("price_return", "25 percent", "10 percent")
	got.Want("excess_return", "15 percentage points")
	if index := got.Of("price_return")[1]; index.Subject != "S&P 500" {
		t.Errorf("the index's return is about %q", index.Subject)
	}
}

func TestM1HundredfoldJumpIsFlaggedAndNoReturn(t *testing.T) {
	desk := deskOn(t, markettest.New(t,
		markettest.Listing{Symbol: "AAA.L", Name: "Aaa plc", Currency: "GBp", Price: 330, Previous: 300, Closes: map[string]float64{"2024-01-02": 3, "2025-04-01": 300}},
		markettest.Listing{Symbol: "BBB.L", Name: "Bbb plc", Currency: "GBp", Price: 330, Previous: 3.2, Closes: map[string]float64{"2024-01-02": 300}}))
	got := research(t, desk, livefinance.Request{Companies: []string{"AAA.L"}})
	got.Want("price", "3.3 GBP/share")
	got.Want("price_return", "10 percent", "gap")
	got.Says("jump about 100-fold on 2025-04-01")

	got = research(t, desk, livefinance.Request{Companies: []string{"BBB.L"}, Period: "1y", Topics: []string{"price", "performance", "history"}})
	got.Want("change_percent")
	got.Want("price_return", "10 percent")
	got.Want("period_high", "gap")
	got.Says("jump back")
}

func TestM5UnknownNamesAreGapsBesideTheRest(t *testing.T) {
	server := markettest.New(t, append(markettest.Usual(), markettest.Listing{Symbol: "ZEPH", Name: "Zephyr Hospitality Trust", Price: 9, Previous: 9})...)
	got := research(t, deskOn(t, server), livefinance.Request{Companies: []string{"NOSUCH", "Zephyr", "MSFT", "Microsoft"}, Topics: []string{"price", "news"}})
	got.Want("price", "gap", "gap", "500 USD/share")
	got.Says("NOSUCH is unknown or delisted", `no listed company is called "Zephyr"`, "Zephyr Hospitality Trust (ZEPH)")
	if asked := server.Requests("/v7/finance/quote"); len(asked) != 1 {
		t.Errorf("quotes took %d requests, want one for all", len(asked))
	}
}

func TestOptionalPartsFailAlone(t *testing.T) {
	server := markettest.New(t)
	for _, path := range []string{"/v8", "/v10", "/v1/finance"} {
		server.Reply(path, 404, "404 page not found")
	}
	got := research(t, deskOn(t, server), livefinance.Request{Query: "Tesla price, performance and outlook"})
	got.Want("price", "300 USD/share")
	for _, measure := range []string{"price_return", "eps_estimate", "analyst_rating", "news"} {
		got.Want(measure, "gap")
	}
}

func TestOutlookAndTypedTools(t *testing.T) {
	desk := deskOn(t, markettest.New(t))
	got := research(t, desk, livefinance.Request{Companies: []string{"Tesla"}, Topics: []string{"Outlook"}})
	got.Want("analysts_buy", "15 analysts")
	got.Want("price_target_mean", "330 USD/share")
	got.Want("eps_estimate", "0.44 USD/share")
	got.Says("next earnings date: 2025-07-23", "hold, on a scale", "opens a new plant")
	if len(got.Of("news")) != 1 || got.Of("eps_estimate")[0].Standing != runtime.Estimate || got.Of("news")[0].Standing != runtime.Reported {
		t.Errorf("news or standings are wrong:\n%s", got.Text)
	}
	for _, typed := range desk.TypedTools() {
		if info, _ := typed.Info(t.Context()); info.Name == "market_history" {
			got = markettest.Call(t, typed, map[string]any{"symbols": []string{"NVDA"}, "period": "2024"})
		}
	}
	if split := got.Of("split"); len(split) != 1 || !decimal.RequireFromString(split[0].Value).Equal(decimal.New(10, 0)) {
		t.Errorf("market_history gave\n%s", got.Text)
	}
}

func TestUnreadableRequestsSayWhy(t *testing.T) {
	desk := deskOn(t, markettest.New(t))
	for want, request := range map[string]livefinance.Request{
		"no company or ticker":   {Query: "what is the price?"},
		`no topic "gossip"`:      {Query: "MSFT", Topics: []string{"gossip"}},
		`"soonish" is no period`: {Query: "MSFT", Period: "soonish"},
		"not after its start":    {Query: "MSFT", Period: "2024-06-01 to 2024-01-01"},
		"the limit is 25":        {Companies: slices.Repeat([]string{"A"}, 26)},
		"longer than":            {Query: strings.Repeat("MSFT ", 1000)},
	} {
		if _, err := desk.Research(t.Context(), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}
