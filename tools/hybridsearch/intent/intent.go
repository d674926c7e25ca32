// Package intent turns a parsed question into what to look for on a page: its
// own words, the words that filings use for the same things, the statements
// that hold its metrics' inputs, and the Items that cover its topics.
package intent

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/tools/hybridsearch/terms"
)

// How much a word counts, where a word of the question counts 1.
const (
	properName  = 1.5
	metricWord  = 0.8  // the label of a metric that it names
	filingWord  = 0.6  // what filings say for a topic that it raises
	framingWord = 0.3  // "higher", "main": the question's, but not its subject
	impliedWord = 0.15 // the label of a metric that a topic is judged by
)

const mostTerms = 48

// An Intent is what a search looks for.
type Intent struct {
	// Text is the question without its scope and instructions, for a model to read.
	Text string
	// Terms are distinct, and Weights says how much each counts.
	Terms   []terms.Term
	Weights []float64
	// Own is how many of the first Terms are the question's.
	Own int
	// Phrases are runs of terms that count for more where they stand together.
	Phrases []Phrase
	// Needs are the statements to show.
	Needs []Need
	// Figures reports that the statements answer the question by themselves.
	Figures bool
	// Sections cover the question's topics, and Openings answer them on their first page.
	Sections, Openings []Section
	Cover, Outlook     bool
	// Tabular reports that the answer is likely to be in a table.
	Tabular bool

	// Beyond reports that it asks for a figure that statements don't give: a segment's, an adjusted one, a forecast.
	Beyond bool

	// pointed reports that it names a statement or states a formula.
	pointed  bool
	splitter *terms.Splitter
}

// A Phrase is two or more terms in a row.
type Phrase struct {
	Terms  []terms.Term
	Weight float64
}

// A Need is a primary statement, and the lines wanted from it.
type Need struct {
	Statement filings.Statement
	Lines     []*metrics.Metric
}

// LinesIn returns those of the lines wanted that rows of a table have.
func (n Need) LinesIn(rows string) (found []*metrics.Metric) {
	for row := range strings.Lines(rows) {
		if figures := strings.IndexAny(row, "|$0123456789"); figures > 0 {
			caption := metrics.Plain(strings.TrimRight(row[:figures], "( "))
			for _, line := range n.Lines {
				if !slices.Contains(found, line) && line.CaptionRank(caption) >= 0 {
					found = append(found, line)
				}
			}
		}
	}
	return found
}

// Literal looks for the words of a text and nothing else.
func Literal(text string) *Intent {
	in := &Intent{Text: text, splitter: &terms.Splitter{}}
	in.addWords(text, 1)
	in.Own = len(in.Terms)
	return in
}

// Words looks for what is left of a question without its scope and instructions.
func Words(q query.Query) *Intent {
	in := Literal(q.Words)
	var text []string
	for _, t := range q.Terms {
		for _, term := range in.splitter.Terms(t.Text) {
			if at := slices.Index(in.Terms, term); at >= 0 && in.frames(t) {
				in.Weights[at] = framingWord
			} else if at >= 0 && t.Name() {
				in.Weights[at] = properName
			}
		}
		switch {
		case t.Kind == query.CompanyTerm && t.Company.ID != 0:
			text = append(text, "the company")
		case t.Kind != query.Instruction && t.Kind != query.PeriodTerm && t.Kind != query.ScopeTerm:
			text = append(text, t.Text)
		}
	}
	for i, phrase := range in.Phrases {
		first, second := slices.Index(in.Terms, phrase.Terms[0]), slices.Index(in.Terms, phrase.Terms[1])
		in.Phrases[i].Weight = (in.Weights[first] + in.Weights[second]) / 2
	}
	in.Text = strings.Join(text, " ")
	return in
}

func (in *Intent) frames(t query.Term) bool {
	return t.Neutral() || t.Kind == query.Word && !t.Name() &&
		slices.ContainsFunc(in.splitter.Terms(t.Text), func(term terms.Term) bool { return slices.Contains(glossary().framing, term) })
}

// AddStatements leads from the metrics and statements that a question names to their pages.
func (in *Intent) AddStatements(q query.Query) {
	all := slices.Clone(q.Terms)
	for _, definition := range q.Definitions {
		all = append(all, definition.Formula...)
	}
	unread := 0
	in.pointed = len(q.Definitions) > 0
	for _, t := range all {
		switch {
		case t.Statement != "":
			in.need(t.Statement)
			in.pointed = true
		case t.Kind == query.MetricTerm:
			in.addMetric(t.Metric, metricWord)
		case t.Kind == query.Word && !in.frames(t):
			unread++
		}
	}
	in.Tabular = len(in.Needs) > 0
	in.Figures = len(in.Needs) > 0 && (in.pointed || len(q.Qualifiers) == 0 && unread <= 2)
}

func (in *Intent) addMetric(name string, weight float64) {
	metric, ok := metrics.Lookup(name)
	if !ok {
		return
	}
	inputs := metric.Inputs()
	if metric.Statement != "" {
		inputs = slices.DeleteFunc(slices.Clone(inputs), func(m *metrics.Metric) bool { return m.Statement != metric.Statement })
	}
	in.addWords(metric.Label, weight)
	for _, input := range inputs {
		for _, line := range input.Lines {
			in.addWords(line, weight/float64(len(inputs)))
		}
		if input.Statement != "" {
			need := in.need(input.Statement)
			need.Lines = append(need.Lines, input)
		}
	}
}

func (in *Intent) need(statement filings.Statement) *Need {
	at := slices.IndexFunc(in.Needs, func(n Need) bool { return n.Statement == statement })
	if at < 0 {
		at, in.Needs = len(in.Needs), append(in.Needs, Need{Statement: statement})
	}
	return &in.Needs[at]
}

// AddTopics leads from the topics that a question raises to the filings' words and Items for them.
func (in *Intent) AddTopics(q query.Query) {
	spaced := " " + strings.ToLower(in.Text) + " "
	asked, reasons := in.splitter.Terms(in.Text), false
	for _, topic := range glossary().Topics {
		raised := slices.ContainsFunc(topic.asks, func(phrase []terms.Term) bool { return Count(asked, phrase) > 0 }) ||
			slices.ContainsFunc(topic.Literally, func(phrase string) bool { return strings.Contains(spaced, " "+phrase+" ") })
		if !raised {
			continue
		}
		for _, phrase := range topic.Says {
			in.addWords(phrase, filingWord)
		}
		for _, name := range topic.Metrics {
			in.addMetric(name, impliedWord)
		}
		if section, ok := glossary().Sections[topic.Section]; ok {
			if in.Sections = append(in.Sections, section); topic.Opens {
				in.Openings = append(in.Openings, section)
			}
		}
		in.Figures = in.Figures && !topic.Prose
		in.Cover, in.Outlook = in.Cover || topic.Cover, in.Outlook || topic.Outlook
		in.Beyond = in.Beyond || (topic.Table || topic.Outlook) && !in.pointed
		in.Tabular, reasons = in.Tabular || topic.Table, reasons || topic.Reasons
	}
	if in.Own == 0 && len(q.Forms)+len(q.Kinds)+len(q.Items) == 0 {
		in.Openings = append(in.Openings, glossary().Sections["business"]) // a company, and nothing about it
	}
	in.Tabular = in.Tabular && !reasons && !in.Outlook
}

// addWords adds the terms of a text, and each neighbouring pair as a phrase.
func (in *Intent) addWords(text string, weight float64) {
	words := in.splitter.Terms(text)
	for i, term := range words {
		if at := slices.Index(in.Terms, term); at >= 0 {
			in.Weights[at] = max(in.Weights[at], weight)
		} else if len(in.Terms) < mostTerms {
			in.Terms, in.Weights = append(in.Terms, term), append(in.Weights, weight)
		} else {
			return
		}
		if pair := words[max(0, i-1) : i+1]; i > 0 && !slices.ContainsFunc(in.Phrases, func(p Phrase) bool { return slices.Equal(p.Terms, pair) }) {
			in.Phrases = append(in.Phrases, Phrase{pair, weight})
		}
	}
}

// Count returns how often a phrase occurs in a run of terms.
func Count(run, phrase []terms.Term) (count int) {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(run); i++ {
		if run[i] == phrase[0] && slices.Equal(run[i:i+len(phrase)], phrase) {
			count++
		}
	}
	return count
}
