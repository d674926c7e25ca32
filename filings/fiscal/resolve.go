package fiscal

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
)

// ErrNothingHeld is the error for a period that counts from the latest one when no results are held.
var ErrNothingHeld = errors.New("no report of results is held")

// Align settles a period whose basis was not said: fiscal for one company,
// calendar across several. The latest period is always each company's own.
func Align(p query.Period, companies int) query.Period {
	if p.Basis == query.Unsaid && companies > 1 && p.Year != 0 {
		p.Basis = query.Calendar
	}
	return p
}

// Resolve returns the spans that a period asks for, the oldest first. A basis
// that was not said is fiscal; see [Align].
func (c *Calendar) Resolve(p query.Period) ([]Span, error) {
	var spans []Span
	for _, single := range c.Expand(p) {
		span, err := c.Single(single)
		if err != nil {
			return nil, err
		}
		spans = append(spans, span)
	}
	return spans, nil
}

// Expand is query.Period.Expand that also lists the periods since one, up to the latest held.
func (c *Calendar) Expand(p query.Period) []query.Period {
	if !p.Since {
		return p.Expand()
	}
	step := query.Period.Earlier
	if p.Yearly {
		step = query.Period.YearsBefore
	}
	p.Since, p.Yearly = false, false
	singles := []query.Period{p}
	for ahead := 1; !p.Latest(); ahead++ {
		next := step(p, -ahead)
		if span, err := c.Single(next); err != nil || span.Last > c.latest {
			break
		}
		singles = append(singles, next)
	}
	return singles
}

// Single returns the span of a period that is no range.
func (c *Calendar) Single(p query.Period) (Span, error) {
	last, err := c.lastQuarter(p)
	if err != nil {
		return Span{}, err
	}
	if last < 4 || last >= len(c.quarters) {
		return Span{}, fmt.Errorf("%s is outside the years %d to %d", p, firstYear+2, lastYear-1)
	}
	if p.Span == query.AnySpan {
		if p.Span = query.Quarter; p.Year != 0 || c.quarters[last].closes {
			p.Span = query.Year
		}
	}
	year, part := c.position(last, p.Basis)
	var span Span
	ok := true
	switch {
	case p.Span == query.Quarter:
		span, ok = c.Span(last, last)
	case p.Span == query.Half:
		span, ok = c.Span(last-1, last)
	case p.Span == query.YearToDate:
		span, ok = c.Span(last-part+1, last)
	case p.Span == query.Year && p.Basis != query.Calendar && c.quarters[last].closes:
		span = c.YearToDate(last)
	default:
		span, ok = c.Trailing(last)
	}
	if !ok {
		return Span{}, fmt.Errorf("%s straddles a change of fiscal year-end", p)
	}
	if p.Basis == query.Calendar && p.End == 0 {
		label := query.Period{Basis: query.Calendar, Span: p.Span, Year: year, Part: part}
		if p.Span == query.Half {
			label.Part = part / 2
		}
		span.Label = label.String()
	}
	return span, nil
}

// position returns a quarter's year and its number within that year.
func (c *Calendar) position(at int, basis query.Basis) (year, part int) {
	if basis != query.Calendar {
		return c.quarters[at].year, c.quarters[at].part
	}
	year = c.quarters[at].End.Time().Year() - 1
	for c.calendarYearEnd(year) < at {
		year++
	}
	return year, 4 - (c.calendarYearEnd(year) - at)
}

// calendarYearEnd returns the quarter that stands for the last of a calendar year.
func (c *Calendar) calendarYearEnd(year int) int {
	return c.nearest(filings.NewDate(year, time.December, 31))
}

// lastQuarter returns the number of the quarter with which a period ends.
func (c *Calendar) lastQuarter(p query.Period) (int, error) {
	switch {
	case p.End != 0:
		return c.ending(p)
	case p.Year == 0:
		return c.counted(p)
	case p.Year < firstYear+2 || p.Year >= lastYear:
		return -1, nil
	}
	closing := c.calendarYearEnd(p.Year)
	opening := closing - 4
	if p.Basis != query.Calendar {
		closing = slices.IndexFunc(c.quarters, func(q quarter) bool { return q.year == p.Year && q.closes && !q.stub })
		if closing < 0 {
			return 0, fmt.Errorf("there is no fiscal year %d, because the year-end changed", p.Year)
		}
		opening = closing - c.quarters[closing].part
	}
	switch part := lastPart(p); {
	case opening+part > closing:
		return 0, fmt.Errorf("fiscal year %d was cut short by a change of year-end", p.Year)
	case part != 0:
		return opening + part, nil
	case p.Span == query.YearToDate && c.latest > opening:
		return min(c.latest, closing), nil
	}
	return closing, nil
}

// lastPart returns the number within its year of a period's last quarter, or 0 if it is not said.
func lastPart(p query.Period) int {
	if p.Span == query.Half {
		return 2 * p.Part
	}
	return p.Part
}

// ending finds the quarter that ends on a period's date or in its month.
func (c *Calendar) ending(p query.Period) (int, error) {
	at := c.nearest(p.End)
	end := c.quarters[at].End
	sameMonth := monthEnd(end, 0) == p.End || monthEnd(end+10, 0) == p.End
	if Near(end, p.End) || p.MonthOnly && sameMonth {
		return at, nil
	}
	return 0, fmt.Errorf("no fiscal quarter ends then; the nearest ends on %s", end)
}

// counted finds the last quarter of a period that counts back from the latest held.
func (c *Calendar) counted(p query.Period) (int, error) {
	if c.latest < 0 {
		return 0, ErrNothingHeld
	}
	at, step := c.latest, 4
	fits := func(part int) bool { return lastPart(p) == 0 || part == lastPart(p) }
	switch {
	case p.Span == query.Year && p.Basis != query.Calendar:
		if c.latestYear >= 0 {
			at = c.latestYear
		}
		for back := p.Back; at >= 0; at-- {
			if c.quarters[at].closes && !c.quarters[at].stub {
				if back--; back < 0 {
					break
				}
			}
		}
		return at, nil
	case p.Span == query.Year:
		fits = func(part int) bool { return part == 4 }
	case p.Part != 0:
	case p.Span == query.Half:
		fits, step = func(part int) bool { return part%2 == 0 }, 2
	case p.Span == query.Quarter, p.Span == query.AnySpan && !c.quarters[at].closes:
		step = 1
	}
	for ; at >= 0; at-- {
		if _, part := c.position(at, p.Basis); fits(part) {
			break
		}
	}
	return at - p.Back*step, nil
}

// Latest returns the last quarter for which results are held.
func (c *Calendar) Latest() (Span, bool) { return c.Span(c.latest, c.latest) }
