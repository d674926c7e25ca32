// Package livefinance gives an agent market data as Eino tools: prices, returns,
// statistics, news, estimates and valuations, each value cited with its
// currency, time and source. It places no trades.
package livefinance

import (
	"context"

	"github.com/cloudwego/eino/components/tool"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/figures"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

// A Desk answers questions about the market. Only Market is required; the
// functions are called when a question first needs them.
type Desk struct {
	Market *market.Client
	// Parser knows the companies that are held or in the SEC's directory.
	Parser func(context.Context) (*query.Parser, error)
	// Filings gives filing dates and fiscal calendars.
	Filings func(context.Context) (filings.Holdings, error)
	// Figures reads the filings for get_valuation, which is offered only with it.
	Figures func(context.Context) (*figures.Engine, error)
}

func (d *Desk) parser(ctx context.Context) (*query.Parser, error) {
	if d.Parser == nil {
		return query.NewParser(nil, nil), nil
	}
	return d.Parser(ctx)
}

// Tools returns what an agent needs: live_finance_researcher, which stands for all of [Desk.TypedTools], and get_valuation.
func (d *Desk) Tools() []tool.InvokableTool {
	tools := []tool.InvokableTool{
		runtime.NewTool(ToolName, "Live market data for listed companies, funds and indexes: price, market value and recent returns by default; "+
			"also dividends, splits, key statistics, news, estimates, analysts' ratings, holders and options. Not for figures from filings.",
			runtime.Repeatable, d.Research),
	}
	if d.Figures == nil {
		return tools
	}
	return append(tools, runtime.NewTool(ValuationToolName,
		"P/E, EV/EBITDA, price to sales and free cash flow yield from held filings and one price date, with the bridge to enterprise value.",
		runtime.Repeatable, d.Valuate))
}

// TypedTools returns a tool for each topic, from market_price to market_options, for agents that prefer no plain query.
func (d *Desk) TypedTools() []tool.InvokableTool {
	type arguments struct {
		Symbols   []string `json:"symbols" jsonschema_description:"Tickers or company names"`
		Period    string   `json:"period,omitempty" jsonschema_description:"Such as 6mo, ytd, 2024, since 2024-01-30, or one date"`
		Benchmark string   `json:"benchmark,omitempty" jsonschema_description:"Index or ticker to compare returns with"`
	}
	var tools []tool.InvokableTool
	for _, t := range topics {
		tools = append(tools, runtime.NewTool("market_"+t.name, t.description, runtime.Repeatable, func(ctx context.Context, in arguments) (string, error) {
			return d.Research(ctx, Request{Companies: in.Symbols, Topics: []string{t.name}, Period: in.Period, Benchmark: in.Benchmark})
		}))
	}
	return tools
}

// documentsOf returns the documents held of a security's company, if there are any.
func (d *Desk) documentsOf(ctx context.Context, security Security) ([]filings.Header, error) {
	if d.Filings == nil || security.Company.ID == 0 {
		return nil, nil
	}
	library, err := d.Filings(ctx)
	if err != nil {
		return nil, err
	}
	return library.Documents(ctx, security.Company.ID)
}
