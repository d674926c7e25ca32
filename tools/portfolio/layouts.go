package portfolio

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/internal/lazy"
)

var (
	// schwabAccount matches "Positions for account Individual ...123 as of …" and, in a file of several, "Individual ...123".
	schwabAccount = lazy.Regexp(`(?i)^(?:positions for (?:account )?)?(.*?)[ _]*(?:\.\.\.|x{3,}-?)\s*(\d{3,4})\b`)
	exportDate    = lazy.Regexp(`(?i)^(?:positions for .*as of|date downloaded|as of)\b.*?(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{4}|[a-z]{3}-\d\d?-\d{4})`)
	totalRow      = lazy.Regexp(`^(?:(?:account|positions|grand|portfolio|sub)?totals?|sum|pendingactivity)$`)
)

// readTables reads every layout but Interactive Brokers': tables under a header, with titles and footers around them.
func (r *reading) readTables(rows []row) {
	var title []string
	// An account's number may be written once, above its rows.
	var number, name string
	for i, next := range rows {
		r.start(next)
		first := next.cells[slices.IndexFunc(next.cells, func(c cell) bool { return c.text != "" })].text
		switch {
		case r.err != nil:
			return
		case isHeader(next):
			r.readHeader(next, rows[i+1:])
		case exportDate().MatchString(joined(next)) || blank(r.text(colQuantity)) && schwabAccount().MatchString(first):
			if found := exportDate().FindStringSubmatch(joined(next)); found != nil {
				r.readExportDate(found[0], found[1])
			}
			if found := schwabAccount().FindStringSubmatch(first); found != nil {
				title = found
			}
		case r.header.names == nil || r.isTotal(first):
		default:
			if title != nil && r.layout == Schwab {
				name, number = title[1], title[2]
			} else if stated := cmp.Or(r.text(colAccountNumber), r.text(colAccountName)); stated != "" && r.hasEntry() {
				number, name = stated, cmp.Or(r.text(colAccountName), stated)
			}
			r.readRow(number, name)
		}
	}
}

// readExportDate reads the date in a title. A broker's is month first, as no spreadsheet rewrites it.
func (r *reading) readExportDate(title, date string) {
	written := r.spelling
	if !strings.HasPrefix(strings.ToLower(title), "as of") {
		written.order = "mdy"
	}
	var err error
	if r.asOf, err = written.date(cell{text: date}); err != nil {
		r.fail("the date %q %v", date, err)
	}
}

func joined(r row) string {
	texts := make([]string, len(r.cells))
	for i, c := range r.cells {
		texts[i] = c.text
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

func (r *reading) readHeader(next row, below []row) {
	r.header, r.err = headerOf(next)
	r.header.without(colTradeDate, "open")
	if r.layout = cmp.Or(r.layout, r.header.layout()); r.layout == Fidelity || r.layout == Schwab {
		r.header.without(colSide, "type")
	}
	r.header.sided = r.header.listsSides(below)
	if r.spelling.order == "" {
		r.spelling.order = r.header.orderBySettlement(below)
	}
	if r.layout != Sheet && r.layout != BigQuery {
		return
	}
	h := &r.header
	if !h.has(colSymbol) {
		r.fail("no column is called Symbol or Ticker")
	}
	// In a list of trades, the date and the price are the trade's own.
	costed := h.has(colTotalCost) || h.has(colUnitCost) || h.has(colCost)
	if !h.has(colTradeDate) && (costed || h.sided || !h.has(colValue)) {
		h.column[colTradeDate], h.column[colDate] = h.column[colDate], -1
	}
	if !costed && (h.sided || h.has(colTradeDate)) && h.called("price", "shareprice", "pricepershare") {
		h.column[colUnitCost], h.column[colPrice] = h.column[colPrice], -1
	}
	h.settleCostColumn(r.options.Cost)
}

// listsSides tells a column called just "type" that holds buys and sells from one that holds kinds of asset.
func (h header) listsSides(below []row) bool {
	if !h.has(colSide) || h.names[h.column[colSide]] != "type" {
		return h.has(colSide)
	}
	for _, next := range below {
		if isHeader(next) {
			break
		}
		if found := tradeSide().FindStringSubmatch(squeeze(next.at(h.column[colSide]).text)); found != nil && found[3] == "" {
			return true
		}
	}
	return false
}

// isTotal spares SUM, which is also a ticker, where it stands with a quantity in the symbol column.
func (r *reading) isTotal(first string) bool {
	label := cmp.Or(r.text(colSymbol), first)
	return totalRow().MatchString(squeeze(label)) && (r.text(colSymbol) != "SUM" || blank(r.text(colQuantity))) ||
		squeeze(r.text(colName)) == "pendingactivity"
}
