package livefinance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/tools/livefinance/market"
)

// A Security is a company, fund or index that a question names.
type Security struct {
	// Asked is the name or ticker as it was given.
	Asked  string
	Symbol string
	// Company has at least a name once the security has been quoted.
	Company filings.Company
	// Err says why Asked has no symbol.
	Err error
}

// Name returns the best name known for the security.
func (s Security) Name() string { return cmp.Or(s.Company.Name, s.Symbol, s.Asked) }

func (s Security) aliases() []string {
	var aliases []string
	for _, alias := range slices.Concat([]string{s.Symbol}, s.Company.Tickers, []string{s.Asked}) {
		if alias != "" && alias != s.Name() && !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	return aliases
}

// Resolve finds the security that a name, ticker or CIK means: among known
// companies first, then by the service's search. It never settles for a near match.
func (d *Desk) Resolve(ctx context.Context, asked string) Security {
	asked = strings.TrimSpace(asked)
	for _, index := range indexes() {
		if asked != "" && index.pattern.FindString(asked) == asked {
			return index.security(asked)
		}
	}
	parser, err := d.parser(ctx)
	if err != nil {
		return Security{Asked: asked, Err: err}
	}
	symbol, notSymbol := market.Symbol(asked)
	company, err := parser.Company(asked)
	switch {
	case err == nil:
		return d.listed(ctx, company, asked)
	case !errors.Is(err, query.ErrUnknownCompany):
		return Security{Asked: asked, Err: err}
	case query.Symbol(asked) != "":
		return Security{Asked: asked, Symbol: query.Symbol(asked)}
	case notSymbol == nil && asked == strings.ToUpper(asked):
		return Security{Asked: asked, Symbol: symbol}
	}
	found, err := d.Market.Find(ctx, asked)
	// "Ford" is a name, and must not be taken for the ticker FORD; "qqq" can only be a ticker.
	if err != nil && notSymbol == nil && asked == strings.ToLower(asked) {
		return Security{Asked: asked, Symbol: symbol}
	}
	return Security{Asked: asked, Symbol: found.Symbol, Company: filings.Company{Name: found.Name}, Err: err}
}

// listed picks a known company's symbol: the share class that was asked for, else its main one.
func (d *Desk) listed(ctx context.Context, company filings.Company, asked string) Security {
	security := Security{Asked: asked, Company: company}
	switch typed, _ := market.Symbol(asked); {
	case slices.Contains(company.Tickers, typed):
		security.Symbol = typed
	case len(company.Tickers) > 0:
		security.Symbol, security.Err = market.Symbol(company.Tickers[0])
	case query.Symbol(company.Name) != "":
		security.Symbol = query.Symbol(company.Name)
	default:
		found, err := d.Market.Find(ctx, company.Name)
		if security.Symbol = found.Symbol; err != nil {
			security.Err = fmt.Errorf("its documents give no ticker, and %w", err)
		}
	}
	return security
}

func (d *Desk) resolveAll(ctx context.Context, names []string) ([]Security, error) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.TrimSpace(name) == "" })
	switch {
	case len(names) == 0:
		return nil, errors.New("no company or ticker is named; list them in companies")
	case len(names) > mostSecurities:
		return nil, fmt.Errorf("%d companies are named, and the limit is %d a call", len(names), mostSecurities)
	}
	return market.Each(names, func(name string) Security { return d.Resolve(ctx, name) }), nil
}

// A quoted security has been asked for its price. Its quote's Err says why it has none.
type quoted struct {
	Security
	quote market.Result
}

// missing reports that nothing more can be asked about the security.
func (q quoted) missing() bool {
	return q.Err != nil || errors.Is(q.quote.Err, market.ErrUnknownSymbol)
}

// quoteAll prices securities in one request, once each, and names those that had only a symbol.
func (d *Desk) quoteAll(ctx context.Context, securities []Security) []quoted {
	var all []quoted
	var symbols []string
	for _, security := range securities {
		if security.Err != nil || !slices.Contains(symbols, security.Symbol) {
			all = append(all, quoted{Security: security, quote: market.Result{Err: security.Err}})
			symbols = append(symbols, security.Symbol)
		}
	}
	for i, result := range d.Market.Quotes(ctx, symbols...) {
		if all[i].Err == nil {
			all[i].quote = result
			all[i].Company.Name = cmp.Or(all[i].Company.Name, result.Name)
		}
	}
	return all
}
