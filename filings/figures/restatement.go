package figures

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
)

// A restatement is a slot's value changing from one report to a later one.
type restatement struct {
	at       slot
	from, to version
	// announced is set instead of the slot and its values where a report only says that it recasts.
	announced string
}

// restated reports whether two versions differ by more than rounding or a thousandth.
func restated(x, y version) bool {
	return x.rows[0].Unit != y.rows[0].Unit || !roundsTo(x.value, y.value) && !roundsTo(y.value, x.value) && apart(x.value, y.value) > 0.001
}

// apart returns the difference between two values as a fraction of the larger.
func apart(x, y decimal.Decimal) float64 {
	if x.Equal(y) {
		return 0
	}
	return x.Sub(y).Abs().InexactFloat64() / decimal.Max(x.Abs(), y.Abs()).InexactFloat64()
}

// roundsTo reports whether coarse is fine in round numbers, as prose gives them.
func roundsTo(fine, coarse decimal.Decimal) bool {
	zeros := trailingZeros(coarse)
	return !coarse.IsZero() && zeros >= trailingZeros(fine)+2 && fine.Round(int32(-zeros)).Equal(coarse) && apart(fine, coarse) < 0.05
}

// holds reports whether a reading's value is the one given on some basis.
func (r *reading) holds(basis int) bool {
	return slices.ContainsFunc(r.history.versions[r.at], func(v version) bool { return v.basis == basis && !restated(v, r.version) })
}

// newestBasis returns the last basis on which a reading's value is given.
func (r *reading) newestBasis() int {
	basis := len(r.history.breaks)
	for basis > 0 && !r.holds(basis) {
		basis--
	}
	return basis
}

// mixed returns the largest restatement that parts figures of one line, or nil if some basis holds them all.
func mixed(figures ...*Figure) *restatement {
	var lines [][]*reading
	for _, figure := range figures {
		for _, leaf := range figure.leaves() {
			// A restated balance leaves the others good, but a split changes every count of shares.
			if leaf.reading == nil || leaf.reading.at.first == instant && leaf.Unit != "shares" {
				continue
			}
			at := slices.IndexFunc(lines, func(readings []*reading) bool { return readings[0].history == leaf.reading.history })
			if at < 0 {
				at, lines = len(lines), append(lines, nil)
			}
			lines[at] = append(lines[at], leaf.reading)
		}
	}
	var largest *restatement
	for _, readings := range lines {
		// The bases between the end of one figure's run and the start of another's are those that part them.
		breaks, from, to := readings[0].history.breaks, len(readings[0].history.breaks), 0
		for _, r := range readings {
			first := 0
			for first < len(breaks) && !r.holds(first) {
				first++
			}
			from, to = min(from, r.newestBasis()), max(to, first)
		}
		for i := from; i < to; i++ {
			if largest == nil || breaks[i].size() > largest.size() {
				largest = &breaks[i]
			}
		}
	}
	return largest
}

// size returns how large a restatement is, as a fraction; one of unknown size counts as whole.
func (r *restatement) size() float64 {
	if r.announced != "" {
		return 1
	}
	return apart(r.from.value, r.to.value)
}

// describe puts a restatement into words.
func (b *Book) describe(r *restatement) string {
	if r.announced != "" {
		return "the " + b.name(r.to.report) + " " + r.announced
	}
	unit := r.to.rows[0].Unit
	text := fmt.Sprintf("the %s restated %s from %s to %s", b.name(r.to.report), b.spanOf(r.at).Label,
		amount.Format(r.from.value, r.from.rows[0].Unit), amount.Format(r.to.value, unit))
	if split := splitRatio(r.from.value, r.to.value, unit); split != "" {
		text += ", as after a " + split + " split"
	}
	return text
}
