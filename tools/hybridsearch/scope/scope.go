// Package scope chooses the documents that a question is about, and says what
// is held where there are none. It never puts another company in one's place,
// and says so whenever another period's report stands in.
package scope

import (
	"cmp"
	"context"
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
)

// An Ask is what narrows a search. An empty list narrows nothing.
type Ask struct {
	Companies []filings.Company
	Periods   []query.Period
	// A document may match either of Forms and Kinds.
	Forms []string
	Kinds []filings.Kind
	// AsOf leaves out documents on later periods and events.
	AsOf filings.Date
	// Outlook marks a question about expectations, which the reports before a period state.
	Outlook bool
}

// An Entry is a document in scope.
type Entry struct {
	filings.Header
	// Weight, up to 1, says how squarely it reports on what was asked.
	Weight float64
	// Mentions has the years of which a page must name one, where another report stands in.
	Mentions string
}

// Partial reports that the document covers only a part of the period asked for.
func (e Entry) Partial() bool { return e.Weight == partOfIt }

// A Side is one company and period of a comparison, or all of any other scope.
type Side struct {
	// Entries has the weightiest first.
	Entries []Entry
	// Compared reports that another side's report gives this one's figures too, as comparatives.
	Compared bool
}

// A Scope is the documents to search.
type Scope struct {
	Sides   []Side
	Gaps    []Gap
	shelves map[int64]*Shelf
}

// Label returns the fiscal period on which a document in scope reports, or "".
func (s Scope) Label(h filings.Header) string { return s.shelves[h.Company.ID].Label(h) }

// Resolve returns the scope of an ask.
func Resolve(ctx context.Context, holdings filings.Holdings, ask Ask) (Scope, error) {
	s := Scope{shelves: map[int64]*Shelf{}}
	if len(ask.Companies) == 0 {
		err := s.addEveryCompany(ctx, holdings, ask)
		return s, err
	}
	for _, company := range ask.Companies {
		if company.ID == 0 {
			gap, err := NotHeld(ctx, holdings, company)
			if err != nil {
				return s, err
			}
			s.Gaps = append(s.Gaps, gap)
			continue
		}
		shelf, err := OpenShelf(ctx, holdings, company)
		if err != nil {
			return s, err
		}
		s.shelves[company.ID] = shelf
		sides, gaps := shelf.Select(ask, len(ask.Companies))
		s.Sides, s.Gaps = append(s.Sides, sides...), append(s.Gaps, gaps...)
	}
	return s, nil
}

// addEveryCompany makes a side for each period, across all companies.
func (s *Scope) addEveryCompany(ctx context.Context, holdings filings.Holdings, ask Ask) error {
	headers, err := holdings.Documents(ctx, 0)
	if err != nil {
		return err
	}
	var shelves []*Shelf
	for _, h := range headers {
		shelf := s.shelves[h.Company.ID]
		if shelf == nil {
			shelf = &Shelf{Company: h.Company}
			s.shelves[h.Company.ID], shelves = shelf, append(shelves, shelf)
		}
		shelf.headers = append(shelf.headers, h)
	}
	for i := range max(1, len(ask.Periods)) {
		one := ask
		one.Periods = ask.Periods[i:min(i+1, len(ask.Periods))]
		var all Side
		for _, shelf := range shelves {
			sides, gaps := shelf.Select(one, len(shelves))
			if len(shelves) == 1 {
				s.Gaps = append(s.Gaps, gaps...)
			} else if len(sides) == 1 && len(gaps) > 0 {
				continue // stand-ins are for a company that was asked for
			}
			for _, side := range sides {
				all.Entries = append(all.Entries, side.Entries...)
			}
		}
		if len(all.Entries) > 0 {
			s.Sides = append(s.Sides, Side{Entries: heaviestFirst(all.Entries)})
		} else if len(shelves) != 1 {
			var period string
			if len(one.Periods) > 0 {
				period = one.Periods[0].String()
			}
			held, err := describeLibrary(ctx, holdings)
			if err != nil {
				return err
			}
			s.Gaps = append(s.Gaps, Gap{Period: period, Reason: missing(ask, "", period) + " " + held})
		}
	}
	return nil
}

// heaviestFirst orders entries by weight, keeping each document once.
func heaviestFirst(entries []Entry) []Entry {
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(b.Weight, a.Weight) })
	seen := make(map[string]bool, len(entries))
	return slices.DeleteFunc(entries, func(e Entry) bool {
		repeated := seen[e.ID]
		seen[e.ID] = true
		return repeated
	})
}

// Sort returns a document's form or, if it has none, its kind.
func Sort(h filings.Header) string { return cmp.Or(h.Form, string(h.Kind)) }

// Admits reports whether a document is of a form or kind asked for, and old enough.
func (a Ask) Admits(h filings.Header) bool {
	if h.Kind == filings.KindCompanyFacts || a.AsOf != 0 && dateOf(h) > a.AsOf+daysToFile {
		return false
	}
	return len(a.Forms)+len(a.Kinds) == 0 || slices.Contains(a.Kinds, h.Kind) ||
		slices.ContainsFunc(a.Forms, func(form string) bool { return isForm(h, form) }) ||
		slices.Contains(a.Kinds, filings.KindRelease) && isForm(h, "8-K") && h.Covers != 0
}
