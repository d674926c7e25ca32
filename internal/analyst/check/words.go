package check

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// words are stems, the names of metrics and markers, by which a passage and an answer are compared.
type words []string

// Markers stand among words for what no single word says.
const (
	changeWord, levelWord = "±", "="
	totalWord             = "total"
	// A change is measured from the quarter before or from the year before.
	sequential, annual = "QoQ", "YoY"
	// A period is a quarter or the year so far.
	quarterWord, longerWord = "3M", "YTD"
)

var repurchases = words{"share_repurchases", "repurchas"}

func (w words) has(word string) bool { return slices.Contains(w, word) }

// in returns those that others has too.
func (w words) in(others words) words { return lists.Filter(w, others.has) }

func (w words) without(others words) words {
	return lists.Filter(w, func(word string) bool { return !others.has(word) })
}

// within reports whether others has them all.
func (w words) within(others words) bool { return w.without(others) == nil }

// telling returns the words of a text that say what it is about.
func (l *ledger) telling(text string) words {
	found, ok := l.told[text]
	if !ok {
		found = tellingTerms(l.scan(strings.Join(strings.Fields(text), " ")))
		l.told[text] = found
	}
	return slices.Clip(found)
}

// telling is the same for the tokens from first up to end.
func (s *statement) telling(first, end int) (found words) {
	terms := make([]query.Term, 0, end-first)
	for i, t := range s.tokens[first:end] {
		if terms = append(terms, t.Term); t.Kind == query.PeriodTerm || monthOf(t.Text) != 0 {
			found = append(found, monthsIn(t.Text)...)
		} else if t.Word == "total" && !strings.HasSuffix(s.words(first+i-2, first+i), " of the") || strings.HasPrefix(t.Word, "total ") || t.Word == "consolidated" {
			found = append(found, totalWord)
		}
	}
	if slices.ContainsFunc(s.within(metric, first, end), func(m mention) bool { return m.names[0] == repurchases[0] }) {
		found = append(found, repurchases...)
	}
	return append(found, tellingTerms(terms)...)
}

// meaningful are words that a question may do without, but that tell one number from another.
const meaningful vocabulary = " made produced data average before after rate paid compute "

func tellingTerms(terms []query.Term) (found words) {
	for i, t := range terms {
		switch {
		case i > 0 && len(t.Text) == 1 && terms[i-1].Word == "class":
			found = lists.AppendNew(found, "class_"+t.Word)
		case len(t.Word) == len("class a") && strings.HasPrefix(t.Word, "class "):
			found = append(found, stem("class"), strings.ReplaceAll(t.Word, " ", "_"))
		case t.Kind == query.Number && len(t.Word) == 3 && i > 0 && terms[i-1].Kind != query.Mark && terms[i-1].Text != terms[i-1].Word:
			found = append(found, t.Word) // "Dynamics 365"
		case t.Kind == query.MetricTerm:
			found = lists.AppendNew(found, strings.Replace(t.Metric, "ppe", "capex", 1))
			if t.Metric == "revenue" {
				continue
			}
			fallthrough
		case isContent(t) && len(t.Word) > 1 && !linking.has(t.Word), t.Kind == query.UnknownTerm, meaningful.has(t.Word):
			for _, word := range keyWords(t.Text) {
				found = lists.AppendNew(found, cmp.Or(synonyms()[stem(word)], placeStem(word)))
			}
		case t.Text == "US" || t.Text == "U.S":
			found = append(found, "unit", "stat")
		}
	}
	return found
}

// synonyms maps the stems of words that answers and filings use for one thing to that of the first.
var synonyms = sync.OnceValue(func() map[string]string {
	stems := map[string]string{}
	for _, group := range []string{
		"produced made built manufactured", "delivered shipped", "repay repaid repayment", "issuance borrowed", "repurchased buyback",
		"employees staff workforce headcount people workers employed", "advertising ad ads", "exchange currency fx",
	} {
		for word := range strings.FieldsSeq(group) {
			stems[stem(word)] = stem(strings.Fields(group)[0])
		}
	}
	return stems
})

var ofPlace = lazy.Regexp(`^(.{4,}?)(?:ian|ean|an|ia|ese|a)$`)

// placeStem is [stem], and also the same for "Canada" and "Canadian".
func placeStem(word string) string { return stem(ofPlace().ReplaceAllString(word, "$1")) }

// linking words join a passage's clauses, and say nothing of a number.
const linking vocabulary = " driven due primarily mainly partially partly offset including includes included reflecting reflects respectively compared approximately per net were "

func monthsIn(text string) (months []string) {
	for word := range strings.FieldsSeq(text) {
		if monthOf(word) != 0 {
			months = append(months, strings.ToLower(word[:3]))
		}
	}
	return months
}
