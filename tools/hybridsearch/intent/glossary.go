package intent

import (
	_ "embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v4"

	"example.com/tickmark/tools/hybridsearch/terms"
)

//go:embed glossary.yaml
var glossaryText []byte

type topic struct {
	// Asks are what people say, and Says what filings do.
	Asks, Says []string
	// Literally is what people say whose stems would mean too much, or nothing.
	Literally []string
	// Section covers the topic, and with Opens answers it on its first page. Cover means the cover page does.
	Section      string
	Opens, Cover bool
	// Metrics are what an analyst would judge it by.
	Metrics []string
	// Prose marks a topic that a statement's figures don't settle; Outlook, one about the future.
	Prose, Outlook bool
	// Table marks one that a table outside the statements answers, and Reasons one that only words do.
	Table, Reasons bool

	asks [][]terms.Term
}

var glossary = sync.OnceValue(func() (g struct {
	Sections map[string]Section
	Topics   []topic
	Framing  string
	framing  []terms.Term
}) {
	if err := yaml.Unmarshal(glossaryText, &g); err != nil {
		panic(err)
	}
	var splitter terms.Splitter
	g.framing = splitter.Terms(g.Framing)
	for i := range g.Topics {
		for _, phrase := range g.Topics[i].Asks {
			g.Topics[i].asks = append(g.Topics[i].asks, splitter.Terms(phrase))
		}
	}
	return g
})

// IsTopic reports whether the glossary knows every word of a text.
func IsTopic(text string) bool {
	return !slices.ContainsFunc(Literal(text).Terms, func(term terms.Term) bool {
		return !slices.Contains(glossary().framing, term) && !slices.ContainsFunc(glossary().Topics, func(t topic) bool {
			return slices.ContainsFunc(t.asks, func(ask []terms.Term) bool { return slices.Contains(ask, term) })
		})
	})
}
