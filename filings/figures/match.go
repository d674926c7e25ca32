package figures

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
)

// A candidate is a fact that may be a metric's value. The lowest rank is preferred.
type candidate struct {
	*entry
	rank int
	// value has the metric's sign, and doubt says why that sign is unknown.
	value decimal.Decimal
	doubt string
	// taken marks a row that is taken away from the others.
	taken bool
}

// What identifies a candidate, best first. Within each, the definition's order counts.
const (
	byConceptOnStatement = iota * 100
	byCaption
	byConceptElsewhere
	asPart
)

// candidates returns, for each report and slot, the facts that may be a line's value.
func (b *Book) candidates(l line) map[*report]map[slot][]candidate {
	found := map[*report]map[slot][]candidate{}
	m := l.metric
	consider := func(e *entry, rank int) {
		at, ok := b.slotOf(e)
		if !ok || !fitsUnit(m, e) || m.Statement != "" && (at.first == instant) != (m.Statement == filings.BalanceSheet) {
			return
		}
		if found[e.report] == nil {
			found[e.report] = map[slot][]candidate{}
		}
		c := candidate{entry: e, rank: rank}
		c.value, c.doubt = signed(m, e)
		found[e.report][at] = append(found[e.report][at], c)
	}
	if l.member != nil {
		for _, e := range l.member.entries {
			if rank := partRank(m, e); rank >= 0 {
				consider(e, rank)
			}
		}
		return found
	}
	b.offerTagged(m, consider)
	b.offerCaptioned(m, consider)
	if m.ByClass {
		b.offerClasses(m, consider)
	}
	return found
}

// offerTagged offers the facts that have one of a metric's concepts, or the concept of one of its parts.
func (b *Book) offerTagged(m *metrics.Metric, consider func(e *entry, rank int)) {
	for rank, concept := range m.Concepts {
		for _, e := range b.byConcept[concept] {
			if e.Statement != "" && (e.Statement == m.Statement || m.Statement == "") {
				consider(e, byConceptOnStatement+rank)
			} else {
				consider(e, byConceptElsewhere+rank)
			}
		}
	}
	for _, concept := range m.Parts {
		for _, e := range b.byConcept[concept] {
			consider(e, asPart)
		}
	}
}

// offerCaptioned offers the other rows of a metric's statement whose caption and place fit it.
func (b *Book) offerCaptioned(m *metrics.Metric, consider func(e *entry, rank int)) {
	ranks := map[[2]string]int{}
	for _, r := range b.reports {
		for _, e := range r.rows {
			if e.Statement != m.Statement || slices.Contains(m.Concepts, e.Concept) {
				continue
			}
			caption := [2]string{e.Label, e.Section}
			if _, ok := ranks[caption]; !ok {
				ranks[caption] = captionRank(m, e)
			}
			if ranks[caption] >= 0 && inPlace(m, e) {
				consider(e, byCaption+ranks[caption])
			}
		}
	}
}

// offerClasses offers, as parts, a metric's facts for single classes of stock.
func (b *Book) offerClasses(m *metrics.Metric, consider func(e *entry, rank int)) {
	for _, e := range b.parts {
		if slices.Contains(m.Concepts, e.Concept) && len(e.Dimensions) == 1 && strings.Contains(e.Dimensions[0].Axis, "ClassOfStock") {
			consider(e, asPart)
		}
	}
}

const coverShares = "cover_shares_outstanding"

func fitsUnit(m *metrics.Metric, e *entry) bool {
	currency := amount.Currency(e.Unit)
	if currency != "" && e.report.currency != "" && currency != e.report.currency {
		return false // a convenience translation, or one foreign bond
	}
	switch m.Unit {
	case metrics.Money:
		return currency != "" && currency == e.Unit
	case metrics.PerShare:
		return currency != "" && currency != e.Unit
	case metrics.Shares:
		return e.Unit == "shares"
	}
	return true
}

// captionRank ranks a row's caption for a metric, or returns -1. A caption that
// says it alone comes before one that needs its section.
func captionRank(m *metrics.Metric, e *entry) int {
	const needsSection = 50
	captions := e.plainCaptions()
	if m.Unit != metrics.Money && slices.ContainsFunc(captions, m.RulesOut) {
		return -1 // "Diluted" says nothing without its section
	}
	if rank := m.CaptionRank(captions[0]); rank >= 0 || len(captions) == 1 || m.Sum || deducts(e) {
		return rank
	}
	if rank := m.CaptionRank(captions[1]); rank >= 0 {
		return needsSection + rank
	}
	return -1
}

// deducts reports whether a row is an allowance against the one above it.
func deducts(e *entry) bool {
	caption := e.plainCaptions()[0]
	return strings.HasPrefix(caption, "less ") && !strings.Contains(caption, "treasury") || strings.HasPrefix(caption, "accumulated depreciation")
}

// neighbours yields the rows in the same column of the same statement as an entry, itself included.
func (e *entry) neighbours(yield func(*entry) bool) {
	for _, other := range e.report.rows {
		if other.Statement == e.Statement && other.Period == e.Period && !yield(other) {
			return
		}
	}
}

// rowOf finds a metric's row among an entry's neighbours.
func rowOf(m *metrics.Metric, beside *entry) *entry {
	for e := range beside.neighbours {
		if fitsUnit(m, e) && (slices.Contains(m.Concepts, e.Concept) || captionRank(m, e) >= 0) {
			return e
		}
	}
	return nil
}

// inPlace reports whether a row stands where its metric's would.
func inPlace(m *metrics.Metric, e *entry) bool {
	for other := range e.neighbours {
		gross := e.Statement == filings.BalanceSheet && other.Row == e.Row+1 && deducts(other)
		footnote := m.Unit == metrics.Money && e.Statement == filings.IncomeStatement && e.Section != "" && other.Row < e.Row && strings.HasSuffix(other.Unit, "/share")
		if gross || footnote {
			return false
		}
	}
	for _, bound := range []string{m.Above, m.Below} {
		if bound == "" {
			continue
		}
		total := rowOf(metric(bound), e)
		// With no total to place it, a bare "Debt" or "Investments" could be of any term.
		if total == nil && m.Sum && !strings.Contains(e.plainCaptions()[0], " ") || total != nil && addsTo(e, total) != (bound == m.Above) {
			return false
		}
	}
	return true
}

// addsTo reports whether a row is among those above a total. It allows for
// non-current items or a utility's capital coming first, and for a reconciliation printed last.
func addsTo(e, total *entry) bool {
	section := metrics.Plain(e.Section)
	if e.Statement == filings.CashFlow {
		return e.Row < total.Row || strings.Contains(section, "reconcil")
	}
	nonCurrent := func(caption string) bool {
		return strings.Contains(strings.ReplaceAll(caption, "non current", "noncurrent"), "noncurrent")
	}
	for other := range e.neighbours {
		if caption := other.plainCaptions()[0]; other.Row > e.Row && other.Row < total.Row && strings.HasPrefix(caption, "total ") && (nonCurrent(caption) || strings.Contains(caption, "capitalization")) {
			return false
		}
	}
	return e.Row < total.Row && !nonCurrent(section)
}
