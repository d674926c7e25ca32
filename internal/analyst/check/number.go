package check

import (
	"slices"
	"strings"
	"unicode"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// A number is an amount in a passage or a note, and what the words there say that it is.
type number struct {
	amount.Amount
	// text is the whole passage or note, and line the number's own.
	text, line string
	// currency is the first that the text names, or "".
	currency string
	// scales are the powers of ten that a heading may give it.
	scales []int32
	// lapsed is set where that heading was an earlier table's.
	lapsed bool
	// tabular is set in a row rather than in a sentence.
	tabular bool
	// name is its row's caption or the words of its clause, head those of its column, and heading what it stands under.
	name, head, heading string
	// rest is its whole sentence, opening all of that before it, and sequel the words after its own that may still speak of it.
	rest, opening, sequel string
	// metric is the one that its row names, or "".
	metric string
	// when is its period, if the passage gives one.
	when when
	// change is set on a rise or a fall, and signed wherever its sign is part of what it says.
	change, signed bool
	// basis says what a change is measured from, where that is told.
	basis string
	// sign is that which its symbols or words give it, or 0.
	sign int
	// effect is -1 after such words as "reduced sales by", and 1 after their opposites.
	effect int
	// cell is the number as a value, if its period can be told.
	cell *piece
}

// A when is a period as a passage gives it. Back counts the years from the passage's own, for a column that has only a year.
type when struct {
	query.Period
	back, months int
	known        bool
	// heads is set where it heads a column.
	heads bool
}

var (
	scaleWord = lazy.Regexp(`(?i)thousands|millions|billions`)
	pageScale = lazy.Regexp(`(?im)^(?:all )?(?:amounts|dollars|figures) (?:are )?in \w+.*\b(?:otherwise|unless)\b`)
	noteMark  = lazy.Regexp(`^\(\d\)$`)
	// notAmount is a year that heads a column, a length of time, or the number of a list's item.
	notAmount = lazy.Regexp(`^(?i:20\d\d\s*%\s*change|\d\d?[ -](?:weeks?|months?)\b|\d\d?\)\pL)`)
	otherUnit = lazy.Regexp(`\((?:[km]?mt|tons?|[kMG]Wh?|units|\w*b/?d)\)`)
	pageFoot  = lazy.Regexp(`^\s*\d{1,3}\.?\s*$|\b10-[KQ] \| \d+\s*$`)
)

// numbersOf returns the amounts in the words of some evidence. The row beside a
// filing's fact is left out: it holds the neighbouring columns.
func (l *ledger) numbersOf(p *piece) []number {
	if p.numbers != nil {
		return p.numbers
	}
	p.numbers = []number{}
	texts := append([]string{p.Label}, p.Notes...)
	if p.worked() || p.Measure == "quoted_figure" || p.Kind == runtime.KindPassage && strings.Contains(p.Text, p.Label) {
		texts = texts[1:] // a model wrote the label, or the passage has it
	}
	if !p.valued() || p.live() && p.Kind != runtime.KindCalculation {
		texts = append(texts, p.Text)
	}
	for _, text := range texts {
		if strings.ContainsAny(text, "0123456789") {
			p.numbers = append(p.numbers, l.numbersIn(text, readHeading(p.Label).scale)...)
		}
	}
	l.inferScale(p)
	l.readCells(p)
	return p.numbers
}

// numbersIn reads a text line by line, as rows of tables and as prose.
func (l *ledger) numbersIn(text string, scale int32) []number {
	var numbers []number
	t := table{page: scalesIn(pageScale().FindString(text))}
	if t.scales = t.page; scale != 0 {
		t.scales = []int32{scale}
	}
	amounts, end, currency := findAmounts(text), 0, currencyIn(text)
	for line := range strings.Lines(text) {
		start := end
		var found []number
		for end += len(line); len(amounts) > 0 && amounts[0].Start < end; amounts = amounts[1:] {
			if a := amounts[0]; !isNoteMark(text, a) && !notAmount().MatchString(text[a.Start:]) && (end-start == len(text) || !pageFoot().MatchString(line)) {
				found = append(found, number{Amount: a, text: text, line: line, currency: currency})
			}
		}
		t.read(line, start, found)
		numbers = append(numbers, found...)
	}
	l.readProse(numbers)
	return numbers
}

// isNoteMark tells the "(1)" of a footnote from the number minus one.
func isNoteMark(text string, a amount.Amount) bool {
	if !noteMark().MatchString(a.Text) {
		return false
	}
	line := text[strings.LastIndexByte(text[:a.Start], '\n')+1 : a.Start]
	after, _, _ := strings.Cut(text[a.End:], "\n")
	switch cell := line[strings.LastIndexByte(line, '|')+1:]; {
	case strings.Contains(line+after, "|"):
		return cell == line || hasLetter(cell)
	case line == "" || hasLetter(after):
		return true
	}
	return strings.Contains(text, "\n"+a.Text) && !strings.ContainsFunc(noteMarks().ReplaceAllString(line, ""), unicode.IsDigit)
}

var noteMarks = lazy.Regexp(`\((?:\d|[a-z])\)`)

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func scalesIn(text string) (scales []int32) {
	if scaleWord().MatchString(text) && readHeading(strings.TrimSpace(text)).scale != 0 {
		for _, word := range scaleWord().FindAllString(text, -1) {
			scales = lists.AppendNew(scales, amount.ParseScale(word))
		}
	}
	return scales
}

// kind tells an amount for each share from the rest of a table by its cents.
func (n number) kind() kind {
	switch k := kindOf(n.Unit); {
	case k == proportion || k == duration:
		return k
	case n.Precision == -2 && n.Scale == 0:
		return perShare
	case n.tabular && n.Unit == "" && otherUnit().MatchString(n.name):
		return unknown
	case n.tabular:
		return money
	default:
		return k
	}
}

// alike reports whether one number could be mistaken for another.
func (n number) alike(other number) bool {
	a, b := n.kind(), other.kind()
	return a == b && (n.Unit == amount.Points) == (other.Unit == amount.Points) || slices.Contains([]kind{a, b}, things) && (a == money && n.tabular && n.Unit == "" || b == money && other.tabular && other.Unit == "")
}

// inferScale gives the amounts of a passage whose heading is on another page the scale that its company reports in:
// the largest of which all its reported figures are whole multiples, to a tenth.
func (l *ledger) inferScale(p *piece) {
	reported := lists.Filter(l.pieces, func(other *piece) bool {
		return other.Subject == p.Subject && other.metric != "" && other.valued() && kindOf(other.Unit) == money && !other.value.IsZero()
	})
	for _, scale := range []int32{6, 3} {
		if p.Kind != runtime.KindPassage || reported == nil || slices.ContainsFunc(reported, func(other *piece) bool { return !other.value.Shift(1 - scale).IsInteger() }) {
			continue
		}
		for i, n := range p.numbers {
			switch {
			case n.kind() != money || containsAny(n.name, []string{" per ", "(dollars)"}):
			case n.scales == nil:
				p.numbers[i].scales = []int32{scale, 0}
			case n.lapsed && n.currency != "":
				p.numbers[i].scales = lists.Union([]int32{scale}, n.scales)
			}
		}
		return
	}
}
