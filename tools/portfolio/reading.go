package portfolio

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/tools/livefinance/market"
)

// A reading is one file on its way to accounts. It stops at its first error.
type reading struct {
	spelling spelling
	options  Options
	layout   Layout
	commas   bool
	asOf     filings.Date
	accounts []*Account
	places   map[positionKey]int
	err      error

	header header
	row    row
	// currency is the one that the row's amounts have named so far.
	currency string
}

type positionKey struct {
	account          *Account
	symbol, currency string
}

func (r *reading) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s", r.row.place, fmt.Sprintf(format, args...))
	}
}

func (r *reading) failAt(column role, cause error) {
	r.fail("%s %.40q %v", r.header.at(r.header.column[column]).text, r.text(column), cause)
}

// start makes a row the current one, and finds the currency that it states.
func (r *reading) start(next row) {
	r.row, r.currency = next, r.header.currency
	if stated := currencyIn(r.text(colCurrency)); !blank(stated) {
		rest, _, code := splitAmount(stated + "0")
		if r.currency = code; rest != "0" {
			r.currency = "?"
		}
	}
}

func (r *reading) cell(column role) cell {
	if !r.header.has(column) {
		return cell{}
	}
	return r.row.at(r.header.column[column])
}

func (r *reading) text(column role) string { return r.cell(column).text }

var thousandsTail = lazy.Regexp(`^0\d\d(?:\.\d+)?$`)

func (r *reading) number(column role) decimal.NullDecimal {
	value, currency, err := r.spelling.number(r.cell(column))
	switch {
	case err != nil:
		r.failAt(column, err)
	case r.commas && thousandsTail().MatchString(r.text(column)):
		r.failAt(column, errors.New("looks like the end of another number; a number with a comma in it needs quotation marks"))
	case r.currency == "?":
		r.failAt(colCurrency, errors.New("is not a currency code such as USD"))
	case currency != "" && r.currency != "" && currency != r.currency:
		r.fail("its amounts are in both %s and %s", r.currency, currency)
	}
	r.currency = cmp.Or(r.currency, currency)
	return value
}

// quantity reads the row's shares. Where they could be written either way, as
// in 2,125, the row's own price and value decide before the rest of the file does.
func (r *reading) quantity() decimal.Decimal {
	price, _, _ := r.spelling.number(r.cell(colPrice))
	value, _, _ := r.spelling.number(r.cell(colValue))
	if digits, _, _ := splitAmount(r.text(colQuantity)); !allDigits(digits) && !price.Decimal.IsZero() && !value.Decimal.IsZero() {
		for _, mark := range []byte(".,") {
			shares, _, _ := spelling{decimalMark: mark}.number(r.cell(colQuantity))
			worth, stated := shares.Decimal.Mul(price.Decimal).InexactFloat64(), value.Decimal.InexactFloat64()
			if distance(worth, stated) < 0.01 || distance(worth/100, stated) < 0.01 { // a bond is priced per 100
				return shares.Decimal
			}
		}
	}
	shares := r.number(colQuantity)
	if !shares.Valid {
		r.fail("%s has no quantity", cmp.Or(r.text(colSymbol), r.text(colName)))
	}
	return shares.Decimal
}

// money reads an amount in major units.
func (r *reading) money(column role) decimal.NullDecimal {
	value := r.number(column)
	_, power := market.MajorUnit(r.currency)
	return times(value, decimal.New(1, power))
}

func (r *reading) date(column role) filings.Date {
	day, err := r.spelling.date(r.cell(column))
	if err == nil && day > filings.DateOf(time.Now())+1 {
		err = errors.New("is in the future")
	}
	if err != nil {
		r.failAt(column, err)
	}
	return day
}

// account returns the account with a number, which is "" in a file that gives none.
func (r *reading) account(number, name string) *Account {
	key := keyOf(number)
	for _, account := range r.accounts {
		if account.Key == key {
			return account
		}
	}
	if len(r.accounts) == maxAccounts {
		r.fail("the file has more than %d accounts, the limit", maxAccounts)
	}
	name = strings.TrimSpace(string(r.layout) + " " + withoutNumbers(name))
	r.accounts = append(r.accounts, &Account{Key: key, Layout: r.layout, Name: name, Positions: []Position{}})
	return r.accounts[len(r.accounts)-1]
}

func (r *reading) addCash(account *Account, value decimal.NullDecimal) {
	if account.Cash == nil {
		account.Cash = map[string]decimal.Decimal{}
	}
	currency, _ := market.MajorUnit(cmp.Or(r.currency, "USD"))
	if value.Valid {
		account.Cash[currency] = account.Cash[currency].Add(value.Decimal)
	}
}
