package figures

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/runtime"
)

// A Book is all that one company had reported by some date. It is not safe for concurrent use.
type Book struct {
	Company  filings.Company
	Calendar *fiscal.Calendar

	asOf    filings.Date
	headers []filings.Header
	pages   func(documentID string) []filings.Page
	// reports are in the order in which they were filed.
	reports   []*report
	byConcept map[string][]*entry
	// parts are the facts that have dimensions.
	parts     []*entry
	histories map[line]*history
	members   []*member
	recasts   map[*report]bool
}

// A report is one filing or release, as one file holds it. Company facts hold many.
type report struct {
	header    filings.Header
	form      string
	accession string
	// filed is zero if unknown. end is the last day that its statements cover.
	filed, end filings.Date
	order      int
	tagged     bool
	// currency is the one that most of its amounts are in.
	currency string
	// rows are its facts that stand in a primary statement: the whole company's, and those printed under one business.
	rows []*entry
}

// An entry is a fact and the report that gave it.
type entry struct {
	*filings.Fact
	report *report
	// captions are the plain forms of the row's caption, once worked out.
	captions []string
}

// A slot is a place in the calendar: a run of quarters, or the end of the last if first is instant.
type slot struct{ first, last int }

const instant = -1

func newBook(company filings.Company, headers []filings.Header, facts []filings.Fact, asOf filings.Date) *Book {
	b := &Book{Company: company, asOf: asOf, byConcept: map[string][]*entry{}, histories: map[line]*history{}, recasts: map[*report]bool{}}
	sources := map[string]filings.Header{}
	for _, h := range headers {
		if h.Kind == filings.KindCompanyFacts || asOf == 0 || publicBy(h.Form, h.Filed, max(h.PeriodEnd, h.Covers)) <= asOf {
			b.headers = append(b.headers, h)
			if givesFigures(h) {
				sources[h.ID] = h
			}
		}
	}
	facts = slices.DeleteFunc(slices.Clone(facts), func(f filings.Fact) bool {
		h, ok := sources[f.Origin.Document]
		proxy := strings.Contains(f.Origin.Form, "14")
		return !ok || proxy || asOf != 0 && h.Kind == filings.KindCompanyFacts && f.Origin.Filed > asOf
	})
	b.index(sources, facts)
	b.Calendar = fiscal.Infer(slices.DeleteFunc(slices.Clone(b.headers), func(h filings.Header) bool {
		return !givesFigures(h) || !fiscal.Periodic(h.Form) && !slices.ContainsFunc(b.reports, func(r *report) bool { return r.header.ID == h.ID && r.end != 0 })
	}), facts)
	return b
}

func givesFigures(h filings.Header) bool {
	return h.Kind == filings.KindFiling || h.Kind == filings.KindRelease || h.Kind == filings.KindCompanyFacts
}

// publicBy returns the day a document was filed or, if it does not say, the day by which it had to be.
func publicBy(form string, filed, end filings.Date) filings.Date {
	switch {
	case filed != 0:
		return filed
	case strings.HasPrefix(form, "10-K"):
		return end + 90
	case fiscal.Annual(form):
		return end + 122
	}
	return end + 45
}

// index sorts facts into the reports that gave them, and those into the order of filing.
func (b *Book) index(sources map[string]filings.Header, facts []filings.Fact) {
	type draft struct {
		*report
		tally      fiscal.Tally
		currencies map[string]int
	}
	drafts := map[[2]string]draft{}
	entries := make([]entry, len(facts))
	for i := range facts {
		fact := &facts[i]
		key := [2]string{fact.Origin.Document, fact.Origin.Accession}
		d, ok := drafts[key]
		if !ok {
			r := &report{header: sources[key[0]], form: fact.Origin.Form, accession: key[1], filed: fact.Origin.Filed}
			d = draft{r, fiscal.Tally{}, map[string]int{}}
			drafts[key], b.reports = d, append(b.reports, r)
		}
		d.tally.Add(fact)
		d.tagged = d.tagged || fact.Concept != "" && fact.Start != 0
		if d.currencies[fact.Unit]++; amount.Currency(fact.Unit) == fact.Unit && d.currencies[fact.Unit] > d.currencies[d.currency] {
			d.currency = fact.Unit
		}
		entries[i] = entry{Fact: fact, report: d.report}
		b.file(&entries[i])
	}
	for _, d := range drafts {
		if d.end = d.tally.End(); d.periodic() && d.header.Kind == filings.KindFiling {
			d.end = cmp.Or(d.header.PeriodEnd, d.end)
		}
	}
	slices.SortStableFunc(b.reports, func(x, y *report) int {
		return cmp.Compare(publicBy(x.form, x.filed, x.end), publicBy(y.form, y.filed, y.end))
	})
	for order, r := range b.reports {
		r.order = order
	}
}

// file puts an entry where it is looked for: among the parts, or under its concept and in its report's rows.
func (b *Book) file(e *entry) {
	if len(e.Dimensions) > 0 && e.Business() == "" {
		b.parts = append(b.parts, e)
		return
	}
	if e.Concept != "" {
		b.byConcept[e.Concept] = append(b.byConcept[e.Concept], e)
	}
	if e.Statement != "" {
		e.report.rows = append(e.report.rows, e)
	}
}

func (r *report) periodic() bool { return fiscal.Periodic(r.form) }

// isHeld reports whether the report itself is held, rather than what company facts took from it.
func (r *report) isHeld() bool { return r.header.Kind != filings.KindCompanyFacts }

// twinOf reports whether two files hold the same filing.
func (r *report) twinOf(other *report) bool {
	return r.periodic() && r.form == other.form && r.end == other.end
}

// slotOf returns where a fact lies in the calendar, if it covers whole quarters.
func (b *Book) slotOf(e *entry) (slot, bool) {
	fact := *e.Fact
	if strings.HasPrefix(fact.Concept, "dei:") && fact.Start == 0 {
		fact.End = e.report.end // a cover's date lies some weeks after its period
	}
	first, last, ok := b.Calendar.Locate(fact)
	if fact.Start == 0 {
		first = instant
	}
	return slot{first, last}, ok
}

// spanOf returns the quarters of a slot; for an instant, the quarter or the year that it closes.
func (b *Book) spanOf(s slot) fiscal.Span {
	if s.first != instant {
		span, _ := b.Calendar.Span(s.first, s.last)
		return span
	}
	if year := b.Calendar.YearToDate(s.last); year.Quarters() == 4 {
		return year
	}
	span, _ := b.Calendar.Span(s.last, s.last)
	return span
}

// name returns a report as a sentence speaks of it: "10-K for FY2024".
func (b *Book) name(r *report) string {
	name := cmp.Or(r.form, "earnings release")
	if span, ok := b.Calendar.Reported(filings.Header{Form: r.form, PeriodEnd: r.end, Covers: r.end}); ok {
		return name + " for " + span.Label
	}
	if r.filed != 0 {
		return name + " filed " + r.filed.String()
	}
	return name
}

func (b *Book) sourceOf(e *entry) runtime.Source {
	r := e.report
	source := runtime.Source{Title: b.Company.Name + " " + b.name(r), Document: r.header.ID, File: r.header.File, Page: e.Origin.Page, URL: r.header.URL}
	var place []string
	if e.Origin.Page == 0 && e.Origin.Item != "" {
		place = append(place, "Item "+e.Origin.Item)
	}
	if e.Origin.Page == 0 && e.Origin.Line != 0 {
		place = append(place, fmt.Sprint("line ", e.Origin.Line))
	}
	if r.header.Kind == filings.KindCompanyFacts {
		place, source.URL = append(place, "accession "+r.accession), ""
	}
	if source.URL == "" && r.accession != "" && b.Company.CIK != 0 {
		source.URL = fmt.Sprintf("https://www.sec.gov/Archives/edgar/data/%d/%s/%s-index.htm", b.Company.CIK, strings.ReplaceAll(r.accession, "-", ""), r.accession)
	}
	source.Place = strings.Join(place, ", ")
	return source
}

// plainCaptions returns the row's caption alone and under its section. A bare total takes its section's name.
func (e *entry) plainCaptions() []string {
	if e.captions == nil {
		label, section := metrics.Plain(e.Label), metrics.Plain(e.Section)
		switch {
		case section == "":
			e.captions = []string{label}
		case label == "" || label == "total":
			e.captions = []string{"total " + section}
		default:
			e.captions = []string{label, section + " " + label}
		}
	}
	return e.captions
}

// rowName returns the words under which a fact is reported.
func (e *entry) rowName() string { return cmp.Or(e.Label, e.Concept, e.Section) }

// metric returns a metric that the definitions or this package name.
func metric(name string) *metrics.Metric {
	m, _ := metrics.Lookup(name)
	return m
}
