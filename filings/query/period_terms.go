package query

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/internal/lazy"
)

// ParsePeriod reads one period or range: FY2024, FY2024Q2, CY2024Q2, TTM,
// "Q2 2024", "2021-2024", "last 4 quarters", "year ended June 30, 2024".
func ParsePeriod(text string) (Period, error) {
	bare := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, "_", " ")), " "))
	if long, ok := map[string]string{
		"latest": "latest period", "current": "latest period", "most recent": "latest period", "mrq": "latest quarter", "quarterly": "latest quarter",
		"fy": "latest fiscal year", "lfy": "latest fiscal year", "annual": "latest fiscal year", "latest annual": "latest fiscal year",
	}[bare]; ok {
		bare = long
	}
	r := newReading(bare)
	r.relatePeriods()
	periods := slices.DeleteFunc(r.terms, func(t Term) bool { return t.Kind == Filler || t.Kind == Mark })
	if len(periods) != 1 || periods[0].Kind != PeriodTerm {
		return Period{}, fmt.Errorf("%q is not a period; write one such as FY2024, FY2024Q2, CY2024Q2, TTM, FY2021-FY2024 or \"last 4 quarters\"", text)
	}
	return periods[0].Period, nil
}

var (
	quantityAfter = lazy.Regexp(`^(?:[.,]\d|%| *(?:million|billion|thousand|shares|stores|employees|percent|bps)\b)`)
	relative      = lazy.Regexp(`^(?:` + relativePattern + `)$`)
)

// findPeriods returns the periods written in lower, and blanks them out.
func findPeriods(text string, lower []byte) []Term {
	var found []Term
	for _, form := range periodForms() {
		if !slices.ContainsFunc(form.hints, func(hint string) bool { return bytes.Contains(lower, []byte(hint)) }) {
			continue
		}
		for _, match := range form.pattern().FindAllSubmatchIndex(lower, -1) {
			start, end := match[0], match[1]
			if start > 0 && lower[start-1] == '$' || quantityAfter().Match(lower[end:]) && lower[start] <= '9' && end-start == 4 {
				continue
			}
			if period, ok := form.read(groupsOf(lower, match)); ok {
				term := claim(text, lower, start, end, PeriodTerm)
				term.Period = period
				found = append(found, term)
			} else {
				found = append(found, claim(text, lower, start, end, Word))
			}
		}
	}
	return found
}

func groupsOf(lower []byte, match []int) []string {
	groups := make([]string, len(match)/2)
	for i := range groups {
		if match[2*i] >= 0 {
			groups[i] = string(lower[match[2*i]:match[2*i+1]])
		}
	}
	return groups
}

// claim makes a term of some bytes, and hides them from later patterns.
func claim(text string, lower []byte, start, end int, kind TermKind) Term {
	term := Term{Kind: kind, Text: text[start:end], Word: string(lower[start:end]), start: start, end: end}
	if bytes.HasPrefix(lower[end:], []byte("'s")) {
		term.end += len("'s")
	}
	for i := start; i < term.end; i++ {
		lower[i] = 0
	}
	return term
}

// relatePeriods completes the periods that lean on their neighbours, and joins ranges.
func (r *reading) relatePeriods() {
	r.joinSteps()
	r.joinYearsOfParts()
	r.placeInRecentYears()
	r.shareYears()
	r.placeInYears()
	r.endRunningPeriods()
	for i := 0; i < len(r.terms); i++ {
		if r.terms[i].Kind != PeriodTerm {
			continue
		}
		if r.terms[i].Period.Latest() && r.wordIn(i+1, "(") && r.at(i+2).Period.Year != 0 {
			// The brackets say which are meant: "the last three years (2022-2024)".
			r.terms[i].Kind = Filler
			continue
		}
		r.joinRange(i)
		i = r.joinOpenEnd(i)
	}
	r.anchorRelatives()
}

// listed returns the index of the period that follows the one at i in a list,
// a range or a comparison, in the given direction, or -1.
func (r *reading) listed(i, step int) int {
	for j := i + step; ; j += step {
		if r.at(j).Kind == PeriodTerm {
			return j
		}
		if !r.wordIn(j, ",", "and", "or", "to", "-", "through", "vs", "versus", ".", "the", "/", "compared", "with") {
			return -1
		}
	}
}

// shareYears reads "Q1 and Q2 2024", "fiscal 2023 and 2024" and "Q2 2024 vs 2023".
func (r *reading) shareYears() {
	for _, step := range []int{1, -1} {
		for n := range r.terms {
			i := n
			if step == 1 {
				i = len(r.terms) - 1 - n
			}
			j := r.listed(i, step)
			if r.terms[i].Kind != PeriodTerm || j < 0 {
				continue
			}
			p, other := &r.terms[i].Period, r.terms[j].Period
			if p.Latest() && p.Part != 0 && other.Span != Year && p.CanBeIn(other) {
				p.Year = other.Year
			}
			if step == -1 && len(r.terms[i].Word) == len("2006") && p.Span == Year && p.Basis == Unsaid && other.Part != 0 && other.Year != p.Year && other.Year != 0 {
				p.Span, p.Part = other.Span, other.Part
			}
			if p.Basis == Unsaid && p.Year != 0 {
				p.Basis = other.Basis
			}
		}
	}
	// Further apart, a bare quarter is still of the year of the one before: "Q2 2024 revenue against Q1".
	var before Period
	for i := range r.terms {
		if p := &r.terms[i].Period; p.yearless() && p.Span == before.Span && p.CanBeIn(before) {
			p.Year, p.Basis = before.Year, before.Basis
		} else if p.Year != 0 {
			before = *p
		}
	}
}

// joinRange joins the period at i with the next, if the words between make them a range.
func (r *reading) joinRange(i int) {
	last := i + 2
	if r.wordIn(last, "the") {
		last++
	}
	between := r.wordIn(i-1, "between") && r.wordIn(i+1, "and")
	if r.wordIn(i+1, ".") && r.wordIn(i+2, ".") {
		last, between = i+3, true
	}
	compared := r.wordIn(i+1, "to") && !r.wordIn(i-1, "from") && slices.ContainsFunc(r.terms[:i], func(t Term) bool { return strings.HasPrefix(t.Word, "compar") })
	if r.at(last).Kind != PeriodTerm || compared || !between && !r.wordIn(i+1, "to", "-", "through", "thru", "until") {
		return
	}
	from, to := r.terms[i].Period, r.terms[last].Period
	switch {
	case from.Count > 1 && from.Span == to.Span:
		to.Count = from.Count
		r.join(i, last, PeriodTerm).Period = to
	case from.Year != 0 && to.Year != 0 && from.Span == to.Span && from.Basis == to.Basis && from != to && (from.Span.perYear() > 1 || from.Part == to.Part):
		if to.ordinal() < from.ordinal() {
			from, to = to, from
		}
		from.ToYear, from.ToPart = to.Year, to.Part
		r.join(i, last, PeriodTerm).Period = from
	}
}

// joinOpenEnd joins the period at i with the words that run it on to the latest, and returns its new position:
// "since 2021", "after Q2 2023", "starting in FY2022", "from 2022 onwards", "2022 to date".
func (r *reading) joinOpenEnd(i int) int {
	p, first, last := r.terms[i].Period, i, i
	if r.wordIn(i-1, "the") {
		first--
	}
	// In "after 2023's fall" or "after Q2 2024 earnings", the period is the event's.
	alone := !r.terms[i].possessive && (r.at(i+1).Kind == Filler || r.at(i+1).Kind == Mark)
	switch dated := p.Year != 0 || p.End != 0 && p.Span != AnySpan; {
	case r.wordIn(i-1, "since") && p.Latest() && p.Back > 0 && p.Count == 0 && strings.HasSuffix(r.terms[i].Word, "ago"):
		r.join(i-1, i, PeriodTerm).Period = Period{Span: p.Span, Count: p.Back + 1}
		return i - 1
	case p.ToYear != 0 && r.wordIn(i-1, "since", "after") && len(p.Expand()) > 2:
		// The run has an end after all: "after 2021 through 2024".
		if r.wordIn(i-1, "after") {
			second := p.Expand()[1]
			p.Year, p.Part = second.Year, second.Part
		}
		r.join(i-1, i, PeriodTerm).Period = p
		return i - 1
	case !dated || p.Since || len(p.Expand()) > 1:
		return i
	case r.wordIn(i-1, "-") && r.wordIn(i-2, "post"):
		p, first = p.Earlier(-1), i-2
	case r.wordIn(i+1, "onward", "onwards") || r.wordIn(first-1, "from") && r.wordIn(i+1, "on", "forward") && r.at(i+2).Kind == Mark:
		first, last = i, i+1
	case r.wordIn(i+1, "and", "or") && r.wordIn(i+2, "later", "after", "since") && r.at(i+3).Kind == Mark,
		r.wordIn(i+1, "to", "until", "through", "-") && r.wordIn(i+2, "date", "now", "today", "present"):
		first, last = i, i+2
	case r.wordIn(i+1, "to", "until", "through") && r.wordIn(i+2, "the") && r.wordIn(i+3, "present"):
		first, last = i, i+3
	case r.wordIn(first-1, "since"), alone && r.wordIn(first-1, "starting"):
		first--
	case alone && r.wordIn(first-1, "in", "from", "with") && r.wordIn(first-2, "starting", "beginning"):
		first -= 2
	case alone && r.wordIn(first-1, "after"):
		p, first = p.Earlier(-1), first-1
	default:
		return i
	}
	if last > i && r.wordIn(first-1, "since") {
		first--
	}
	p.Since = true
	r.join(first, last, PeriodTerm).Period = p
	return first
}

// anchorRelatives reads "the prior year" or "vs last year" from the period that it is compared with.
func (r *reading) anchorRelatives() {
	anchor := slices.IndexFunc(r.terms, func(t Term) bool { return t.Kind == PeriodTerm && !relative().MatchString(t.Word) })
	for i, t := range r.terms {
		// Unless it has a period to go by, "the same quarter last year" goes by the latest quarter.
		if t.Kind == PeriodTerm && t.Period.Span == Year && strings.Contains(t.Word, "quarter") && relative().MatchString(t.Word) && (anchor < 0 || r.terms[anchor].Period == Period{}) {
			r.terms[i].Period = Period{Span: Quarter}.YearsBefore(t.Period.Back)
		}
	}
	if anchor < 0 {
		return
	}
	singles := r.terms[anchor].Period.Expand()
	for i, t := range r.terms {
		if t.Kind != PeriodTerm || i == anchor || !relative().MatchString(t.Word) && (t.Word != "last year" && t.Word != "last quarter" || r.listed(i, -1) < 0 && !r.wordIn(i-1, "vs", "versus", "than", "from", "to", "with")) {
			continue
		}
		switch from := singles[len(singles)-1]; {
		case from.Span == AnySpan && from.Latest():
		case t.Period.Back > 1 && strings.HasSuffix(t.Word, "ago") && r.wordIn(anchor, "last year", "last quarter") && from.Span == t.Period.Span:
			r.terms[i].Period.Back-- // "last year" is itself one year ago
		case t.Period.Span == Year:
			r.terms[i].Period = from.YearsBefore(max(t.Period.Back, 1))
		case from.Span == Quarter:
			r.terms[i].Period = from.Earlier(max(t.Period.Back, 1))
		}
	}
}

// settlePeriods applies what the rest of the text says of its periods: a date
// to look from, a basis, "quarterly" and "annual".
func (r *reading) settlePeriods() {
	count, basis, span := 0, Unsaid, AnySpan
	for i, t := range r.terms {
		switch {
		case t.Kind == PeriodTerm:
			count++
		case t.Word == "fiscal" || t.Word == "calendar":
			basis = basisOf(t.Word)
		case t.Kind == Word && t.Word == "quarterly":
			span = Quarter
		case t.Kind == Word && (t.Word == "quarter" || t.Word == "quarters") && r.wordIn(i-1, "by", "each", "per", "every", "all"):
			span, r.terms[i].Kind, r.terms[i-1].Kind = Quarter, Filler, Filler
		case t.Kind == Word && r.wordIn(i, "annual", "yearly") && span == AnySpan:
			span = Year
		}
	}
	for i := range r.terms {
		t := &r.terms[i]
		if t.Kind != PeriodTerm {
			continue
		}
		p := &t.Period
		if r.wordIn(i-2, "as") && r.wordIn(i-1, "of", "at") && p.End != 0 && p.Span == AnySpan && (count > 1 || !nearMonthEnd(p.End)) {
			t.Kind, r.query.AsOf = ScopeTerm, p.End
			continue
		}
		if p.Basis == Unsaid && p.Year != 0 {
			p.Basis = basis
		}
		if count == 1 && span == AnySpan && p.Span == Quarter && p.Year != 0 && p.ToYear == 0 && p.Count == 0 && r.wordIn(i-1, "through", "thru") {
			p.Span = YearToDate
		}
		if span == Quarter && p.Span == Year {
			*p = p.InQuarters()
		}
	}
	if count == 0 && span != AnySpan {
		r.query.Periods = []Period{{Span: span}}
	}
}

// InQuarters returns the quarters of a year or of several.
func (p Period) InQuarters() Period {
	switch {
	case p.Since:
		p.Part = 1
	case p.Year != 0:
		p.Part, p.ToYear, p.ToPart = 1, max(p.Year, p.ToYear), 4
	default:
		p.Count, p.Back = 4*max(p.Count, 1), 4*p.Back
	}
	p.Span = Quarter
	return p
}
