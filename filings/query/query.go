// Package query turns words into companies, periods, forms and metrics. Search,
// the figures tool, the live tool and the built-in planner all read through it,
// so they agree on what a question says.
package query

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lists"
)

// A Query is what a question or a search names. Each list is in the order of
// mention, without repeats.
type Query struct {
	Companies []filings.Company
	// Unknown holds, as typed, what looks like a company's name or symbol but
	// matches no known one. Report it as missing; never answer from another company.
	Unknown []string
	// Doubts may be unknown companies too. Only the documents can tell.
	Doubts  []Doubt
	Periods []Period
	// AsOf is the day of "as of DATE", where that does not name the period itself.
	AsOf filings.Date
	// Forms are as the SEC spells them ("10-K"); Kinds are the other sorts of
	// document named, such as an earnings release or a transcript.
	Forms []string
	Kinds []filings.Kind
	// Items are the parts of a form named by number ("1A", "2.02").
	Items []string
	// Metrics are names from the metric table.
	Metrics []string
	// Qualifiers are words that make a metric something other than the reported,
	// consolidated figure: adjusted, guidance, a segment or a product.
	Qualifiers []string
	// Words is the content that is left to search for, as typed: the metrics and
	// qualifiers, but no companies, periods, forms or instructions.
	Words string
	// Definitions are the formulas that the text states. Their terms count towards nothing above.
	Definitions []Definition
	// Terms is the rest of the text, in order, for readers that need more than the lists.
	Terms []Term
}

// Parse reads a question or a search. Only its first 8 KB count.
func (p *Parser) Parse(text string) Query {
	r := newReading(text)
	r.findNames(p)
	r.relatePeriods()
	r.takeDefinitions()
	r.markInstructions()
	r.restoreNouns()
	r.settlePeriods()

	q := r.query
	q.Terms, q.Qualifiers, q.Words = r.terms, r.qualifiers(), r.words()
	q.Doubts = r.doubts()
	for _, t := range r.terms {
		switch t.Kind {
		case CompanyTerm:
			if !slices.ContainsFunc(q.Companies, func(c filings.Company) bool { return sameCompany(c, t.Company) }) {
				q.Companies = append(q.Companies, t.Company)
			}
		case UnknownTerm:
			q.Unknown = lists.AppendNew(q.Unknown, t.Text)
		case PeriodTerm:
			q.Periods = lists.AppendNew(q.Periods, t.Period)
		case MetricTerm:
			q.Metrics = lists.AppendNew(q.Metrics, t.Metric)
		default:
		}
	}
	return q
}

// words returns what is left to search for. A company of which nothing is held
// stays, since other companies' documents may speak of it.
func (r *reading) words() string {
	content := func(t Term) bool {
		return t.Kind == Word || t.Kind == Number || t.Kind == MetricTerm || t.Kind == Statement || t.Kind == UnknownTerm || t.Kind == CompanyTerm && t.Company.ID == 0
	}
	var words strings.Builder
	end := -1
	for i, t := range r.terms {
		// A mark or a little word stays where it is part of a longer one: M&A, year-over-year.
		inner := t.plain() && t.start == end && r.at(i+1).start == t.end && !r.wordIn(i, ",", "(", ")", "?", ".", ":", ";") && r.at(i+1).plain() ||
			t.Kind == Filler && t.start == end
		if !content(t) && !inner {
			continue
		}
		if t.start != end && words.Len() > 0 {
			words.WriteByte(' ')
		}
		words.WriteString(t.Text)
		end = t.end
	}
	return words.String()
}
