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
	case said.End != 0 && said.Span == query.AnySpan && !said.MonthOnly && (window || p.Measure == "price" || p.Measure == "market_cap" || strings.HasSuffix(p.Measure, "close")):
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

// lies reports whether a value is of the period so many months after another's.
func (p *piece) lies(months int, from *piece) bool {
	const slack = 20
	off := int(p.end - filings.DateOf(from.end.Time().AddDate(0, months, 0)))
	return max(off, -off) <= slack && p.months() == from.months()
}

// alongside reports whether two values are of one period or, for two companies, of periods that people compare.
func (p *piece) alongside(other *piece) bool {
	const halfQuarter = 46
	if p.end == 0 || other.end == 0 {
		return p.end == other.end || p.live() && other.live()
	}
	a, b := p.latest(), other.latest()
	apart := max(a.end-b.end, b.end-a.end)
	switch {
	case a.months() != b.months() && a.months() != 0 && b.months() != 0:
		return false
	case p.Subject == other.Subject:
		return apart <= 7
	}
	return apart <= halfQuarter || a.label.Year != 0 && a.label == b.label || !p.AsOf.IsZero() && !other.AsOf.IsZero()
}

// latest returns a value's dates or, for a model's calculation, those of its last input.
func (p *piece) latest() dates {
	if !p.worked() || len(p.inputs) == 0 {
		return p.dates
	}
	return slices.MaxFunc(p.inputs, byEnd).dates
}

func byEnd(a, b *piece) int { return int(a.end - b.end) }
