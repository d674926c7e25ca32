package check

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// addPart notes the ways of naming a segment or product: in full, by its initials, or by one of its words.
func (l *ledger) addPart(name string, p *piece) {
	add := func(words string) {
		if key := placeStem(squeeze(words)); len(key) > 1 && !slices.Contains(l.parts[key], name) {
			l.parts[key] = append(l.parts[key], name)
		}
	}
	add(name)
	words := lists.Filter(lettersOf(name), func(word string) bool { return !vocabulary(" and & of ").has(word) })
	initials := ""
	for _, word := range words {
		initials += word[:1]
		if p.valued() && (len(word) > 2 || word == "us") && !vagueInParts.has(word) && !strings.Contains(strings.ToLower(p.Subject), word) {
			add(word)
		}
	}
	for word, nicknames := range partNicknames {
		for nickname := range strings.FieldsSeq(nicknames) {
			if strings.Contains(strings.ToLower(name), word) {
				add(nickname)
			}
		}
	}
	if len(initials) > 1 {
		add(initials)
	}
	// Asked for by one name, a segment may be filed under a longer one.
	var asked struct{ Metric string }
	if json.Unmarshal(p.Detail, &asked) == nil && strings.Contains(asked.Metric, " ") {
		if first := strings.Fields(asked.Metric)[0]; first != strings.ToLower(first) {
			add(first)
		}
	}
}

// partsNamed returns the parts that some squeezed words, which open with a token, may name. Two initials count only as capitals.
func (l *ledger) partsNamed(words string, first token) []string {
	if words == "ad" {
		words = "ads"
	}
	if len(l.parts) == 0 || len(words) <= 2 && first.Text != strings.ToUpper(first.Text) {
		return nil
	} else if names := l.parts[placeStem(words)]; names != nil {
		return names
	}
	// A filing's tag may run a name's words together.
	const shortest = 6
	for _, p := range l.pieces {
		if len(words) >= shortest && len(p.part) > 2*shortest && !strings.Contains(p.part, " ") && strings.Contains(strings.ToLower(p.part), words) {
			return []string{p.part}
		}
	}
	return l.parts[strings.TrimSuffix(strings.TrimSuffix(words, "s"), "ly")]
}

// partNicknames are what people call the parts that have some words in their names.
var partNicknames = map[string]string{"international": "overseas", "asia pacific": "APAC", "advertising": "ads", "ads": "advertising", "middle east": "EMEA"}

const vagueInParts vocabulary = " all other others more rest greater business segment segments home data center total net sales revenue corporate new major line product "

func (p *piece) isPart(m mention) bool {
	return slices.ContainsFunc(m.names, func(name string) bool {
		return name == p.leadingPart() || strings.Contains(name, " ") && strings.HasSuffix(p.leadingPart(), " "+name)
	})
}

// leadingPart returns a value's part or, for a calculation, that of its first input.
func (p *piece) leadingPart() string {
	if p.worked() && len(p.inputs) > 0 {
		return p.inputs[0].leadingPart()
	}
	return p.part
}

// otherPart catches a segment's figure given as the company's or another segment's, and the reverse.
func (j *judgement) otherPart(f *figure, p *piece) string {
	s, c := f.in, f.claims[part]
	if _, later, compares := p.pair(); compares && p.inputs[0].inSeriesWith(p.inputs[1]) && !f.in.cell && !f.contrasted {
		p = later // a change is of the same part as what changed
	} else if p.isShare() && p.inputs[0].part != "" && c.reach == beside && len(c.named) == 1 && c.named[0].last < f.at && j.telling(p.Label).in(j.telling(c.named[0].text)) == nil {
		p = p.inputs[0]
	}
	if p.metric == "" || c.reach == beside && slices.ContainsFunc(c.named, p.isPart) {
		return ""
	}
	for _, q := range f.qualifiers() {
		name := q[1]
		narrows := name.Name() && !f.in.says(0, f.at, epithets) || p.metric == "revenue" && j.namesLine(name)
		if named := f.claims[metric].named[0].text; narrows && named == strings.ToLower(named) && (p.part == "" || name.Text != name.Word && !lines.has(name.Word)) && !wholes.has(name.Word) && !strings.Contains(squeeze(p.Subject+p.Label), squeeze(name.Word)) {
			return name.Text + " " + named
		}
	}
	// A word in lower case, such as "services", may be no name at all.
	c.named = lists.Filter(c.named, func(m mention) bool { return m.text != strings.ToLower(m.text) })
	if p.part == "" {
		if c.reach == beside && len(c.named) == 1 && !s.says(f.lead, f.trail, totals) && (s.cell || (s.leadsFigure(c.named[0].last+1) || s.says(c.named[0].last+1, c.named[0].last+2, " had posted reported generated ") && s.leadsFigure(c.named[0].last+2)) && c.named[0].last < f.at) {
			return c.named[0].text
		}
		return ""
	}
	if j.alludesTo(f, p) || s.cell && c.reach != beside && f.hasUnknownName() && !scope(s.labels()).says(totals) {
		return ""
	}
	if c.named != nil && c.reach == beside {
		return c.against(func(m mention) fit { return fitIf(p.isPart(m)) })
	}
	for _, sc := range append(j.context(s), append(s.labels(), s)) {
		if slices.ContainsFunc(sc, func(other *statement) bool { return slices.ContainsFunc(other.all(part), p.isPart) }) {
			return ""
		}
	}
	if c.named == nil && (f.isSettled(p, metric) || f.claims[metric].reach != beside && f.claims[company].reach != beside && !s.cell || j.speaksOfSomePart(f) || f.hasOwnSubject() && f.claims[metric].reach != beside || s.says(f.lead, f.trail, divisions)) {
		return ""
	}
	return "something other than " + p.part
}

// partClues say whether a figure is the whole company's or a part's, where its own words leave that open.
func (j *judgement) partClues(f *figure) iter.Seq[clue] {
	about := func(parts []mention, whole bool) clue {
		return func(p *piece) bool { return p.part == "" && whole || slices.ContainsFunc(parts, p.isPart) }
	}
	foreground := func(mentions []mention) []mention {
		return lists.Filter(mentions, func(m mention) bool { return !m.aside })
	}
	return func(yield func(clue) bool) {
		s, c := f.in, f.claims[part]
		nearest := s.within(part, f.lead, f.at)
		if _, closes := f.clause(); len(s.figures) == 1 && slices.ContainsFunc(s.within(part, f.at, closes), f.value().isPart) {
			return
		}
		if j.alludesTo(f, f.value()) || nearest != nil && f.value().isPart(nearest[len(nearest)-1]) && (s.words(f.first-2, f.first) == " , at" || f.bracketed()) || f.contrasted && f.isSettled(f.value(), metric) {
			return
		}
		first, end := f.span()
		own := lists.Filter(s.within(part, first, end), func(m mention) bool { return !m.aside || s.leadsFigure(m.last+1) })
		if c.reach == beside {
			own = append(own, c.named...)
		}
		// In "iPhone was flat but revenue rose", and "iPhone drove revenue to…", the part is not the figure's.
		const apart vocabulary = " but while yet though although so ; as drove lifted pushed helped boosted took offset offsetting driving lifting pushing helping taking "
		whole := s.says(first, end, totals) && !s.says(f.first-2, f.first-1, " total ") && !s.says(first, end, divisions+"line ") || slices.ContainsFunc(own, func(m mention) bool {
			return m.last < f.at && s.says(m.last, f.at, apart)
		}) || own != nil && !slices.ContainsFunc(own, func(m mention) bool { return m.first < f.trail || s.says(m.first-2, m.first, " in from ") }) ||
			!s.says(first, end, divisions) && slices.ContainsFunc(s.within(company, first, f.at), func(m mention) bool {
				return len(foreground(s.all(part))) == 0 || own != nil && m.first > own[len(own)-1].last && s.token(m.last+1).Kind == query.MetricTerm
			})
		for _, label := range s.labels() {
			whole = whole || label.says(0, len(label.tokens), totals) || own == nil && len(label.all(company)) > 0 && label != s.column && s.corner.all(part) == nil
		}
		if s.says(0, f.at, " together ") || !yield(about(own, whole)) {
			return
		}
		// Whichever part "its cloud unit" is, it is not the whole.
		if !whole && f.value().part == "" && s.says(first, f.at, " segment unit division arm ") && !yield(func(p *piece) bool { return p.part != "" }) {
			return
		}
		// A change, or the value that it is from, goes with the figure before it.
		if at := slices.Index(s.figures, f); at > 0 && s.figures[at-1].value() != nil && (f.contrasted || f.moved != 0) &&
			!yield(func(p *piece) bool { return p.part == s.figures[at-1].value().leadingPart() }) {
			return
		}
		if f.value().part != "" && own == nil && j.speaksOfSomePart(f) {
			return
		}
		// A subject that is no company, metric or known part may be the writer's own name for one: "Hardware slipped to".
		if opens := s.token(0); f.value().part != "" && !s.cell && isContent(opens.Term) && j.namesLine(opens) && len(s.within(company, 0, f.at)) == 0 && len(s.within(part, 0, f.at)) == 0 {
			return
		}
		refers := s.says(0, f.at, divisions+"its it there ") || len(s.within(metric, 0, f.at)) == 0
		for _, sc := range append([]scope{{s}}, j.context(s)...) {
			// What its own sentence says of a later figure is not about this one.
			ours := func(m mention) bool {
				owner := s.ownerOf(m)
				return sc[0] != s || m.first < f.trail || owner == nil || m.first < owner.at && s.says(m.last, owner.at, " , ")
			}
			parts := lists.Filter(sc.mentions(part), ours)
			heads := sc[0] == j.question || sc[0] == s.corner || sc[0] == s.section || slices.Contains(s.block.headings, sc[0].block)
			if !yield(about(parts, parts == nil && slices.ContainsFunc(sc.mentions(company), ours) && !s.says(first, end, divisions) || parts != nil && (!refers && !heads || sc[0] == s && !s.says(first, end, divisions)))) {
				return
			}
		}
	}
}

// alludesTo reports whether a figure's sentence means a value's part without its name: as "it", after words about that part alone, or as "the rest".
func (j *judgement) alludesTo(f *figure, p *piece) bool {
	if strings.Contains(p.part, "Other") && (scope{f.in}).says(" other others remaining rest outside elsewhere ") {
		return true
	}
	before := j.context(f.in)[0].mentions(part)
	return p.part != "" && f.in.says(0, 1, " it its they ") && f == f.in.figures[0] && before != nil && !slices.ContainsFunc(before, func(m mention) bool { return !p.isPart(m) })
}

// speaksOfSomePart reports whether a figure's sentence, or what it follows on from, is about a part that it gives no known name: "its overseas business".
func (j *judgement) speaksOfSomePart(f *figure) bool {
	around := scope{f.in}
	if len(f.in.within(company, 0, f.at)) == 0 {
		around = slices.Concat(around, j.context(f.in)[0], scope{j.question})
	}
	return !f.in.says(f.lead, f.trail, totals) && around.mentions(part) == nil &&
		around.says(divisions+"segments line ")
}

// totals show that a figure is the whole company's, and divisions that it is a part's.
const (
	totals    vocabulary = " total overall consolidated company group whole combined "
	divisions vocabulary = " segment unit division business arm region category "
)

// lines are words for a part of a business, which narrow its revenue even where no capital shows them to be names.
const lines vocabulary = " services service products product subscription advertising automotive cloud hardware software gaming licensing international domestic "

var adjective = lazy.Regexp(`(?:ed|ing|ly|er|est|al|ar|ive|ous|ant|ent|ful|ic|able)$|^(?:record|robust|solid|strong|weak|soft|flat|steady)$`)

// namesLine reports whether a word is a line of business, or would be a name if it did not open its sentence.
func (j *judgement) namesLine(t token) bool {
	return t.Kind == query.Word && !subordinators.has(t.Word) && (lines.has(t.Word) || !adjective().MatchString(t.Word) && slices.ContainsFunc(j.scan("the "+t.Text), query.Term.Name))
}

// wholes are capitalised words that do not narrow a metric.
const wholes vocabulary = " gaap total net global worldwide group consolidated reported quarterly annual diluted basic usd ttm ytd yoy "
