package query

import (
	"fmt"
	"strconv"

	"example.com/tickmark/filings"
)

// A Basis says whose years a period counts in.
type Basis uint8

// The bases. Unsaid means fiscal for one company and calendar across several.
const (
	Unsaid Basis = iota
	Fiscal
	Calendar
)

// A Span is the length of a period.
type Span uint8

// The spans. AnySpan goes with "latest" alone, or with an end date alone.
const (
	AnySpan Span = iota
	Year
	Quarter
	Half
	YearToDate
	TTM
)

// A Period is a period as it was asked for, before a company's calendar gives
// it dates. It is anchored by Year, by End or, with neither, by the latest
// period held. The zero value is the latest period of any length.
type Period struct {
	Basis Basis
	Span  Span
	Year  int
	// Part is the quarter (1 to 4), the half (1 or 2) or, for YearToDate and TTM,
	// the last quarter included. With no Year it means the latest such part.
	Part int
	// End is the day on which the period ends. If MonthOnly, only its month was
	// said ("the December 2023 quarter") and End is that month's last day.
	End       filings.Date
	MonthOnly bool
	// Back steps back from the latest period: 1 is the one before it.
	Back int

	// Count asks for that many periods, the last of which is the one described above.
	Count int
	// ToYear and ToPart close a range that starts at Year and Part.
	ToYear, ToPart int
	// Since asks for every period from the one described above to the latest.
	// With Yearly, it asks only for the same Part of each year.
	Since, Yearly bool
}

// Latest reports whether the period counts from the latest one held.
func (p Period) Latest() bool { return p.Year == 0 && p.End == 0 }

// CanBeIn reports whether a part may take the year of another period. Only a company's
// calendar could tell which of a fiscal year's quarters is the calendar's fourth.
func (p Period) CanBeIn(other Period) bool { return p.Basis != Calendar || other.Basis != Fiscal }

// Expand returns the single periods of a range or a count, the oldest first.
// A period with Since set needs a company's calendar, and is returned as it is.
func (p Period) Expand() []Period {
	if p.ToYear == 0 && p.Count < 2 {
		p.Count = 0
		return []Period{p}
	}
	count, last := p.Count, p
	last.Count, last.ToYear, last.ToPart = 0, 0, 0
	if p.ToYear != 0 {
		last.Year, last.Part = p.ToYear, p.ToPart
		count = last.ordinal() - p.ordinal() + 1
	}
	singles := make([]Period, 0, max(count, 0))
	for back := count - 1; back >= 0; back-- {
		singles = append(singles, last.Earlier(back))
	}
	return singles
}

// Earlier returns the single period that lies the given number of its own
// lengths before p. Years to date and trailing years step by a year.
func (p Period) Earlier(steps int) Period {
	switch perYear := p.Span.perYear(); {
	case steps == 0:
	case p.End != 0:
		year, month, _ := p.End.Time().AddDate(0, 0, -10).Date()
		p.End, p.MonthOnly = monthEnd(year, int(month)-steps*12/perYear), true
	case p.Year == 0:
		p.Back += steps
	case perYear == 1 || p.Part == 0:
		p.Year -= steps
	default:
		ordinal := p.ordinal() - steps
		p.Year, p.Part = ordinal/perYear, ordinal%perYear+1
	}
	return p
}

// YearBefore returns the same single period a year earlier.
func (p Period) YearBefore() Period { return p.YearsBefore(1) }

// YearsBefore returns the same single period some years earlier.
func (p Period) YearsBefore(years int) Period {
	if p.Latest() && p.Part != 0 {
		return p.Earlier(years)
	}
	return p.Earlier(years * p.Span.perYear())
}

func (s Span) perYear() int {
	switch s {
	case Quarter:
		return 4
	case Half:
		return 2
	default:
		return 1
	}
}

// ordinal numbers the periods of p's length consecutively.
func (p Period) ordinal() int {
	if perYear := p.Span.perYear(); perYear > 1 {
		return p.Year*perYear + p.Part - 1
	}
	return p.Year
}

// String returns the period in words that [ParsePeriod] reads back.
func (p Period) String() string {
	switch {
	case p.Since && p.Yearly:
		return "every " + p.partName() + " since " + Period{Basis: p.Basis, Year: p.Year}.label()
	case p.Since:
		p.Since = false
		return "since " + p.String()
	case p.ToYear != 0:
		singles := p.Expand()
		return singles[0].String() + " to " + singles[len(singles)-1].String()
	case p.Count > 1:
		count, last := "last "+strconv.Itoa(p.Count)+" "+p.noun()+"s", p
		if last.Count = 0; last.Latest() && last.Back == 0 {
			return count
		}
		return count + " through " + last.String()
	case p.End != 0 && p.MonthOnly:
		return p.noun() + " ended " + p.End.Time().Format("January 2006")
	case p.End != 0:
		return p.noun() + " ended " + p.End.String()
	case p.Year != 0:
		return p.label()
	case p.Back > 0:
		return fmt.Sprintf("latest %s minus %d", p.noun(), p.Back)
	case p.Span == TTM || p.Span == YearToDate && p.Part == 0:
		return p.noun()
	}
	return "latest " + p.noun()
}

// label names a period that has a year: FY2024Q2, or Q2 2024 if the basis is unsaid.
func (p Period) label() string {
	year := [...]string{"", "FY", "CY"}[p.Basis] + strconv.Itoa(p.Year)
	switch {
	case (p.Span == TTM || p.Span == YearToDate) && p.Part != 0:
		prefix := Period{Span: p.Span}.partName()
		p.Span = Quarter
		return prefix + " " + p.label()
	case p.Span == Year || p.Span == AnySpan:
		return year
	case p.Basis == Unsaid || p.Span == YearToDate || p.Span == TTM:
		return p.partName() + " " + year
	}
	return year + p.partName()
}

func (p Period) partName() string {
	switch {
	case p.Span == Quarter:
		return "Q" + strconv.Itoa(p.Part)
	case p.Span == Half:
		return "H" + strconv.Itoa(p.Part)
	case p.Span == TTM:
		return "TTM"
	case p.Part == 0:
		return "YTD"
	}
	return "first " + strconv.Itoa(3*p.Part) + " months"
}

func (p Period) noun() string {
	switch {
	case p.Span == Quarter && p.Part != 0 && p.Basis == Calendar:
		return "calendar " + p.partName()
	case p.Span == TTM || p.Span == YearToDate || p.Part != 0:
		return p.partName()
	}
	return [...]string{"", "fiscal ", "calendar "}[p.Basis] + [...]string{"period", "year", "quarter", "half"}[p.Span]
}
