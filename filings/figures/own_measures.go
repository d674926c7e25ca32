package figures

import (
	"fmt"
	"strings"

	"example.com/tickmark/filings"
)

// ownMeasures are the metrics that no accounting standard defines, with the words under which companies give their own.
var ownMeasures = map[string]string{"free_cash_flow": "free cash flow", "ebitda": "ebitda", "net_debt": "net debt", "return_on_invested_capital": "return on invested capital"}

// noteOwnMeasures points to where a company's documents for the period give their own measure of the same name.
func (b *Book) noteOwnMeasures(figures []*Figure) {
	for _, f := range figures {
		words := ownMeasures[f.Metric]
		if words == "" {
			continue
		}
		for _, h := range b.documentsFor(f.Period) {
			if page, ok := pageWithRow(b.pages(h.ID), words, func(caption string) bool { return strings.TrimPrefix(caption, "adjusted ") == words }); ok {
				place := b.sourceOf(&entry{Fact: &filings.Fact{Origin: filings.Origin{Page: page.Number, Line: page.Line}}, report: &report{header: h}})
				place.Title = ""
				f.note(fmt.Sprintf("%s gives its own measure of this name, which it may define differently: see %s.", b.Company.Name, place))
				break
			}
		}
	}
}
