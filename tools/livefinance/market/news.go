package market

import (
	"slices"
	"strings"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
)

// A Story is one news item.
type Story struct {
	Headline  string    `json:"headline"`
	Publisher string    `json:"publisher"`
	URL       string    `json:"url"`
	Time      time.Time `json:"time"`
	// Symbols are those that the source tagged it with, where its tags can be trusted.
	Symbols []string `json:"symbols,omitempty"`
}

// storiesAbout keeps, the latest first, the stories tagged with the company alone
// and those whose headline names it, unless another company leads both tags and headline.
func storiesAbout(company Listing, stories []Story) []Story {
	parser := query.NewParser([]filings.Company{{ID: 1, Name: company.Name, Tickers: []string{company.Symbol}}}, nil)
	names := func(words []string) bool { return len(parser.Parse(strings.Join(words, " ")).Companies) > 0 }
	const leadingWords = 3
	var kept []Story
	for _, story := range stories {
		words := strings.Fields(story.Headline)
		if len(story.Symbols) > 0 && story.Symbols[0] != company.Symbol {
			words = words[:min(len(words), leadingWords)]
		}
		repeated := slices.ContainsFunc(kept, func(s Story) bool { return s.Headline == story.Headline })
		if !repeated && (slices.Equal(story.Symbols, []string{company.Symbol}) || names(words)) {
			kept = append(kept, story)
		}
	}
	slices.SortStableFunc(kept, func(a, b Story) int { return b.Time.Compare(a.Time) })
	return kept
}
