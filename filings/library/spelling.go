package library

import (
	"slices"
	"strings"
	"unicode"

	"example.com/tickmark/filings"
)

// shortWords are common in names, where other words as short are initials.
const shortWords = "the air bay big bio box car eli gas new oil old one red sea sun two war way"

func shouted(text string) bool { return !strings.ContainsFunc(text, unicode.IsLower) }

// mostlyShouted reports a name in capitals, or one such as EDGAR's "PROCTER & GAMBLE Co".
func mostlyShouted(name string) bool {
	return shouted(strings.TrimSuffix(name, " Co"))
}

// respell returns a name printed in capitals as the document's own prose spells
// it ("JPMorgan", "NVIDIA"), or unchanged if the prose never mentions it.
func respell(name string, pages []filings.Page) string {
	const pagesToRead = 40
	if !slices.ContainsFunc(strings.FieldsFunc(name, notAlphanumeric), shouted) {
		return name
	}
	counts, usual := map[string]int{}, map[string]string{}
	wanted := strings.FieldsFunc(name, notAlphanumeric)
	for _, page := range pages[:min(len(pages), pagesToRead)] {
		for line := range strings.Lines(page.Text) {
			if len(line) < 2*len(name) || shouted(line) {
				continue
			}
			for word := range strings.FieldsFuncSeq(line, notAlphanumeric) {
				at := slices.IndexFunc(wanted, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
				if at < 0 || word == strings.ToLower(word) {
					continue
				}
				if counts[word]++; counts[word] > counts[usual[wanted[at]]] {
					usual[wanted[at]] = word
				}
			}
		}
	}
	if len(usual) == 0 {
		return name
	}
	return recase(name, usual)
}

// recase writes a name's capitals as a name is written, preferring the usual
// spelling of a word where that is known.
func recase(name string, usual map[string]string) string {
	var out strings.Builder
	rest := name
	for _, word := range strings.FieldsFunc(name, notAlphanumeric) {
		before, after, _ := strings.Cut(rest, word)
		lower, first := strings.ToLower(word), out.Len() == 0
		switch {
		case !shouted(word):
		case !first && (slices.Contains([]string{"of", "and", "the", "for", "com", "plc"}, lower) || before == "'" || before == "’"):
			word = lower
		case slices.Contains([]string{"inc", "corp", "co", "ltd"}, legalForms[lower]) || slices.Contains(strings.Fields(shortWords), lower):
			word = capitalise(lower)
		case usual[word] != "":
			word = usual[word]
		case len(word) > 3 && strings.ContainsAny(lower, "aeiouy") && !strings.ContainsFunc(word, unicode.IsDigit):
			word = capitalise(lower)
		}
		out.WriteString(before + word)
		rest = after
	}
	return out.String() + rest
}

func capitalise(lower string) string {
	letters := []rune(lower)
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}

// readable returns the first of a name's spellings that is not all capitals, or else makes one.
func readable(name string, spellings []string) string {
	parsed := parseName(name)
	for _, spelling := range spellings {
		if !mostlyShouted(spelling) && parseName(spelling) == parsed {
			return plainName(spelling)
		}
	}
	return recase(plainName(name), nil)
}
