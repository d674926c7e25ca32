package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

var (
	yearForm   = lazy.Regexp(`\b(?:19|20)\d\d\b`)
	lengthForm = lazy.Regexp(`(?i)\b(?:(three|six|nine|twelve) months|(\d\d) weeks|quarters? ended)`)
	// headForm is a comparison of two years, which dates no column; or a date, a quarter or a year.
	headForm = lazy.Regexp(`(?i)((?:\d{4}|change) (?:vs\.?|versus|to|over|compared (?:to|with))(?: fiscal)? \d{4})|((?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?, ?\d{4}|\b\d\d?/\d\d?/\d{4}|\bQ[1-4] (?:FY ?)?(?:20)?\d\d\b)|\b((?:19|20)\d\d)\b`)
)

// periodsIn returns those that a line of heads, or a row's caption, names.
func periodsIn(line string) (periods []when) {
	newest := 0
	for _, m := range headForm().FindAllStringSubmatch(line, -1) {
		if said, err := query.ParsePeriod(strings.Replace(strings.ToLower(m[2]), ",", ", ", 1)); err == nil && m[2] != "" {
			periods = append(periods, when{Period: said, known: true})
		} else if last := len(periods) - 1; m[3] != "" && last >= 0 && periods[last].End != 0 && !strings.Contains(line, "|") {
			// "May 31, 2021 and 2020"
			day := periods[last].End.Time()
			periods = append(periods, when{End: filings.DateOf(day.AddDate(digitsOf(m[3])-day.Year(), 0, 0)), known: true})
		} else if m[3] != "" {
			periods, newest = append(periods, when{Year: digitsOf(m[3]), known: true}), max(newest, digitsOf(m[3]))
		}
	}
	for i, p := range periods {
		if len(periods) > 1 && p.Span == query.AnySpan && p.End == 0 {
			periods[i].back, periods[i].Year = newest-p.Year, 0
		}
	}
	return periods
}

// lasting shares out, among some periods, the lengths in a text such as "Three months ended | Six months ended".
func lasting(periods []when, text string) []when {
	if lengths := lengthForm().FindAllStringSubmatch(text, -1); len(lengths) > 0 && len(periods)%len(lengths) == 0 {
		for i := range periods {
			const weeksInQuarter = 13
			m := lengths[i*len(lengths)/len(periods)]
			periods[i].months = cmp.Or(max(spelledNumber(m[1]), 0), 3*((digitsOf(m[2])+weeksInQuarter/2)/weeksInQuarter), 3)
		}
	}
	return periods
}

// A role is what a column holds.
type role struct{ level, percent bool }

// date gives a row's numbers their periods. Heads seldom line up with the columns of changes and
// shares between the years, so those are told by their units and by the row's own arithmetic.
func (t *table) date(caption string, slots []slot) {
	if t.periods == nil {
		own := periodsIn(caption)
		for _, s := range numbersAmong(slots) {
			if s.when = t.whole; len(own) == 1 {
				s.when = own[0]
			}
		}
		return
	}
	roles := t.rolesOf(slots)
	if roles == nil {
		t.dateGroups(slots)
		return
	}
	var levels []slot
	for i, s := range slots {
		if roles[i].level {
			if s.number != nil {
				s.when = t.periods[len(levels)]
			}
			levels = append(levels, s)
		}
	}
	for i, s := range slots {
		if roles[i].level || s.number == nil {
			continue
		}
		if roles[i].percent && s.Unit == "" {
			s.Unit = amount.Percent
		}
		s.dateChange(levels, len(lists.Filter(roles[:i], func(r role) bool { return r.level })))
		if !s.change && s.Unit == amount.Percent && i > 0 && roles[i-1].level && i+1 < len(slots) && slots[i-1].number != nil && len(slots) >= 2*len(levels) {
			s.when = slots[i-1].when // a share of the total, beside its amount
		}
	}
}

// dateGroups dates a row in which each year heads several columns, such as the segments.
func (t *table) dateGroups(slots []slot) {
	group := len(slots) / len(t.periods)
	if group < 2 || len(slots)%len(t.periods) != 0 || t.someChanges || slices.ContainsFunc(slots, func(s slot) bool { return s.number != nil && s.kind() == proportion }) {
		return
	}
	for i, s := range numbersAmong(slots) {
		s.when = t.periods[i/group]
	}
}

// dateChange finds the two levels of its row that a number is the change between. Neighbours come first, and
// among them the last of the levels that precede it.
func (n *number) dateChange(levels []slot, preceding int) {
	for apart := 1; apart < len(levels); apart++ {
		for step := range len(levels) - apart {
			at := (max(preceding-1-apart, 0) + step) % (len(levels) - apart)
			now, then := levels[at].number, levels[at+apart].number
			if now == nil || then == nil || now.when.months != then.when.months {
				continue
			} else if now.when.before(then.when) {
				now, then = then, now
			}
			if n.isChangeOf(now, then) {
				const halfYear = 180
				if n.when, n.change = now.when, true; now.when.End != 0 {
					n.basis = map[bool]string{true: sequential, false: annual}[now.when.End-then.when.End < halfYear]
				}
				return
			}
		}
	}
}

func (w when) before(other when) bool {
	return cmp.Or(other.back-w.back, int(w.End-other.End), w.Year-other.Year, w.Part-other.Part) < 0
}

// rolesOf tells a row's levels from the rest, or returns nil if they are not as many as the periods.
func (t *table) rolesOf(slots []slot) []role {
	roles := make([]role, len(slots))
	amounts := slices.ContainsFunc(slots, func(s slot) bool { return s.number != nil && kindOf(s.Unit) != proportion })
	var levels []*number
	for i, s := range slots {
		switch roles[i].percent = s.number != nil && s.Unit == amount.Percent; {
		case len(slots) == len(t.periods):
		case s.number == nil && !s.dash, s.number != nil && (roles[i].percent && amounts || s.Unit == amount.Points):
			continue
		case s.number != nil && len(levels) > 1 && (t.someChanges || len(slots)%len(t.periods) != 0) && s.followsFrom(levels):
			continue
		}
		roles[i].level, levels = true, append(levels, s.number)
	}
	if known := t.roles[len(slots)]; known != nil && (amounts && len(slots) > len(t.periods) || len(levels) != len(t.periods)) {
		return known
	} else if len(levels) != len(t.periods) {
		return nil
	}
	t.roles[len(slots)] = roles
	return roles
}

// followsFrom reports whether a number is the change between two neighbours among some levels.
func (n *number) followsFrom(levels []*number) bool {
	for i := 1; i < len(levels); i++ {
		if a, b := levels[i-1], levels[i]; a != nil && b != nil && (n.isChangeOf(a, b) || n.isChangeOf(b, a)) {
			return true
		}
	}
	return false
}

// isChangeOf reports whether a number is the difference of two, or that as a percentage, give or take their rounding.
func (n *number) isChangeOf(now, then *number) bool {
	change := now.Value.Sub(then.Value)
	near := func(value decimal.Decimal) bool {
		return value.Abs().Sub(n.Value.Abs()).Abs().LessThanOrEqual(decimal.New(1, n.Precision))
	}
	return n.Unit != amount.Percent && near(change) || kindOf(n.Unit) != money && !then.Value.IsZero() && near(change.Shift(2).Div(then.Value))
}
