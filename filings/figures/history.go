package figures

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
)

// A line is a reported metric, of the whole company or of one segment or product.
type line struct {
	metric *metrics.Metric
	member *member
}

// A version is what one report says a line was in one slot.
type version struct {
	report *report
	// rows add up to value.
	rows  []candidate
	value decimal.Decimal
	doubt string
	// basis counts the restatements of the line up to this report.
	basis int
}

// A history is every version of a line. A report that restates what the one
// before it said starts a new basis; figures of two bases must not be combined.
type history struct {
	// versions are in the order in which they were filed.
	versions map[slot][]version
	// breaks[i] is what started basis i+1.
	breaks []restatement
	// latest is the last periodic report recorded.
	latest *report
}

// A reading is the version that a figure was taken from.
type reading struct {
	history *history
	at      slot
	version
}

func (b *Book) history(l line) *history {
	if h, ok := b.histories[l]; ok {
		return h
	}
	h := &history{versions: map[slot][]version{}}
	candidates := b.candidates(l)
	for _, r := range b.reports {
		said := map[slot]version{}
		for at := range candidates[r] {
			twinTagged := !r.tagged && slices.ContainsFunc(b.reports, func(twin *report) bool {
				if !twin.tagged || !twin.twinOf(r) || len(candidates[twin][at]) == 0 {
					return false
				}
				tagged, ok := b.choose(l, at, candidates[twin])
				printed, _ := b.choose(l, at, candidates[r])
				return ok && (printed.doubt != "" || !tagged.value.Equal(printed.value))
			})
			if v, ok := b.choose(l, at, candidates[r]); ok && !twinTagged {
				said[at] = v
			}
		}
		h.record(r, said, func(previous *report) string { return b.announcesRecast(l, previous, r) })
	}
	b.histories[l] = h
	return h
}

// record adds what the next report says. It starts a new basis if it restates
// the most recent slot that it shares with the current one or, sharing none, announces a recast.
func (h *history) record(r *report, said map[slot]version, announces func(previous *report) string) {
	slots := slices.SortedFunc(maps.Keys(said), func(x, y slot) int { return cmp.Or(cmp.Compare(y.last, x.last), cmp.Compare(x.first, y.first)) })
	compared := 0
	for _, at := range slots {
		earlier, ok := last(h.versions[at], func(v version) bool { return v.doubt == "" && v.report.periodic() })
		if !r.periodic() || !ok || earlier.basis != len(h.breaks) || said[at].doubt != "" || at.last < compared {
			continue
		}
		if compared = at.last; restated(earlier, said[at]) {
			h.breaks = append(h.breaks, restatement{at: at, from: earlier, to: said[at]})
			break
		}
	}
	if r.periodic() && len(said) > 0 {
		if compared == 0 && h.latest != nil {
			if announced := announces(h.latest); announced != "" {
				h.breaks = append(h.breaks, restatement{to: version{report: r}, announced: announced})
			}
		}
		h.latest = r
	}
	for at, v := range said {
		v.basis = len(h.breaks)
		h.versions[at] = append(h.versions[at], v)
	}
}

func last(versions []version, wanted func(version) bool) (version, bool) {
	for _, v := range slices.Backward(versions) {
		if wanted(v) {
			return v, true
		}
	}
	return version{}, false
}

// of returns what one report says of a slot.
func (h *history) of(r *report, at slot) (version, bool) {
	return last(h.versions[at], func(v version) bool { return v.report == r })
}

// current returns the version that stands among the first reports: the latest
// periodic report's, or the latest other one's if no periodic report gives the slot.
func (h *history) current(at slot, reports int) (version, bool) {
	for _, wanted := range []func(version) bool{
		func(v version) bool { return v.doubt == "" && v.report.periodic() },
		func(v version) bool { return v.doubt == "" },
		func(version) bool { return true },
	} {
		v, ok := last(h.versions[at], func(v version) bool { return v.report.order < reports && wanted(v) })
		if !ok {
			continue
		}
		inNotes := !v.rows[0].onStatement()
		if exact, ok := last(h.versions[at], func(x version) bool { return inNotes && x.report.order < reports && roundsTo(x.value, v.value) }); ok {
			return exact, true
		}
		return v, true
	}
	return version{}, false
}

// onBasis returns a slot's first version on one basis, a periodic report's if there is one.
func (h *history) onBasis(at slot, basis, reports int) (found version, ok bool) {
	for _, v := range h.versions[at] {
		if v.basis == basis && v.doubt == "" && v.report.order < reports && (!ok || v.report.periodic() && !found.report.periodic()) {
			found, ok = v, true
		}
	}
	return found, ok
}

// citable returns, of the versions that agree with one, the one that a reader
// would open: the period's own report, with a page, before a later comparative.
func (h *history) citable(at slot, agreed version, reports int) version {
	merit := func(v version) (merit int) {
		row := v.rows[0]
		for _, good := range []bool{
			v.report.order < reports && v.doubt == "" && v.value.Equal(agreed.value) && row.Unit == agreed.rows[0].Unit,
			row.Origin.Page > 0 || row.Origin.Line > 0,
			fiscal.Near(v.report.end, row.End),
			v.report.periodic(),
			row.Statement != "",
		} {
			if merit *= 2; good {
				merit++
			}
		}
		return merit
	}
	return slices.MaxFunc(h.versions[at], func(x, y version) int { return cmp.Compare(merit(x), merit(y)) })
}
