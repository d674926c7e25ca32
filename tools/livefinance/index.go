package livefinance

import (
	"regexp"
	"sync"

	"example.com/tickmark/filings"
)

type index struct {
	pattern      *regexp.Regexp
	symbol, name string
}

var indexes = sync.OnceValue(func() []index {
	entry := func(pattern, symbol, name string) index {
		return index{regexp.MustCompile(`(?i)\b(?:the )?(?:` + pattern + `)(?: index)?\b`), symbol, name}
	}
	return []index{
		entry(`s ?& ?p(?:[ -]?500)?|sp ?500|spx`, "^GSPC", "S&P 500"),
		entry(`nasdaq[ -]?100`, "^NDX", "Nasdaq-100"),
		entry(`nasdaq(?: composite)?`, "^IXIC", "Nasdaq Composite"),
		entry(`dow jones(?: industrial average)?|djia|the dow`, "^DJI", "Dow Jones Industrial Average"),
		entry(`russell(?: ?2000)`, "^RUT", "Russell 2000"),
		entry(`ftse(?: ?100)?`, "^FTSE", "FTSE 100"),
		entry(`dax`, "^GDAXI", "DAX"),
		entry(`nikkei(?: ?225)?`, "^N225", "Nikkei 225"),
	}
})

func (i index) security(asked string) Security {
	return Security{Asked: asked, Symbol: i.symbol, Company: filings.Company{Name: i.name}}
}

// takeIndexes removes the stock indexes from a text, where they would be read as companies.
func takeIndexes(text string) (rest string, names []string) {
	text = exchangeTag().ReplaceAllString(text, " ")
	for _, index := range indexes() {
		if index.pattern.MatchString(text) {
			text, names = index.pattern.ReplaceAllString(text, " "), append(names, index.name)
		}
	}
	return text, names
}
