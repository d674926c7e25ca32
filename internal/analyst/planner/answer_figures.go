package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// writeFigures returns the table of figures, and the sentences that sum it up.
func (r *request) writeFigures(d *draft, done work) (tables string, summary []string) {
	f := &r.figures
	asked, earlier := r.sheets(done)
	d.noteLookback(asked)
	like := ""
	if f.caption != "" {
		like = r.writeUnfound(d, done, f.unfound(asked))
		asked = lists.Filter(asked, func(one series) bool { return slices.ContainsFunc(one.cells, hasValue) })
		// The whole company's figure never answers alone for a part's.
		if !slices.ContainsFunc(asked, func(one series) bool { return !f.optional(one.Metric) && !f.line(one.Metric).isWhole() }) {
			return like, nil
		}
		f.noteWholes(d, asked)
	}
	if !slices.ContainsFunc(asked.all(), hasValue) {
		d.gaps = append(d.gaps, lists.Filter(asked, func(one series) bool { return !f.optional(one.Metric) }).all()...)
		f.noteBasis(d, asked)
		return "", nil
	}
	if f.byLine() {
		return d.lineTables(asked), f.leaders(d, asked)
	}
	tables = paragraphs(f.periodTable(d, asked), f.periodTable(d, earlier), like)
	d.exactRates = f.change || slices.ContainsFunc(f.metrics, func(name string) bool { return strings.HasSuffix(name, metrics.Growth("")) })
	summary = d.workedOut(r.findings(done), done.found(calculateTask))
	if f.wantsWork() && len(summary) == 0 {
		summary = []string{fmt.Sprintf("I can't work out %s, because a figure that it needs is missing or not comparable.", f.describeWork())}
	} else if !f.wantsWork() || len(f.metrics) > 0 && len(f.formulas) > 0 {
		summary = append(f.latest(d, asked), summary...)
	}
	for _, one := range asked {
		if (f.change || f.peak) && rebased(one.cells) && slices.Contains(f.subjectsOfWork(), one.Metric) {
			summary = append(summary, fmt.Sprintf("%s: I don't compare these periods' %s, because they are not on one basis.", escape(one.cells[0].Subject), escape(prose(one.cells[0].Label))))
		}
	}
	f.noteBasis(d, asked)
	f.notePremise(d, asked)
	return tables, slices.Concat(f.peaks(d, asked), summary, f.rankings(d, asked))
}

// optional reports whether a metric is only shown where it is available.
func (f *figureRequest) optional(metric string) bool { return slices.Contains(f.context, metric) }

func (f *figureRequest) isMovement(metric string) bool {
	return slices.ContainsFunc(f.metrics, func(base string) bool { return slices.Contains(movements(base), metric) })
}

// movements names the ways in which a metric's change can be given.
func movements(name string) []string {
	return []string{metrics.Growth(name), metrics.SequentialGrowth(name), metrics.Change(name)}
}

// latest gives each company's figures for its last period in words.
func (f *figureRequest) latest(d *draft, s sheet) []string {
	const mostCompanies = 4
	// With no change to tell of, the ranking says the same in fewer words.
	if len(s.companies()) > mostCompanies || len(s) == len(s.companies()) && len(f.rankings(d, s)) > 0 {
		return nil
	}
	var lines []string
	for _, company := range s.companies() {
		own := s.of(company)
		held := lists.Filter(own.inDateOrder(), func(n int) bool { _, found := own.widest(n); return found })
		if len(held) == 0 {
			continue
		}
		n := held[len(held)-1]
		var clauses []string
		for _, name := range f.subjectsOfWork() {
			if cell := s.cell(company, name, n); hasValue(cell) {
				clauses = append(clauses, escape(prose(cell.Label))+" was "+d.cited(cell)+f.movementOf(d, own, name, n))
			}
		}
		if widest, _ := own.widest(n); len(clauses) > 0 {
			lines = append(lines, fmt.Sprintf("%s, %s: %s.", escape(widest.Subject), periodInWords(widest), strings.Join(clauses, "; ")))
		}
	}
	return lines
}

func (f *figureRequest) movementOf(d *draft, own sheet, name string, n int) string {
	company := own[0].Company
	if rate := own.cell(company, metrics.CAGR(name, f.compound), n); hasValue(rate) {
		return ", a compound annual growth of " + d.cited(rate)
	}
	if rate := own.cell(company, metrics.SequentialGrowth(name), n); hasValue(rate) {
		return ", " + d.moved(rate) + " on the period before"
	}
	for _, moved := range []string{metrics.Growth(name), metrics.Change(name), name + " growth"} {
		if rate := own.cell(company, moved, n); hasValue(rate) {
			return ", " + d.moved(rate) + " on a year before"
		}
	}
	return ""
}

func periodInWords(e runtime.Evidence) string {
	const quarter = 91
	quarters := (length(e) + quarter/2) / quarter
	if e.Start == "" || quarters < 1 || quarters > 4 {
		return fmt.Sprintf("%s (at %s)", e.Period, e.End)
	}
	return fmt.Sprintf("%s (the %s ended %s)", e.Period, [...]string{"quarter", "half year", "nine months", "year"}[quarters-1], e.End)
}

// workedOut writes a sentence for each finding whose calculations came back.
func (d *draft) workedOut(findings []finding, results []runtime.Evidence) []string {
	var lines []string
	for _, f := range findings {
		var values []string
		for _, c := range f.calculations {
			at := slices.IndexFunc(results, func(e runtime.Evidence) bool { return e.Label == c.Label && hasValue(e) })
			switch {
			case at < 0:
				continue
			case f.moves && len(values) == 0:
				values = append(values, d.moved(results[at]))
			case f.moves:
				values = append(values, "a change of "+d.cited(results[at]))
			default:
				values = append(values, d.cited(results[at]))
			}
		}
		if len(values) > 0 {
			lines = append(lines, escape(f.lead)+" "+strings.Join(values, ", ")+".")
		}
	}
	return lines
}

// noteBasis says how an unmarked period was read, and where the currency is not the one asked for.
func (f *figureRequest) noteBasis(d *draft, s sheet) {
	if at := slices.IndexFunc(f.periods, func(p query.Period) bool { return p.Basis == query.Unsaid && p.Year != 0 }); at >= 0 && !f.paired && len(s) > 0 {
		other := f.periods[at]
		other = other.Expand()[0]
		other.Since, other.Yearly = false, false
		if len(s.companies()) > 1 {
			other.Basis = query.Fiscal
			d.notes = append(d.notes, fmt.Sprintf("Across companies, periods go by the calendar. Write %s for each company's own fiscal period.", other))
		} else if first := s[0].cells[0]; hasValue(first) && !endsWithCalendar(other, first) {
			other.Basis = query.Calendar
			d.notes = append(d.notes, fmt.Sprintf("For one company, periods are its own fiscal ones. Write %s for the calendar's.", other))
		}
	}
	if slices.ContainsFunc(f.periods, func(p query.Period) bool { return p.Latest() && p.Back > 0 }) && len(f.periods) == 1 {
		d.notes = append(d.notes, "Periods are counted back from the latest one held, not from today.")
	}
	aMonth := func(p query.Period) bool { return p.MonthOnly && p.Span == query.AnySpan }
	if slices.ContainsFunc(f.periods, aMonth) && slices.ContainsFunc(s.all(), func(e runtime.Evidence) bool { return hasValue(e) && e.Start != "" }) {
		d.notes = append(d.notes, "Filings give no single month: this is for the whole period that ends in it.")
	}
	for _, e := range s.all() {
		if code := amount.Currency(e.Unit); d.currency != "" && code != "" && code != d.currency {
			d.notes = lists.AppendNew(d.notes, fmt.Sprintf("%s reports in %s, and I have not converted its figures.", escape(e.Subject), code))
		}
	}
}

// endsWithCalendar reports whether a figure's period ends about when the calendar's of that name does.
func endsWithCalendar(p query.Period, e runtime.Evidence) bool {
	month := cmp.Or(3*p.Part, 12)
	if p.Span == query.Half {
		month = 6 * p.Part
	}
	return strings.HasPrefix(e.End, fmt.Sprintf("%d-%02d", p.Year, month))
}
