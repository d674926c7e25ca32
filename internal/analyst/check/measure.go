package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lazy"
)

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
