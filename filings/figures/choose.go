package figures

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/internal/lists"
)

// choose settles what one report says a line was in one slot. all is everything the report offers for the line.
func (b *Book) choose(l line, at slot, all map[slot][]candidate) (version, bool) {
	m := l.metric
	offered := slices.Clone(all[at])
	slices.SortStableFunc(offered, func(x, y candidate) int { return cmp.Compare(x.rank, y.rank) })
	v := version{report: offered[0].report}
	if offered, v.doubt = companyWide(m, offered); v.doubt != "" {
		v.rows = offered[:1]
		return v, true
	}
	if m.Minorities != "" && l.member == nil {
		whole := offered[0]
		share, _ := b.history(line{metric: metric(m.Minorities)}).of(v.report, at)
		if offered = slices.DeleteFunc(offered, func(c candidate) bool { return includesMinorities(m, c, share) }); len(offered) == 0 {
			taken := share.rows[0]
			taken.taken = true
			v.rows, v.value, v.doubt = []candidate{whole, taken}, whole.value.Sub(taken.value), share.doubt
			return v, true
		}
	}
	best := totalAmong(m, offered)
	if !m.Largest && standsIn(best, at, all) {
		return v, false
	}
	v.rows, v.doubt = rowsFor(m, best, offered)
	if total, ok := closingTotal(m, v.rows); ok {
		v.rows = []candidate{total}
	}
	if l.member == nil {
		v.rows = append(v.rows, b.shownApart(m, at, best)...)
	}
	for _, row := range v.rows {
		v.value, v.doubt = v.value.Add(row.value), cmp.Or(v.doubt, row.doubt)
	}
	return v, true
}

// companyWide drops the rows that are one business's. Beside those, another row is
// the company's only if it is a total or a profit; if none is, it says why there is no value.
func companyWide(m *metrics.Metric, offered []candidate) (whole []candidate, doubt string) {
	var businesses []string
	for _, c := range offered {
		if c.Business() != "" {
			businesses = lists.AppendNew(businesses, c.Business())
		} else if c.isTotal() || !m.Sum && m.Sign == "" && m.Statement != filings.BalanceSheet && len(m.Parts) == 0 {
			whole = append(whole, c)
		}
	}
	switch {
	case len(businesses) == 0:
		return offered, ""
	case len(whole) == 0:
		slices.Sort(businesses)
		return offered, "the statement gives it for " + strings.Join(businesses, " and for ") + ", and not for the whole company"
	}
	return whole, ""
}

// rowsFor returns the rows that make up a line, given the best one, or says which other could as well be it.
func rowsFor(m *metrics.Metric, best candidate, offered []candidate) (rows []candidate, doubt string) {
	only := func(wanted func(candidate) bool) []candidate {
		return slices.DeleteFunc(slices.Clone(offered), func(c candidate) bool { return !wanted(c) })
	}
	rivals := only(func(c candidate) bool { return c.rank == best.rank })
	byConcept := best.rank < byCaption || !best.onStatement()
	switch hasParts := len(m.Parts) > 0; {
	case best.rank == asPart:
		return addends(rivals), ""
	case m.Sum && best.onStatement() && !best.isTotal() && (!hasParts || !byConcept):
		return addends(only(candidate.onStatement)), ""
	case byConcept: // a note may repeat a concept in round numbers
		return []candidate{slices.MinFunc(rivals, func(x, y candidate) int { return cmp.Compare(trailingZeros(x.value), trailingZeros(y.value)) })}, ""
	case hasParts && !best.isTotal(): // as when each of two businesses has its own revenue
		rivals = only(func(c candidate) bool {
			return c.onStatement() && (c.Row > best.Row || c.value.GreaterThan(best.value.Mul(decimal.New(2, 0)))) || c.rank == best.rank
		})
	}
	for _, rival := range rivals {
		if !rival.value.Equal(best.value) {
			doubt = fmt.Sprintf("the rows %q and %q could each be it", best.rowName(), rival.rowName())
		}
	}
	return []candidate{best}, doubt
}

// closingTotal finds the total under rows of cost of revenue whose caption does not
// say so ("Total costs and expenses"). It is theirs if overheads only follow it.
func closingTotal(m *metrics.Metric, rows []candidate) (total candidate, ok bool) {
	first := rows[0]
	if m.Name != "cost_of_revenue" || len(rows) < 2 || !first.onStatement() {
		return total, false
	}
	overheads := cmp.Or(rowOf(metric("sga"), first.entry), rowOf(metric("general_and_administrative"), first.entry))
	for e := range first.neighbours {
		if overheads != nil && first.Row < e.Row && e.Row < overheads.Row && e.Row <= first.Row+len(rows)+1 && strings.HasPrefix(e.plainCaptions()[0], "total cost") {
			total = candidate{entry: e, rank: first.rank}
			total.value, total.doubt = signed(m, e)
			return total, true
		}
	}
	return total, false
}

func (c candidate) onStatement() bool { return c.rank < byConceptElsewhere }

func (c candidate) isTotal() bool { return strings.HasPrefix(c.plainCaptions()[0], "total ") }

// totalAmong returns the best candidate, unless another shows it to be only a part of the line.
func totalAmong(m *metrics.Metric, offered []candidate) candidate {
	best := offered[0]
	if m.Largest && !best.onStatement() {
		return slices.MaxFunc(offered, func(x, y candidate) int { return x.value.Cmp(y.value) })
	}
	if len(m.Parts) == 0 {
		return best
	}
	for _, c := range offered[1:] {
		statementTotal := c.onStatement() && c.isTotal() && !best.isTotal()
		gross := strings.Contains(c.Concept, "IncludingAssessedTax") || strings.Contains(best.Concept, "NetOf")
		dwarfs := !best.onStatement() && c.rank < asPart && len(c.Dimensions) == 0 && !gross && c.value.GreaterThan(best.value.Mul(decimal.NewFromFloat(1.25)))
		if statementTotal || dwarfs {
			best = c
		}
	}
	return best
}

// standsIn reports whether a note's concept would merely stand in for a better
// one that the report has in other columns, where the two are seen to differ.
func standsIn(c candidate, at slot, all map[slot][]candidate) bool {
	better := func(other candidate) bool { return other.rank < c.rank && other.Concept != c.Concept }
	if c.onStatement() || slices.ContainsFunc(all[at], better) {
		return false
	}
	for _, column := range all {
		same := slices.IndexFunc(column, func(other candidate) bool { return other.Concept == c.Concept })
		if same >= 0 && slices.ContainsFunc(column, func(other candidate) bool { return better(other) && !other.value.Equal(column[same].value) }) {
			return true
		}
	}
	return false
}

// addends returns the distinct rows to add up, or the one that is already the sum of the others.
func addends(rows []candidate) []candidate {
	var distinct []candidate
	var sum decimal.Decimal
	for _, row := range rows {
		repeats := func(c candidate) bool {
			return c.Concept == row.Concept && slices.Equal(c.Dimensions, row.Dimensions) && (c.Concept != "" || c.Row == row.Row)
		}
		if !row.value.IsZero() && !slices.ContainsFunc(distinct, repeats) {
			distinct, sum = append(distinct, row), sum.Add(row.value)
		}
	}
	if len(distinct) == 0 {
		return rows[:1]
	}
	for _, row := range distinct {
		if row.value.Add(row.value).Equal(sum) && len(row.Dimensions) == 0 {
			return []candidate{row}
		}
	}
	return distinct
}

// includesMinorities reports whether a candidate for the parent's share is in fact the whole group's.
func includesMinorities(m *metrics.Metric, c candidate, share version) bool {
	if share.value.IsZero() {
		return false
	}
	if slices.Contains(m.Concepts, c.Concept) {
		_, local, _ := strings.Cut(c.Concept, ":")
		return local == "ProfitLoss" || local == "Equity" || strings.Contains(local, "Including")
	}
	row := share.rows[0]
	switch {
	case row.Statement != c.Statement || strings.Contains(strings.Join(c.plainCaptions(), " "), "attributable"):
		return false
	case c.Statement == filings.BalanceSheet:
		return c.Row == row.Row+1
	}
	return c.Row < row.Row
}

// shownApart returns the rows of a line's Plus part where the line cannot include them:
// they stand beside it on the statement, are the larger, or the line is tagged as "other".
func (b *Book) shownApart(m *metrics.Metric, at slot, whole candidate) []candidate {
	if m.Plus == "" {
		return nil
	}
	part, ok := b.history(line{metric: metric(m.Plus)}).of(whole.report, at)
	if !ok || part.value.IsZero() {
		return nil
	}
	beside := part.rows[0].onStatement() && whole.onStatement() && !whole.isTotal()
	if beside || part.value.GreaterThan(whole.value) || strings.Contains(whole.Concept, ":Other") && !whole.onStatement() {
		return part.rows
	}
	return nil
}

func trailingZeros(value decimal.Decimal) int {
	digits := value.String()
	return len(digits) - len(strings.TrimRight(digits, "0"))
}
