package livefinance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/figures"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

// priceOn cites the price of the day that all the companies share, or else the latest with a note.
func (v *valuer) priceOn(ctx context.Context, day filings.Date) runtime.Evidence {
	quote := v.security.quote.Quote
	if v.day = quote.Date(); v.day == day {
		return v.Price(quote)
	}
	history, err := v.Market.History(ctx, quote.Symbol, day)
	bar, ok := history.CloseOn(day)
	_, jumped := history.Span(market.Window{From: day})
	if ok = ok && err == nil && !errors.Is(jumped, market.ErrUnitJump); ok {
		v.day = bar.Date
	}
	if v.day != day {
		v.note("%s is priced on %s, for want of a close on %s, the date of the others.", v.security.Name(), v.day, day)
	}
	if !ok {
		return v.Price(quote)
	}
	return v.Add(newCloses(v.Report, history).evidence("price", "price", bar.Date, bar.Close), "close of "+bar.Date.String(), history.Source)
}

// marketCap multiplies the price by the filings' count of all share classes.
// Where one price cannot stand for that count, it takes the service's figure.
func (v *valuer) marketCap(ctx context.Context, price runtime.Evidence) (runtime.Evidence, error) {
	quote := v.security.quote.Quote
	shares := v.balance("cover_shares_outstanding")
	if stated := v.balance("shares_outstanding"); shares.Missing() || !stated.Missing() && stated.End > shares.End {
		shares = stated
	}
	unfit := v.unfitCount(ctx, shares)
	if unfit == nil {
		history, _ := v.Market.History(ctx, quote.Symbol, shares.End) // without a history, splits stay unchecked
		splits, checked := history.SplitsBetween(shares.End, quote.Date())
		count, formula := shares.Value, "%s * %s"
		for _, split := range splits {
			count, formula = count.Mul(split.New).Div(split.Old), fmt.Sprintf("%s * %s / %s", formula, split.New, split.Old)
		}
		if unfit = v.contradicted(count, checked || shares.End >= quote.Date()); unfit == nil {
			e := v.result("market_cap", "market value", quote.Currency)
			for _, split := range splits {
				e.Notes = append(e.Notes, fmt.Sprintf("The share count of %s is adjusted for the %s.", v.security.Name(), split))
			}
			return v.Add(Calculated(e, count.Mul(valueOf(price)).Round(0), formula, price, v.addFigure("", shares)), "every share class at this price"), nil
		}
	}
	if !quote.MarketCap.Valid {
		return runtime.Evidence{}, fmt.Errorf("%w, and %s gave no market value", unfit, quote.Source)
	}
	v.note("The market value of %s is %s's, since %v.", v.security.Name(), quote.Source, unfit)
	stated := fromQuote(quote, "market_cap", "market value", quote.MarketCap.Decimal, quote.Currency)
	if v.day == quote.Date() {
		stated.Notes = v.allNotes()
		return v.Add(stated), nil
	}
	stated.Measure = "latest_market_cap"
	latest := v.Input(fromQuote(quote, "latest_price", "latest price", quote.Price, quote.Unit()))
	then := quote.MarketCap.Decimal.Mul(valueOf(price)).DivRound(quote.Price, 0)
	return v.Add(Calculated(v.result("market_cap", "market value", quote.Currency), then, "%s * %s / %s", v.Input(stated), price, latest)), nil
}

// unfitCount says why the quoted price cannot be multiplied by a share count, if it cannot.
func (v *valuer) unfitCount(ctx context.Context, shares *figures.Figure) error {
	if shares.Missing() || !shares.Value.IsPositive() {
		return errors.New("the filings held give no share count")
	}
	if slices.ContainsFunc(shares.Sources(), func(s runtime.Source) bool {
		return strings.Contains(s.Title, "20-F") || strings.Contains(s.Title, "6-K")
	}) {
		return errors.New("a foreign issuer's listed share may stand for several ordinary ones")
	}
	// Berkshire's class A share is worth 1,500 of class B; Alphabet's classes trade within a few percent.
	mostApart := decimal.New(25, 0)
	for _, class := range v.Market.Quotes(ctx, v.security.Company.Tickers...) {
		if class.Err == nil && class.Currency == v.security.quote.Currency && market.PercentChange(class.Price, v.security.quote.Price).Abs().GreaterThan(mostApart) {
			return fmt.Errorf("its share classes %s and %s differ too much in price to be added up", v.security.Symbol, class.Symbol)
		}
	}
	return nil
}

// contradicted reports a count far from the one behind the service's market value. A higher one
// is believed, as services miss unlisted classes, unless a reverse split could explain it.
// With neither that value nor a check for splits, nothing vouches for the count.
func (v *valuer) contradicted(count decimal.Decimal, splitsChecked bool) error {
	quote := v.security.quote.Quote
	switch {
	case !quote.MarketCap.Valid && !splitsChecked:
		return errors.New("splits since the share count in the filings held could not be checked")
	case !quote.MarketCap.Valid:
		return nil
	}
	const fewest, most = 0.85, 1.4
	if ratio := count.Mul(quote.Price).Div(quote.MarketCap.Decimal).InexactFloat64(); ratio < fewest || ratio > most && !splitsChecked {
		return errors.New("the share count in the filings held no longer fits it")
	}
	return nil
}
