package query

import (
	"slices"
	"strings"
)

// joinSteps makes one period of "the quarter before Q3 2024" or "the year after 2022".
func (r *reading) joinSteps() {
	for i := 0; i < len(r.terms); i++ {
		from := r.terms[i].Period
		if r.terms[i].Kind != PeriodTerm || from.Latest() || len(from.Expand()) > 1 {
			continue
		}
		first, step := i-1, r.at(i-1).Period
		switch {
		case step.Back > 0 && strings.HasSuffix(r.at(first).Word, " before"):
		case r.wordIn(i-1, "after", "following") && r.wordIn(i-2, "year", "quarter"):
			first, step = i-2, spanOf(r.terms[i-2].Word)
			step.Back = -1
		default:
			continue
		}
		if step.Span == Year {
			r.join(first, i, PeriodTerm).Period, i = from.YearsBefore(step.Back), first
		} else if from.Span == Quarter {
			r.join(first, i, PeriodTerm).Period, i = from.Earlier(step.Back), first
		}
	}
}

// placeInRecentYears makes one period of "Q2 this year", "Q4 revenue last year" or "Q1 in the last three years".
func (r *reading) placeInRecentYears() {
	for _, i := range r.periodsThat(Period.yearless) {
		year := r.nextPeriod(i, 1)
		if !r.namesRecentYear(year) || r.setApart(i, year) {
			year = r.nextPeriod(i, -1)
		}
		if !r.namesRecentYear(year) || r.setApart(i, year) {
			continue
		}
		part := &r.terms[i].Period
		other := slices.IndexFunc(r.terms[:i], func(t Term) bool { return t.Kind == PeriodTerm && t.Period.Span == part.Span })
		switch said := r.terms[year]; {
		case said.Period.Count > 0:
			part.Count = said.Period.Count
		case strings.HasPrefix(said.Word, "this"):
		case other >= 0:
			part.Year, part.Basis = r.terms[other].Period.Year, r.terms[other].Period.Basis
			*part = part.YearsBefore(max(said.Period.Back, 1))
		case said.Period.Back > 0:
			*part = part.YearsBefore(said.Period.Back)
		case part.Part < part.Span.perYear():
			// Only a calendar can tell whether the latest such part falls in the latest full year or after it.
			part.Count = 2
		}
		r.absorb(year)
	}
}

// joinYearsOfParts joins the ranges of years, where a part may have to be placed in each year of them.
// Placed first, "Q1 revenue from 2022 to 2024" would be a range of nine quarters.
func (r *reading) joinYearsOfParts() {
	if len(r.periodsThat(Period.yearless)) == 0 {
		return
	}
	for i := 0; i < len(r.terms); i++ {
		if r.terms[i].Kind == PeriodTerm && r.terms[i].Period.Span == Year {
			r.joinRange(i)
			i = r.joinOpenEnd(i)
		}
	}
}

// placeInYears reads parts and their years where words stand between them: "Q2 revenue in 2023",
// "Q1 and Q2 revenue from 2022 to 2024", "Q2 revenue in 2023 and 2024", "Q1 revenue since 2022".
func (r *reading) placeInYears() {
	parts := r.periodsThat(Period.yearless)
	years := r.periodsThat(func(p Period) bool { return p.Span == Year && p.Year != 0 })
	if len(parts) == 0 || len(years) == 0 {
		return
	}
	lastPart, lastYear := parts[len(parts)-1], years[len(years)-1]
	apart := r.setApart(lastPart, years[0]) && r.setApart(parts[0], lastYear)
	switch year := r.terms[years[0]].Period; {
	case !apart && (lastPart < years[0] || lastYear < parts[0] || len(years) == 1):
		r.place(parts, years)
	case len(years) == 1 && year.ToYear == 0 && !year.Since:
		// The year is also asked about as a whole.
		for _, i := range parts {
			if part := &r.terms[i].Period; part.CanBeIn(year) {
				part.Year, part.Basis = year.Year, max(part.Basis, year.Basis)
			}
		}
	case len(parts) == len(years):
		// "Q1 revenue in 2022 and Q2 revenue in 2023"
		for n := range slices.Backward(parts) {
			if !r.setApart(parts[n], years[n]) {
				r.place(parts[n:n+1], years[n:n+1])
			}
		}
	}
}

// place puts each part in each year. The periods stand where the years did or, for one year, where the parts did.
func (r *reading) place(parts, years []int) {
	placed := map[int][]Period{}
	for _, y := range years {
		for _, year := range r.terms[y].Period.Expand() {
			for _, i := range parts {
				part, at := r.terms[i].Period, y
				if !part.CanBeIn(year) {
					r.terms[i].Kind, r.terms[i].Period = Word, Period{}
					return
				}
				if len(years) == 1 && r.terms[y].Period.ToYear == 0 {
					at = i
				}
				part.Year, part.Basis, part.Since, part.Yearly = year.Year, max(part.Basis, year.Basis), year.Since, year.Since
				placed[at] = append(placed[at], part)
			}
		}
	}
	for _, i := range slices.Backward(slices.Sorted(slices.Values(slices.Concat(parts, years)))) {
		if r.wordIn(i-1, "each", "every") {
			r.terms[i-1].Kind = Filler
		}
		if len(placed[i]) == 0 {
			r.absorb(i)
			continue
		}
		r.terms[i].Period = placed[i][0]
		for n, p := range placed[i][1:] {
			r.terms = slices.Insert(r.terms, i+1+n, Term{Kind: PeriodTerm, Period: p, start: r.terms[i].end, end: r.terms[i].end})
		}
	}
}

// endRunningPeriods reads where a trailing year or a year to date ends, if a metric stands between: "TTM revenue as of Q2 2024".
func (r *reading) endRunningPeriods() {
	for _, i := range r.periodsThat(func(p Period) bool { return p == Period{Span: TTM} || p == Period{Span: YearToDate} }) {
		at := r.nextPeriod(i, 1)
		end := r.at(at).Period
		filedBy := end.End != 0 && !end.MonthOnly && r.wordIn(at-2, "as")
		if end.Latest() || filedBy || len(end.Expand()) > 1 || end.Span > Quarter || r.setApart(i, at) || !r.wordIn(at-1, "of", "at", "in", "for", "through", "ended", "ending") {
			continue
		}
		if end.Span == Year && end.Year != 0 && r.terms[i].Period.Span == TTM {
			end.Part = 4
		}
		end.Span = r.terms[i].Period.Span
		r.terms[at].Period = end
		r.absorb(i)
		r.terms[at-1].Kind = Filler
	}
}

// yearless reports whether a period is one quarter or half, of no stated year.
func (p Period) yearless() bool { return p.Latest() && p.Part != 0 && p.Count+p.Back == 0 }

func (r *reading) periodsThat(fit func(Period) bool) (positions []int) {
	for i, t := range r.terms {
		if t.Kind == PeriodTerm && fit(t.Period) {
			positions = append(positions, i)
		}
	}
	return positions
}

// nextPeriod returns the position of the nearest period in a direction, or one beyond the text.
func (r *reading) nextPeriod(i, step int) int {
	for i += step; i >= 0 && i < len(r.terms) && r.terms[i].Kind != PeriodTerm; {
		i += step
	}
	return i
}

// setApart reports whether a year is asked about beside a part, rather than saying when the part is.
func (r *reading) setApart(part, year int) bool {
	for i := min(part, year) + 1; i < max(part, year); i++ {
		if r.wordIn(i, "and", "or", "vs", "versus", "than", "against", "with", "to", "since", "%", "percent", "share", "shares", "stock") || r.endsSentence(i) ||
			r.terms[year].Period.Latest() && r.wordIn(i, "from", "over", "on") {
			return true
		}
	}
	return strings.Contains(r.terms[year].Word, "full")
}

// absorb sets aside a period that has become part of another.
func (r *reading) absorb(i int) { r.terms[i].Kind, r.terms[i].Period = Filler, Period{} }

// namesRecentYear reports whether a term is a year or several, counted from the latest.
func (r *reading) namesRecentYear(i int) bool {
	p := r.at(i).Period
	return p.Span == Year && p.Latest() && !strings.Contains(r.at(i).Word, "quarter")
}
