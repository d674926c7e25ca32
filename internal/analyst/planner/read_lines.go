package planner

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A line is a name to look up in a company's reports, such as "iPhone revenue".
type line struct {
	name string
	// part is the segment, product or region in the name, if it has one, and metric the rest.
	part, metric string
	// replaces makes the line a guess, which stands for those lines if it is found and is forgotten if not.
	replaces []string
}

// isWhole reports whether the line is a metric of the whole company.
func (l line) isWhole() bool { return l.part == "" && l.metric != "" }

func lineOf(part string, metric query.Term) line {
	return line{name: strings.TrimSpace(part + " " + metric.Text), part: part, metric: metric.Metric}
}

const (
	// longestCaption is the most words that a line of a statement or a segment's name is taken to have.
	longestCaption = 5
	mostMentions   = 10
)

var (
	narrowing = words(`from|in|of|for`)
	listing   = words(`(?:(?:,|\.|and|or|vs|versus|against|compared?|with|to|than) ?)+`)
	grows     = words(`grow|grew|grown|growing|growth`)
	madeFrom  = words(`how much (?:money )?(?:did|does) CO (?:make|generate|bring in|get) from`)
	howMuch   = words(`how much|amount|total`)
	asAShare  = words(`as an? (?:%|percent|percentage|share|proportion|fraction) of`)
	makesUp   = words(`comes?|came|derived|(?:makes?|made) up|account(?:s|ed)? for|represent(?:s|ed)?|contribut(?:es?|ed)`)
)

// giveUp drops the figures, since the question means something narrower. If its
// words are names, as in "iPhone and Mac revenue", those are still worth looking up.
func (f *figureRequest) giveUp(w *wording) {
	plain := len(f.doubts)+len(f.formulas) == 0 && !f.average && !f.sum && f.compound == 0 && f.breakdown == ""
	if !f.wanted() {
		f.readPeriods(w, question{}, false)
	}
	*f = figureRequest{periods: f.periods, paired: f.paired, assumed: f.assumed, asOf: f.asOf, change: f.change, multiple: f.multiple}
	trial := w.clone()
	portion := trial.take(whatShare) || trial.take(asAShare)
	if portion {
		trial.take(makesUp)
	}
	left := trial.leftover()
	alters := func(i int) bool {
		t := w.terms[i]
		return slices.Contains(weighty, t.Word) || t.Qualifies() && !slices.Contains([]string{"segment", "division", "region", "international", "domestic"}, t.Word)
	}
	if !plain || len(left) == 0 || w.has(explanation) || slices.ContainsFunc(left, alters) {
		return
	}
	if mentions := mentionsOf(trial); portion {
		f.readPortion(mentions)
	} else {
		f.readLines(w, mentions)
	}
	for _, l := range f.lines {
		if !strings.HasSuffix(strings.ToLower(l.name), "growth") && len(f.singles()) == 1 && w.has(rising) {
			f.context = append(f.context, l.name+" growth")
		}
	}
}

// A mention is a metric, or a run of unexplained words that may be a name.
type mention struct {
	query.Term
	// link is the words since the mention before, without companies, periods and articles.
	link string
	// total is set where it is called a total, or a company's.
	total bool
}

func (m mention) linkedBy(r rule) bool { return r().FindString(" "+m.link+" ") == " "+m.link+" " }

func mentionsOf(w *wording) []mention {
	var mentions []mention
	var link []string
	left, start := w.leftover(), 0
	for i, t := range w.terms {
		named, last := slices.Contains(left, i), len(mentions)-1
		switch joined := strings.Join(link, " "); {
		case named && last >= 0 && !isMetric(mentions[last].Term) && (joined == "" || joined == "-" || joined == "of") && !slices.ContainsFunc(w.terms[start:i], isCompany):
			mentions[last].Text, link = query.Text(w.terms[start:i+1]), nil
		case named || isMetric(t) && !w.used[i]:
			start = i
			total := saysTotal(t) || i > 0 && (saysTotal(w.terms[i-1]) || isCompany(w.terms[i-1]))
			if named && i > 1 && w.terms[i-1].Neutral() && w.terms[i-1].Text != w.terms[i-1].Word { // "More Personal Computing"
				start, joined = i-1, strings.Join(link[:max(len(link)-1, 0)], " ")
			}
			t.Text = query.Text(w.terms[start : i+1])
			mentions, link = append(mentions, mention{t, joined, total}), nil
		case isPeriod(t) && len(link) > 0 && w.terms[i-1].Kind == query.Filler && link[len(link)-1] != "and":
			link = link[:len(link)-1] // the "in" of "in 2024"
		case !isCompany(t) && !isPeriod(t) && !saysTotal(t) && t.Word != "the" && t.Word != "its":
			link = append(link, t.Word)
		}
	}
	return mentions
}

func saysTotal(t query.Term) bool {
	first, _, _ := strings.Cut(t.Word, " ")
	return first == "total" || first == "overall" || first == "consolidated"
}

// cutList takes the list of metrics, or of names, with which mentions start.
func cutList(mentions []mention) (listed, rest []mention) {
	n := 1
	for n < len(mentions) && isMetric(mentions[n].Term) == isMetric(mentions[0].Term) && mentions[n].linkedBy(listing) {
		n++
	}
	return mentions[:n], mentions[n:]
}

func asName(m mention) bool { return !isMetric(m.Term) }

// readLines reads "iPhone and Mac revenue", "revenue from Services" and lists of such, or else a caption.
func (f *figureRequest) readLines(w *wording, mentions []mention) {
	if len(mentions) > mostMentions || slices.ContainsFunc(mentions, func(m mention) bool { return asName(m) && len(strings.Fields(m.Text)) > longestCaption }) {
		return
	}
	if names, rest := cutList(mentions); len(rest) == 0 && (w.has(grows) && names[0].Text != strings.ToLower(names[0].Text) || w.has(madeFrom)) {
		mentions = append(mentions, mention{Kind: query.MetricTerm, Text: "revenue", Metric: "revenue"})
	}
	if f.lines = linesOf(mentions); f.lines != nil {
		var asked []string
		for _, l := range lists.Filter(f.lines, func(l line) bool { return l.replaces == nil }) {
			asked = append(asked, l.name)
		}
		f.caption = list(asked)
		return
	}
	named := slices.Sorted(slices.Values(slices.Concat(w.leftover(), w.open(query.MetricTerm))))
	if phrases := w.phrases(named); len(phrases) == 1 && len(named) <= longestCaption && (len(mentions) > 1 || w.has(howMuch) || !f.assumed) {
		f.caption, f.lines = phrases[0], []line{{name: phrases[0]}}
	}
}

// linesOf pairs names with metrics, or returns nil if some name has none.
func linesOf(mentions []mention) (lines []line) {
	var names []mention
	for len(mentions) > 0 {
		listed, rest := cutList(mentions)
		switch {
		case asName(listed[0]) && len(rest) > 0 && isMetric(rest[0].Term) && rest[0].link == "":
			names, mentions = listed, rest[1:]
			lines = append(lines, partLines(names, rest[0].Term)...)
		case asName(listed[0]):
			return nil
		case len(listed) == 1 && len(rest) > 0 && asName(rest[0]) && rest[0].linkedBy(narrowing):
			names, mentions = cutList(rest)
			lines = append(lines, partLines(names, listed[0].Term)...)
		case len(rest) > 0 && asName(rest[0]) && rest[0].linkedBy(narrowing):
			ahead, _ := cutList(rest)
			lines, mentions = append(lines, listedLines(ahead, listed[0])...), mentions[1:]
		default:
			lines, mentions = append(lines, listedLines(names, listed[0])...), mentions[1:]
		}
		if len(mentions) > 0 && !mentions[0].linkedBy(listing) {
			return nil
		}
	}
	return lines
}

// partLines gives each name a metric. A run of names may be one: "Productivity and Business Processes".
func partLines(names []mention, metric query.Term) (lines []line) {
	for first := range names {
		part := names[first].Text
		lines = append(lines, lineOf(part, metric))
		for last := first + 1; last < len(names); last++ {
			if part += strings.Replace(" "+names[last].link, " ,", ",", 1) + " " + names[last].Text; names[last].link != "and" {
				continue
			}
			var within []string
			for _, name := range names[first : last+1] {
				within = append(within, lineOf(name.Text, metric).name)
			}
			run := lineOf(part, metric)
			run.replaces = within
			lines = append(lines, run)
		}
	}
	return lines
}

// listedLines reads a metric that is only listed beside a part's: "iPhone revenue and net income".
// One that companies seldom give for a part is the whole company's, unless this one does.
func listedLines(names []mention, metric mention) []line {
	whole := lineOf("", metric.Term)
	switch {
	case metric.total || names == nil:
		return []line{whole}
	case givenForParts(metric.Metric):
		return partLines(names, metric.Term)
	}
	lines := []line{whole}
	for _, l := range partLines(names, metric.Term) {
		l.replaces = []string{whole.name}
		lines = append(lines, l)
	}
	return lines
}

// givenForParts reports whether a metric is one that reports usually break down.
func givenForParts(metric string) bool {
	return slices.ContainsFunc([]string{"revenue", "cost_of_revenue", "gross_", "operating_income", "operating_margin"}, func(start string) bool {
		return strings.HasPrefix(metric, start)
	})
}

// readPortion reads "what share of revenue comes from iPhone" and "iPhone revenue as a % of total revenue".
func (f *figureRequest) readPortion(mentions []mention) {
	if len(mentions) < 2 || len(mentions) > mostMentions {
		return
	}
	whole, others := mentions[0], mentions[1:]
	if asName(whole) {
		whole, others = mentions[len(mentions)-1], mentions[:len(mentions)-1]
	}
	names, rest := cutList(others)
	repeats := len(rest) == 1 && rest[0].Metric == whole.Metric && rest[0].link == ""
	if asName(whole) || whole.link == "" || unitOf(whole.Metric) != metrics.Money || !asName(names[0]) || len(rest) > 0 && !repeats {
		return
	}
	var parts []string
	for _, name := range names {
		parts = append(parts, name.Text)
	}
	if m, ok := metrics.Lookup(whole.Metric); ok {
		whole.Text = m.Prose()
	}
	f.lines = append(partLines(names, whole.Term), lineOf("", whole.Term))
	f.caption, f.portionOf, f.change = list(parts)+" as a share of "+whole.Text, whole.Text, false
}
