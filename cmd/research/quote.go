package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/tools/livefinance"
	"example.com/tickmark/tools/livefinance/market"
)

func init() {
	register(&cli.Command{
		Name:      "quote",
		Usage:     "show the latest prices, and a chart for --range",
		ArgsUsage: "SYMBOL…",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "range", Usage: "chart the closes over `PERIOD`: 5d, 1mo, 6mo, ytd, 5y, max, 2024, \"since 2024-01-30\""},
		},
		Action: inWorkspace(showQuotes),
	})
}

type quoteRow struct {
	Symbol        string              `json:"symbol"`
	Name          string              `json:"name,omitempty"`
	Price         decimal.NullDecimal `json:"price"`
	Currency      string              `json:"currency,omitempty"`
	ChangePercent *json.Number        `json:"change_percent"`
	MarketCap     decimal.NullDecimal `json:"market_cap,omitzero"`
	AsOf          time.Time           `json:"as_of,omitzero"`
	Source        string              `json:"source,omitempty"`
	Stored        bool                `json:"stored,omitempty"`
	Notes         []string            `json:"notes,omitempty"`
	Closes        []market.Bar        `json:"closes,omitempty"`
	Error         string              `json:"error,omitempty"`
}

// A charted quote has the closes of --range, or the reason why not.
type charted struct {
	market.Result
	span    market.Span
	spanErr error
}

func showQuotes(c *cli.Context, w *workspace.Workspace) error {
	symbols := strings.FieldsFunc(strings.Join(c.Args().Slice(), ","), func(r rune) bool { return r == ',' })
	if len(symbols) == 0 {
		return usageError("name at least one symbol, as in: research quote MSFT AAPL")
	}
	window, err := livefinance.Window(c.String("range"))
	if c.IsSet("range") && err != nil {
		return usageError("--range: %v", err)
	}
	desk, err := w.Market(c.Context)
	if err != nil {
		return err
	}
	quotes := market.Each(desk.Market.Quotes(c.Context, symbols...), func(result market.Result) charted {
		quote := charted{Result: result}
		if meant := query.Symbol(result.Symbol); result.Err != nil && meant != "" && meant != result.Symbol {
			quote.Err = fmt.Errorf("%w (the ticker of that company is %s)", result.Err, meant)
		}
		if c.IsSet("range") && result.Err == nil {
			history, err := desk.Market.History(c.Context, result.Symbol, window.Start(result.Date()))
			if err == nil {
				quote.span, err = history.Span(window)
			}
			if err != nil {
				quote.spanErr = fmt.Errorf("no chart of %s: %w", result.Symbol, err)
			}
		}
		return quote
	})
	var failures []error
	for _, quote := range quotes {
		failures = append(failures, quote.Err, quote.spanErr)
	}
	if c.Bool("json") {
		return errors.Join(printJSON(c.App.Writer, quoteRows(quotes)), errors.Join(failures...))
	}
	quotes = slices.DeleteFunc(quotes, func(quote charted) bool { return quote.Err != nil })
	return errors.Join(printQuotes(c.App.Writer, quotes, window.Label), errors.Join(failures...))
}

func quoteRows(quotes []charted) (rows []quoteRow) {
	for _, quote := range quotes {
		row := quoteRow{
			Symbol: quote.Symbol, Name: quote.Name, Price: decimal.NullDecimal{Decimal: quote.Price, Valid: quote.Err == nil},
			Currency: quote.Currency, MarketCap: quote.MarketCap, AsOf: quote.Time,
			Source: quote.Source, Stored: quote.Stored, Notes: quote.Notes, Closes: quote.span.Bars,
		}
		if change := quote.ChangePercent(); change.Valid {
			row.ChangePercent = new(json.Number(change.Decimal.String()))
		}
		if err := errors.Join(quote.Err, quote.spanErr); err != nil {
			row.Error = err.Error()
		}
		rows = append(rows, row)
	}
	return rows
}

func printQuotes(out io.Writer, quotes []charted, period string) error {
	if len(quotes) == 0 {
		return nil
	}
	var rows [][]string
	var sources, notes []string
	for _, quote := range quotes {
		value := ""
		if quote.MarketCap.Valid {
			value = amount.Brief(quote.MarketCap.Decimal, quote.Currency)
		}
		rows = append(rows, []string{quote.Symbol, quote.Name, quote.PriceText(quote.Price), signedPercent(quote.ChangePercent()), value, quote.When()})
		sources = append(sources, quote.Source)
		for _, note := range quote.Notes {
			if slices.ContainsFunc(quotes, func(other charted) bool { return !slices.Contains(other.Notes, note) }) {
				note = quote.Symbol + ": " + note
			}
			notes = lists.AppendNew(notes, note)
		}
	}
	if err := terminal.Table(out, []string{"SYMBOL", "NAME", "PRICE", "DAY", "MARKET VALUE", "AS OF"}, rows, 2, 3, 4); err != nil {
		return err
	}
	for _, quote := range quotes {
		if len(quote.span.Bars) > 0 {
			if err := printChart(out, quote, period); err != nil {
				return err
			}
		}
	}
	slices.Sort(sources)
	lines := append([]string{"\nSource: " + strings.Join(slices.Compact(sources), ", ")}, notes...)
	_, err := fmt.Fprintln(out, terminal.Text(strings.Join(lines, "\n")))
	return err
}

func printChart(out io.Writer, quote charted, period string) error {
	first, last := quote.span.First(), quote.span.Last()
	change := decimal.NewNullDecimal(market.PercentChange(first.Close, last.Close))
	fmt.Fprintf(out, "\n%s, %s (%d closes): %s to %s, %s\n", quote.Symbol, period, len(quote.span.Bars),
		terminal.Line(quote.PriceText(first.Close)), terminal.Line(quote.PriceText(last.Close)), signedPercent(change))
	if len(quote.span.Jumps) > 0 {
		fmt.Fprintf(out, "The closes jump about 100-fold on %s and later jump back: a fault in the data.\n", quote.span.Jumps[0])
	}
	chart := terminal.Chart{
		First: first.Date.String(), Last: last.Date.String(),
		Label: func(price float64) string { return quote.PriceText(decimal.NewFromFloat(price)) },
	}
	for _, bar := range quote.span.Bars {
		chart.Points = append(chart.Points, terminal.Point{X: float64(bar.Date), Y: bar.Close.InexactFloat64()})
	}
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	return chart.Draw(out, min(width, 110))
}

func signedPercent(change decimal.NullDecimal) string {
	switch {
	case !change.Valid:
		return ""
	case change.Decimal.IsPositive():
		return "+" + change.Decimal.StringFixed(2) + "%"
	}
	return change.Decimal.StringFixed(2) + "%"
}
