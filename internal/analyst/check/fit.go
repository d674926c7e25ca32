package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// A fit is how evidence stands to a mention.
type fit int

const (
	// moot means that the mention says nothing about such evidence.
	moot fit = iota
	fits
	conflicts
)

func fitIf(ok bool) fit {
	if ok {
		return fits
	}
	return conflicts
}

// against returns the words of a claim that the evidence conflicts with, or "" if it fits any.
func (c claim) against(test func(mention) fit) string {
	var conflicting []string
	for _, m := range c.named {
		switch test(m) {
		case fits:
			return ""
		case conflicts:
			if !slices.Contains(conflicting, m.text) {
				conflicting = append(conflicting, m.text)
			}
		case moot:
		}
	}
	if conflicting == nil || slices.ContainsFunc(c.tolerated, func(m mention) bool { return test(m) == fits }) {
		return ""
	}
	return strings.Join(conflicting[:min(len(conflicting), 3)], " or ")
}

// misfit says how what the answer claims of a figure differs from what the evidence is, or "".
func (j *judgement) misfit(f *figure, p *piece) string {
	against := [dimensions]func(*figure, *piece) string{company: j.otherCompany, metric: j.otherMetric, part: j.otherPart, period: j.otherPeriod}
	for _, d := range []dimension{company, metric, part, period} {
		if claimed := against[d](f, p); claimed != "" && (d == metric || !j.tooWeak(f, p, d)) {
			return fmt.Sprintf("%s is %s, but the answer gives it as %s", p.ID, p.describe(), claimed)
		}
	}
	return ""
}

// wholePortfolio is the subject of the totals of the user's holdings.
const wholePortfolio = "Portfolio"

func (j *judgement) otherCompany(f *figure, p *piece) string {
	isIndex := slices.ContainsFunc(p.Aliases, func(alias string) bool { return strings.HasPrefix(alias, "^") })
	if p.Subject == "" || isIndex && f.in.says(0, len(f.in.tokens), " index market benchmark 500 nasdaq dow ") {
		return ""
	}
	if p.Subject == wholePortfolio && (f.claims[company].reach >= above || f.in.says(f.lead, f.trail+2, " portfolio total overall combined ")) {
		return ""
	}
	if p.Measure == "weight" && !slices.ContainsFunc(f.claims[company].named, func(m mention) bool { return m.names[0] != wholePortfolio }) {
		return ""
	}
	if c := f.claims[company]; c.reach == sentence && f.hasNickname() || c.reach == somewhere && slices.ContainsFunc(f.in.all(company), func(m mention) bool { return m.first > f.at && f.in.word(m.first-1) == "from" && j.isAbout(p, m) }) {
		return ""
	}
	// An answer may call one of the companies asked about by another name.
	if f.claims[company].reach != beside && f.hasNickname() && slices.ContainsFunc(j.question.all(company), func(m mention) bool { return j.isAbout(p, m) }) {
		return ""
	}
	// A part's name may tell whose it is: "Google Cloud".
	if f.claims[company].reach != beside && !f.in.cell && slices.ContainsFunc(f.in.within(part, f.lead, f.trail), p.isPart) {
		return ""
	}
	if c := f.claims[part]; c.reach <= sentence && slices.ContainsFunc(c.named, func(m mention) bool {
		return p.isPart(m) && len(m.names) == 1 && (f.claims[company].reach != beside || len(f.in.within(company, 0, m.first)) == 0 && !f.in.cell)
	}) {
		return ""
	}
	if c := f.claims[company]; c.reach != somewhere || !j.namesAnywhere(p) {
		return c.against(func(m mention) fit { return fitIf(j.isAbout(p, m)) })
	}
	return ""
}

// namesAnywhere reports whether the question names the company that evidence is about, where the answer is vague.
func (j *judgement) namesAnywhere(p *piece) bool {
	return slices.ContainsFunc(j.question.all(company), func(m mention) bool { return j.isAbout(p, m) }) && len(j.firstMentions[company]) == 0
}

func (j *judgement) isAbout(p *piece, m mention) bool {
	if p.Kind == runtime.KindPassage && strings.Contains(p.Text, m.text) {
		return true
	}
	return slices.ContainsFunc(m.names, func(name string) bool {
		return name == p.Subject || slices.Contains(p.Aliases, name) || name == query.Symbol(p.Subject)
	}) || slices.ContainsFunc(p.Aliases, func(alias string) bool { return strings.EqualFold(alias, m.text) })
}

// looseWords are those that people use for any of several metrics, with what those have in their names.
var looseWords = map[string]string{
	"cash": "cash", "debt": "debt borrowings", "eps": "eps", "earnings per share": "eps", "equity": "equity", "dividends": "dividend payout", "dividend": "dividend payout",
	"earnings": "net_income eps", "profit": "net_income operating_income gross_profit pretax", "profits": "net_income operating_income gross_profit pretax",
	"depreciation": "depreciation", "profit margin": "net_margin", "borrowings": "debt borrowings",
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func (j *judgement) otherMetric(f *figure, p *piece) string {
	c := f.claims[metric]
	if word := f.adjustment(); word != "" && p.metric != "" {
		return word + ", which the reported figure is not"
	}
	if other := f.otherShares(p.metric); other != "" {
		return other
	}
	if containsAny(p.Measure, []string{"target", "estimate", "consensus"}) && !j.speaksOfForecast(f.in) {
		return "a fact rather than a forecast"
	}
	if p.metric != "" && !p.isChange() && f.moved != 0 && (!f.relative || f.exceeds()) && f.mover != "gain" {
		return fmt.Sprintf("a change (%q)", f.mover)
	}
	if head := f.changeHead(); head != "" && p.metric != "" && !p.isChange() {
		return fmt.Sprintf("a change (%q)", head)
	}
	if _, _, compares := p.pair(); (compares || p.metric != "" && p.isChange()) && f.isShare() {
		return "a share of something"
	}
	if p.isShare() && f.moved != 0 && !f.relative {
		return fmt.Sprintf("a change (%q)", f.mover)
	}
	if _, _, compares := p.pair(); compares && f == j.figures[0] && f.first == 0 && asksShare().MatchString(j.question.words(0, len(j.question.tokens))) {
		return "a share of something"
	}
	if p.Measure == "total_return" && len(f.in.figures) == 1 && withoutDividends().MatchString(f.in.words(0, len(f.in.tokens))) {
		return "a return without dividends"
	}
	if j.unsignalled(f, p) {
		return "something else"
	}
	if fit, words := f.implied(p); words != "" || fit && p.metric == "" && !f.in.cell && !f.isTied(metric) {
		return words
	}
	if c.reach != beside && f.departs(p.Label) || f.isParaphrased(p) || p.metric == "" && (c.reach != beside && !p.worked() || j.echoes(f, p.Label)) {
		return ""
	}
	if claimed := j.otherMeasure(f, p); claimed != "" && !j.tooWeak(f, p, metric) && !f.spellsFormulaOf(p) {
		return claimed
	}
	return ""
}

// spellsFormulaOf reports whether a figure is named by what it is the remainder of: "left with $9 of operating cash flow after capex".
func (f *figure) spellsFormulaOf(p *piece) bool {
	s := f.in
	return len(p.inputs) > 1 && len(s.figures) == 1 && s.says(0, len(s.tokens), " after left ") && !slices.ContainsFunc(p.inputs, func(input *piece) bool {
		return !slices.ContainsFunc(s.all(metric), func(m mention) bool { return m.names[0] == input.metric })
	})
}

// otherMeasure returns the metric that a figure is claimed to be and a value is not, or "". A metric
// that is not tied to the figure, and that the sentence has given a value already, claims nothing.
func (j *judgement) otherMeasure(f *figure, p *piece) string {
	s, c := f.in, f.claims[metric]
	return c.against(func(m mention) fit {
		tied := s.cell || c.reach == beside && (m.first > f.at || s.leadsFigure(m.last+1) && m.first >= f.lead)
		if result := j.measures(p, m); result != conflicts || tied {
			return result
		}
		if slices.ContainsFunc(s.figures, func(other *figure) bool {
			v := other.value()
			return other != f && v != nil && v.Unit == p.Unit && v.Subject == p.Subject && v.part == p.part && v.alongside(p) && j.measures(v, m) == fits
		}) {
			return moot
		}
		return conflicts
	})
}

// otherShares returns "basic" or "diluted" where a figure is called so, and the metric is the other.
func (f *figure) otherShares(metric string) string {
	other := map[string]string{"eps_diluted": "basic", "eps_basic": "diluted"}[metric]
	if f.in.word(f.trail) == other || f.in.word(f.first-1) == other || strings.Contains(f.amount.Text, other) {
		return other
	}
	return ""
}

// exceeds reports whether a figure is the distance between two things: "18% above", "ahead by $5 billion".
func (f *figure) exceeds() bool {
	return f.in.word(f.first-1) == "by" || kindOf(f.amount.Unit) == proportion && strings.HasPrefix(f.in.words(f.at+1, f.at+3), " "+f.mover)
}

// isShare reports whether a figure is a part of some whole: "17% of Amazon's revenue".
func (f *figure) isShare() bool {
	s := f.in
	return f.amount.Unit == amount.Percent && f.moved == 0 && strings.HasPrefix(s.words(f.at+1, f.at+3), " of") &&
		slices.ContainsFunc(s.within(metric, f.at, f.at+6), func(m mention) bool { return m.names[0] == "revenue" })
}

var asksShare = lazy.Regexp(` (?:share|portion|proportion|percentage|fraction|much) of `)

var withoutDividends = lazy.Regexp(` (?:excluding|without|before|ignoring) dividends`)

var forecastWords = lazy.Regexp(`(?i)target|estimat|consensus|expect|forecast|analyst|project|outlook|guid[ea]|\bplan|street|\best\b|\d\dE\b`)

// speaksOfForecast looks in a statement's paragraph or row, and in all that heads it.
func (j *judgement) speaksOfForecast(s *statement) bool {
	around := slices.Concat(statementsOf(slices.Concat([]*block{s.block}, s.block.leads, s.block.headings))...)
	return slices.ContainsFunc(append(around, s.column, s.corner, s.section), func(other *statement) bool {
		return other != nil && forecastWords().MatchString(j.plain[other.start:other.end])
	})
}

// measures reports whether evidence is of the metric mentioned.
func (j *judgement) measures(p *piece, m mention) fit {
	if m.names[0] == "*" {
		return marketFit(p, m)
	}
	said := m.names[0]
	if said == "gross_margin" && kindOf(p.Unit) == money {
		said = "gross_profit" // as many statements print it
	}
	if strings.HasPrefix(strings.ToLower(p.Label), strings.ToLower(m.text)+" not ") {
		return fits // "finance leases not within debt"
	}
	if p.worked() && len(keyWords(m.text)) > 1 && without(keyWords(m.text), keyWords(p.Label)) == nil {
		return fits
	}
	if said == "pretax_income" && p.live() {
		return moot // a holding is sold "before tax"
	}
	if said == "net_income" && strings.Contains(p.Measure, "_gain") {
		return fits // a holding's profit
	}
	names := j.metricsOf(p)
	if defined, ok := metrics.Lookup(said); ok && p.worked() && len(p.inputs) == 2 && defined.Formula == p.inputs[0].metric+" - "+p.inputs[1].metric {
		return fits
	}
	for _, name := range names {
		growthSaid := baseOf(said) != said && kindOfMetric(name) == proportion && !p.isChange()
		if (baseOf(name) == baseOf(said) || strings.HasPrefix(name, said+"_avg_") || strings.HasPrefix(name, said+"_including")) && !growthSaid ||
			said == "ppe" && name == "capex" || said == "shares_outstanding" && kindOfMetric(name) == things || containsAny(name, strings.Fields(looseWords[strings.ToLower(m.text)])) {
			return fits
		}
	}
	if p.isChange() && kindOf(p.Unit) == proportion && strings.HasPrefix(p.metric, metrics.ShareOf(said, "")) {
		return fits // the change in a share is named by the share's numerator
	}
	// "R&D was 12% of revenue" and "net income, a 35% margin" name a ratio by its parts.
	if kindOf(p.Unit) != kindOfMetric(said) && (!p.isChange() || p.metric == "") {
		if _, _, compares := p.pair(); compares {
			return conflicts
		}
		if ratio, ok := metrics.Lookup(p.metric); ok && kindOfMetric(said) == money && said != "revenue" {
			if numerator, isShare := strings.CutSuffix(ratio.Formula, " / revenue"); isShare {
				return fitIf(numerator == said || containsAny(numerator, strings.Fields(looseWords[strings.ToLower(m.text)])))
			}
		}
		return moot
	}
	return conflicts
}

func marketFit(p *piece, m mention) fit {
	switch generic := strings.ToLower(m.text); {
	case containsAny(p.Measure, m.names[1:]) || p.metric == "" && strings.Contains(strings.ToLower(p.Label), m.names[1]):
		return fits
	case p.worked() || p.Measure == "quoted_figure" || p.Measure == "assumption":
		return moot
	case strings.HasPrefix(generic, "margin"):
		if kindOf(p.Unit) != proportion || strings.Contains(p.metric, "_revenue") {
			return moot
		}
	case p.Unit == amount.Ratio && (m.names[1] == "market_cap" || m.names[1] == "enterprise_value"):
		return moot // "its market value is 9 times sales" names a multiple by its parts
	case strings.HasSuffix(generic, "price") && kindOf(p.Unit) != perShare:
		return moot
	}
	return conflicts
}

// metricsOf returns the metrics that evidence may be said to be.
func (j *judgement) metricsOf(p *piece) []string {
	if p.metric != "" {
		return []string{p.metric}
	}
	var names []string
	for _, t := range j.scan(p.Label) {
		if t.Kind == query.MetricTerm {
			names = append(names, t.Metric)
		}
	}
	if p.worked() {
		for _, input := range traced(p.inputs...) {
			if !input.worked() {
				names = append(names, j.metricsOf(input)...)
			}
		}
	}
	return names
}

// echoes reports whether a figure's own words or labels repeat the whole of a label.
func (j *judgement) echoes(f *figure, label string) bool {
	var words strings.Builder
	for _, t := range f.in.tokens[f.lead:f.trail] {
		words.WriteString(t.Text)
	}
	if s := f.in; s.column != nil {
		words.WriteString(j.plain[s.column.start:s.column.end] + j.plain[s.block.statements[0].start:s.start])
	}
	return squeeze(label) != "" && strings.Contains(squeeze(words.String()), squeeze(label))
}

// qualifiers returns the tokens that stand straight before the metrics in a figure's own words or labels.
func (f *figure) qualifiers() (found [][2]token) {
	if f.claims[metric].reach != beside || len(f.claims[metric].named) != 1 {
		return nil
	}
	for _, s := range append(f.in.labels(), f.in) {
		for _, m := range s.all(metric) {
			if named := f.claims[metric].named[0]; m.first == named.first && m.text == named.text {
				last := m.first - 1
				if vocabulary(" had generated posted ").has(s.word(last)) {
					last--
				}
				found = append(found, [2]token{s.token(last - 2), s.token(last)})
			}
		}
	}
	return found
}

// adjustment returns the word that makes a figure a company's own measure: "adjusted EPS".
func (f *figure) adjustment() string {
	for _, q := range f.qualifiers() {
		if q[1].Word == "adjusted" || q[1].Word == "organic" {
			return q[1].Word
		} else if q[1].Word == "gaap" && q[0].Word == "non" {
			return "non-GAAP"
		}
	}
	return ""
}

var changeSubject = lazy.Regexp(`^ the (increase|decrease|decline|change|rise|drop) in [^#,;]* (?:was|is)$`)

// changeHead returns the word by which a cell's column or row holds changes, or a sentence's subject is one.
func (f *figure) changeHead() string {
	if f == f.in.figures[0] {
		if m := changeSubject().FindStringSubmatch(f.in.words(0, f.first)); m != nil {
			return m[1]
		}
	}
	if len(f.in.figures) != 1 {
		return ""
	}
	for _, label := range f.in.labels() {
		for _, t := range label.tokens {
			if vocabulary(" growth yoy cagr ").has(t.Word) && len(label.tokens) <= 3 {
				return t.Text
			}
		}
	}
	return ""
}
