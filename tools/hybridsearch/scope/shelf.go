package scope

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/english"
)

// A Shelf is one company's documents. It is not safe for concurrent use.
type Shelf struct {
	Company  filings.Company
	headers  []filings.Header
	inferred *fiscal.Calendar
}

// OpenShelf lists a held company's documents.
func OpenShelf(ctx context.Context, holdings filings.Holdings, company filings.Company) (*Shelf, error) {
	headers, err := holdings.Documents(ctx, company.ID)
	return &Shelf{Company: company, headers: headers}, err
}

func (s *Shelf) calendar() *fiscal.Calendar {
	if s.inferred == nil {
		s.inferred = fiscal.Infer(s.headers, nil)
	}
	return s.inferred
}

// Label returns the fiscal period on which a document reports, or "".
func (s *Shelf) Label(h filings.Header) string {
	span, _ := s.calendar().Reported(h)
	return span.Label
}

// Name returns a document's form and period: "10-K FY2024", "8-K 2024-05-02".
func (s *Shelf) Name(h filings.Header) string {
	return strings.TrimSpace(Sort(h) + " " + cmp.Or(s.Label(h), dateOf(h).String()))
}

// Held says what the shelf has.
func (s *Shelf) Held() string {
	var names []string
	for _, h := range s.headers {
		if name := s.Name(h); h.Kind != filings.KindCompanyFacts && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return "Held: " + cmp.Or(english.FirstFew(names, 16, ", "), "its figures, but no text") + "."
}

// Before returns the latest document of the same form as h from an earlier period.
func (s *Shelf) Before(h filings.Header) (filings.Header, bool) {
	for _, other := range s.headers {
		if other.Form == strings.TrimSuffix(h.Form, "/A") && other.Kind == h.Kind && other.Company.ID == h.Company.ID && dateOf(other) < dateOf(h) {
			return other, true
		}
	}
	return filings.Header{}, false
}

func dateOf(h filings.Header) filings.Date { return cmp.Or(h.PeriodEnd, h.Filed, h.Covers) }

// isForm counts amendments and variants as their form, and any annual report as a 10-K.
func isForm(h filings.Header, form string) bool {
	rest, ok := strings.CutPrefix(h.Form, form)
	return ok && (rest == "" || rest == "/A" || fiscal.Periodic(form)) || form == "10-K" && fiscal.Annual(h.Form) ||
		form == "8-K" && h.Form == "" && h.Kind == filings.KindRelease
}

// Select returns a side for each period asked, the latest first, and the gaps.
// companies is how many the question compares, which settles whose years count.
func (s *Shelf) Select(ask Ask, companies int) (sides []Side, gaps []Gap) {
	admitted := slices.DeleteFunc(slices.Clone(s.headers), func(h filings.Header) bool { return !ask.Admits(h) })
	gap := func(period, standIn string) {
		lead := missing(ask, s.Company.Name, period) + " "
		g := Gap{Company: s.Company, Period: period, Reason: lead + s.Held()}
		if standIn != "" {
			g.Reason, g.Plain = lead+standIn, g.Reason
		}
		gaps = append(gaps, g)
	}
	latestOfForm := len(ask.Forms)+len(ask.Kinds) > 0 && slices.Equal(ask.Periods, []query.Period{{}})
	switch {
	case len(admitted) > 0 && latestOfForm:
		return []Side{{Entries: []Entry{{Header: admitted[0], Weight: ownReport}}}}, nil
	case len(admitted) > 0 && len(ask.Periods) == 0:
		return []Side{{Entries: byRecency(admitted, ask.Outlook)}}, nil
	case len(ask.Periods) == 0:
		gap("", "")
	}
	for _, want := range s.wanted(ask.Periods, companies) {
		entries := s.reportsOn(want, admitted, ask.Outlook)
		compared := slices.ContainsFunc(sides, func(side Side) bool { return s.compares(side.Entries[0].Header, want.Span) })
		if len(entries) == 0 && compared {
			continue
		}
		if len(entries) > 0 && !slices.ContainsFunc(entries, func(e Entry) bool { return cmp.Or(e.Covers, dateOf(e.Header), want.Start) >= want.Start }) {
			gap(want.Label, "Searched "+s.Name(entries[0].Header)+" instead, for what it expected.")
		}
		if len(entries) == 0 {
			var note string
			entries, note = s.standIns(want, admitted)
			gap(want.Label, note)
		}
		if len(entries) > 0 && !slices.ContainsFunc(sides, func(side Side) bool { return side.Entries[0].ID == entries[0].ID }) {
			sides = append(sides, Side{Entries: entries, Compared: compared})
		}
	}
	return sides, gaps
}

// A want is one period asked for. Its Span has no dates if the calendar has no such period.
type want struct {
	fiscal.Span
	asked query.Period
}

// day reports whether a bare date was asked for, which may be a document's own.
func (w want) day() bool { return w.asked.End != 0 && w.asked.Span == query.AnySpan }

func (s *Shelf) wanted(periods []query.Period, companies int) []want {
	var wants []want
	for _, period := range periods {
		for _, single := range s.calendar().Expand(fiscal.Align(period, companies)) {
			span, err := s.calendar().Single(single)
			if err != nil {
				span = fiscal.Span{Label: cmp.Or(single.End.String(), single.String())}
			}
			wants = append(wants, want{span, single})
		}
	}
	slices.SortStableFunc(wants, func(a, b want) int {
		return cmp.Compare(cmp.Or(b.End, b.asked.End), cmp.Or(a.End, a.asked.End))
	})
	return wants
}
