package check

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// amountsOf returns those of a statement's numbers that are figures, in order, at their places in the answer.
func (j *judgement) amountsOf(s *statement) []amount.Amount {
	var found []amount.Amount
	for _, a := range findAmounts(j.plain[s.start:s.end]) {
		if a.Start, a.End = a.Start+s.start, a.End+s.start; j.isFigure(s, a) {
			found = append(found, a)
		}
	}
	for _, a := range j.looseAmounts(s) {
		if !slices.ContainsFunc(found, func(other amount.Amount) bool { return other.Start < a.End && a.Start < other.End }) {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, func(a, b amount.Amount) int { return a.Start - b.Start })
	return found
}

var (
	letterScale = lazy.Regexp(`(?:^|[^\w.,$+−-])([-−+]?\d{1,4})([kKmMbB])\b`)
	wordUnit    = lazy.Regexp(`(?i)(?:^|[^\w.,+−-])([-−+]?\d+|` + numberWords + `)[ -]?(fold|times|shares|pct|points?)\b`)
	// comparesSize tells "six times Tesla's" from "raised it six times".
	comparesSize = lazy.Regexp(`^ (?:as (?:large|big|much|high)|that of|the size|larger|bigger|higher|(?:\p{Lu}[\pL&]* ?)+['’]s\b)`)
	// plainEndings are how [amount.Find] knows the endings of those two.
	plainEndings = map[string]string{"k": " thousand", "m": " million", "b": " billion", "fold": "x", "times": "x", "shares": " shares", "pct": "%", "points": " pp", "point": " pp"}
)

// notLoose are forms, plans and windows that look like thousands or millions.
const notLoose vocabulary = " 4k 6k 8k 10k 401k 403b 1m 3m 6m 9m 12m 18m 24m 36m "

// looseAmounts returns those such as "164k" and "fivefold", which are figures only where a citation follows to say so.
func (j *judgement) looseAmounts(s *statement) (found []amount.Amount) {
	text := j.plain[s.start:s.end]
	matches := letterScale().FindAllStringSubmatchIndex(text, -1)
	if containsAny(text, []string{"fold", "times", "shares", "pct", "point"}) {
		matches = append(matches, wordUnit().FindAllStringSubmatchIndex(text, -1)...)
	}
	for _, at := range matches {
		written, digits := text[at[2]:at[5]], text[at[2]:at[3]]
		if spelled := spelledNumber(digits); spelled > 0 {
			digits = strconv.Itoa(spelled)
		}
		for _, a := range amount.Find(digits + plainEndings[strings.ToLower(text[at[4]:at[5]])]) {
			a.Text, a.Start, a.End = written, s.start+at[2], s.start+at[5]
			if a.Unit == amount.Ratio && comparesSize().MatchString(text[at[5]:]) || !notLoose.has(strings.ToLower(written)) && slices.ContainsFunc(j.citedAfter(a.End, s.end, 2), func(p *piece) bool {
				return a.Unit == p.Unit && a.Unit != "" || a.Unit == "" && (kindOf(p.Unit) == money || p.counts())
			}) {
				found = append(found, a)
			}
		}
	}
	return found
}

var (
	timeAfter  = lazy.Regexp(`^[ –-]*(?i:(?:fiscal |calendar |trading |business |consecutive |straight )*(?:years?|quarters?|months?|weeks?|days?|hours?))\b`)
	nameBefore = lazy.Regexp(`(\p{Lu}[\pL&/]*|\pL+\p{Lu}\pL*|\b(?i:version|v))[ -]?$`)
	nounAfter  = lazy.Regexp(`^ +\pL+`)
	ratioLead  = lazy.Regexp(`(?i)\b(?:P/[ESB]|EV/EBITDA|multiple|EPS|share price)(?: ratio)?:?(?: +(?:of|is|was|at|about|around|roughly|near|just))* +~?$`)
	notFigures = lazy.Regexp(`(?i)^\s*(?:#|no\.?|rank|pages?|items?|notes?|years?|fy|fiscal year|quarter|weeks|days|length|step|sources?)\s*$`)
)

// isFigure tells figures from the other numbers: counts of periods, versions, ranks.
func (j *judgement) isFigure(s *statement, a amount.Amount) bool {
	before, after := j.plain[max(s.start, a.Start-32):a.Start], j.plain[a.End:min(s.end, a.End+48)]
	fraction := strings.Contains(a.Digits, ".")
	switch {
	case strings.HasPrefix(a.Digits, "000"):
		return false
	case a.Unit == "days":
		return fraction || slices.ContainsFunc(j.citedAfter(a.End, s.end, 3), func(p *piece) bool { return p.Unit == "days" }) && !strings.HasSuffix(strings.TrimSpace(before), "(")
	case a.Unit != "" || a.Scale != 0:
		return true
	case s.cell && strings.TrimSpace(before+after) == "":
		return !s.heads && (s.column == nil || !notFigures().MatchString(j.plain[s.column.start:s.column.end])) && !notFigures().MatchString(j.rowLabel(s))
	case timeAfter().MatchString(after):
		// "10.6 years" is a measure, where "3 years" counts periods.
		return fraction && len(j.citedAfter(a.End, s.end, 1)) > 0
	case strings.Contains(a.Digits, ","), ratioLead().MatchString(before) && !strings.HasPrefix(after, "-"):
		return true
	}
	if name := nameBefore().FindStringSubmatch(before); name != nil {
		_, notMetric := query.ParseMetric(name[1])
		// "MSFT 20 [E1.1]" is a holding, where "Microsoft 365" is a name.
		return fraction && notMetric == nil || slices.ContainsFunc(j.citedAfter(a.End, s.end, 0), func(p *piece) bool {
			return p.valued() && (fraction || name[1] == strings.ToUpper(name[1]) && slices.Contains(p.Aliases, name[1]))
		})
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return fraction || !strings.ContainsRune("-–/#", last) && !strings.ContainsRune("-–/:", next) && (j.isCountIn(s, a, after) ||
		slices.ContainsFunc(j.citedAfter(a.End, s.end, 2), func(p *piece) bool {
			return p.valued() && (p.counts() || strings.TrimSpace(after) == "" && s.cell || len(j.citedAfter(a.End, s.end, 0)) > 0 && valueLead().MatchString(before))
		}))
}

// isCountIn reports whether a whole number counts something that its sentence cites a passage for.
// "3 priorities" is the writer's own count, unless the passage has a number of them too.
func (j *judgement) isCountIn(s *statement, a amount.Amount, after string) bool {
	const fewDigits = 2
	noun := nounAfter().FindString(after)
	return slices.ContainsFunc(j.find(s.cited), func(p *piece) bool {
		return p.Kind == runtime.KindPassage && (len(a.Digits) > fewDigits && (noun != "" || len(j.citedAfter(a.End, s.end, 0)) > 0) ||
			noun != "" && slices.ContainsFunc(j.numbersOf(p), func(n number) bool {
				return n.Unit == "" && nounAfter().FindString(n.text[n.End:]) == noun && (noun == " points" || len(j.telling(noun)) > 0)
			}))
	})
}

var valueLead = lazy.Regexp(`(?i)(?:\b(?:of|was|were|is|at|about|around|roughly|nearly|approximately|just|only|to|from|versus|against|vs\.?)|[:=~]|['’]s)\s*$`)

func (j *judgement) rowLabel(s *statement) string {
	return j.plain[s.block.statements[0].start:s.block.statements[0].end]
}

// citedAfter returns the evidence of a citation that follows a place within so many words.
func (j *judgement) citedAfter(at, end, words int) []*piece {
	next := sort.Search(len(j.citations), func(i int) bool { return j.citations[i].start >= at })
	if next == len(j.citations) || j.citations[next].start >= end {
		return nil
	}
	between := j.plain[at:j.citations[next].start]
	if len(strings.Fields(between)) > words || strings.ContainsFunc(between, unicode.IsDigit) {
		return nil
	}
	return j.find(j.citations[next].ids)
}
