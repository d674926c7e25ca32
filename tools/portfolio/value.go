package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/tools/livefinance/market"
)

// A stake is one account's position, with its quote.
type stake struct {
	Position
	account *Account
	quote   market.Result
	// costDoubt says why the position's costs may have been misread.
	costDoubt error
}

// Value prices accounts. What cannot be priced is listed with the reason, and never counted as zero.
func Value(ctx context.Context, prices *market.Client, accounts []Account) Valuation {
	var stakes []stake
	var symbols []string
	var asked []int
	for i, account := range accounts {
		for _, position := range account.Positions {
			s := stake{Position: position, account: &accounts[i]}
			switch {
			case position.Notional:
				s.quote.Err = errors.New("a future's or CFD's notional amount is not owned")
			case position.Unlisted:
				s.quote.Err = errors.New("it has no ticker to quote")
			case market.IsUSListing(s.Symbol) && s.Currency != "USD":
				s.quote.Err = fmt.Errorf("it is held in %s, and the ticker without its exchange (as in SAP.DE) means a US listing", s.Currency)
			default:
				symbols, asked = append(symbols, position.Symbol), append(asked, len(stakes))
			}
			stakes = append(stakes, s)
		}
	}
	for i, result := range prices.Quotes(ctx, symbols...) {
		if cause := errors.Unwrap(result.Err); cause != nil && !errors.Is(cause, market.ErrUnknownSymbol) {
			result.Err = cause // without the symbol, holdings that failed alike share one note
		}
		stakes[asked[i]].quote = result
	}
	doubtCosts(ctx, prices, stakes)
	holdings := market.Each(stakes, func(s stake) Holding { return s.value(ctx, prices) })
	valuation := Valuation{Holdings: merge(holdings)}
	valuation.addUp(accounts)
	return valuation
}

// heldOn returns the day on which the export's quantities were true, as far as is known.
func (s stake) heldOn() filings.Date {
	return cmp.Or(s.account.AsOf, filings.DateOf(s.account.Imported))
}

func (s stake) value(ctx context.Context, prices *market.Client) Holding {
	h := Holding{Symbol: s.Symbol, Unlisted: s.Unlisted, Notional: s.Notional, Accounts: []string{s.account.Name}, AsOf: s.account.AsOf}
	if s.account.Stale != "" {
		h.Notes = append(h.Notes, s.account.Stale)
	}
	if h.NoCost = cmp.Or(s.settleCurrency(), s.costDoubt); s.costDoubt != nil {
		s.Trades = scaled(s.Position, decimal.NullDecimal{}).Trades // a doubtful price must not say which splits a trade has had
	}
	if s.quote.Stored && s.Price.Valid && s.account.AsOf >= s.quote.Date() {
		s.quote.Err = errors.New("no market service answers")
	}
	h.Name, h.Currency, h.Trades = cmp.Or(s.quote.Name, s.Name), s.Currency, s.Trades

	// A price is set only against a quantity that is known to be on its share basis.
	position, unpriced := s.Position, s.quote.Err
	if unpriced == nil {
		rebased, notes, doubt := s.inTodaysShares(ctx, prices)
		if unpriced = doubt; doubt == nil {
			position, h.Notes = rebased, append(h.Notes, notes...)
		}
	}
	asTraded := unpriced != nil && s.mayHaveSplitBeforeExport(prices)
	h.Lots, h.NoQuantity = position.openLots()
	if asTraded && h.NoQuantity == nil {
		if position.sellsAtHalfItsCost() {
			h.Lots, h.NoQuantity = nil, errors.New("a sale's price suggests a split since a purchase, and splits could not be checked")
		} else {
			h.Notes = append(h.Notes, "the quantity and cost are as traded, with no split applied")
		}
	}
	if h.NoQuantity != nil {
		h.NoCost, h.NoValue = h.NoQuantity, h.NoQuantity
		return h
	}
	if h.NoCost == nil && !costOf(h.Lots).Valid {
		h.NoCost = fmt.Errorf("the account %s does not give the cost of all its shares", s.account.Name)
	}
	switch {
	case h.Sold():
	case unpriced == nil:
		h.Quote, h.Value = &s.quote.Quote, known(h.Quantity().Mul(s.quote.Price))
	case asTraded || s.Notional || s.Currency == "" || !s.Value.Valid && (s.Unlisted || !s.Price.Valid):
		if h.NoValue = unpriced; s.quote.Err == nil {
			h.Quote = &s.quote.Quote
		}
	default:
		s.valueFromExport(&h, unpriced)
	}
	return h
}

// mayHaveSplitBeforeExport reports whether even the export's own price could be on another share basis than its trades.
func (s stake) mayHaveSplitBeforeExport(prices *market.Client) bool {
	return s.FromTrades && !s.Unlisted && slices.ContainsFunc(s.Trades, func(trade Trade) bool {
		return trade.Date != 0 && trade.Date < s.heldOn() && !prices.Unsplit(s.Symbol, trade.Date, s.heldOn())
	})
}

// settleCurrency gives a position without a currency its listing's, and refuses
// a quote in another. It returns why the cost cannot be used, if it cannot.
func (s *stake) settleCurrency() error {
	switch quoted := s.quote.Err == nil; {
	case !quoted && s.Currency == "":
		return errors.New("its currency is not known without a quote; add a Currency column")
	case !quoted:
	case s.Currency != "" && s.Currency != s.quote.Currency:
		s.quote = market.Result{Err: fmt.Errorf("it is held in %s and quoted in %s", s.Currency, s.quote.Currency)}
	case s.Currency == "":
		if s.Currency = s.quote.Currency; s.quote.Scale == 0 {
			return nil
		}
		if s.account.Layout != Yahoo {
			s.Trades = scaled(s.Position, decimal.NullDecimal{}).Trades
			return fmt.Errorf("it is quoted in hundredths of %s, and the sheet does not say which unit its cost is in; add a Currency column (GBP or GBp for London)", s.Currency)
		}
		s.Position = scaled(s.Position, known(decimal.New(1, s.quote.Scale))) // Yahoo's export is in the unit quoted
	}
	return nil
}

// scaled multiplies a position's amounts by a factor, or forgets them if it is unknown.
func scaled(p Position, factor decimal.NullDecimal) Position {
	scale := func(amount decimal.NullDecimal) decimal.NullDecimal {
		if !amount.Valid {
			return amount
		}
		return times(factor, amount.Decimal)
	}
	p.Lots, p.Trades, p.Price, p.Value = slices.Clone(p.Lots), slices.Clone(p.Trades), scale(p.Price), scale(p.Value)
	for i, lot := range p.Lots {
		p.Lots[i].Cost = scale(lot.Cost)
	}
	for i, trade := range p.Trades {
		p.Trades[i].Price, p.Trades[i].Cost = scale(trade.Price), scale(trade.Cost)
	}
	return p
}

func (s stake) valueFromExport(h *Holding, cause error) {
	dated := "imported on " + s.heldOn().String()
	if s.account.AsOf != 0 {
		dated = "of " + s.account.AsOf.String()
	}
	h.Notes = append(h.Notes, fmt.Sprintf("valued as in the export %s, since %v", dated, cause))
	if h.Value = s.Value; !h.Value.Valid || s.FromTrades {
		h.Value = times(s.Price, h.Quantity())
	}
	if s.Price.Valid && !s.Unlisted {
		h.Quote = &market.Quote{
			Symbol: s.Symbol, Source: string(s.account.Layout) + " export",
			Currency: s.Currency, Price: s.Price.Decimal, Time: s.heldOn().Time(), Stored: true,
		}
	}
}
