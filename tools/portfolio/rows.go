package portfolio

import (
	"errors"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/tools/livefinance/market"
)

var (
	cashRow   = lazy.Regexp(`(?i)^\$\$cash|^cash (?:&|and) |^(?:futures|usd) cash$`)
	tradeSide = lazy.Regexp(`^(?:(buy(?:tocover)?|b|bought|purchase|cover|reinvest\w*)|(sell|s|sold|sale)|(short|sellshort))(?:exchange)?$`)
)

func (r *reading) isCash() bool {
	symbol := r.text(colSymbol)
	// CASH is also a ticker; a row of money has no cost per share but 1.
	plain := strings.EqualFold(symbol, "cash") && !slices.ContainsFunc([]role{colUnitCost, colCost, colPrice}, func(column role) bool {
		each, _, _ := r.spelling.number(r.cell(column))
		return each.Valid && !each.Decimal.Equal(decimal.New(1, 0)) && r.text(column) != r.text(colQuantity) && !blank(r.text(colQuantity))
	})
	return plain || cashRow().MatchString(symbol) || r.layout == Fidelity && strings.HasSuffix(symbol, "**")
}

// hasEntry tells a row of the table from a note under it.
func (r *reading) hasEntry() bool {
	if _, err := market.Symbol(r.text(colSymbol)); err == nil && len(r.row.cells) > 1 {
		return true
	}
	return r.isCash() || hasDigit(r.text(colQuantity)) && len(r.text(colQuantity)) < 50
}

func (r *reading) readRow(number, name string) {
	symbol, noQuantity := r.text(colSymbol), blank(r.text(colQuantity))
	switch {
	case r.layout == Vanguard && r.header.has(colTradeDate):
		r.readActivity(number, name)
	case !r.hasEntry():
		if r.layout != Yahoo && market.IsUSListing(symbol) {
			r.fail("%s has no quantity", symbol)
		}
	case len(r.row.cells) > len(r.header.cells):
		r.fail("it has more cells than the header; a number with a comma in it needs quotation marks")
	case r.isCash():
		r.readCash(r.account(number, name))
	case noQuantity && r.layout == Yahoo: // on the watchlist, not held
	default:
		r.readHolding(r.account(number, name))
	}
}

func (r *reading) readCash(account *Account) {
	// Yahoo lists deposits and withdrawals, but not what trades did to the balance.
	if r.layout == Yahoo {
		return
	}
	for _, column := range []role{colValue, colQuantity, colTotalCost, colCost} {
		if value := r.money(column); value.Valid {
			r.addCash(account, value)
			return
		}
	}
}

// side returns the quantity with a sale's sign, and whether the row is a purchase or sale at all.
func (r *reading) side(quantity decimal.Decimal) (signed decimal.Decimal, short, ok bool) {
	found := tradeSide().FindStringSubmatch(squeeze(r.text(colSide)))
	switch {
	case found == nil:
		return quantity, false, false
	case found[1] != "":
		return quantity, false, true
	}
	return quantity.Abs().Neg(), found[3] != "", true
}

// readActivity keeps the trades among Vanguard's transactions, which its positions already include.
func (r *reading) readActivity(number, name string) {
	if !tradeSide().MatchString(squeeze(r.text(colSide))) {
		return
	}
	quantity, _, _ := r.side(r.quantity())
	if !quantity.IsZero() {
		trade := Trade{Date: r.date(colTradeDate), Quantity: quantity, Price: r.money(colPrice)}
		position := r.position(r.account(number, name))
		position.Trades = append(position.Trades, trade)
	}
}

func (r *reading) readHolding(account *Account) {
	quantity, short, sided := r.side(r.quantity())
	if !sided && !blank(r.text(colSide)) && r.header.sided && squeeze(r.text(colSide)) != "long" {
		r.failAt(colSide, errors.New("is neither buy nor sell"))
	}
	if sale := r.text(colSale); !blank(sale) && !slices.Contains([]string{"0", "no", "n", "false"}, squeeze(sale)) {
		r.failAt(colSale, errors.New("records a sale; remove what was sold, or give the sale a row of its own with the Action sell"))
	}
	each, total := r.costs(account)
	price, value, day := r.money(colPrice), r.money(colValue), r.date(colTradeDate)
	if priced, err := r.spelling.date(r.cell(colDate)); err == nil {
		r.asOf = max(r.asOf, priced)
	}
	commission := r.money(colCommission).Decimal.Abs()
	if quantity.IsZero() {
		return
	}
	position := r.position(account)
	switch {
	case total.Valid:
		total.Decimal = total.Decimal.Abs().Mul(decimal.NewFromInt(int64(quantity.Sign())))
		if !each.Valid || each.Decimal.Abs().Equal(total.Decimal.Abs()) { // both columns hold the total
			each = known(total.Decimal.DivRound(quantity, 6))
		}
	case each.Valid && !position.Unlisted: // a bond's or option's price is not for one unit
		total = known(each.Decimal.Mul(quantity).Add(commission))
	}
	if day == 0 && !sided {
		position.addLot(Lot{Quantity: quantity, Cost: total}, price, value)
		return
	}
	position.Trades = append(position.Trades, Trade{Date: day, Quantity: quantity, Price: each, Cost: total, Short: short})
	if position.FromTrades = true; price.Decimal.IsPositive() {
		position.Price = price
	}
}

// costs returns the row's cost for one share and in all, whichever it states.
func (r *reading) costs(account *Account) (each, total decimal.NullDecimal) {
	each, total = r.money(colUnitCost), r.money(colTotalCost)
	account.CostColumn = r.header.costColumn
	switch cost := r.money(colCost); {
	case !cost.Valid:
	case r.options.Cost == "total" || r.header.has(colUnitCost) && !r.header.has(colTotalCost):
		total = cost
	default:
		each = cost
	}
	if each.Decimal.IsNegative() && !total.Valid {
		r.fail("the cost of a share is negative")
	}
	// Yahoo writes 0 for a price that was left empty.
	if r.layout == Yahoo && each.Decimal.IsZero() {
		each = decimal.NullDecimal{}
	}
	return each, total
}
