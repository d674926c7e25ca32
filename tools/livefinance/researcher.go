package livefinance

import (
	"context"

	"example.com/tickmark/tools/livefinance/market"
)

// ToolName is the name of the tool that takes a plain query.
const ToolName = "live_finance_researcher"

const (
	mostSecurities = 25
	longestQuery   = 2000
)

// A Request is the arguments of live_finance_researcher. The optional fields override what the query says.
type Request struct {
	Query     string   `json:"query" jsonschema_description:"What to find, naming the companies or tickers"`
	Companies []string `json:"companies,omitempty" jsonschema_description:"Names or tickers"`
	Topics    []string `json:"topics,omitempty" jsonschema_description:"Any of price, performance, history (dividends, splits), statistics, news, estimates, recommendations, outlook (the last three), holders, options"`
	Period    string   `json:"period,omitempty" jsonschema_description:"Such as 6mo, ytd, 5y, 2024, FY2024Q2, since 2024-01-30, since last 10-K, 2024-01-02 to 2024-06-28; one date for its close or an option expiry"`
	Benchmark string   `json:"benchmark,omitempty" jsonschema_description:"Index or ticker to compare returns with"`
}

// A question is a request, read.
type question struct {
	securities []Security
	topics     []topic
	period     period
	benchmark  *Security
}

// Research answers a request. A part that fails is reported as a gap; only a request that cannot be read is an error.
func (d *Desk) Research(ctx context.Context, request Request) (string, error) {
	asked, err := d.read(ctx, request)
	if err != nil {
		return "", err
	}
	securities := d.quoteAll(ctx, asked.securities)
	sections := market.Each(securities, func(security quoted) []section {
		if security.missing() {
			return []section{gap("price", "market data", security.quote.Err)}
		}
		return market.Each(asked.topics, func(t topic) section { return t.fetch(d, ctx, security, asked) })
	})
	report := NewReport(ctx)
	for i, security := range securities {
		report.About(security.Security)
		for _, write := range sections[i] {
			write(report)
		}
	}
	return report.String(), ctx.Err()
}
