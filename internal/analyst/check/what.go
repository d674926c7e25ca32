package check

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// paraphrases are the beginnings of words that speak of a measure without naming it, by a part of the measure's name.
var paraphrases = map[string]string{
	"revenue": "sale sold top brought took turnover customer shopper", "income": "earn profit bottom made netted kept keep cleared pocket los", "profit": "earn kept keep left",
	"eps": "earn share profit", "operating": "operation ops ebit", "cash_flow": "generat threw produc burn inflow outflow convert", "free": "fcf left after",
	"capex": "spen invest capital build plough plow outlay infrastructure equipment", "cash": "liquid bank hand reserve", "debt": "owe borrow leverage",
	"liabilities": "owe obligation", "equity": "book worth", "assets": "balance", "repurchases": "buy bought return retir", "dividend": "paid pay return distribut",
	"research": "innovat engineer", "margin": "profitab cents kept keep", "tax": "provi", "inventory": "stock", "receivable": "owe", "payable": "owe",
	"growth": "grew grow up down rose ris fell fall increas decreas declin chang yoy gain drop climb jump slip surg high low", "price": "trad clos quot last at",
	"market_cap": "valu worth cap", "value": "worth valu stake position receiv", "gain": "up down ahead profit return los made contribut", "cost": "paid pay invest basis bought put",
	"high": "peak range top", "low": "trough bottom range", "weight": "position allocat largest biggest account share", "return": "gain up down rose fell climb",
	"total_return": "dividend", "pe_": "earning multiple", "_sales": "revenue",
}

// vocabulary returns the words that a value's label and paraphrases are made of.
func (p *piece) vocabulary() []string {
	if p.words == nil {
		p.words = p.labelWords()
		for name, words := range paraphrases {
			if strings.Contains(p.topic(), name) {
				p.words = append(p.words, strings.Fields(words)...)
			}
		}
	}
	return p.words
}

// labelWords returns the stems of the words that tell a value's label from others.
func (p *piece) labelWords() []string {
	stems := []string{}
	for _, word := range keyWords(strings.TrimPrefix(p.Label, p.part)) {
		stems = append(stems, stem(word))
	}
	return stems
}

func keyWords(label string) []string {
	return lists.Filter(lettersOf(label), func(word string) bool {
		return !vocabulary(" of in on the and or to for from a an with total ").has(word)
	})
}

func lettersOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && r != '/' && r != '&' })
}

var ending = lazy.Regexp(`^(.{4,}?)(?:ies|ing|ion|ions|ed|es|e|s|y)$`)

func stem(word string) string { return ending().ReplaceAllString(word, "$1") }

// A phrase is some of an answer's words, and the metrics among them.
type phrase struct {
	// Plain are those of the words that are no part of a metric's name.
	words, plain []string
	metrics      []mention
	// values are those of the figures among them.
	values []*piece
}

var shareOf = lazy.Regexp(` of(?: its| total| the)*$`)

func (ph *phrase) add(s *statement, first, end int) {
	for i, t := range s.tokens[first:end] {
		compared := slices.ContainsFunc(s.mentions, func(m mention) bool {
			return m.aside && m.dimension == metric && m.names[0] == "*" && m.first <= first+i && first+i <= m.last
		})
		if compared || t.Kind == query.CompanyTerm || t.Kind == query.PeriodTerm || t.Word == "ahead" && s.word(first+i+1) == "of" {
			continue
		}
		words := lettersOf(t.Text)
		if ph.words = append(ph.words, words...); t.Kind != query.MetricTerm {
			ph.plain = append(ph.plain, words...)
		}
	}
	for _, m := range s.within(metric, first, end) {
		m.aside = m.aside || shareOf().MatchString(s.words(m.first-5, m.first)) && slices.ContainsFunc(s.figures, func(f *figure) bool {
			return f.at < m.first && f.at >= m.first-5 && kindOf(f.amount.Unit) == proportion
		})
		ph.metrics = append(ph.metrics, m)
	}
}

func (sc scope) phrase() (ph phrase) {
	for _, s := range sc {
		ph.add(s, 0, len(s.tokens))
	}
	return ph
}

// phrase returns a figure's own words and labels.
func (f *figure) phrase() phrase {
	ph := scope(f.in.labels()).phrase()
	first, end := f.span()
	ph.add(f.in, first, end)
	return ph
}

// clausePhrase returns those of a figure's own words and labels that no comma parts from it.
func (f *figure) clausePhrase() phrase {
	ph := scope(f.in.labels()).phrase()
	first, end := f.span()
	opens, _ := f.clause()
	ph.add(f.in, max(first, opens), end)
	return ph
}

// sentence returns the words of a figure's sentence, without those of the figures after it.
func (f *figure) sentence() (ph phrase) {
	s := f.in
	_, end := f.span()
	_, tail := s.figures[len(s.figures)-1].span()
	ph.add(s, 0, end)
	ph.add(s, max(end, tail), len(s.tokens))
	return ph
}

func (ph phrase) has(stem string) bool { return hasStem(ph.words, stem) }

func hasStem(words []string, stem string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, stem) && len(word) <= 2*len(stem)+1 })
}

// names reports whether a phrase names what a value measures, outright.
func (ph phrase) names(p *piece) bool {
	if slices.ContainsFunc(ph.values, func(other *piece) bool { return other.topic() == p.topic() }) {
		return true
	} else if p.metric != "" {
		return slices.ContainsFunc(ph.metrics, func(m mention) bool {
			return !m.aside && (m.names[0] == p.metric || m.names[0] == baseOf(p.metric) && slices.ContainsFunc(strings.Fields(paraphrases["growth"]), ph.has))
		})
	}
	if slices.ContainsFunc(ph.metrics, func(m mention) bool { return !m.aside && slices.Equal(m.names, []string{"*", p.Measure}) }) {
		return true
	}
	words := p.labelWords()
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !ph.has(word) })
}

// spellsOut reports whether a phrase has several words of a value's label, loosely strung: "operations brought in cash".
func (ph phrase) spellsOut(p *piece) bool {
	found := lists.Filter(p.labelWords(), ph.has)
	return p.metric != "" && len(found) > 1 && slices.ContainsFunc(found, func(word string) bool { return hasStem(ph.plain, word) })
}

// usualSenses are words that mean one measure unless something says otherwise.
var usualSenses = map[string]string{
	"net_income": "earn earned earns netted", "operating_cash_flow": "operations", "dividends_paid": "payout", "total_debt": "owed owes", "revenue_growth": "growth",
	"high_52w": "high peak", "low_52w": "low trough", "weight": "weight weights weighting allocation", "research_and_development": "research",
	"unrealized_gain": "gain unrealized profit", "portfolio_gain": "gain unrealized profit", "unrealized_gain_percent": "gain unrealized ahead return", "holding_value": "worth", "portfolio_value": "worth",
}

// hints reports whether a phrase has a word that usually means what a value measures.
func (ph phrase) hints(p *piece) bool {
	return slices.ContainsFunc(strings.Fields(usualSenses[p.topic()]), func(word string) bool { return slices.Contains(ph.plain, word) })
}

// favours reports whether a phrase has any word for a value that is not as much a rival's.
func (j *judgement) favours(ph phrase, p, rival *piece) bool {
	return ph.names(p) || slices.ContainsFunc(ph.metrics, func(m mention) bool {
		// "12% of revenue" is a share of it.
		share := m.aside && kindOf(p.Unit) == proportion && !p.isChange() && slices.ContainsFunc(p.inputs, func(input *piece) bool { return input.metric == m.names[0] })
		return share || j.measures(p, m) == fits && j.measures(rival, m) != fits
	}) ||
		slices.ContainsFunc(p.vocabulary(), func(word string) bool {
			return hasStem(ph.plain, word) && !slices.Contains(rival.labelWords(), word) && (!ph.hints(rival) || !slices.Contains(rival.vocabulary(), word))
		})
}

// betterNamed returns a rival that the words name, if no words as near speak of the value itself.
func (j *judgement) betterNamed(f *figure, p *piece, rivals []*piece) *piece {
	const sentence = 2
	own := f.phrase()
	if own.names(p) {
		return nil
	}
	phrases := []phrase{own, {values: f.parallel()}, f.sentence()}
	for _, sc := range j.context(f.in) {
		ph := sc.phrase()
		ph.values = sc.values()
		phrases = append(phrases, ph)
	}
	// A model's label for its calculation may be in any words, so only other such labels compete with it.
	rivals = lists.Filter(rivals, func(rival *piece) bool { return rival.worked() || !p.worked() })
	for i, ph := range phrases {
		named := lists.Filter(rivals, func(rival *piece) bool {
			// What the answer gives elsewhere is not what is left unsaid here.
			if i > sentence && slices.ContainsFunc(j.used, rival.same) {
				return false
			}
			hinted := rival.Standing == p.Standing && (i == 0 && f.clausePhrase().hints(rival) || i > sentence && ph.hints(rival) && !f.clauseHasSubject() && (f.in.index == 0 || f.in.block.group != nil))
			return ph.names(rival) || hinted || i == 0 && ph.spellsOut(rival)
		})
		if ph.names(p) || p.isChange() && slices.ContainsFunc(ph.metrics, func(m mention) bool { return !m.aside && m.names[0] == baseOf(p.metric) }) || i > 0 && f.hasUnknownName() {
			return nil
		} else if named == nil {
			continue
		}
		// A loose name, such as "debt", may have been narrowed anywhere before.
		if slices.ContainsFunc(ph.metrics, func(m mention) bool { return j.measures(p, m) == fits }) || p.metric != "" && !slices.ContainsFunc(named, ph.names) {
			i = len(phrases) - 1
		}
		return j.firstFree(f, lists.Filter(named, func(rival *piece) bool {
			return !slices.ContainsFunc(phrases[:i+1], func(near phrase) bool { return j.favours(near, p, rival) })
		}))
	}
	return nil
}

// parallel returns the values that a figure is set against or follows on from, as in "…, ahead of Microsoft at 29%".
func (f *figure) parallel() []*piece {
	s, p := f.in, f.value()
	_, listed := f.respective(company)
	if f.counterpart() == nil && len(s.within(company, f.lead, f.trail)) == 0 {
		return nil
	}
	var values []*piece
	for _, other := range s.figures {
		if v := other.value(); v != nil && v.Unit == p.Unit && (other == f.counterpart() || (other.at < f.at || listed) && v.Subject != p.Subject) {
			values = append(values, v)
		}
	}
	return values
}

// hasUnknownName reports whether a figure is led or labelled by what may be the writer's own name for a measure.
func (f *figure) hasUnknownName() bool {
	abbreviation := func(t token) bool {
		return t.Kind != query.CompanyTerm && t.Kind != query.PeriodTerm && t.Kind != query.MetricTerm && len(t.Text) > 1 && t.Text == strings.ToUpper(t.Word) && t.Text != t.Word
	}
	return f.in.cell && f.hasOwnSubject() || slices.ContainsFunc(f.in.tokens[f.lead:f.trail], abbreviation)
}

// isParaphrased reports whether words that speak of a value stand nearer to a figure than any metric's name.
func (f *figure) isParaphrased(p *piece) bool {
	s, c := f.in, f.claims[metric]
	first, end := f.span()
	for _, m := range s.within(metric, f.lead, f.trail) {
		if !m.aside && (m.first > f.at || s.leadsFigure(m.last+1)) {
			return false
		} else if m.first < f.at {
			first = max(first, m.last+1)
		}
	}
	var near phrase
	near.add(s, first, max(end, min(f.at+3, len(s.tokens))))
	return !p.isChange() && !s.cell && slices.ContainsFunc(p.vocabulary(), func(word string) bool {
		return hasStem(near.plain, word) && len(word) > 3 && !slices.ContainsFunc(c.named, func(m mention) bool {
			return !s.says(m.last, f.at, " : ") && slices.Contains((&piece{metric: m.names[0]}).vocabulary(), word)
		})
	})
}

// noun returns the unknown word that a figure is called by, as in "an outlay of $5" or "a $5 outlay", or "".
func (f *figure) noun() string {
	s, after := f.in, f.at+1
	if s.token(after).ids != nil {
		after++
	}
	switch {
	case s.word(f.first-1) == "of" && isContent(s.token(f.first-2).Term):
		return s.word(f.first - 2)
	case s.says(f.first-1, f.first, " a an the its your their ") && s.token(after).Kind == query.Word:
		return s.word(after)
	}
	return ""
}
