package check

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// A ledger is a thread's evidence, and a parser that knows its companies.
type ledger struct {
	pieces []*piece
	byID   map[string]*piece
	parser *query.Parser
	// parts holds the segments and products that some squeezed words may name.
	parts   map[string][]string
	scanned map[string][]query.Term
	told    map[string]words
}

func newLedger(evidence []runtime.Evidence) *ledger {
	l := &ledger{byID: map[string]*piece{}, parts: map[string][]string{}, scanned: map[string][]query.Term{}, told: map[string]words{}}
	for _, e := range evidence {
		p := newPiece(e)
		p.order = len(l.pieces)
		for _, id := range e.Inputs {
			if input := l.byID[id]; input != nil {
				p.inputs = append(p.inputs, input)
			}
		}
		if l.pieces, l.byID[e.ID] = append(l.pieces, p), p; p.part != "" {
			l.addPart(p.part, p)
		}
		// What is not disclosed must not be given another figure's value.
		if name, ok := strings.CutSuffix(e.Label, " revenue"); ok && e.Kind == runtime.KindGap && name != strings.ToLower(name) && p.metric == "" {
			l.addPart(name, p)
		}
	}
	l.parser = query.NewParser(l.companies(), nil)
	return l
}

// companies returns the subjects of the evidence. What was not held is named as it was asked for, which is no second company once it is.
func (l *ledger) companies() (companies []filings.Company) {
	for _, gaps := range []bool{false, true} {
		for _, p := range l.pieces {
			if p.Subject == "" || p.worked() || (p.Kind == runtime.KindGap) != gaps || slices.ContainsFunc(companies, func(c filings.Company) bool {
				return c.Name == p.Subject || gaps && (strings.HasPrefix(squeeze(c.Name), squeeze(p.Subject)) || slices.Contains(c.Tickers, query.Symbol(p.Subject)))
			}) {
				continue
			}
			symbols := lists.Filter(p.Aliases, func(alias string) bool { return alias == strings.ToUpper(alias) })
			companies = append(companies, filings.Company{ID: int64(len(companies) + 1), Name: p.Subject, Tickers: symbols})
		}
	}
	return companies
}

func (l *ledger) scan(text string) []query.Term {
	terms, ok := l.scanned[text]
	if !ok {
		terms = l.parser.Scan(text)
		l.scanned[text] = terms
	}
	return terms
}

// find returns the evidence that exists among some ids.
func (l *ledger) find(ids []string) []*piece {
	var found []*piece
	for _, id := range ids {
		if p := l.byID[id]; p != nil && !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	return found
}
