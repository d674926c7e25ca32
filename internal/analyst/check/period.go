package check

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// dates are when evidence holds. An instant has no start.
type dates struct {
	start, end filings.Date
	// label is the period's name, where that has a year.
	label query.Period
}

var labelForm = lazy.Regexp(`^(?:(TTM|9M) )?(FY|CY)(\d{4})(?:([QH])(\d))?$`)

func datesOf(e runtime.Evidence) dates {
	var d dates
	d.start, _ = filings.ParseDate(e.Start) // either may be missing
	d.end, _ = filings.ParseDate(e.End)
	// The tools' own labels are many and of one form, and reading them here spares the parser.
	if m := labelForm().FindStringSubmatch(e.Period); m != nil {
		d.label = query.Period{Basis: query.Fiscal, Span: map[string]query.Span{"": query.Year, "Q": query.Quarter, "H": query.Half}[m[4]], Year: digitsOf(m[3]), Part: digitsOf(m[5])}
		if m[2] == "CY" {
			d.label.Basis = query.Calendar
		}
		switch m[1] {
		case "TTM":
			d.label.Span = query.TTM
		case "9M":
			d.label.Span, d.label.Part = query.YearToDate, 3
		}
	} else if e.Measure == "quoted_figure" {
		d.label, _ = query.ParsePeriod(e.Period) // a model wrote it, and it may be no period
	}
	return d
}

func digitsOf(digits string) (n int) {
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}

// months returns the length to the nearest month, or 0 for an instant.
func (d dates) months() int {
	if d.start == 0 || d.end == 0 {
		return 0
	}
	return (int(d.end-d.start)*12 + 182) / 365
}

// closing returns the calendar year and month in which a period that ends on a day is said to end.
func closing(day filings.Date) (year, month int) {
	y, m, _ := (day - 8).Time().Date()
	return y, int(m)
}

// lastQuarter returns the number, within its year, of the last quarter that a period covers.
func lastQuarter(p query.Period) int {
	switch p.Span {
	case query.Half:
		return 2 * p.Part
	case query.Year, query.AnySpan:
		return 4
	default:
		return p.Part
	}
}

// lasts reports whether the dates are as long as a period is.
func (d dates) lasts(p query.Period) bool {
	quarters := (d.months() + 1) / 3
	if quarters == 0 {
		return true
	}
	switch p.Span {
	case query.Quarter:
		return quarters == 1
	case query.Half:
		return quarters == 2
	case query.Year, query.TTM:
		return quarters == 4
	case query.YearToDate:
		return p.Part == 0 || quarters == p.Part
	default:
		return true
	}
}

// are reports whether a filing's dates are those of a single period. With inside
// set, a year also stands for any of its quarters.
func (d dates) are(p query.Period, inside bool) fit {
	inside = p.Span == query.Year && (inside || d.start == 0)
	switch {
	case d.end == 0 && d.label.Year == 0, p.Latest() && p.Part == 0 && (p.Span != query.Quarter && p.Span != query.TTM || p.Back > 0):
		return moot
	case p.End != 0 && d.end == 0:
		return moot
	case p.End != 0 && p.MonthOnly:
		year, month := closing(d.end)
		opens := p.Span == query.AnySpan && d.start != 0 && p.End-d.start < 38 && p.End >= d.start
		return fitIf(opens || d.lasts(p) && (year == p.End.Time().Year() && month == int(p.End.Time().Month()) || d.end <= p.End && p.End-d.end < 31))
	case p.End != 0:
		return fitIf(d.lasts(p) && fiscal.Near(d.end, p.End) || p.Span == query.AnySpan && d.start != 0 && p.End >= d.start && p.End-d.start < 7)
	case !inside && !d.lasts(p):
		return conflicts
	case p.Year == 0 && p.Part == 0:
		return fits
	}
	ends := func(year, quarter int) bool {
		return (p.Year == 0 || p.Year == year) && (inside || lastQuarter(p) == 0 || lastQuarter(p) == quarter)
	}
	if p.Basis != query.Calendar && d.label.Year != 0 && d.label.Basis != query.Calendar && ends(d.label.Year, lastQuarter(d.label)) {
		return fits
	}
	if d.end == 0 {
		return conflicts
	}
	// A quarter belongs to the calendar quarter that holds most of it.
	year, month := closing(d.end - 37)
	if p.Basis != query.Fiscal && ends(year, (month+2)/3) {
		return fits
	}
	if p.Basis == query.Calendar || d.label.Basis == query.Fiscal {
		return conflicts
	}
	// The company's own name for the period is not known: it is within a year of the calendar's.
	if p.Basis == query.Fiscal {
		return fitIf(p.Year == 0 || p.Year == year || p.Year == year+1 && lastQuarter(p) <= (month+2)/3 || p.Year == year-1 && lastQuarter(p) > (month+2)/3)
	}
	return conflicts
}

// holdAt is [dates.are] for prices and returns, which are of a day or of a window that ends on one.
func (p *piece) holdAt(m mention) fit {
	window := strings.HasSuffix(p.Measure, "_return")
	if months := max(m.months, -m.shift); months > 0 && window {
		return fitIf(p.months() == months)
	} else if months > 0 && p.Measure == "change_percent" {
		return conflicts
	} else if len(m.periods) == 0 {
		return moot
	}
	said := m.periods[0]
	switch {
	case p.end == 0:
		return moot
	case said.End != 0 && said.Span == query.AnySpan && !said.MonthOnly && (window || p.Measure == "price" || strings.HasSuffix(p.Measure, "close")):
		const weekend = 3
		return fitIf(said.End >= p.end && said.End-p.end <= weekend || window && fiscal.Near(said.End, p.start))
	case !window:
		return moot
	case said.End != 0 && said.Span != query.AnySpan && !said.MonthOnly:
		return fitIf(fiscal.Near(said.End, p.end) && p.lasts(said))
	case said.Span == query.YearToDate:
		year, month := closing(p.start)
		return fitIf(month == 12 && year+1 == p.end.Time().Year())
	case said.Latest() && said.Part == 0 && said.Span != query.AnySpan && said.Back == 0 && !strings.HasPrefix(strings.ToLower(m.text), "this"):
		return fitIf(p.months() == max(said.Count, 1)*map[query.Span]int{query.Quarter: 3, query.Half: 6, query.Year: 12, query.TTM: 12}[said.Span])
	case said.Year != 0 && said.Span == query.Year && said.Basis != query.Fiscal && said.ToYear == 0:
		year, _ := closing(p.end)
		return fitIf(year == said.Year)
	}
	return moot
}

// covers reports whether evidence is of a period mentioned.
func (p *piece) covers(m mention, inside bool) fit {
	switch {
	case p.live():
		return p.holdAt(m)
	case p.worked() && p.Standing == runtime.Estimate && p.end != 0 && len(m.periods) > 0 && m.periods[0].Year >= p.end.Time().Year():
		return fits // a projection is of a later period than its inputs
	case p.worked():
		result := moot
		inputs := p.inputs
		if earlier, later, ok := p.pair(); ok && earlier.Subject == later.Subject {
			inputs = []*piece{later}
		} else if p.end != 0 && p.cover(m, inside, false) == fits {
			return fits
		}
		if slices.ContainsFunc(inputs, (*piece).worked) {
			inputs = traced(inputs...)
		}
		for _, input := range inputs {
			if !input.worked() && result != fits {
				if got := input.covers(m, inside); got != moot {
					result = got
				}
			}
		}
		return result
	}
	return p.cover(m, inside, p.metric != "" && p.isChange())
}

// cover takes a change "from FY2023 to FY2024" to be FY2024's.
func (d dates) cover(m mention, inside, change bool) fit {
	result := moot
	for _, named := range m.periods {
		singles := named.Expand()
		if named.Latest() && len(singles) > 1 {
			return moot
		} else if change && len(singles) == 2 {
			singles = singles[1:]
		}
		got := moot
		for _, single := range singles {
			if got != fits {
				got = d.are(single, inside || len(m.periods) > 1 && m.periods[1].Span != query.AnySpan)
			}
		}
		if result = max(result, got); got == conflicts {
			break
		}
	}
	return result
}

const (
	// partsOfYears show that a year is named only as the one that a shorter period falls in.
	partsOfYears vocabulary = " quarter quarters quarterly months half ytd "
	// beginnings speak of the balance that closed the period before.
	beginnings vocabulary = " opening opened start started starting began beginning entered entering outset "
	// otherTimes show that a figure is of some other period than the last one named.
	otherTimes vocabulary = " prior previous previously earlier later ago before next following then subsequently now peak since base baseline starting been "
)

func (j *judgement) otherPeriod(f *figure, p *piece) string {
	c, s := f.claims[period], f.in
	if c.reach != beside && (s.says(f.lead, f.trail+2, otherTimes) || f.hasSibling(p)) || c.reach >= above && p.live() && !strings.HasSuffix(p.Measure, "_return") {
		return ""
	}
	// The answer may have moved on from the period last named: it gave this series for that one already, or is giving others for this.
	if c.reach == somewhere && slices.ContainsFunc(j.used, func(other *piece) bool {
		return other != p && other.valued() && other.Subject == p.Subject && (other.alongside(p) || other.inSeriesWith(p) && len(j.firstMentions[period]) > 0 && s.index > 0 && !s.cell)
	}) {
		return ""
	}
	if p.metric != "" && p.isChange() {
		if c.reach == sentence {
			c.tolerated = slices.Concat(c.tolerated, s.all(period))
		}
		// The period that a change is measured from is not its own.
		c.tolerated = slices.DeleteFunc(slices.Clone(c.tolerated), func(m mention) bool { return m.aside })
	}
	// A column for "a year earlier" counts from its row's date.
	if months := f.shift(); s.cell && months%12 == 0 && months != 0 {
		for _, m := range filter(c.named, mention.dated) {
			c.tolerated = append(slices.Clip(c.tolerated), m.shiftedBy(mention{shift: months}))
		}
	}
	// A quarter without a year takes one from the nearest words that have it.
	var yearless, dated []mention
	for _, m := range slices.Concat(c.named, s.all(period)) {
		if len(m.periods) > 0 && m.periods[0].Latest() && m.periods[0].Span != query.Year {
			yearless = append(yearless, m)
		}
	}
	inside := yearless != nil || s.says(0, len(s.tokens), partsOfYears) || (c.reach >= above || s.cell && s.corner != nil && s.corner.speaksOfQuarters()) && j.speaksOfQuarters(s) ||
		slices.ContainsFunc(s.all(period), func(m mention) bool {
			return m.dated() && m.periods[0].Span != query.Year && p.covers(m, false) == fits
		})
	// "The comparable 2024 figure" is of as long a period as the one that it is compared with.
	inside = inside || p.months() > 0 && p.months() < 12 && slices.ContainsFunc(j.given[s.block.unit()], func(other *figure) bool {
		return other.Start < f.Start && other.in.index >= s.index-1 && !s.cell && other.value() != nil && other.value().inSeriesWith(p) && p.months() == other.value().months() && (p.lies(12, other.value()) || p.lies(-12, other.value()))
	}) && !wholeYear().MatchString(s.words(0, len(s.tokens))) && !slices.ContainsFunc(c.named, func(m mention) bool { return len(m.text) > len("2024") })
	if f.other != nil && f.other.at > f.at && f.attached() != nil && c.reach == sentence && len(s.all(period)) == 1 {
		return "" // "in 2024 ($5 [E1.1] to $6 [E1.2])" starts before it
	}
	// A year opens with the balance that closed the one before.
	if p.start == 0 && !p.live() && s.says(f.lead, f.trail+3, beginnings) {
		return ""
	}
	for _, m := range c.named {
		if len(m.periods) > 0 && m.periods[0].Year != 0 && m.periods[0].Span == query.Year {
			dated = append(dated, m)
		}
	}
	test := func(m mention) fit {
		if c.reach == somewhere && (len(m.periods) == 0 || !p.lasts(m.periods[0]) || p.live() || m.periods[0].End != 0 && !j.closes(p.Subject, m.periods[0].End)) {
			return moot
		}
		if (c.reach != beside || m.first < f.at && !s.cell) && !p.live() && j.isPriceDay(m) || c.reach != beside && p.Measure == "change_percent" && m.months > 0 {
			return moot
		}
		if m.dated() && m.periods[0].End == 0 && c.reach <= sentence && !s.cell && s.says(m.first-1, m.first, " early late mid ") {
			return fitIf(p.end.Time().Year() == m.periods[0].Year)
		}
		// A change between two periods may follow on from words for the first.
		if earlier, _, compares := p.pair(); compares && c.reach != beside && f.claims[period].reach == sentence && earlier.covers(m, inside) == fits && slices.ContainsFunc(s.figures, func(other *figure) bool { return other.value() == earlier }) {
			return fits
		}
		return p.covers(m, inside)
	}
	if len(c.named) == 2 && len(dated) == 1 && len(yearless) > 0 && c.reach == beside && slices.ContainsFunc(c.named, func(m mention) bool { return m.text == yearless[0].text }) {
		for _, m := range c.named {
			if test(m) == conflicts {
				return c.named[0].text + ", " + c.named[1].text
			}
		}
	}
	// Returns over every window end on one day, so only the window tells them apart.
	if windows := filter(c.named, func(m mention) bool { return m.months > 0 }); windows != nil && strings.HasSuffix(p.Measure, "_return") {
		c.named = windows
	}
	// "The first three quarters of 2024" may be given one by one.
	if p.months() == 3 && slices.ContainsFunc(c.named, func(m mention) bool {
		return strings.Contains(m.text, "quarters") && m.dated() && m.periods[0].Year == p.label.Year && p.label.Part <= m.periods[0].Part
	}) && (len(s.figures) > 1 || s.says(0, len(s.tokens), " each every ")) {
		return ""
	}
	return c.against(test)
}

// closes reports whether a day ends any period of a company's that there is evidence for.
func (l *ledger) closes(subject string, day filings.Date) bool {
	return slices.ContainsFunc(l.pieces, func(p *piece) bool { return p.Subject == subject && !p.live() && fiscal.Near(p.end, day) })
}

// hasSibling reports whether an earlier figure in the sentence is of the same company and
// metric at another time. The period named for that one cannot be this one's too.
func (f *figure) hasSibling(p *piece) bool {
	return slices.ContainsFunc(f.in.figures, func(other *figure) bool { return other != f && other.source != nil && p.follows(other.source) })
}

// follows reports whether two pieces are of one series, at different times.
func (p *piece) follows(other *piece) bool {
	return p.Subject == other.Subject && p.Measure == other.Measure && p.valued() && other.valued() && (p.end != other.end || p.start != other.start)
}

// isPriceDay reports whether a mention is a bare date on which there is a price, and no period closes.
func (l *ledger) isPriceDay(m mention) bool {
	if len(m.periods) != 1 || m.periods[0].Span != query.AnySpan || m.periods[0].End == 0 {
		return false
	}
	ending := filter(l.pieces, func(p *piece) bool { return p.end == m.periods[0].End && !p.worked() })
	return ending != nil && slices.ContainsFunc(ending, (*piece).live) && !slices.ContainsFunc(ending, func(p *piece) bool { return p.metric != "" && !p.live() })
}

// speaksOfQuarters reports whether a quarter without a year is named in a statement's table or context.
func (j *judgement) speaksOfQuarters(s *statement) bool {
	around := slices.Concat(j.context(s)...)
	if s.corner != nil {
		around = slices.Concat(around, s.corner.block.statements, s.labels())
	}
	return slices.ContainsFunc(around, (*statement).speaksOfQuarters)
}

func (s *statement) speaksOfQuarters() bool {
	return slices.ContainsFunc(s.all(period), func(m mention) bool { return len(m.periods) > 0 && !m.dated() && m.periods[0].Span != query.Year }) || s.says(0, len(s.tokens), partsOfYears)
}

// speaksOfPartOfYear reports whether a year that a figure is given for may only be the one that its quarter falls in.
func (j *judgement) speaksOfPartOfYear(f *figure) bool {
	s := f.in
	return s.says(0, len(s.tokens), partsOfYears) || j.speaksOfQuarters(s) ||
		slices.ContainsFunc(s.all(period), func(m mention) bool {
			return len(m.periods) > 0 && m.periods[0].Span != query.Year && m.periods[0].Span != query.AnySpan
		})
}
