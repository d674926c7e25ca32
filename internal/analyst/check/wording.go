package check

import (
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
)

// A wording is what the words around an amount say of its size and sign.
type wording struct {
	// bound is 1 for "over", -1 for "under", and 0 otherwise.
	bound int
	// rough is set by "about" and its like.
	rough bool
	// moved is 1 where the amount is a rise and -1 where it is a fall; mover is the word that says so.
	moved int
	mover string
	// turned is a word whose direction depends on what it is said of: "widened", "improved".
	turned string
	// relative is set where that word only compares: "higher", "below".
	relative bool
	// lost is set by "a loss of" and its like.
	lost bool
	// unsigned is set where the words leave the sign open.
	unsigned bool
	// deducted is set in a row such as "Less: cash", where a minus sign or brackets only show the subtraction.
	deducted bool
	// contrasted is set on the second side of a comparison: "from", "versus". From is set on the start of a move.
	contrasted, from bool
	// first is the place of the first of its hedges, or its own.
	first int
}

const (
	hedges    vocabulary = " about approximately approx roughly around nearly almost some circa ~ ≈ just only slightly well close near essentially "
	roughness vocabulary = " about approximately approx roughly around nearly almost some circa ~ ≈ close near essentially "
	losses    vocabulary = " loss losses lost losing deficit negative minus outflow outflows burn burned burnt "
	// manner may stand between a verb and its amount.
	manner vocabulary = " in by of a an another further modest modestly sharp sharply strong strongly slight significantly substantially healthy solid robust steep marginally " +
		"year over on - yoy y / qoq quarter sequential sequentially annual annually : ( net total point points "
	contrasts vocabulary = " from vs versus against than compared "
	breaks    vocabulary = " , ; ( ) - → while whereas but although though "
)

var (
	overOrUnder = lazy.Regexp(`^ (over|under|beneath) (?:(?:its|their|your) (?:\S+ )?(?:52|high|low|peak|cost|record|all|average)|cost\b)`)
	inTheRed    = lazy.Regexp(` (?:in(?:to)? the (?:red|hole)|under ?water|out of pocket|worse off)\b`)
)

// readWording looks at the words on both sides of a figure.
func (f *figure) readWording() {
	s := f.in
	if f.other != nil && f.other.at < f.at {
		f.wording = f.other.wording
		f.first = f.at
		return
	}
	i := f.readHedges()
	if s.word(i) == "." || s.word(i) == "the" {
		i--
	}
	f.contrasted = contrasts.has(s.word(i)) || s.word(i+1) == "the" && asides.has(s.word(i)) || s.word(i-1) == "compared" || s.word(f.at+1) == "→" || s.token(f.at+1).ids != nil && s.word(f.at+2) == "→" ||
		s.word(i) == "(" && f.other == nil && strings.HasPrefix(s.words(f.at+1, f.at+4), " to #") && kindOf(f.amount.Unit) != proportion
	if f.from = s.word(i) == "from"; s.word(i) == "on" && s.says(i-1, i, " up down ") {
		f.contrasted, i = true, -1
	}
	// "From an opening balance of $5 billion", "from last year's $5 billion".
	for at := i; at >= max(i-5, 1) && !f.contrasted && s.tokens[at].figure == nil && s.tokens[at].Kind != query.CompanyTerm && !vocabulary(" , ; ( ) to and was were is are ").has(s.word(at)); at-- {
		if s.word(at-1) == "from" && (vocabulary(" a an ").has(s.word(at)) || at == i && s.tokens[at].Kind == query.PeriodTerm) {
			f.contrasted, f.from = true, true
		}
	}
	// Two values that each cite their own evidence are the ends of a move, not of a range.
	if f.from && f.other != nil && f.attached() != nil && !s.speaksOfRange() {
		f.other.other, f.other = nil, nil
	}
	f.readMove(i)
	// "Down $2 billion to $27 billion" is no range.
	if f.moved != 0 && f.other != nil && f.attached() != nil && s.words(f.at+1, f.other.at) == " to" {
		f.other.other, f.other = nil, nil
	}
	// "5% under its high" compares, where "fell 5% over its last year" has said which way already.
	if m := overOrUnder().FindStringSubmatch(s.words(f.at+1, f.at+5)); m != nil && f.moved == 0 && f.turned == "" && kindOf(f.amount.Unit) == proportion {
		f.takeMove(map[bool]string{true: "above", false: "below"}[m[1] == "over"])
	}
	f.readSign()
}

func (s *statement) speaksOfRange() bool {
	return s.says(0, len(s.tokens), " range ranged ranges ranging varied ")
}

// readHedges returns the place of the last token before them.
func (f *figure) readHedges() int {
	s, i := f.in, f.at-1
	for ; ; i-- {
		switch word, pair := s.word(i), s.word(i-1)+" "+s.word(i); {
		case pair == "more than" || pair == "greater than" || pair == "at least" || pair == "north of" || pair == "upwards of" || pair == "excess of" || pair == "higher than":
			f.bound, i = 1, i-1
		case pair == "less than" || pair == "fewer than" || pair == "at most" || pair == "short of" || pair == "shy of" || pair == "lower than":
			f.bound, i = -1, i-1
		case pair == "close to":
			f.rough, i = true, i-1
		case word == "over" && s.says(i-1, i, " handed hand handing hands carried turned took taken "):
			f.first = i + 1
			return i
		case vocabulary(" over above beyond exceeded exceeding exceeds exceed topped topping tops surpassed surpassing surpasses crossed crossing passed past cleared > ≥ ").has(word):
			f.bound = 1
		case vocabulary(" under below beneath sub < ≤ ").has(word):
			f.bound = -1
		case pair == "sub -" || word == "the" && s.says(f.at+1, f.at+3, " mark threshold level milestone "):
		case hedges.has(word):
			f.rough = f.rough || roughness.has(word)
		default:
			if s.word(f.at+1) == "+" && s.token(f.at+2).figure == nil || s.word(f.at+2) == "plus" && s.word(f.at+1) == "-" || s.word(f.at+1)+s.word(f.at+2) == "ormore" {
				f.bound = 1
			}
			if f.bound != 0 && (s.word(i) == "no" || s.word(i) == "not") {
				f.bound = -f.bound
			}
			f.first = i + 1
			return i
		}
	}
}

// readMove finds the word that makes the figure a change: "fell by 3%", "grew revenue 3%", "a 3% decline".
func (f *figure) readMove(before int) {
	s := f.in
	last := f.at
	if f.other != nil {
		last = f.other.at
	}
	for i := last + 1; i < last+10; i++ {
		word := s.word(i)
		// After an amount only a noun or a comparative speaks of it: "$5 billion rose" does not.
		verb := strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") || vocabulary(" up down rose fell grew shrank slid sank beat beats trails lags exceeds outstrips dwarfs ▲ ▼ ↑ ↓ ").has(word)
		// In "$5 billion less capex", the word subtracts.
		verb = verb || word == "less" && kindOf(f.amount.Unit) != proportion && s.token(i+1).Kind != query.Mark && !s.says(i+1, i+2, " than in on for during ") && (s.leadsFigure(i+1) || !s.says(i, i+8, " than "))
		if !verb && s.token(i+1).figure == nil && f.takeMove(word) {
			return
		}
		if word == "of" && f.amount.Unit == amount.Points {
			continue // "3 points of expansion"
		}
		if t := s.token(i); t.ids == nil && t.Kind != query.MetricTerm && (!manner.has(word) || vocabulary(" of a an by : ( ").has(word)) {
			break
		}
	}
	// "A higher 35% margin" is no change, but "higher by 3%" is.
	for i, linked := before, false; i >= 0; i-- {
		t := s.token(i)
		if (rises.has(t.Word) || falls.has(t.Word) || eithers.has(t.Word) || lifts.has(t.Word) || drags.has(t.Word) || linked) && !makesUp().MatchString(s.words(i-1, i+1)) && !s.isIdiom(i) && f.takeMove(t.Word) {
			return
		}
		if (t.Word == "off" && i == before && kindOf(f.amount.Unit) == proportion || t.Word == "back" && s.says(i-1, i, " scaled cut pulled dialed dialled pared ")) && f.takeMove("down") || (t.Word == "premium" || t.Word == "discount") && s.word(i+1) == "of" && f.takeMove(t.Word) {
			return
		}
		if t.Word == ":" && kindOf(f.amount.Unit) == money && (vocabulary(" fell rose grew ").has(s.word(i-1)) || strings.HasSuffix(s.word(i-1), "ing")) {
			return // "margins fell: $5 billion against $6 billion" goes on to the levels
		}
		linked = linked || t.Word == "by"
		named := t.Kind == query.MetricTerm || linked && (t.Kind == query.PeriodTerm || t.Kind == query.CompanyTerm || t.Word == "its" || t.Word == "their")
		// "Lower revenue of $5 billion" and "rising revenue: $5 billion" give a level.
		if t.Kind == query.MetricTerm && !linked && (i < before || !strings.HasSuffix(s.word(i-1), "ed") && s.word(i-1) != "grew") || !named && !manner.has(t.Word) {
			return
		}
	}
}

func (f *figure) takeMove(word string) bool {
	switch {
	case rises.has(word) || aboves.has(word):
		f.moved = 1
	case falls.has(word) || belows.has(word):
		f.moved = -1
	case eithers.has(word) || lifts.has(word) || drags.has(word):
		f.unsigned, f.turned = !lifts.has(word), word
		return true
	default:
		return false
	}
	f.mover, f.relative = word, aboves.has(word) || belows.has(word)
	return true
}

// readSign finds the words that make a level negative, or may.
func (f *figure) readSign() {
	s := f.in
	for i := f.at + 1; i < f.at+4 && (s.token(i).ids != nil || s.token(i).Kind == query.Word || s.token(i).Kind == query.MetricTerm); i++ {
		f.lost = f.lost || s.speaksOfLoss(i)
	}
	f.lost = f.lost || inTheRed().MatchString(s.words(max(f.first-5, f.lead), f.at+6))
	f.lost = f.lost || s.says(f.first-1, f.first, " used consumed absorbed drained ") && containsAny(s.word(f.first-2), []string{"activities", "operations"})
	// A distance has no sign: "within 3% of its high".
	f.unsigned = f.unsigned || s.word(f.first-1) == "within" || s.says(f.at+1, f.at+3, " away apart shy ")
	near := true
	for i := f.first - 1; i >= 0 && s.word(i) != ";"; i-- {
		t := s.token(i)
		switch {
		case s.speaksOfLoss(i) && (i < f.first-6 || i < f.lead || s.token(i-1).figure != nil && s.says(i, f.first, " to ")):
			f.unsigned = !s.says(f.at+1, f.at+3, " profit gain ") // it may be a loss of something else
			return
		case s.speaksOfLoss(i):
			f.lost, f.unsigned = f.lost || near, true
			return
		case falls.has(t.Word) && s.word(i+1) == "to":
			// It gave a level, and says nothing of this one's sign.
		case falls.has(t.Word) || belows.has(t.Word) || eithers.has(t.Word) || t.Word == "used":
			// "Sales fell 3% in Europe and 5% in Japan", "fell $2 billion, or 3%".
			f.unsigned = f.unsigned || f.moved == 0 && s.word(f.first-1) != "to" && !f.contrasted
			if t.Word != "used" && s.word(f.first-1) != "to" && !f.contrasted {
				return
			}
		case rises.has(t.Word) && f.moved != 0, t.Kind == query.MetricTerm && !s.speaksOfLoss(i-1) && s.word(i-1) != "in" && s.word(i-1) != "from", t.Word == "profit" || t.Word == "positive":
			return
		case t.figure != nil || breaks.has(t.Word) && t.Word != "(" && (s.word(i-1) != "negative" || s.word(i+1) != "at"):
			near = false
		}
	}
}

// speaksOfLoss reports whether a token makes an amount negative, as "net loss" does and "income (loss)" does not.
func (s *statement) speaksOfLoss(i int) bool {
	word := s.word(i)
	if s.token(i).Kind == query.MetricTerm {
		return (strings.Contains(word, "loss") || strings.Contains(word, "deficit")) && s.token(i).Metric != "provision_for_credit_losses"
	}
	return losses.has(word) && !vocabulary(" ( / or ").has(s.word(i-1)) && (word != "minus" || s.token(i-1).figure == nil && s.token(i-1).ids == nil && s.token(i+1).figure != nil)
}

// readLabels lets a cell's row and column give it a sign: "Net loss", "Decline".
func (f *figure) readLabels() {
	for _, label := range f.in.labels() {
		for i, t := range label.tokens {
			f.lost = f.lost || label.speaksOfLoss(i) && len(label.tokens) < 8
			f.unsigned = f.unsigned || falls.has(t.Word) && label.word(i-1) != "(" || eithers.has(t.Word) || t.Word == "used"
		}
		if word := label.word(0); len(label.tokens) == 1 && label != f.in.column && (rises.has(word) || falls.has(word)) {
			f.turned = word
		}
		f.deducted = f.deducted || label.says(0, 1, " less minus deduct - ")
	}
}
