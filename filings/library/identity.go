package library

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// A claim is what one document, or EDGAR, says about who a filer is.
type claim struct {
	filings.Company
	// EIN is the tax number on a filing's cover. It outlasts changes of name and
	// ticker, and a printed filing has it where it has no CIK.
	EIN string `json:"ein,omitempty"`

	// id is 0 for EDGAR's word, which no document stands behind.
	id          int64
	first, last filings.Date
}

// current dates EDGAR's word, which is later than any document.
const current = filings.Date(1<<31 - 1)

var einPattern = lazy.Regexp(`\b(\d\d) ?[-‐‑–] ?(\d{7})\b`)

func claimOf(document *filings.Document) claim {
	author := claim{Company: document.Company}
	author.Name = respell(plainName(author.Name), document.Pages)
	if document.Kind != filings.KindFiling {
		return author
	}
	var cover strings.Builder
	for _, page := range document.Pages[:min(2, len(document.Pages))] {
		cover.WriteString(page.Text[:min(len(page.Text), 6000)] + "\n")
	}
	numbers := map[string]bool{}
	for _, match := range einPattern().FindAllStringSubmatch(cover.String(), -1) {
		numbers[match[1]+match[2]] = true
	}
	// A cover with several numbers is a joint filing, and foreign filers print a placeholder.
	for number := range numbers {
		if len(numbers) == 1 && strings.Trim(number, number[:1]) != "" && strings.Contains(strings.ToLower(cover.String()), "employer") {
			author.EIN = number
		}
	}
	return author
}

// A filer is a set of claims taken to be about one company.
type filer struct {
	claims        []claim
	cik           int64
	eins, tickers []string
	names, former []legalName
	// absorbed is set once its claims have gone to another filer.
	absorbed bool
}

func newFiler(c claim) *filer {
	f := &filer{claims: []claim{c}, cik: c.CIK, tickers: slices.Clone(c.Tickers)}
	if c.EIN != "" {
		f.eins = []string{c.EIN}
	}
	if name := parseName(c.Name); name.stem != "" {
		f.names = []legalName{name}
	}
	for _, name := range c.FormerNames {
		f.former = append(f.former, parseName(name))
	}
	return f
}

func (f *filer) absorb(other *filer) {
	f.claims = append(f.claims, other.claims...)
	f.cik = cmp.Or(f.cik, other.cik)
	f.eins = lists.Union(f.eins, other.eins)
	f.tickers = lists.Union(f.tickers, other.tickers)
	f.names = lists.Union(f.names, other.names)
	f.former = lists.Union(f.former, other.former)
	other.absorbed = true
}

func (f *filer) allNames() []legalName { return lists.Union(f.names, f.former) }

// A link is one ground for taking filers to be the same. Those that share a key
// merge only if every two of them agree: an ambiguous key merges nothing.
type link struct {
	keys  func(f *filer) []string
	agree func(a, b *filer) bool
}

// links are tried in order, the surest first.
var links = []link{
	{keys: func(f *filer) []string {
		if f.cik == 0 {
			return nil
		}
		return []string{strconv.FormatInt(f.cik, 10)}
	}, agree: sameCIK},
	{keys: func(f *filer) []string { return f.eins }, agree: sameCIK},
	// A company that reincorporates keeps its name and ticker but not its tax number.
	{keys: func(f *filer) (keys []string) {
		for _, ticker := range f.tickers {
			keys = append(keys, keysOf(f.names, func(n legalName) string { return n.stem + " " + n.form + " " + ticker })...)
		}
		return keys
	}, agree: sameCIK},
	{keys: func(f *filer) []string {
		return keysOf(f.names, func(n legalName) string { return n.stem + " " + n.form })
	}, agree: namesakesAgree},
	// Tickers pass from one company to another, so a ticker alone is not enough.
	{keys: func(f *filer) []string { return f.tickers }, agree: func(a, b *filer) bool {
		return sameNumbers(a, b) && (len(a.names) == 0 || len(b.names) == 0 || anyNames(a, b, sameBrand) || contemporary(a, b))
	}},
	{keys: func(f *filer) []string {
		return keysOf(f.allNames(), func(n legalName) string { return n.stem })
	}, agree: func(a, b *filer) bool {
		return namesakesAgree(a, b) && anyNames(a, b, legalName.fits)
	}},
	{keys: func(f *filer) []string {
		return keysOf(f.allNames(), func(n legalName) string { return n.brand })
	}, agree: func(a, b *filer) bool {
		return a.informal() && anyNames(a, b, legalName.shortens) || b.informal() && anyNames(b, a, legalName.shortens)
	}},
}

func sameCIK(a, b *filer) bool { return a.cik == 0 || b.cik == 0 || a.cik == b.cik }

func sameNumbers(a, b *filer) bool {
	return sameCIK(a, b) && !disjoint(a.eins, b.eins)
}

// namesakesAgree tells two companies of one name from one that changed its ticker: they trade at the same time.
func namesakesAgree(a, b *filer) bool {
	return sameNumbers(a, b) && (!disjoint(a.tickers, b.tickers) || !contemporary(a, b))
}

// disjoint reports that both lists have something, and nothing in common.
func disjoint(a, b []string) bool {
	return len(a) > 0 && len(b) > 0 && len(lists.Union(a, b)) == len(a)+len(b)
}

func sameBrand(a, b legalName) bool { return a.brand == b.brand }

func anyNames(a, b *filer, match func(a, b legalName) bool) bool {
	return anyPair(a.allNames(), b.allNames(), match)
}

// contemporary reports whether two filers have documents within a year or so of each other.
func contemporary(a, b *filer) bool {
	const gap = 400
	return anyPair(a.claims, b.claims, func(x, y claim) bool {
		return x.first != 0 && y.first != 0 && x.first-gap <= y.last && y.first-gap <= x.last
	})
}

// informal reports that nothing but a name identifies the filer, as on a slide.
func (f *filer) informal() bool { return f.cik == 0 && len(f.eins) == 0 && len(f.tickers) == 0 }

// identify sorts claims into filers. The result depends on the set of claims, not on their order.
func identify(claims []claim) []*filer {
	filers := make([]*filer, len(claims))
	for i, c := range claims {
		filers[i] = newFiler(c)
	}
	for _, link := range links {
		sharing := map[string][]*filer{}
		for _, f := range filers {
			for _, key := range link.keys(f) {
				sharing[key] = append(sharing[key], f)
			}
		}
		heirs := map[*filer]*filer{}
		for _, key := range slices.Sorted(maps.Keys(sharing)) {
			var group []*filer
			for _, f := range sharing[key] {
				for f.absorbed {
					f = heirs[f]
				}
				group = lists.Union(group, []*filer{f})
			}
			if anyPair(group, group, func(a, b *filer) bool { return a != b && !link.agree(a, b) }) {
				continue
			}
			for _, f := range group[1:] {
				group[0].absorb(f)
				heirs[f] = group[0]
			}
		}
		filers = slices.DeleteFunc(filers, func(f *filer) bool { return f.absorbed })
	}
	return filers
}

func keysOf(names []legalName, key func(legalName) string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = key(name)
	}
	return keys
}

func anyPair[T any](as, bs []T, match func(a, b T) bool) bool {
	return slices.ContainsFunc(as, func(a T) bool {
		return slices.ContainsFunc(bs, func(b T) bool { return match(a, b) })
	})
}
