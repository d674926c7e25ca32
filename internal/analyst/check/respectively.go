package check

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// pairLists gives each number of a list the matching name or year of another: "$5 and $6 in 2023 and 2024, respectively".
func (l *ledger) pairLists(numbers []*number, start, end int) {
	for first := 0; first < len(numbers); {
		text, last := numbers[first].text, first
		for last+1 < len(numbers) && nextInList().MatchString(text[min(numbers[last].End, numbers[last+1].Start):numbers[last+1].Start]) {
			last++
		}
		run, from, to := numbers[first:last+1], start, end
		if first > 0 {
			from = min(numbers[first-1].End, run[0].Start)
		}
		if first = last + 1; first < len(numbers) {
			to = max(numbers[first].Start, run[len(run)-1].End)
		}
		if len(run) > 1 {
			after, _, _ := strings.Cut(text[run[len(run)-1].End:to], "respectively")
			l.pairList(run, text[from:run[0].Start], strings.TrimRight(after, ", "))
		}
	}
}

func (l *ledger) pairList(run []*number, before, after string) {
	for _, side := range []string{after, before} {
		if periods := listedPeriods(side); len(periods) == len(run) {
			for i, n := range run {
				n.name, n.when = run[0].name, periods[i]
			}
			return
		}
	}
	if !strings.Contains(run[0].rest, "respectively") {
		for _, n := range run {
			n.when = when{}
		}
		return
	}
	for _, side := range []string{after, before} {
		items := listMark().Split(yearForm().ReplaceAllString(strings.ReplaceAll(side, ", 20", " 20"), ""), -1)
		if items = lists.Filter(items, hasLetter); len(items) < len(run) {
			continue
		} else if side == before {
			items = items[len(items)-len(run):]
		}
		// The list's first and last items run into the sentence, whose words are every number's.
		shared := before + " " + after
		items = items[:len(run)]
		length := max(len(strings.Fields(slices.MinFunc(items, func(a, b string) int { return len(a) - len(b) }))), 2)
		for i, item := range items {
			if words := strings.Fields(item); i == 0 {
				items[i] = strings.Join(words[max(0, len(words)-length-1):], " ")
			} else if i == len(items)-1 {
				items[i] = strings.Join(words[:min(len(words), length+1)], " ")
			}
			shared = strings.Replace(shared, items[i], "", 1)
		}
		for i, n := range run {
			n.name, n.rest, n.when = shared+" "+items[i], shared, run[len(run)-1].when
		}
		return
	}
	for _, n := range run {
		n.name, n.when = before+" "+after, when{}
	}
}

var quarterAndMore = lazy.Regexp(`(?i)(?:quarter|three)(?: months)? and (?:the )?(?:first )?(half|six|nine)\b`)

// listedPeriods is [periodsIn], and also reads "the three and six months ended June 30, 2025".
func listedPeriods(text string) []when {
	periods := periodsIn(text)
	if m := quarterAndMore().FindStringSubmatch(text); m != nil && len(periods) == 1 {
		periods = append(periods, periods[0])
		periods[0].months, periods[1].months = 3, cmp.Or(max(spelledNumber(m[1]), 0), 6)
		return periods
	}
	return lasting(periods, text)
}
