package query

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

const formPattern = `(?:form +)?(10[- ]?k405|10[- ]?ksb|10[- ]?[kq]|[68][- ]?k|11-k|[24]0[- ]?f|def[- ]?14a|s-[1348]|f-[134]|424b\d|13f(?:-hr)?)(/a)?s?`

var (
	formWords = lazy.Regexp(`\b(?:` + formPattern + `|(annual|quarterly|current) (?:report|filing)s?|(proxy)(?: statements?)?|(proxies))\b`)
	kindWords = lazy.Regexp(`\b(?:((?:earnings|press|news) releases?)|((?:earnings |conference )?calls? transcripts?|transcripts?|(?:earnings|conference) calls?)|` +
		`(slide decks?|slides|(?:earnings|investor) (?:presentation|deck)s?)|(my notes))\b`)
	itemWords = lazy.Regexp(`\bitem +(\d\.\d\d|\d{1,2}[a-c]?)\b`)
	formName  = lazy.Regexp(`^[A-Z\d][A-Z\d -]{0,11}(?:/A)?$`)
)

// ParseForm returns a form as the SEC spells it: "10k" and "annual report" are 10-K.
// Any other short code, such as "SC 13G" or "4", is returned in capitals.
func ParseForm(text string) (string, error) {
	bare := strings.TrimSpace(plainMarks().Replace(text))
	lower := lowerASCII(bare)
	if match := formWords().FindSubmatchIndex(lower); match != nil && match[1]-match[0] == len(lower) {
		return formOf(groupsOf(lower, match)), nil
	}
	if code := strings.TrimPrefix(strings.ToUpper(bare), "FORM "); formName().MatchString(code) {
		return code, nil
	}
	return "", fmt.Errorf("%q is not a form; write one such as 10-K, 10-Q, 8-K or DEF 14A", text)
}

func formOf(groups []string) string {
	if groups[1] == "" {
		return map[string]string{"annual": "10-K", "quarterly": "10-Q", "current": "8-K", "": "DEF 14A"}[groups[3]]
	}
	code := strings.ToUpper(strings.NewReplacer("-", "", " ", "").Replace(groups[1]))
	switch number := digits().FindString(code); {
	case code == "DEF14A":
		code = "DEF 14A"
	case number == "13":
		code = "13F-HR"
	case number == "424":
	case strings.HasPrefix(code, number):
		code = number + "-" + code[len(number):]
	default:
		code = code[:1] + "-" + number
	}
	return code + strings.ToUpper(groups[2])
}

// findScopes returns the forms, kinds of document and Items written in lower, and blanks them out.
func (r *reading) findScopes(lower []byte) []Term {
	var found []Term
	for _, match := range formWords().FindAllSubmatchIndex(lower, -1) {
		if match[0] > 0 && lower[match[0]-1] == '$' {
			continue
		}
		r.query.Forms = lists.AppendNew(r.query.Forms, formOf(groupsOf(lower, match)))
		found = append(found, claim(r.text, lower, match[0], match[1], ScopeTerm))
	}
	kinds := []filings.Kind{filings.KindRelease, filings.KindTranscript, filings.KindSlides, filings.KindNotes}
	for _, match := range kindWords().FindAllSubmatchIndex(lower, -1) {
		kind := slices.IndexFunc(groupsOf(lower, match)[1:], func(group string) bool { return group != "" })
		r.query.Kinds = lists.AppendNew(r.query.Kinds, kinds[kind])
		found = append(found, claim(r.text, lower, match[0], match[1], ScopeTerm))
	}
	for _, match := range itemWords().FindAllSubmatchIndex(lower, -1) {
		r.query.Items = lists.AppendNew(r.query.Items, strings.ToUpper(groupsOf(lower, match)[1]))
		found = append(found, claim(r.text, lower, match[0], match[1], ScopeTerm))
	}
	return found
}
