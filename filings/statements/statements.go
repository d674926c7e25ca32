// Package statements finds the tables and the three primary statements in a
// document's lines, and reads facts from statements that carry no XBRL.
// Where a column, a scale or a row is in doubt, it gives no fact.
package statements

import (
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// A Statement is one primary statement, on however many pages.
type Statement struct {
	Kind filings.Statement
	Rows []Row

	title, header string
	// first and end bound its lines.
	first, end int
	// notes is the small print around it, which gives scale and currency.
	notes   string
	scale   int
	columns []column
	// abridged marks a few rows in a short document, which may leave out the parts of their totals.
	abridged bool
	// unread says why Quantify took no facts from it, or from one of its columns.
	unread string
}

// A Row is a line of figures in a statement.
type Row struct {
	// Line is an index into the document's lines. Number counts the statement's rows from 1.
	Line, Number   int
	Label, Section string
	// Facts has no more than one fact for each column. Quantify fills it.
	Facts []filings.Fact

	// captions stand between the row before and this one.
	captions []string
	// printed is the part of the label on the row's own line, and cells are its figures.
	printed layout.Cell
	cells   []layout.Cell
	// values has a place for each column, or is nil if the cells don't fit the columns.
	values []*layout.Amount
}

// Find returns the primary statements in the order of their lines. Summaries
// of them, and those of a parent company or a subsidiary, are left out.
func Find(lines []layout.Line) []Statement {
	var candidates []Statement
	for i := 0; i < len(lines); i++ {
		t, ok := titleAt(lines, i)
		if !ok || t.kind == "" {
			continue
		}
		if s, ok := readStatement(lines, i, t); ok {
			s.abridged = isShort(lines) && len(s.Rows) <= maxAbridgedRows
			if s.isPrimary(lines, t) {
				candidates = append(candidates, s)
			}
			i = s.end - 1
		}
	}
	return choose(slices.DeleteFunc(slices.Clone(candidates), func(s Statement) bool {
		return len(s.Rows) < minRows && slices.ContainsFunc(candidates, func(full Statement) bool { return full.Kind == s.Kind && len(full.Rows) >= minRows })
	}))
}

// isShort reports whether a document is too short to have notes, whose excerpts look like abridged statements.
func isShort(lines []layout.Line) bool { return len(lines) < 600 }

// MayHold reports whether a page has a statement's title and rows of figures.
func MayHold(page []layout.Line) bool {
	titled, rows := false, 0
	for i, line := range page {
		if t, ok := titleAt(page, i); ok && t.kind != "" {
			titled = true
		} else if line.Amounts() > 0 {
			rows++
		}
	}
	return titled && rows >= minRows
}

// Periods returns the periods of the statements' facts.
func Periods(found []Statement) []filings.Period {
	var periods []filings.Period
	for _, s := range found {
		for _, c := range s.columns {
			if c.period.End != 0 {
				periods = append(periods, c.period)
			}
		}
	}
	return periods
}

const (
	minRows         = 5
	minAbridgedRows = 2
	maxAbridgedRows = 12
	// maxApart is the most lines between two statements of one set.
	maxApart = 250
)

var (
	profitRow     = lazy.Regexp(`(?i)\bnet\b.{0,25}(?:income|loss|earnings|profit)|(?:profit|loss|earnings|income)\)? (?:for the|attributable)|^(?:consolidated )?(?:profit|loss)(?: \(loss\))?(?: of consolidated.*)?$`)
	tradingRow    = lazy.Regexp(`(?i)revenue|sales|expenses|cost|premiums|interest|fees|rental|administrative|research`)
	openingProfit = lazy.Regexp(`(?i)^(?:consolidated )?(?:net )?\(?(?:income|loss|earnings|profit)\b`)
	assetsRow     = lazy.Regexp(`(?i)^(?:total )?(?:current )?assets\b|^total$`)
	operatingRow  = lazy.Regexp(`(?i)operati(?:ng activities|ons)|cash.*operating`)
	secondary     = lazy.Regexp(`(?i)parent[- ](?:company|only)|\(parent\)|(?:company|registrant)[- ]only|guarantor|pro ?forma (?:condensed|combined|consolidated|financial)|consolidating|information of (?:the )?registrant|^selected|^summar|as a percent|percentage of|non-gaap|previously reported`)
	parentRow     = lazy.Regexp(`(?i)equity in (?:the )?undistributed.*subsidiaries|^(?:equity in (?:net )?(?:income|earnings|loss)\S*(?: \S+)? of|investments? in(?: and advances to)?|dividends from) (?:its |consolidated |bank |wholly.owned )?subsidiar|^intercompany`)
)

// isPrimary tells a company's own statement from the tables that resemble one.
func (s *Statement) isPrimary(lines []layout.Line, t title) bool {
	if len(s.Rows) < minAbridgedRows || len(s.Rows) < minRows && !s.abridged || secondary().MatchString(s.title+" "+s.header) || s.find(parentRow) >= 0 && !t.consolidated {
		return false
	}
	for i := s.first - 1; i >= max(0, s.first-3) && lines[i].Page == lines[s.first].Page; i-- {
		if text := lines[i].Plain(); len(text) < 90 && !isProse(lines[i]) && lines[i].Amounts() == 0 && secondary().MatchString(text) {
			return false
		}
	}
	switch s.Kind {
	case filings.IncomeStatement:
		// A statement of comprehensive income that starts from the profit isn't the one that arrives at it.
		trading := s.find(tradingRow)
		return s.find(profitRow) >= 0 && (!t.comprehensive || trading >= 0 && trading < 3 && s.find(openingProfit) != 0)
	case filings.BalanceSheet:
		return s.find(assetsRow) >= 0
	default:
		return s.find(operatingRow) >= 0
	}
}

// find returns the index of the first row whose label matches, or -1.
func (s *Statement) find(pattern lazy.Pattern) int {
	return slices.IndexFunc(s.Rows, func(r Row) bool { return pattern().MatchString(r.Label) })
}
