package planner

import (
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A request is a question, understood.
type request struct {
	question
	subjects []subject
	figures  figureRequest
	market   marketRequest
	search   searchRequest
	style    style
	// smallTalk is set for a greeting or a question about the planner itself.
	smallTalk bool
	// held are the companies in the library.
	held []filings.Company
	// lacking are the tools that the plan needs and is not offered.
	lacking []string
}

// A subject is a company that the question is about.
type subject struct {
	// typed is the question's own word for it, and key what the tools are given.
	typed, key string
	company    filings.Company
}

func (s subject) held() bool { return s.company.ID != 0 }

func (s subject) name() string {
	if s.company.Name != "" {
		return s.company.Name
	}
	return s.typed
}

func subjectOf(t query.Term) subject {
	s := subject{typed: t.Text, key: t.Text, company: t.Company}
	symbol := strings.NewReplacer(".", "-", "/", "-").Replace(strings.ToUpper(t.Text))
	switch {
	case slices.Contains(t.Company.Tickers, symbol):
		s.key = symbol // the share class that was typed
	case t.Kind == query.CompanyTerm && len(t.Company.Tickers) > 0 && !s.held():
		s.key = t.Company.Tickers[0]
	case t.Kind == query.CompanyTerm:
		s.key = t.Company.Name
	}
	return s
}

// A searchRequest asks for passages.
type searchRequest struct {
	wanted bool
	// fallback is set where passages are wanted only if the figures turn out not to be there.
	fallback bool
	// onTheOffChance is set where finding nothing needs no remark.
	onTheOffChance bool
	// release is set for the review of an earnings release, whose words say nothing of what to look for.
	release bool
	// redline is the part of a report whose changes from the one before are asked for.
	redline string
	// unmatched are the words that kept the planner from giving a figure.
	unmatched []string
	// names must stand in a passage for it to count; it needs one of keywords too.
	names, keywords []string
	// strange are the unexplained words that the parser does not know.
	strange []string
}

// mostSubjects is as many companies as one answer compares.
const mostSubjects = 100

// understand reads a question that follows the earlier ones on its thread.
func understand(parser *query.Parser, earlier []string, text string) *request {
	var q question
	for _, before := range earlier {
		if next := follow(q, parse(parser, before)); !isSmallTalk(next.Terms) {
			q = next
		}
	}
	r := &request{question: follow(q, parse(parser, text)), held: parser.Held()}
	if r.smallTalk = isSmallTalk(r.Terms); r.smallTalk {
		return r
	}
	w := r.read(r.Terms)
	if names := doubtfulNames(w); len(r.subjects) == 0 && len(names) > 0 && (len(names) == len(w.leftover()) || r.market.wanted()) && (r.market.wanted() || slices.ContainsFunc(r.Terms, isMetric) || w.has(results)) {
		// Nothing else is unexplained, so these words can only be who is asked about.
		r.read(asCompanies(w, names))
		if r.figures.wanted() && !r.search.wanted {
			// Or they are a product, which some company's filings mention.
			r.search.wanted, r.search.onTheOffChance, r.search.names = true, true, w.phrases(names)
		}
	}
	if held := r.held; len(r.subjects) == 0 && r.figures.wanted() && (len(held) == 1 || w.has(anyCompany) && len(held) <= mostSubjects) {
		for _, company := range held {
			r.subjects = append(r.subjects, subjectOf(query.Term{Kind: query.CompanyTerm, Text: company.Name, Company: company}))
		}
	}
	return r
}

// read applies every rule to the terms, and returns what they accounted for.
func (r *request) read(terms []query.Term) *wording {
	*r = request{question: r.question, held: r.held}
	r.Terms = terms
	for _, t := range lists.Filter(terms, isCompany) {
		s := subjectOf(t)
		if !slices.ContainsFunc(r.subjects, func(other subject) bool { return strings.EqualFold(other.name(), s.name()) }) {
			r.subjects = append(r.subjects, s)
		}
	}
	w := newWording(terms)
	r.style = readStyle(r.text, w)
	r.market.order = orders().MatchString(r.text) && !w.has(notAnOrder)
	r.market.read(w, true)
	if _, part := w.match(reportPart); part != nil && len(r.subjects) > 0 && w.has(rewritten) && len(w.open(query.MetricTerm)) == 0 {
		r.search.redline = strings.ReplaceAll(strings.TrimSpace(part[0]), " and ", "&")
	}
	explains := w.take(explanation) || w.has(story) && !w.has(howMuch)
	r.figures.read(w, r.question, r.market.wanted())
	if len(w.leftover()) > 0 && !r.market.wanted() {
		// Words such as "price" and "worth" are about the shares only if that explains everything.
		loose, trial := marketRequest{}, w.clone()
		if loose.read(trial, false); len(trial.leftover()) == 0 || len(r.subjects) == 0 && len(doubtfulNames(trial)) == len(trial.leftover()) {
			r.market, w = loose, trial
		}
	}
	if explains {
		r.figures.premise = readPremise(w)
	}
	r.market.settle(w, r.figures.wanted(), explains)
	r.settle(w, explains)
	return w
}

var (
	review     = words(`review|analy[sz]e|summari[sz]e|summary|recap|go (?:over|through)|latest|last|newest`)
	notAnOrder = words(`buy ?backs?|sell (?:side|through)|buy or sell|sell or hold`)
	// story is a line of the statements that people more often mean as an event.
	story      = words(`acquisitions?|restructuring`)
	reportPart = words(`risk factors?|md and a|legal proceedings|item \d+[a-c]?`)
	rewritten  = words(`chang(?:e|es|ed)|new|added|removed|differ(?:ent|ences?|s)?|diff|redline`)
)

var explanation = words(`why|(?:what|factors?) (?:drove|drives?|caused|explains?|is behind|was behind)|(?:(?:main|key|major) )?(?:drivers?|reasons?|causes?)|driven by|explain`)

// settle decides between figures and passages, from the words that are left.
func (r *request) settle(w *wording, explains bool) {
	if !r.figures.wanted() && len(r.subjects) > 0 && slices.Contains(r.Kinds, filings.KindRelease) && (w.takeIfLast(review, true) || w.has(review) && len(w.leftover()) == 0) {
		r.figures.overview(w)
		if explains, r.search.release = true, true; r.figures.assumed {
			r.figures.periods = []query.Period{{Span: query.Quarter}}
		}
	}
	left := w.leftover()
	asksFigure := func(clause int) bool {
		return slices.ContainsFunc(r.figures.at, func(i int) bool { return w.clauseOf(i) == clause })
	}
	blocking := lists.Filter(left, func(i int) bool { return asksFigure(w.clauseOf(i)) })
	r.search.unmatched = append(w.phrases(blocking), r.figures.doubts...)
	if len(r.search.unmatched) > 0 || !r.figures.wanted() && !r.market.wanted() {
		r.figures.giveUp(w)
	}
	r.search.wanted = len(left) > 0 || len(r.search.unmatched) > 0 || explains && (r.figures.wanted() || !r.market.wanted()) ||
		!r.figures.wanted() && !r.market.wanted() && (len(r.Forms)+len(r.Kinds)+len(r.Items) > 0 || len(r.subjects) == 0)
	r.search.fallback = r.figures.caption != "" || r.figures.breakdown != "" && !r.search.wanted
	r.search.wanted = r.search.wanted || r.search.fallback
	if !r.search.wanted && !r.figures.wanted() && !r.market.wanted() {
		r.figures.overview(w)
	}
	if r.search.release {
		return
	}
	for i, t := range w.terms {
		if t.Kind == query.Word && !t.Everyday() && slices.Contains(left, i) {
			r.search.strange = append(r.search.strange, t.Text)
		}
		if m, ok := metrics.Lookup(t.Metric); ok {
			r.search.keywords = append(r.search.keywords, strings.Fields(strings.ToLower(m.Label))[0])
		}
		if t.Name() && slices.Contains(left, i) && (len(r.subjects) == 0 || r.inherited) {
			r.search.names = append(r.search.names, t.Text)
		} else if t.Kind == query.Word && !t.Neutral() || isMetric(t) {
			r.search.keywords = append(r.search.keywords, strings.Fields(t.Word)...)
		}
	}
}

// doubtfulNames returns the unexplained words that may be a company which no list
// has: capitalised ones or, if there are none, one word where a company would stand.
func doubtfulNames(w *wording) []int {
	left := w.leftover()
	if slices.ContainsFunc(w.terms, isCompany) {
		return nil
	}
	if names := lists.Filter(left, func(i int) bool { return w.terms[i].Name() }); len(names) > 0 {
		if first := left[0]; first == names[0]-1 && first == 0 {
			return append([]int{first}, names...)
		}
		return names
	}
	if len(left) != 1 || w.terms[left[0]].Kind != query.Word || w.terms[left[0]].Everyday() {
		return nil
	}
	// A company stands before what is asked of it, or after "of" or "for", or alone.
	next := left[0] + 1
	if next == len(w.terms) || w.terms[next].Kind != query.Filler || left[0] > 0 && slices.Contains([]string{"of", "for", "did", "does"}, w.terms[left[0]-1].Word) {
		return left
	}
	return nil
}

// asCompanies returns the terms with those at the positions read as unknown companies.
func asCompanies(w *wording, positions []int) []query.Term {
	var terms []query.Term
	for i, t := range w.terms {
		switch {
		case !slices.Contains(positions, i):
			terms = append(terms, t)
		case slices.Contains(positions, i-1):
			terms[len(terms)-1].Text += " " + t.Text
		default:
			t.Kind = query.UnknownTerm
			terms = append(terms, t)
		}
	}
	return terms
}

var pleasantry = words(`good (?:morning|afternoon|evening|day)|(?:good)?bye|cheers|great|nice|cool|help|howdy|yo|hiya|greetings|thx|a lot|very|so much|` +
	`(?:are|r) you(?: an?)?(?: (?:ai|llm|bot|human|chatgpt|(?:large )?language model|model))?|doing|today|name|capabilities`)

func isSmallTalk(terms []query.Term) bool {
	w := newWording(terms)
	w.take(pleasantry)
	for i, t := range w.terms {
		if !w.used[i] && t.Kind != query.Filler && t.Kind != query.Mark || isCompany(t) {
			return false
		}
	}
	return true
}

// count reads a small number in digits or words, or returns 0.
func count(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return max(0, slices.Index(strings.Split("zero|"+smallNumbers, "|"), text))
}

const smallNumbers = `one|two|three|four|five|six|seven|eight|nine|ten`
