package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/internal/mismatch"
	"example.com/tickmark/runtime"
)

// staleAfter allows for a weekend with a holiday.
const staleAfter = 4

// notes returns the caveats that the answer has not passed on, and says where
// the figures that it sets side by side are not alike.
func (j *judgement) notes(now time.Time) []string {
	var notes []string
	said := squeeze(j.plain)
	add := func(note string) {
		if key := squeeze(note); note != "" && !strings.Contains(said, key) {
			notes, said = append(notes, escape(note)), said+key
		}
	}
	shown := slices.DeleteFunc(slices.Concat(j.used, j.cited), func(p *piece) bool { return p.Kind == runtime.KindGap })
	behind := traced(shown...)
	for _, p := range behind {
		for _, note := range p.Notes {
			if !strings.Contains(said, squeeze(note)) && !j.comparesOthers(note, behind) {
				add(whoseNote(note, behind) + note)
			}
		}
	}
	for _, compared := range series(shown) {
		for _, d := range differences {
			// The tools make the same notes on what one call compares.
			if !strings.Contains(said, squeeze(d.heading)) || !slices.ContainsFunc(compared, func(p *piece) bool { return strings.Contains(strings.Join(p.Notes, ""), d.heading) }) {
				add(d.note(compared))
			}
		}
	}
	for _, p := range behind {
		explained := slices.ContainsFunc(p.Notes, func(note string) bool {
			return strings.Contains(note, "stored price") || strings.Contains(note, "snapshot")
		})
		if age := filings.DateOf(now) - p.end; p.Measure == "price" && p.valued() && p.end != 0 && age > staleAfter && !explained {
			add(fmt.Sprintf("The price of %s is from %s, %d days before this answer.", p.Subject, p.End, age))
		}
	}
	return notes
}

// comparesOthers reports whether a tool's note compares with a company that the answer leaves out.
func (l *ledger) comparesOthers(note string, pieces []*piece) bool {
	return slices.ContainsFunc(differences, func(d difference) bool { return strings.HasPrefix(note, d.heading) }) &&
		slices.ContainsFunc(l.parser.Held(), func(c filings.Company) bool {
			return strings.Contains(note, c.Name) && !slices.ContainsFunc(pieces, func(p *piece) bool { return p.Subject == c.Name })
		})
}

// whoseNote returns "Company: " for a note that names none, and that only some of the companies have.
func whoseNote(note string, pieces []*piece) string {
	var companies, holders []string
	for _, p := range pieces {
		// A calculation only passes on the notes of its inputs.
		if p.Subject == "" || p.Subject == wholePortfolio || p.worked() {
			continue
		}
		if strings.Contains(note, p.Subject) || slices.ContainsFunc(p.Aliases, func(symbol string) bool { return strings.HasPrefix(note, symbol+": ") }) {
			return ""
		}
		companies = lists.AppendNew(companies, p.Subject)
		if slices.Contains(p.Notes, note) {
			holders = lists.AppendNew(holders, p.Subject)
		}
	}
	if len(holders) == 0 || len(holders) == len(companies) {
		return ""
	}
	slices.Sort(holders)
	return strings.Join(holders, " and ") + ": "
}

// series groups the filings' values by what they measure. A model's calculation stands for its inputs.
func series(pieces []*piece) [][]*piece {
	var all [][]*piece
	for queue := slices.Clone(pieces); len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if p.worked() {
			queue = append(queue, slices.DeleteFunc(slices.Clone(p.inputs), func(input *piece) bool { return slices.Contains(queue, input) })...)
		}
		if !p.valued() || p.worked() || p.Measure == "assumption" || p.Measure == "quoted_figure" || p.live() && kindOf(p.Unit) == proportion {
			continue
		}
		if at := slices.IndexFunc(all, func(group []*piece) bool { return group[0].Measure == p.Measure }); at < 0 {
			all = append(all, []*piece{p})
		} else if !slices.Contains(all[at], p) {
			all[at] = append(all[at], p)
		}
	}
	return all
}

// A difference is one way in which two values of a series may not be comparable.
type difference struct {
	heading string
	differs func(a, b *piece) bool
	side    func(p *piece) string
}

var differences = []difference{
	{mismatch.Ends, func(a, b *piece) bool {
		return a.Subject != b.Subject && !a.live() && a.end != 0 && b.end != 0 && !fiscal.Near(a.end, b.end)
	}, func(p *piece) string { return p.Subject + " " + p.End }},
	{mismatch.Lengths, func(a, b *piece) bool {
		const calendarSlack = 4
		return !a.live() && a.start != 0 && b.start != 0 && a.days()-b.days() > calendarSlack
	}, func(p *piece) string { return fmt.Sprintf("%s %s %d days", p.Subject, p.Period, p.days()) }},
	{mismatch.Currencies, func(a, b *piece) bool {
		return amount.Currency(a.Unit) != amount.Currency(b.Unit)
	}, func(p *piece) string { return p.Subject + " " + amount.Currency(p.Unit) }},
	{"These come from different reports, so a stock split may lie between them", mayDifferBySplit, func(p *piece) string { return p.Subject + " " + p.Label + " " + p.Period }},
}

func (p *piece) days() int { return int(p.end-p.start) + 1 }

// mayDifferBySplit is for values from separate calls: within one, the tool compares the share counts itself.
func mayDifferBySplit(a, b *piece) bool {
	if a.Subject != b.Subject || a.live() || kindOf(a.Unit) != perShare && a.Unit != "shares" || a.Source.Document == b.Source.Document || a.call == b.call {
		return false
	}
	leaps := b.value.IsPositive() && a.value.GreaterThan(b.value.Mul(decimal.New(14, -1))) && (a.Unit == "shares") == (a.end > b.end)
	return leaps || slices.ContainsFunc(a.Notes, func(note string) bool { return strings.Contains(note, "split") })
}

// note names the sides that differ, or returns "". Companies that have periods in common are compared on those.
func (d difference) note(compared []*piece) string {
	const mostSides = 8
	var sides []string
	for _, a := range compared {
		for _, b := range compared {
			if !d.differs(a, b) || a.Subject != b.Subject && !counterparts(a, b, compared) {
				continue
			}
			for _, side := range []string{d.side(a), d.side(b)} {
				if !slices.Contains(sides, side) && len(sides) < mostSides {
					sides = append(sides, side)
				}
			}
		}
	}
	if sides == nil {
		return ""
	}
	return mismatch.Note(d.heading, sides)
}

// counterparts reports whether each of two companies' values is that company's latest.
func counterparts(a, b *piece, compared []*piece) bool {
	return !slices.ContainsFunc(compared, func(p *piece) bool {
		return p.Subject == a.Subject && p.end > a.end || p.Subject == b.Subject && p.end > b.end
	})
}
