package statements

import (
	"math"
	"slices"
	"strings"

	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// scales are the powers of ten that a table's small print states.
type scales struct {
	money, shares int
	stated        bool
}

const magnitude = `(thousands?|millions?|billions?|['’]?000['’]?s?)`

var (
	scaleWord = lazy.Regexp(`(?:\bin|\(|\$|€|£|¥|usd|eur|rmb|chf|dollars|^|\|) ?(?:\$ ?|us\$ ?|u\.s\. ?\$ ?|[a-z]{3} )?` + magnitude + `\b|\b(thousands|millions|billions)\b|(?:[$€£]|\b(?:usd|eur|gbp)) ?(mm?|mn|bn?|k)\b`)
	// sharesScale matches the scale of share counts where it is given apart.
	sharesScale = lazy.Regexp(`\bshares?(?: (?:amounts|data|counts?|outstanding))?,? (?:which are )?(?:reflected |presented |stated |expressed |shown )?\(?in ` + magnitude + `|` + magnitude + ` of shares`)
	sharedScale = lazy.Regexp(`(?:dollars|amounts|\$) and (?:common )?shares? `)
	exceptShare = lazy.Regexp(`(?:except|other than)\b.*`)
	perShare    = lazy.Regexp(`(?i)\bper[- ](?:[\w.-]+ ){0,5}?(?:shares?|units?|ADSs?)\b|\bEPS\b`)
)

func readScales(text string) scales {
	text = strings.ToLower(text)
	if !containsAny(text, "thousand", "illion", "000", "$m", "$ m", "$b", "$k", "€m", "£m", "bn", "usd", "eur", "gbp") {
		return scales{}
	}
	var s scales
	var apart []string
	if strings.Contains(text, "share") {
		apart = sharesScale().FindStringSubmatch(perShare().ReplaceAllString(text, ""))
	}
	if apart != nil && !sharedScale().MatchString(text) {
		text = strings.Replace(text, apart[0], " ", 1)
	}
	if m := scaleWord().FindStringSubmatch(text); m != nil {
		s.money, s.stated = power(m[1]+m[2]+m[3]), true
	}
	switch exception := perShare().ReplaceAllString(exceptShare().FindString(text), ""); {
	case apart != nil:
		s.shares = power(apart[1] + apart[2])
	case !strings.Contains(exception, "share"):
		s.shares = s.money
	}
	return s
}

// allAmounts matches a statement of scale for a whole document.
var allAmounts = lazy.Regexp(`(?i)\ball (?:\w+ )?(?:amounts|figures)\b.*`)

// scales returns the statement's scales, or those that a short document states once for all its amounts.
// With none stated, amounts are in whole units, unless they are implausibly small or others are scaled.
func (s *Statement) scales(all []Statement, lines []layout.Line) (scales, bool) {
	if stated := readScales(s.notes); stated.stated {
		return stated, true
	}
	largest := 0.0
	for _, row := range s.Rows {
		value, _ := row.value(0)
		largest = max(largest, math.Abs(value))
	}
	whole := largest >= 10_000 && !slices.ContainsFunc(all, func(other Statement) bool { return other.scale != 0 })
	mentions := func(words ...string) (n int) {
		for _, line := range lines {
			if containsAny(line.Text, words...) {
				n++
			}
		}
		return n
	}
	if !isShort(lines) {
		return scales{}, whole && mentions("n millions", "n thousands", "N MILLIONS", "N THOUSANDS") < 3
	}
	var general scales
	powers := map[int]bool{}
	for _, line := range lines {
		if stated := readScales(line.Plain()); stated.stated {
			powers[stated.money] = true
		}
		if stated := readScales(allAmounts().FindString(line.Plain())); stated.stated {
			general = stated
		}
	}
	if len(powers) > 0 {
		return general, general.stated && len(powers) == 1
	}
	return scales{}, whole && (largest >= 1e6 || mentions(" million", " Million") == 0) && (largest >= 1e9 || mentions(" billion", " Billion") == 0)
}

func power(word string) int {
	switch word[0] {
	case 'b':
		return 9
	case 'm':
		return 6
	}
	return 3
}
