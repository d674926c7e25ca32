package portfolio

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

var errNoOpenPositions = errors.New("the statement lists no Open Positions; include that section when you run it, or remove an emptied account with: research portfolio remove NAME")

// A section is one table of an Interactive Brokers statement. Beside the table's
// columns, each row has a cell that names the section and one that gives the kind of row.
type section struct {
	name           string
	nameAt, kindAt int
}

// sectionUnder returns the section that a row is the header of, if it is one that is read.
func sectionUnder(r row) (s section, ok bool) {
	if s.kindAt = slices.IndexFunc(r.cells, func(c cell) bool { return strings.EqualFold(c.text, "header") }); s.kindAt < 0 {
		return s, false
	}
	s.nameAt = slices.IndexFunc(r.cells, func(c cell) bool {
		return slices.Contains([]string{"statement", "accountinformation", "cashreport", "openpositions", "trades"}, squeeze(c.text))
	})
	s.name = squeeze(r.at(s.nameAt).text)
	return s, s.nameAt >= 0
}

func isStatementRow(r row) bool {
	_, ok := sectionUnder(r)
	return ok
}

func (s section) hasData(r row) bool {
	return squeeze(r.at(s.kindAt).text) == "data" && squeeze(r.at(s.nameAt).text) == s.name
}

// A statement is a reading of an activity statement, with what its rows have said so far.
type statement struct {
	*reading
	// fields are the facts at its top, by their squeezed names.
	fields map[string]string
	cash   map[string]decimal.NullDecimal
	lots   map[positionKey][]Lot
	listed bool
}

func (r *reading) readStatement(rows []row) {
	r.layout = InteractiveBrokers
	s := statement{reading: r, fields: map[string]string{}, cash: map[string]decimal.NullDecimal{}, lots: map[positionKey][]Lot{}}
	var current section
	for _, next := range rows {
		if r.err != nil {
			return
		}
		r.start(next)
		if opened, ok := sectionUnder(next); ok {
			current = opened
			r.header, r.err = headerOf(next)
		} else if current.hasData(next) {
			s.readData(current.name)
		}
	}
	s.finish()
}

// under returns the row's cell in the column with a squeezed name.
func (s *statement) under(name string) cell { return s.row.at(slices.Index(s.header.names, name)) }

// own returns the statement's account, whose number may be written "U1234567 (Custom Consolidated)".
func (s *statement) own() *Account {
	number, _, _ := strings.Cut(s.fields["account"], " ")
	return s.account(number, "")
}

// readData reads one row. Those of lots repeat the summary rows, which alone count as holdings.
func (s *statement) readData(section string) {
	switch detail := squeeze(s.under("datadiscriminator").text); {
	case section == "statement" || section == "accountinformation":
		s.fields[squeeze(s.under("fieldname").text)] = s.under("fieldvalue").text
	case section == "openpositions" && (detail == "summary" || !s.header.called("datadiscriminator")):
		lot, price, value := s.lot(), s.money(colPrice), s.money(colValue)
		s.position(s.own()).addLot(lot, price, value)
		s.listed = true
	case section == "openpositions" && detail == "lot":
		lot := s.lot()
		lot.Date = s.date(colTradeDate)
		position := s.position(s.own())
		key := positionKey{s.own(), position.Symbol, position.Currency}
		s.lots[key] = append(s.lots[key], lot)
	case section == "trades" && detail == "order" && squeeze(s.text(colAssetType)) != "forex":
		trade := Trade{Date: s.date(colTradeDate), Quantity: s.quantity(), Price: s.money(colUnitCost)}
		position := s.position(s.own())
		position.Trades = append(position.Trades, trade)
	case section == "cashreport" && slices.ContainsFunc(s.row.cells, func(c cell) bool { return squeeze(c.text) == "endingcash" }):
		s.readEndingCash()
	}
}

func (s *statement) lot() Lot { return Lot{Quantity: s.quantity(), Cost: s.money(colTotalCost)} }

func (s *statement) readEndingCash() {
	if !s.header.has(colCurrency) || !s.header.called("total") {
		s.fail("the Cash Report needs columns called Currency and Total")
	}
	total := s.under("total")
	var err error
	if s.cash[strings.ToUpper(s.text(colCurrency))], _, err = s.spelling.number(total); err != nil {
		s.fail("the ending cash %q %v", total.text, err)
	}
}

// finish gives the account its cash and date, and dated lots where they add up to the position.
func (s *statement) finish() {
	if !s.listed {
		s.err = cmp.Or(s.err, errNoOpenPositions)
		return
	}
	s.addBalances()
	for key, dated := range s.lots {
		if position := &key.account.Positions[s.places[key]]; quantityOf(dated).Equal(quantityOf(position.Lots)) {
			position.Lots = dated
		}
	}
	period := strings.Split(s.fields["period"], " - ")
	s.asOf, _ = s.spelling.date(cell{text: period[len(period)-1]})
}

// addBalances uses the summary in the base currency only where no currency is listed by itself.
func (s *statement) addBalances() {
	const summary = "BASE CURRENCY SUMMARY"
	base := strings.ToUpper(s.fields["basecurrency"])
	if total, ok := s.cash[summary]; ok && len(s.cash) == 1 && base != "" {
		s.cash[base] = total
	}
	delete(s.cash, summary)
	for currency, value := range s.cash {
		s.currency = currency
		s.addCash(s.own(), value)
	}
}
