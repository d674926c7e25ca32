package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/tickmark/internal/lazy"
)

// A cue is wording that implies what a figure measures without naming a metric: "is worth", "owed", "times earnings".
type cue struct {
	kind kind
	// before, after and head are patterns for the words that lead to the figure, follow it, or head its row or column.
	before, after, head string
	// measures are parts of the names of those that it can mean.
	measures string
}

// marketCues are held against prices, multiples and holdings, and filingCues against metrics.
var (
	marketCues = []cue{
		{perShare, `(?:trade[ds]?|trading|closed?|closing|quoted|s(?:old|ell|elling)(?: \w+){0,3}) at|^ ?at|(?:current|latest|last) price|latest :|last :`, ``, `(?:current |last |latest )?price|last|close`, "price close"},
		{perShare, `(?:cost|paid|basis)(?:(?: of)? # \()?|(?:bought|purchased|acquired) (?:at|for)|(?:at an average|purchase|entry)(?: price)?`, `cost`, `(?:avg \. |avg |average )?cost.*`, "cost trade_price close"},
		{perShare, `high|hi|peak(?:ed)?`, `high|peak`, `.*high|.* hi`, "high close target"},
		{perShare, `low|lo|trough|bottomed`, `low|trough`, `.*low|.* lo`, "low close target"},
		{money, `worth|valued?|fetch|(?:grown|grew|risen|rose|gone|went) from # to`, ``, `(?:current |market |position )?value|mv`, "value market_cap weight_base cash"},
		{money, `costs?|paid|put(?: in)?|spent|outlay|invested|investment|basis|(?:bought|purchased) for`, `cost`, `(?:total )?cost(?: basis)?|invested`, "cost"},
		{money, `gain(?:ed)?|loss|lost|profit|up|down|ahead|p [/a]\w* l`, `(?:of |in |is )?(?:unrealized |total |paper |overall )*(?:gains?|loss|profit|appreciation)|ahead|in the (?:black|red|green)`, `.*(?:gain|loss|p & l|p / l).*`, "gain change"},
		{proportion, `(?:gain(?:ed)?|loss|lost|return(?:ed|ing)?|appreciated|up|down)(?: of)?(?: :)?(?: # (?:\(|, or))?`, `(?:unrealized )?(?:gain|loss|return)|on cost`, `.*(?:gain|loss|return|p & l|p / l).*`, "gain return change"},
		{proportion, `weight|weighting|allocation`, `weight|of (?:your |the |its )?(?:total )?(?:portfolio|book|account|holdings)`, `weight.*|allocation|.*of portfolio`, "weight"},
		{proportion, `p / e`, `(?:times )?(?:trailing |forward |its )*earnings`, `.*p / e.*`, "pe_"},
		{proportion, `p / s|price (?:- )?to (?:- )?sales`, `(?:times )?(?:trailing |its )*(?:sales|revenue)`, `p / s.*|price (?:- |/ )?(?:to )?(?:- )?sales.*`, "_sales _revenue"},
		{proportion, `ev / ebitda`, `(?:times )?(?:trailing |its )*(?:ev / )?ebitda`, `ev / ebitda.*`, "ebitda"},
	}
	filingCues = []cue{
		{money, `earned|earns|netted`, ``, ``, "income profit ebit"},
		{money, `(?:is|was) (?:now )?(?:worth|valued)`, ``, ``, "equity assets investments inventory goodwill ppe"},
		{money, `owed|owes|borrowed`, ``, ``, "debt borrowings liabilities payable lease"},
	}
)

// cued lists the market's measures that the cues tell apart.
const cued vocabulary = " price close high_52w low_52w average_cost cost_basis holding_value portfolio_value portfolio_gain unrealized_gain unrealized_gain_percent " +
	"weight market_cap pe_ratio pe_trailing pe_forward price_to_sales ev_to_ebitda "

// makesUp is no rise, although "up" alone is.
var makesUp = lazy.Regexp(` (?:ma[kd]|tak|soak|eat)(?:e|es|s|ing)? up| took up| g[ai]v(?:e|es|en|ing) up`)

// notItself names a high or a low that the figure after it need not be.
var notItself = lazy.Regexp(` (?:off|below|from|near|under|above) (?:its|the)(?: \S+){0,3} (?:high|low|peak) at$| (?:high|low) (?:/|and) (?:high|low)`)

var cuePatterns = sync.OnceValue(func() map[cue][3]*regexp.Regexp {
	patterns := map[cue][3]*regexp.Regexp{}
	for _, c := range slices.Concat(marketCues, filingCues) {
		patterns[c] = [3]*regexp.Regexp{
			regexp.MustCompile(`(?:^| )(` + c.before + `)(?: (?:of|was|were|is|are|at|as|a|an|total|average|you|now|by|:|=))*$`),
			regexp.MustCompile(`^ (` + c.after + `)(?: |$)`),
			regexp.MustCompile(`^ (` + c.head + `)$`),
		}
	}
	return patterns
})

// words returns the tokens from first up to end, each after a space, with # for a figure and no citations.
func (s *statement) words(first, end int) string {
	var text strings.Builder
	for i := max(first, 0); i < min(end, len(s.tokens)); i++ {
		if t := s.tokens[i]; t.figure != nil {
			text.WriteString(" #")
		} else if t.ids == nil {
			text.WriteString(" " + t.Word)
		}
	}
	return text.String()
}

// implied reports whether any cue fits a figure's evidence, and otherwise returns the words by which it is something else.
func (f *figure) implied(p *piece) (fit bool, conflicting string) {
	const window = 8
	cues := marketCues
	if p.metric != "" && p.part == "" && !f.namesMetricAfter() {
		cues = filingCues
	} else if !cued.has(p.Measure) {
		return false, ""
	}
	const before, after, head = 0, 1, 2
	texts := [3][]string{before: {notItself().ReplaceAllString(makesUp().ReplaceAllString(f.in.words(f.first-window, f.first), " weight"), "")}, after: {f.in.words(f.at+1, f.at+window)}}
	for _, label := range f.in.labels() {
		for place := range texts {
			texts[place] = append(texts[place], label.words(0, len(label.tokens)))
		}
	}
	// A plus sign says what "up" does.
	if strings.HasPrefix(f.amount.Text, "+") && p.metric == "" && f.in.token(f.first-1).figure == nil && f.in.token(f.first-1).ids == nil {
		texts[before] = append(texts[before], " up")
	}
	for _, c := range cues {
		if c.kind != kindOf(p.Unit) {
			continue
		}
		for place, pattern := range cuePatterns()[c] {
			for _, text := range texts[place] {
				if m := pattern.FindStringSubmatch(text); m != nil && m[1] != "" {
					if containsAny(p.Measure, strings.Fields(c.measures)) {
						return true, ""
					}
					conflicting = `"` + strings.ReplaceAll(m[1], "#", "…") + `"`
				}
			}
		}
	}
	return false, conflicting
}

// signals are the words of which one must stand near a measure that is never the one meant by default.
var signals = map[string]func() *regexp.Regexp{
	"high_52w":       lazy.Regexp(`(?i)high(?:s|est)?\b|peak|range|\btop|52.?w|between|\bmax`),
	"low_52w":        lazy.Regexp(`(?i)\blow(?:s|est)?\b|trough|range|bottom|52.?w|between|\bmin`),
	"price_to_sales": lazy.Regexp(`(?i)sales|\brev|p/?s\b|top.?line|turnover`),
	"ev_to_ebitda":   lazy.Regexp(`(?i)ebitda|\bev\b|enterprise`),
}

// unsignalled reports whether evidence is of such a measure, and its figure's sentence, labels and headings don't say so.
func (j *judgement) unsignalled(f *figure, p *piece) bool {
	signal, s := signals[p.Measure], f.in
	if signal == nil || f.contrasted && s.within(period, f.at, f.trail) == nil || s.cell && f.hasOwnSubject() || f.noun() != "" {
		return false
	}
	around := slices.Concat(append(statementsOf(slices.Concat(s.block.leads, s.block.headings)), s.labels(), []*statement{s, s.corner, s.section})...)
	if !s.cell && s != s.block.statements[0] {
		around = append(around, j.statements[s.index-1])
	}
	for _, sc := range j.context(s) {
		if f.claims[metric].named == nil && !f.hasOwnSubject() || len(s.within(company, f.lead, f.trail)) > 0 {
			around = append(around, sc...)
		}
	}
	said := func(other *statement) bool {
		return other != nil && signal().MatchString(j.plain[other.start:other.end])
	}
	return !slices.ContainsFunc(around, said) && (s.index > 0 && len(j.firstMentions[metric]) > 0 || !signal().MatchString(j.question.words(0, len(j.question.tokens))))
}

// namesMetricAfter reports whether a figure is followed by its own metric, as in "earned $5 billion in revenue".
func (f *figure) namesMetricAfter() bool {
	return slices.ContainsFunc(f.in.within(metric, f.at, f.trail), func(m mention) bool { return !m.aside })
}
