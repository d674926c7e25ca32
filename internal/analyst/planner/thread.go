package planner

import (
	"context"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// longestChain bounds how many earlier questions a follow-up can lean on.
const longestChain = 50

// readThread reads the current question, filling in from the thread's earlier
// ones whatever a follow-up leaves unsaid.
func readThread(ctx context.Context, parser *query.Parser) (*request, error) {
	status := runtime.Status(ctx)
	var earlier []string
	if status.Store != nil && status.FirstCall > 1 && leans(parse(parser, status.Question).Query) {
		events, err := status.Store.Events(ctx, status.Thread, 1)
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			if event.Type == runtime.EventQuestion {
				earlier = append(earlier, event.Text)
			}
		}
		earlier = earlier[max(0, len(earlier)-longestChain):max(0, len(earlier)-1)]
	}
	return understand(parser, earlier, status.Question), nil
}

// A question is a text, parsed, with the request to save its answer set apart.
type question struct {
	query.Query
	text, savePath string
	// inherited is set if some of it comes from an earlier question.
	inherited bool
}

func parse(parser *query.Parser, text string) question {
	q := question{}
	q.text, q.savePath = cutSaveRequest(text)
	q.Query = parser.Parse(q.text)
	return q
}

var (
	continues    = words(`(?:what|how) about|instead|as well|too \?`)
	addsOn       = words(`compared?|comparison|vs|versus|against|add|alongside|than`)
	anyCompany   = words(`(?:which|what|all|each|every|any)(?: of the| the)? (?:company|companies|filers?)|portfolio|my (?:holdings|positions|stocks)`)
	pointsBack   = words(`what about|how about|instead|same|as well|add|alongside|thing|one|ones`)
	comparesThat = words(`(?:that|this|those) (?:compare|stack up)|compare (?:that|this|it|those)`)
	bareWhy      = words(`why|drove|caused|explain|reasons?|drivers?`)
)

// leans reports whether a question may need an earlier one to be complete.
func leans(q query.Query) bool {
	w := newWording(q.Terms)
	return !slices.ContainsFunc(q.Terms, isCompany) || !hasTopic(q.Terms) || isContinuation(w) || w.has(comparesThat)
}

func isContinuation(w *wording) bool {
	return w.has(continues) || len(w.terms) > 0 && slices.Contains([]string{"and", "also", "now", "then", "same"}, w.terms[0].Word)
}

// hasTopic reports whether terms say what is wanted, beyond who and when.
func hasTopic(terms []query.Term) bool {
	w := newWording(terms)
	w.take(pointsBack)
	return len(w.open(query.MetricTerm))+len(w.open(query.Statement)) > 0 || len(w.leftover()) > 0 && !onlyWeighty(w) || w.has(results)
}

func onlyWeighty(w *wording) bool {
	return !slices.ContainsFunc(w.leftover(), func(i int) bool { return !slices.Contains(weighty, w.terms[i].Word) })
}

// follow returns the question that next amounts to after previous.
func follow(previous, next question) question {
	w := newWording(next.Terms)
	if len(previous.Terms) == 0 || !leans(next.Query) || w.has(anyCompany) || isSmallTalk(next.Terms) && next.savePath == "" {
		return next
	}
	if terms := withOtherPart(previous, w); terms != nil {
		previous.Terms, previous.savePath, previous.inherited = terms, next.savePath, true
		return previous
	}
	if names := doubtfulNames(w); len(names) > 0 && !slices.ContainsFunc(next.Terms, isMetric) && len(w.leftover()) == len(names) {
		next.Terms = asCompanies(w, names)
		w = newWording(next.Terms)
	}
	w.take(pointsBack)
	var own []query.Term
	for i, t := range next.Terms {
		if !w.used[i] || isCompany(t) || isPeriod(t) {
			own = append(own, t)
		}
	}
	companies, periods := lists.Filter(own, isCompany), lists.Filter(own, isPeriod)
	oldCompanies, oldPeriods := lists.Filter(previous.Terms, isCompany), lists.Filter(previous.Terms, isPeriod)
	for i := range periods {
		if len(oldPeriods) > 0 {
			periods[i].Period = relativeTo(oldPeriods[0].Period, periods[i].Period)
		}
	}
	if len(companies) == 0 || w.has(addsOn) && len(companies) == 1 {
		companies = slices.Concat(oldCompanies, companies)
	}
	if len(periods) == 0 || w.has(addsOn) && len(periods) == 1 {
		periods = slices.Concat(oldPeriods, periods)
	}

	isTopic := func(t query.Term) bool { return !isCompany(t) && !isPeriod(t) }
	topic := lists.Filter(own, isTopic)
	switch w.take(bareWhy); {
	case !hasTopic(next.Terms):
		topic = slices.Concat(lists.Filter(previous.Terms, isTopic), lists.Filter(topic, query.Term.Neutral))
		next.Definitions, next.Forms, next.Kinds, next.Items, next.text = previous.Definitions, previous.Forms, previous.Kinds, previous.Items, previous.text+" "+next.text
	case len(w.leftover())+len(w.open(query.MetricTerm)) == 0 && w.has(bareWhy):
		topic = slices.Concat(topic, lists.Filter(previous.Terms, isMetric))
	case !slices.ContainsFunc(own, isMetric) && !slices.ContainsFunc(own, isPeriod):
		// A new subject, such as the share price or a risk, is not about the old period.
		periods = nil
	}
	next.Terms, next.inherited = slices.Concat(companies, topic, periods), true
	return next
}

// withOtherPart reads "and Services?" after "Apple's iPhone revenue". It returns nil for any other follow-up.
func withOtherPart(previous question, next *wording) []query.Term {
	next = next.clone()
	next.take(pointsBack)
	var names []query.Term
	for i, t := range next.terms {
		switch {
		case next.used[i] || t.Kind == query.Filler || t.Kind == query.Mark:
		case t.SpellsInitials() || t.Kind == query.UnknownTerm || t.Kind == query.Word && t.Text != t.Word:
			t.Kind, t.Company = query.Word, filings.Company{}
			names = append(names, t)
		default:
			return nil
		}
	}
	if names == nil || slices.ContainsFunc(next.terms[1:], func(t query.Term) bool { return t.Word == "and" }) {
		return nil
	}
	before := &request{question: previous}
	before.read(previous.Terms)
	var at []int
	for i, t := range previous.Terms {
		if t.Kind == query.Word && slices.ContainsFunc(before.figures.lines, func(l line) bool { return slices.Contains(strings.Fields(l.part), t.Text) }) {
			at = append(at, i)
		}
	}
	if at == nil || slices.ContainsFunc(previous.Terms[at[0]:at[len(at)-1]], isMetric) {
		return nil
	}
	return slices.Concat(previous.Terms[:at[0]], names, previous.Terms[at[len(at)-1]+1:])
}

// relativeTo reads "2023", "Q3" or "the year before" in the light of the period asked about before.
func relativeTo(old, p query.Period) query.Period {
	single := len(old.Expand()) == 1 && !old.Since
	switch {
	case !single:
	case p.Latest() && p.Back > 0 && p.Span == query.Year:
		return old.YearsBefore(p.Back)
	case p.Latest() && p.Back > 0 && p.Span == old.Span:
		return old.Earlier(p.Back)
	case p.Latest() && p.Part != 0 && p.CanBeIn(old):
		p.Year = old.Year
	case p.Span == query.Year && p.Basis == query.Unsaid && p.Year != 0 && p.Year != old.Year && p.ToYear == 0 && old.Year != 0:
		p.Span, p.Part, p.Yearly = old.Span, old.Part, p.Since && old.Part != 0
	}
	if p.Basis == query.Unsaid && p.Year != 0 {
		p.Basis = old.Basis
	}
	return p
}
