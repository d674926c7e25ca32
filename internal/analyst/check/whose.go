package check

import (
	"iter"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// companyClues say whose a figure is where its own words don't: a sentence keeps to the company that was last spoken of.
func (j *judgement) companyClues(f *figure) iter.Seq[clue] {
	named := func(mentions []mention, values []*piece) clue {
		return func(p *piece) bool {
			return slices.ContainsFunc(mentions, func(m mention) bool { return j.isAbout(p, m) }) ||
				slices.ContainsFunc(values, func(other *piece) bool { return other.Subject == p.Subject })
		}
	}
	return func(yield func(clue) bool) {
		s, c := f.in, f.claims[company]
		if c.reach == beside && c.named != nil || f.claims[part].reach == beside && slices.ContainsFunc(f.claims[part].named, f.value().isPart) || s.says(f.lead, f.trail+2, " respectively ") {
			return
		}
		if f.isRenamed(f.value()) {
			// Whoever is meant, the sentence goes on about the same one.
			if at := slices.Index(s.figures, f); at > 0 && s.figures[at-1].isRenamed(f.value()) && !s.figures[at-1].contrasted && s.keepsSubject(s.figures[at-1], f) {
				yield(named(nil, s.figures[at-1].meant))
			} else if at+1 < len(s.figures) && s.says(f.at, s.figures[at+1].at, " on ") && s.keepsSubject(f, s.figures[at+1]) {
				yield(named(nil, s.figures[at+1].meant))
			} else if at := slices.IndexFunc(s.tokens[:f.at], func(t token) bool { return brands[t.Word] != "" }); at >= 0 {
				yield(func(p *piece) bool { return slices.Contains(p.Aliases, brands[s.word(at)]) })
			} else if !s.says(0, f.trail+2, " rival peer competitor other ") {
				// A description is of a company that the answer or the question has brought in somewhere.
				mentions := j.question.all(company)
				for _, first := range j.firstMentions[company] {
					mentions = append(mentions, first.mention)
				}
				yield(named(mentions, lists.Filter(j.cited, func(p *piece) bool { return p.ID != f.value().ID })))
			}
			return
		}
		first, end := f.span()
		leading := lists.Filter(s.within(company, first, f.at), func(m mention) bool { return s.leadsFigure(m.last + 1) })
		if !yield(named(leading, nil)) || named(s.within(company, first, end), nil)(f.value()) || f.hasNickname() {
			return
		}
		if other := f.counterpart(); other != nil {
			// One company goes "from" a value to another, but may be set against any.
			if f.from {
				yield(named(nil, other.meant))
			}
			return
		}
		unowned := lists.Filter(s.all(company), func(m mention) bool {
			return (!m.aside || m.first > f.at && s.word(m.first-1) == "from") && (m.first < f.trail || s.ownerOf(m) == nil)
		})
		if c.reach == sentence && !yield(named(c.named, nil)) || !yield(named(unowned, nil)) {
			return
		}
		for _, sc := range j.context(s) {
			if !yield(named(sc.mentions(company), sc.values())) || sc.says(epithets) {
				return
			}
		}
		yield(named(j.question.all(company), nil))
	}
}

// keepsSubject reports whether nothing brings in another company between one figure and the next.
func (s *statement) keepsSubject(f, next *figure) bool {
	return !next.contrasted && s.within(company, f.at, next.trail) == nil && !s.says(f.at, next.trail+2, epithets+contrasts+"; while whereas respectively ") &&
		!next.hasNickname() && !s.onlyLists(f.at+1, next.first) && !s.says(f.at, next.first, " the ")
}

// brands are the words by which the largest companies are described: "the iPhone maker".
var brands = map[string]string{"iphone": "AAPL", "cupertino": "AAPL", "windows": "MSFT", "redmond": "MSFT", "geforce": "NVDA", "musk": "TSLA", "instagram": "META", "youtube": "GOOGL"}

const epithets vocabulary = " rival peer competitor other maker giant carmaker automaker chipmaker retailer "

// speaksOfAnother reports whether a figure's own words may mean some company without naming it.
func (f *figure) speaksOfAnother() bool {
	return f.hasNickname() || f.in.says(f.lead, f.trail+2, epithets)
}

// hasNickname reports whether a figure's own words have a name that is not known, as "Cupertino" is not.
func (f *figure) hasNickname() bool {
	first, end := f.span()
	return !f.in.cell && slices.ContainsFunc(f.in.tokens[first:end], func(t token) bool {
		return (t.Name() || t.Kind == query.UnknownTerm && query.Symbol(t.Text) == "") && !t.Everyday() && t.Text != strings.ToUpper(t.Text) && monthOf(t.Text) == 0
	})
}

// wholePortfolio is the subject of the totals of the user's holdings.
const wholePortfolio = "Portfolio"

func (j *judgement) otherCompany(f *figure, p *piece) string {
	isIndex := slices.ContainsFunc(p.Aliases, func(alias string) bool { return strings.HasPrefix(alias, "^") })
	if p.Subject == "" || isIndex && f.in.says(0, len(f.in.tokens), " index market benchmark 500 nasdaq dow ") {
		return ""
	}
	if p.Subject == wholePortfolio && (f.claims[company].reach >= above || f.in.says(f.lead, f.trail+2, " portfolio total overall combined positions holdings altogether ")) {
		return ""
	}
	if p.Measure == "weight" && !slices.ContainsFunc(f.claims[company].named, func(m mention) bool { return m.names[0] != wholePortfolio }) {
		return ""
	}
	if c := f.claims[company]; c.reach == sentence && f.hasNickname() || c.reach == somewhere && slices.ContainsFunc(f.in.all(company), func(m mention) bool { return m.first > f.at && f.in.word(m.first-1) == "from" && j.isAbout(p, m) }) {
		return ""
	}
	// An answer may call one of the companies asked about by another name.
	if f.claims[company].reach != beside && f.hasNickname() && slices.ContainsFunc(j.question.all(company), func(m mention) bool { return j.isAbout(p, m) }) {
		return ""
	}
	// A part's name may tell whose it is: "Google Cloud".
	if f.claims[company].reach != beside && !f.in.cell && slices.ContainsFunc(f.in.within(part, f.lead, f.trail), p.isPart) {
		return ""
	}
	if c := f.claims[part]; c.reach <= sentence && slices.ContainsFunc(c.named, func(m mention) bool {
		return p.isPart(m) && len(m.names) == 1 && (f.claims[company].reach != beside || len(f.in.within(company, 0, m.first)) == 0 && !f.in.cell)
	}) {
		return ""
	}
	if c := f.claims[company]; c.reach != somewhere || !j.namesAnywhere(p) {
		return c.against(func(m mention) fit { return fitIf(j.isAbout(p, m)) })
	}
	return ""
}

// namesAnywhere reports whether the question names the company that evidence is about, where the answer is vague.
func (j *judgement) namesAnywhere(p *piece) bool {
	return slices.ContainsFunc(j.question.all(company), func(m mention) bool { return j.isAbout(p, m) }) && len(j.firstMentions[company]) == 0
}

func (j *judgement) isAbout(p *piece, m mention) bool {
	if p.Kind == runtime.KindPassage && strings.Contains(p.Text, m.text) {
		return true
	}
	return slices.ContainsFunc(m.names, func(name string) bool {
		return name == p.Subject || slices.Contains(p.Aliases, name) || name == query.Symbol(p.Subject)
	}) || slices.ContainsFunc(p.Aliases, func(alias string) bool { return strings.EqualFold(alias, m.text) })
}
