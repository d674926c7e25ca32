package market

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Quotes returns a result for each symbol, in any usual spelling, in order.
// Where no source answers it gives the last stored price, marked with its age.
func (c *Client) Quotes(ctx context.Context, symbols ...string) []Result {
	results := make([]Result, len(symbols))
	places := map[string][]int{}
	var wanted []string
	for i, typed := range symbols {
		symbol, err := Symbol(typed)
		if err != nil {
			results[i] = Result{Symbol: typed, Err: err}
		} else if quote, ok := c.quotes.peek(symbol); ok {
			results[i].Quote = quote
		} else if places[symbol] = append(places[symbol], i); len(places[symbol]) == 1 {
			wanted = append(wanted, symbol)
		}
	}
	for symbol, result := range c.fetchQuotes(ctx, wanted) {
		result.Symbol = symbol
		for _, i := range places[symbol] {
			results[i] = result
		}
	}
	return results
}

func (c *Client) fetchQuotes(ctx context.Context, wanted []string) map[string]Result {
	results, failed := map[string]Result{}, map[string]failures{}
	for _, source := range c.sources {
		var unanswered []string
		for i, result := range source.Quotes(ctx, wanted) {
			switch symbol := wanted[i]; {
			case result.Err == nil:
				result.Notes = slices.Clip(result.Notes)
				results[symbol] = result
				c.quotes.put(symbol, quoteLife, result.Quote)
				keep(c.dir, lastPrice, symbol, result.Quote)
			case errors.Is(result.Err, ErrUnknownSymbol):
				results[symbol] = result
			default:
				failed[symbol] = append(failed[symbol], result.Err)
				unanswered = append(unanswered, symbol)
			}
		}
		wanted = unanswered
	}
	for _, symbol := range wanted {
		cause := c.explain(failed[symbol])
		quote, ok := kept[Quote](c.dir, lastPrice, symbol)
		if !ok || !quote.Price.IsPositive() || ctx.Err() != nil {
			results[symbol] = Result{Err: fmt.Errorf("the price of %s is unavailable: %w", symbol, cause)}
			continue
		}
		quote.Stored = true
		quote.Source += " (stored)"
		quote.Notes = slices.Clip(append(quote.Notes, fmt.Sprintf("This is the last stored price, %s old: %v.", age(time.Since(quote.Time)), cause)))
		results[symbol] = Result{Quote: quote}
	}
	return results
}

func age(elapsed time.Duration) string {
	switch {
	case elapsed >= 48*time.Hour:
		return fmt.Sprintf("%d days", int(elapsed.Hours()/24))
	case elapsed >= 2*time.Hour:
		return fmt.Sprintf("%d hours", int(elapsed.Hours()))
	case elapsed >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", int(elapsed.Minutes()))
	}
	return "about a minute"
}
