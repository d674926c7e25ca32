package figures

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// joinRespelt makes one member of two that reports name differently, as one
// prints "AWS" where another tags Amazon Web Services.
func (b *Book) joinRespelt() {
	for _, m := range slices.Clone(b.members) {
		fuller := slices.DeleteFunc(slices.Clone(b.members), func(other *member) bool { return !b.respells(m, other) })
		if len(fuller) == 1 {
			fuller[0].entries, fuller[0].aliases = append(fuller[0].entries, m.entries...), append(fuller[0].aliases, append(m.aliases, squeezed(m.own))...)
			b.members = slices.DeleteFunc(b.members, func(other *member) bool { return other == m })
		}
	}
}

// respells reports whether a member's name is another's, short for it, or the caption of its tagged row.
// Two that share a report are never one.
func (b *Book) respells(short, full *member) bool {
	if short == full || short.axis != full.axis || short.within != full.within {
		return false
	}
	name := squeezed(short.own)
	named := name == squeezed(full.own) && len(short.tag) <= len(full.tag) || full.hasInitials(short.own) || b.omitsCompany(short.own, full) ||
		short.entries[0].Concept == "" && name != "" && full.entries[0].Concept != "" && name == squeezed(full.entries[0].Label)
	return named && !slices.ContainsFunc(short.entries, func(e *entry) bool {
		return slices.ContainsFunc(full.entries, func(other *entry) bool { return other.report == e.report })
	})
}

func (m *member) hasInitials(name string) bool {
	return len(name) > 2 && (initials(m.own) == metrics.Plain(name) || initials(memberName(m.tag)) == metrics.Plain(name))
}

// omitsCompany reports whether a name is a member's without the company's before it.
func (b *Book) omitsCompany(name string, m *member) bool {
	first, rest, _ := strings.Cut(m.own, " ")
	return rest != "" && squeezed(rest) == squeezed(name) && b.goesBy(first)
}

// memberName turns an XBRL member into words: "amzn:AmazonWebServicesSegmentMember" is "Amazon Web Services".
func memberName(member string) string {
	_, local, tagged := strings.Cut(member, ":")
	if !tagged || strings.Contains(member, " ") {
		return member
	}
	letters := []rune(strings.TrimSuffix(local, "Member"))
	var name strings.Builder
	for i, r := range letters {
		startsWord := i > 1 && unicode.IsUpper(r) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
		if startsWord {
			name.WriteByte(' ')
		}
		name.WriteRune(r)
	}
	words := strings.Split(strings.TrimSuffix(name.String(), " Segment"), " ")
	for i, word := range words[:len(words)-1] {
		words[i] = partedFromAnd(word)
	}
	return strings.ReplaceAll(strings.Join(words, " "), " And ", " and ")
}

var (
	endsInAnd    = lazy.Regexp(`(?i)^(?:.?and|str?and|demand|command|expand|secondhand|thousand|zealand|.*(?:band|brand|grand|land))$`)
	onlyLikeLand = lazy.Regexp(`(?i)(?:[^e]al|oil|tail)and$`)
)

// partedFromAnd undoes the "and" that tags run into the word before: "Australiaand" and "Retailand", but not "Ireland".
func partedFromAnd(word string) string {
	if stem, ok := strings.CutSuffix(word, "and"); ok && (!endsInAnd().MatchString(word) || onlyLikeLand().MatchString(word)) {
		return stem + " and"
	}
	return word
}

// runsTogether reports whether a tag's name is words without spaces, as a caption shows:
// two of its words are in the name, or one is and the name is too long to be a word.
func runsTogether(name, caption string) bool {
	const shortestWord, longestWord = 4, 18
	shared := lists.Filter(strings.Fields(metrics.Plain(caption)), func(word string) bool {
		return len(word) >= shortestWord && strings.Contains(strings.ToLower(name), strings.TrimSuffix(word, "s"))
	})
	return !strings.Contains(name, " ") && (len(shared) > 1 || len(shared) == 1 && len(name) > longestWord)
}

// squeezed reduces a name to the letters that tell it from others.
func squeezed(name string) string {
	words := slices.DeleteFunc(strings.Fields(metrics.Plain(name)), func(word string) bool {
		return slices.Contains([]string{"the", "segment", "division", "revenue", "revenues"}, word)
	})
	// Tags drop "and" or run it into the word before.
	return strings.TrimSuffix(strings.ReplaceAll(strings.Join(words, ""), "and", ""), "s")
}

func initials(name string) string {
	var letters []rune
	for word := range strings.FieldsSeq(metrics.Plain(name)) {
		if word != "and" {
			letters = append(letters, []rune(word)[0])
		}
	}
	return string(letters)
}

// findMembers returns the members that go by a name. Only the very name, or its
// initials, will do: a product is never answered for by the segment that holds it.
func (b *Book) findMembers(m *metrics.Metric, name string) []*member {
	asked, members := squeezed(name), b.reporting(m)
	saysSegment := strings.Contains(strings.ToLower(name), "segment") || strings.Contains(strings.ToLower(name), "division")
	order := func(member *member) int {
		if strings.HasSuffix(member.name, segmentSuffix) && !saysSegment {
			return len(Axes)
		}
		return slices.Index(Axes, member.axis)
	}
	for _, matches := range []func(*member) bool{
		func(member *member) bool { return squeezed(member.name) == asked },
		func(member *member) bool {
			return squeezed(member.own) == asked || squeezed(memberName(member.tag)) == asked || slices.Contains(member.aliases, asked)
		},
		func(member *member) bool { return squeezed(member.within+" "+member.own) == asked },
		func(member *member) bool { return b.omitsCompany(name, member) },
		func(member *member) bool { return member.hasInitials(name) },
		func(member *member) bool { return len(member.own) > 2 && metrics.Plain(member.own) == initials(name) },
	} {
		found := slices.DeleteFunc(slices.Clone(members), func(member *member) bool { return !matches(member) })
		if len(found) > 0 {
			slices.SortStableFunc(found, func(x, y *member) int { return cmp.Compare(order(x), order(y)) })
			return slices.DeleteFunc(found, func(member *member) bool { return member.axis != found[0].axis })
		}
	}
	return nil
}

// goesBy reports whether a word names the company, as in "Walmart International" or "Google Cloud".
func (b *Book) goesBy(word string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(metrics.Plain(b.Company.Name), "the "), " ")
	symbol := query.Symbol(word)
	return metrics.Plain(word) == first || symbol != "" && (slices.Contains(b.Company.Tickers, symbol) || symbol == query.Symbol(b.Company.Name))
}
