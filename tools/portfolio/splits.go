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

// afterSplits returns what a number of shares became.
func afterSplits(quantity decimal.Decimal, splits []market.Split) decimal.Decimal {
	for _, split := range splits {
		quantity = quantity.Mul(split.New).DivRound(split.Old, places)
	}
	return quantity
}

func ratioOf(splits []market.Split) float64 {
	return afterSplits(decimal.New(1, 0), splits).InexactFloat64()
}

// A rebasing puts one position on the share basis of a quote.
type rebasing struct {
	history market.History
	through filings.Date
	notes   []string
	// doubt says why the result may still be on another basis.
	doubt error
}

var (
	errUnchecked  = errors.New("splits could not be checked for want of a price history, so the quantity and the price may be on different share bases")
	errPriceOlder = errors.New("the stored price is older than the quantity, and a split may lie between them")
)

func (r *rebasing) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

// splitsAfter returns the splits since a day, and has a doubt if some of that time cannot be checked.
func (r *rebasing) splitsAfter(day filings.Date) []market.Split {
	if day == 0 || day >= r.through {
		return nil
	}
	splits, complete := r.history.SplitsBetween(day, r.through)
	if !complete {
		r.doubt = errUnchecked
	}
	return splits
}

func (r *rebasing) applied(splits []market.Split) {
	for _, split := range splits {
		r.note("the quantity and cost per share are adjusted for the %s", split)
	}
}

// rebase returns the position with its lots, which date from heldOn, and the trades that make it up, in today's shares.
func (r *rebasing) rebase(p Position, heldOn filings.Date) Position {
	p.Lots = slices.Clone(p.Lots)
	for i, lot := range p.Lots {
		splits := r.splitsAfter(heldOn)
		p.Lots[i].Quantity = afterSplits(lot.Quantity, splits)
		r.applied(splits)
	}
	if !p.FromTrades {
		return p
	}
	p.Trades = slices.Clone(p.Trades)
	for i, trade := range p.Trades {
		splits := r.unapplied(trade, r.splitsAfter(cmp.Or(trade.Date, heldOn)))
		p.Trades[i].Quantity = afterSplits(trade.Quantity, splits)
		r.applied(splits)
	}
	return p
}

// unapplied drops the splits that a trade's own price shows to be in its numbers
// already, as when someone has restated an old purchase by hand.
func (r *rebasing) unapplied(trade Trade, splits []market.Split) []market.Split {
	bar, ok := r.history.CloseOn(trade.Date)
	if !ok || !trade.Price.Decimal.IsPositive() {
		if trade.Date != 0 && len(splits) > 0 {
			r.doubt = fmt.Errorf("no price shows whether the trade of %s is counted in shares from before or after the %s", trade.Date, splits[0])
		}
		return splits
	}
	misfit := func(left []market.Split) float64 {
		return distance(trade.Price.Decimal.InexactFloat64(), bar.Close.InexactFloat64()*ratioOf(left))
	}
	// A day's own range can hide a small stock dividend, so restating must fit clearly better.
	const margin = 0.1
	best := splits
	for done := range splits {
		if left := splits[done+1:]; misfit(left)+margin < misfit(best) {
			best = left
		}
	}
	return best
}

// dateByPrice dates an undated export: the latest day that closed near its price, as shares then were.
// If none did, its date matters only where there has been a split since the earliest it could have.
func (r *rebasing) dateByPrice(price decimal.Decimal, earliest filings.Date) filings.Date {
	const near = 0.05
	for _, bar := range slices.Backward(r.history.Bars) {
		splits, _ := r.history.SplitsBetween(bar.Date, r.through)
		if distance(price.InexactFloat64(), bar.Close.InexactFloat64()*ratioOf(splits)) < near {
			return bar.Date
		}
	}
	if splits := r.splitsAfter(earliest); len(splits) > 0 {
		r.doubt = fmt.Errorf("the export has no date, and its price does not show whether it is from before or after the %s", splits[len(splits)-1])
	}
	return r.through
}

// inTodaysShares applies the splits since each trade and since the export, asking for history only where one could hide.
// Its error says why the quantity cannot be put on the quote's share basis.
func (s stake) inTodaysShares(ctx context.Context, prices *market.Client) (Position, []string, error) {
	const recent, undatedReach, smallMove = 31, 5 * 365, 0.15
	r, heldOn := rebasing{through: s.quote.Date()}, s.heldOn()
	moved := s.Price.Valid && distance(s.Price.Decimal.InexactFloat64(), s.quote.Price.InexactFloat64()) > smallMove
	if s.Price.Valid && !moved && r.through-heldOn <= recent {
		heldOn = r.through
	}
	from, latest := r.through, filings.Date(0)
	if len(s.Lots) > 0 {
		from, latest = min(from, heldOn), heldOn
	}
	for _, trade := range s.Trades {
		if day := cmp.Or(trade.Date, heldOn); s.FromTrades {
			from, latest = min(from, day), max(latest, day)
		}
	}
	if s.quote.Stored && latest > r.through {
		return s.Position, nil, errPriceOlder
	}
	undated := s.account.AsOf == 0 && moved && len(s.Lots) > 0
	if undated {
		from = min(from, r.through-undatedReach)
	}
	if from >= r.through || prices.Unsplit(s.Symbol, from, r.through) {
		return s.Position, nil, nil
	}
	r.history, _ = prices.History(ctx, s.Symbol, from) // a history that is missing leaves a doubt
	if undated {
		heldOn = r.dateByPrice(s.Price.Decimal, from)
	}
	rebased := r.rebase(s.Position, heldOn)
	return rebased, r.notes, r.doubt
}
