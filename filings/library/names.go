package library

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/tickmark/internal/lazy"
)

// A legalName is a company's name reduced to what all its spellings share.
type legalName struct {
	// stem is the name in lower case without spaces, punctuation or legal form.
	stem string
	// form is "inc", "corp" and so on, or "" where the name has none. It tells
	// Alcoa Inc. from Alcoa Corp.
	form string
	// brand is the stem without generic last words: "meta" for Meta Platforms.
	brand string
}

var (
	legalForms = map[string]string{
		"inc": "inc", "incorporated": "inc", "corp": "corp", "corporation": "corp", "co": "co", "company": "co",
		"ltd": "ltd", "limited": "ltd", "plc": "plc", "llc": "llc", "lp": "lp", "llp": "llp",
		"nv": "nv", "sa": "sa", "se": "se", "ag": "ag", "ab": "ab", "as": "as", "asa": "asa", "spa": "spa", "oyj": "oyj",
	}
	abbreviations = map[string]string{"cos": "companies", "hldgs": "holdings", "intl": "international", "grp": "group"}
	genericWords  = []string{
		"brands", "com", "communications", "companies", "enterprises", "global", "group", "holding", "holdings", "international",
		"motor", "motors", "platforms", "stores", "systems", "technologies", "technology", "wholesale", "worldwide",
	}

	// edgarTag matches what EDGAR appends to keep names apart: "/DE/", "/NEW", "\MN\".
	edgarTag = lazy.Regexp(`(\s*[/\\]\s*([A-Za-z]{2,3}\b)?)+$`)
)

// plainName drops EDGAR's tag and surplus spaces.
func plainName(name string) string {
	if strings.ContainsAny(name, `/\`) {
		name = edgarTag().ReplaceAllString(name, "")
	}
	return strings.Join(strings.Fields(name), " ")
}

func parseName(name string) legalName {
	words := nameWords(name)
	var parsed legalName
	for len(words) > 1 && legalForms[words[len(words)-1]] != "" {
		if parsed.form == "" {
			parsed.form = legalForms[words[len(words)-1]]
		}
		words = words[:len(words)-1]
	}
	parsed.stem = strings.Join(words, "")
	for len(words) > 1 && slices.Contains(genericWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	parsed.brand = strings.Join(words, "")
	return parsed
}

// nameWords splits a name into plain lower-case words, joining initials ("N.V.", "L P").
func nameWords(name string) []string {
	bare := strings.Map(func(r rune) rune {
		if r == '\'' || r == '’' || unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(plainName(name)))
	var words []string
	afterInitial := false
	for _, word := range strings.FieldsFunc(bare, notAlphanumeric) {
		switch {
		case word == "the" || word == "and":
		case len(word) == 1 && afterInitial:
			words[len(words)-1] += word
		case abbreviations[word] != "":
			words = append(words, abbreviations[word])
		default:
			words = append(words, word)
		}
		afterInitial = len(word) == 1
	}
	return words
}

func notAlphanumeric(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// fits reports whether two names can be the same, one perhaps lacking its form.
func (n legalName) fits(other legalName) bool {
	return n.stem == other.stem && (n.form == other.form || n.form == "" || other.form == "")
}

// shortens reports whether n is how people refer to other: "Meta" for Meta Platforms, Inc.
func (n legalName) shortens(other legalName) bool {
	return n.form == "" && n.brand == other.brand && strings.HasPrefix(other.stem, n.stem)
}
