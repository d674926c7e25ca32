package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

const (
	// rises and falls make the amount beside them a change.
	rises vocabulary = " up rose rise rises risen rising grew grow grows grown growing increase increased increases increasing climbed climb climbs climbing gained gain gains gaining " +
		"jumped jump jumps jumping surged surge surges surging soared soars soaring expanded expands expanding expansion advanced rallied rally rebounded appreciated ballooned leapt leaped leaping " +
		"rocketed skyrocketed swelled swelling boosted spiked upswing uptick firmed vaulted ▲ ↑ "
	falls vocabulary = " down fell fall falls fallen falling decline declined declines declining decrease decreased decreases decreasing dropped drop drops dropping shrink shrank shrunk shrinks shrinking " +
		"slipped slips slipping slid slide slides sliding dipped dip dips dipping contracted contracting contraction plunged plunge plunging plummeted plummeting tumbled tumble tumbling sank sunk sinking slumped slump slumping " +
		"eased easing compressed compression reduced reduction cut retreated shed trimmed pared lowered sagged cratered collapsed collapse shrinkage drawdown pullback softened slashed dwindled receded nosedived ▼ ↓ "
	// aboves and belows only compare.
	aboves vocabulary = " higher stronger more above ahead larger greater bigger beat beating outperformed outperforming exceeded exceeding exceeds outpaced outpacing outstripped outstrips dwarfs dwarfed dwarfing " +
		"firmer richer heavier fatter pricier premium "
	belows vocabulary = " lower weaker less below off behind smaller fewer short missed underperformed lagged lagging lags trailed trailing trails softer poorer lighter thinner slimmer discount "
	// lifts and drags have a direction too, but may as well stand beside a level: "Services added $5 billion".
	lifts vocabulary = " added adding adds raised raising lifted lifting doubled doubling tripled tripling quadrupled leap advance boost bump spike rebound bolstered hiked upped tacked positive black "
	drags vocabulary = " lost losing halved halving shaved surrendered ceded retreat slip setback downturn squeezed curbed dented "
	// betters and worses are a rise and a fall in what a company wants more of.
	betters vocabulary = " improved improvement improving strengthened recovered "
	worses  vocabulary = " worsened deteriorated deterioration weakened eroded erosion "
	// eithers leave the direction open, or give it only for a margin.
	eithers vocabulary = betters + worses + " narrowed narrowing narrower widened widening wider gap difference spread differ differs swing "
)

// way returns 1 if a word says that a value rose, -1 if that it fell, and otherwise 0.
// A margin that widens or improves rises, which a loss or a cost need not.
func way(word string, p *piece) int {
	margin := strings.Contains(p.topic(), "margin")
	switch {
	case rises.has(word), lifts.has(word), margin && strings.HasPrefix(word, "wide"), p.wanted() && betters.has(word):
		return 1
	case falls.has(word), drags.has(word), margin && strings.HasPrefix(word, "narrow"), p.wanted() && worses.has(word):
		return -1
	}
	return 0
}

// wanted reports whether more of a measure is plainly better.
func (p *piece) wanted() bool {
	return containsAny(strings.ToLower(p.topic()), []string{"margin", "revenue", "income", "profit", "eps", "cash", "earnings", "sales"}) && !containsAny(p.topic(), []string{"cost", "tax", "_to_", "_of_", "gap"})
}

// pace is [way], and for a rate of growth also reads "slowed" and its like.
func pace(word string, p *piece) int {
	switch growth := strings.Contains(p.metric, "_growth"); {
	case growth && vocabulary(" accelerated accelerating quickened ").has(word):
		return 1
	case growth && vocabulary(" slowed slowing cooled cooling decelerated decelerating moderated moderating ").has(word):
		return -1
	}
	return way(word, p)
}

// turn returns the word that gives the direction of a change without standing beside it, or "":
// "sales were down sequentially, by 5%", "the drop in sales was 5%".
func (f *figure) turn(p *piece) string {
	s := f.in
	if f.turned != "" || f.moved != 0 || !s.says(f.first-1, f.first, " by was is ") {
		return f.turned
	}
	for i := f.first - 2; i >= f.lead; i-- {
		switch t := s.token(i); {
		case way(t.Word, p) != 0 && !s.movesAnother(i) && (s.word(f.first-1) == "by" || s.word(i+1) == "in" && !strings.Contains(s.words(i, f.first), "growth")):
			return t.Word
		case breaks.has(t.Word) && (i < f.first-2 || s.word(f.first-1) != "by"), vocabulary(" and as to because ").has(t.Word):
			return ""
		}
	}
	return ""
}

// wrongWay checks what words say of two values that are themselves right: "rose to", "down from", "higher than".
func (j *judgement) wrongWay(f *figure) string {
	p := f.value()
	// A loss that grows is said to rise as often as to fall.
	if p.value.IsNegative() {
		return ""
	}
	if other, word, said := f.comparison(); other != nil && other.value.Cmp(p.value) == -said {
		return fmt.Sprintf("the answer says %q, but it sets %s (%s) against %s (%s)", word, other.shown(), other.ID, p.shown(), p.ID)
	}
	now, word, before := p, "", []*piece(nil)
	if partner, _ := f.partner(); partner != nil && partner.moved == 0 && f.contrasted && !p.worked() && (f.from || p.end < partner.value().end) {
		now, word, before = partner.value(), f.verb(partner), []*piece{p}
	} else if f.in.word(f.first-1) == "to" && f.other == nil && !p.live() && !p.worked() && !f.in.says(0, len(f.in.tokens), " from ") {
		// With nothing to start from, it must have moved so from some earlier value.
		word, before = f.verb(f), lists.Filter(j.rivalsOf(p, period), func(other *piece) bool { return other.end < p.end && other.months() == p.months() })
	}
	said := pace(word, now)
	if said == 0 || before == nil || now.value.IsNegative() || slices.ContainsFunc(before, func(then *piece) bool { return now.value.Cmp(then.value) != -said }) {
		return ""
	}
	then := slices.MaxFunc(before, byEnd)
	return fmt.Sprintf("the answer says %q, but it went from %s (%s) to %s (%s)", word, then.shown(), then.ID, now.shown(), now.ID)
}

// verb returns the nearest word before a figure that says how its series moved to now, or "".
func (f *figure) verb(now *figure) string {
	s, p := f.in, now.value()
	for i := f.first - 1; i >= min(now.lead, f.lead) && s.word(i) != ";"; i-- {
		word := s.word(i)
		switch {
		case s.isIdiom(i):
			return ""
		case pace(word, p) != 0 && (!s.movesAnother(i) || f.from && i > now.at):
			return word
		case f.from || i >= now.first:
		case isContent(s.token(i).Term) && !strings.HasSuffix(word, "ly"), vocabulary(" and but while as with : ").has(word),
			word == "," && !s.says(i+1, i+2, " to at "), s.token(i).Kind == query.CompanyTerm && s.token(i+1).Kind != query.MetricTerm:
			return ""
		case s.token(i).Kind == query.MetricTerm:
			// Before its subject a verb is another's, unless this is its object: "cut its debt to".
			if s.says(i-1, i, " its their ") {
				i--
			}
			if verb := s.word(i - 1); strings.HasSuffix(verb, "ed") || verb == "cut" || verb == "grew" {
				return verb
			}
			return ""
		}
	}
	return ""
}

// idioms are the verbs after which "up" and "down" give no direction.
const idioms vocabulary = " held holds holding add adds added adding sum sums summed boil boils boiled comes round rounds rounded rounding break breaks broke broken lives lived ended ends wound " +
	"rang ring rings ringing racked racks racking chalked notched clocked put puts putting piled served set wrote written paid pay paying laid "

func (s *statement) isIdiom(i int) bool {
	return s.says(i, i+1, " up down ") && s.says(i-1, i, idioms+"a an ") || s.says(i, i+1, " gains gain ") && s.says(i+1, i+2, " were was ")
}

// movesAnother reports whether the word at i has a subject of its own, as in "despite falling prices" and "a drop in China".
func (s *statement) movesAnother(i int) bool {
	next := s.token(i + 1)
	return strings.HasSuffix(s.word(i), "ing") && (isContent(next.Term) && !strings.HasSuffix(next.Word, "ly") || next.Kind == query.MetricTerm) ||
		next.Word == "in" && s.token(i+2).Kind != query.PeriodTerm && s.token(i+2).Kind != query.MetricTerm && s.token(i+2).Kind != query.CompanyTerm
}

// comparison returns the value that a figure's sentence says is above it or below it, and the word that says so.
func (f *figure) comparison() (other *piece, word string, said int) {
	s, p := f.in, f.value()
	at := slices.Index(s.figures, f)
	if at == 0 || f.bound != 0 || f.moved != 0 {
		return nil, "", 0
	}
	first := s.figures[at-1]
	if other = first.value(); other == nil || other.Unit != p.Unit || other.value.IsNegative() || first.moved != 0 || first.contrasted || first.bound != 0 || other.isChange() != p.isChange() ||
		at > 1 && (first.bracketed() || s.says(first.lead, first.at, aboves+belows)) {
		return nil, "", 0
	}
	// Only linking words may lead up to the comparison, and only names follow it.
	for i := first.trail; i < f.first; i++ {
		t := s.token(i)
		switch {
		case said != 0 && (isContent(t.Term) || t.Kind == query.Number || breaks.has(t.Word) && t.Word != "(" || t.Word == "by" || fractions.has(t.Word)):
			return nil, "", 0
		case said != 0:
		case aboves.has(t.Word) || t.Word == "better" && other.wanted():
			word, said = t.Word, 1
		case belows.has(t.Word) && t.Word != "trailing" || t.Word == "worse" && other.wanted():
			word, said = t.Word, -1
		case t.ids == nil && !leadsToComparison.has(t.Word) && t.Kind != query.MetricTerm || t.Kind == query.MetricTerm && s.says(first.trail, i, " , "):
			return nil, "", 0
		}
	}
	// A comparative without "than" describes a noun: "on lower revenue of $5 billion".
	if said == 0 || (strings.HasSuffix(word, "er") || vocabulary(" more less worse ").has(word)) && !s.says(first.trail, f.first, " than ") {
		return nil, "", 0
	}
	return other, word, said
}

const (
	leadsToComparison vocabulary = " , - ( ) is was are were which that still well far much slightly just somewhat comfortably easily narrowly a bit little touch falls fell sits stands "
	fractions         vocabulary = " half third quarter fifth tenth double twice triple times and or "
)
