package query

import (
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lazy"
)

const exchangePattern = `nasdaq(?:gs|gm|cm)?|nasdq|nyse(?: american|arca)?|amex|otc|lse|tsx|ticker|symbol`

var (
	exchangeName = lazy.Regexp(`^(?:` + exchangePattern + `)$`)
	symbolShape  = lazy.Regexp(`^(?:[A-Z]{1,5}(?:[-./][A-Z])?|[A-Z\d]{1,6}\.[A-Z]{1,2})$`)
	foreignShape = lazy.Regexp(`^(?:[A-Z]{2,6}|\d{4,6})\.[A-Z]{1,2}$`)
)

// findNames reads the metrics, statements and companies. The longest name wins,
// and a metric beats a company of the same length.
func (r *reading) findNames(p *Parser) {
	r.joinSymbols()
	var candidates []candidate
	for i := 0; i < len(r.terms); i++ {
		if !r.terms[i].plain() || r.terms[i].Kind == Mark {
			continue
		}
		meaning, last := r.phraseAt(i)
		if _, further := r.phraseAt(i + 1); last >= 0 && further > last && r.wordIn(i, "total") {
			continue // "total cash dividends" is not total cash
		}
		found, ok := r.candidateAt(p, i)
		switch {
		case ok && (r.terms[i].marked || found.last > last && (last < 0 || found.familiar || r.terms[found.last].capitalised())):
			candidates, i = append(candidates, found), found.last
		case last >= 0 && meaning.metric == "":
			r.join(i, last, Statement).Statement = meaning.statement
		case last >= 0:
			r.join(i, last, MetricTerm).Metric = meaning.metric
		}
	}
	r.accept(candidates)
	r.findStrangers()
	r.foldAliases()
	r.freeProducts()
}

// joinSymbols makes one term of $TSLA, NYSE: F, CIK 320193 and BRK-B.
func (r *reading) joinSymbols() {
	for i := 0; i < len(r.terms); i++ {
		t, class := r.terms[i], r.at(i+2)
		if r.wordIn(i+1, "-", "/") && class.start == t.end+1 && len(t.Word) > 1 && len(t.Word) <= 4 && r.wordIn(i+2, "a", "b") {
			r.join(i, i+2, Word)
		}
	}
	for i := 0; i < len(r.terms); i++ {
		t, symbol := r.terms[i], i+1
		if r.wordIn(symbol, ":", "#") {
			symbol++
		}
		next := r.at(symbol)
		switch {
		case t.Word == "$" && next.start == t.end && next.Kind <= Filler,
			t.Word == "cik" && next.Kind == Number,
			next.Kind <= Filler && (symbol == i+2 || t.Word == "ticker" && next.capitals()) && exchangeName().MatchString(t.Word):
			r.terms = slices.Delete(r.terms, i, symbol)
			r.terms[i].Kind, r.terms[i].marked = Word, true
		}
	}
}

// accept turns into terms the candidates that are sure, or that stand where a company would.
func (r *reading) accept(candidates []candidate) {
	anySure := false
	for i, c := range candidates {
		candidates[i].sure = c.sure || r.terms[c.last].possessive && (c.familiar || r.terms[c.first].capitalised() || !is(r.terms[c.first].Word, everyday))
		anySure = anySure || candidates[i].sure
	}
	for i, c := range candidates {
		if !anySure && r.standsAlone(c) {
			candidates[i].sure, anySure = true, true
		}
	}
	for range 2 {
		for i := 1; i < len(candidates); i++ {
			if a, b := &candidates[i-1], &candidates[i]; (a.sure || b.sure || a.familiar && b.familiar) && r.coordinated(a.last, b.first) {
				a.sure, b.sure = true, true
			}
		}
	}
	for _, c := range slices.Backward(candidates) {
		switch {
		case c.sure && c.known:
			r.join(c.first, c.last, CompanyTerm).Company = c.company
		case c.sure:
			r.join(c.first, c.last, UnknownTerm)
		}
	}
}

// standsAlone reports whether a doubtful name is the subject of a text that has no other.
func (r *reading) standsAlone(c candidate) bool {
	t, before, after := r.terms[c.first], r.at(c.first-1), r.at(c.last+1)
	switch {
	case t.Kind == Filler && !c.familiar && c.first == c.last:
		// Capitals on a little word may be only emphasis: "list ALL the risks".
		return len(r.terms) == 1 || r.subjectOf(c.last) || r.wordIn(c.last+1, "price", "quote") || r.wordIn(c.first-1, "of", "for", "did", "does", "is") && after.Kind != Word && !r.wordIn(c.last+1, "the", "of")
	case t.capitals() && !r.caseless && len(t.Word) > 2:
		return true
	case before.Kind == MetricTerm || before.Kind == Word && !before.Neutral() && !r.wordIn(c.first-1, "sell", "buy", "own", "is"):
		return false
	case len(c.rivals) > 0 && !c.familiar:
		return false
	case t.capitalised() && !t.opens && !r.caseless:
		return true
	case is(t.Word, everyday) && !c.familiar && !t.capitals():
		return false
	}
	// An everyday word that is a company takes no article, and does not describe the next word.
	describes := after.Kind == Word && !after.Neutral() && !r.wordIn(c.last+1, "price", "quote", "news", "results", "margins", "valuation", "market", "p", "pe", "risk", "risks", "spend", "say") ||
		r.wordIn(c.last+1, "for", "of", "between") || r.wordIn(c.last+2, "for", "of") && after.Kind == Word
	return !is(t.Word, everyday) || r.subjectOf(c.last) || !describes && before.Kind != Word && !r.wordIn(c.first-1, "the", "a", "an", "its", "their", "to", "any")
}

// subjectOf reports whether the term after i is something that companies have.
func (r *reading) subjectOf(i int) bool {
	kind := r.at(i + 1).Kind
	return kind == MetricTerm || kind == PeriodTerm || kind == ScopeTerm || kind == Statement || r.wordIn(i+1, "stock", "shares", "share")
}

// coordinated reports whether only the words of a list or a comparison stand between two terms.
func (r *reading) coordinated(left, right int) bool {
	for i := left + 1; i < right; i++ {
		if r.at(i).Neutral() && r.wordIn(right-1, "than") {
			continue
		}
		if !r.wordIn(i, ",", "and", "or", "vs", "versus", ".", "against", "than", "with", "to", "compared", "/", "(") || r.endsSentence(i) {
			return false
		}
	}
	return right > left+1 || r.terms[left].capitals() && r.terms[right].capitals() && !r.terms[left].possessive
}

// foldAliases makes one term of a name and what follows it in brackets: its
// symbol, or a former name. Either may be the one that is known.
func (r *reading) foldAliases() {
	for i := 0; i < len(r.terms); i++ {
		name := r.terms[i]
		if !r.wordIn(i+1, "(") || name.Kind != CompanyTerm && name.Kind != UnknownTerm && !name.Name() {
			continue
		}
		end := i + 2
		for end < len(r.terms) && !r.wordIn(end, ")") {
			end++
		}
		alias := r.at(end - 1)
		symbol := end == i+3 && (alias.marked || alias.capitals() && symbolShape().MatchString(alias.Text) && (alias.Kind == CompanyTerm || alias.Kind == UnknownTerm || alias.Kind == Word && !name.Name()))
		if end == len(r.terms) || !symbol && !r.wordIn(i+2, "formerly", "previously", "aka", "fka", "now", "also") {
			continue
		}
		r.terms = slices.Delete(r.terms, i+1, end+1)
		if r.wordIn(i+1, "s") {
			r.terms = slices.Delete(r.terms, i+1, i+2)
		}
		first := i
		for name.Kind != CompanyTerm && r.at(first-1).Kind == Word && r.at(first-1).capitalised() && !r.at(first-1).Neutral() && !r.at(first-1).possessive {
			first--
		}
		if name.Kind != CompanyTerm {
			kind := UnknownTerm
			if alias.Kind == CompanyTerm {
				kind = CompanyTerm
			}
			r.join(first, i, kind).Company = alias.Company
			i = first
		}
	}
}

// sameCompany reports whether two companies from one parser are the same.
func sameCompany(a, b filings.Company) bool {
	return a.ID == b.ID && a.CIK == b.CIK && a.Name == b.Name
}
