package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// A number is an amount in a passage or a note, and what stands around it.
type number struct {
	amount.Amount
	// text is the whole passage or note, and line the number's own.
	text, line string
	// currency is the first that the text names, or "".
	currency string
	// scales are the powers of ten that a heading may give it.
	scales []int32
	// years head the columns of its table, of which it is in the one numbered column.
	years []int
	// heads are the columns' dates, where each has its own.
	heads []dates
	// lengths are the months of each group of columns, where a line above gives them.
	lengths []int
	column  int
	// cell is the number as a value, if its row and column can be told.
	cell *piece
}

var (
	yearForm  = lazy.Regexp(`\b(?:19|20)\d\d\b`)
	scaleWord = lazy.Regexp(`(?i)thousands|millions|billions`)
	fallLead  = lazy.Regexp(`(?i)\b(?:decreas\w+|declin\w+|down|fell|dropped|lower|loss|negative|reduc\w+)\s+(?:(?:of|by|approximately|about)\s+)*(?:\S+ (?:billion|million),? or\s+)?$`)
	riseLead  = lazy.Regexp(`(?i)\b(?:increas\w+|grew|up|rose|higher|growth)\s+(?:(?:of|by|approximately|about)\s+)*(?:\S+ (?:billion|million),? or\s+)?$`)
)

// numbersOf returns the amounts in the words of some evidence. The row beside a
// filing's fact is left out: it holds the neighbouring columns.
func numbersOf(p *piece) []number {
	if p.numbers != nil {
		return p.numbers
	}
	p.numbers = []number{}
	texts := append([]string{p.Label}, p.Notes...)
	if p.worked() || p.Measure == "quoted_figure" {
		texts = texts[1:] // a model wrote the label
	}
	if !p.valued() || p.live() && p.Kind != runtime.KindCalculation {
		texts = append(texts, p.Text)
	}
	for _, text := range texts {
		if strings.ContainsAny(text, "0123456789") {
			p.numbers = append(p.numbers, numbersIn(text, readHeading(p.Label).scale)...)
		}
	}
	p.readCells()
	return p.numbers
}

func numbersIn(text string, scale int32) []number {
	var numbers []number
	var years []int
	var heads []dates
	var lengths []int
	changes, previous := false, ""
	var scales []int32
	if scale != 0 {
		scales = []int32{scale}
	}
	amounts, end, currency := findAmounts(text), 0, amount.ParseUnit(currencyHeading().FindString(text))
	for line := range strings.Lines(text) {
		end += len(line)
		if scaleWord().MatchString(line) && readHeading(line).scale != 0 {
			scales = nil
			for _, word := range scaleWord().FindAllString(line, -1) {
				scales = append(scales, amount.ParseScale(word))
			}
		}
		n := 0
		for n < len(amounts) && amounts[n].Start < end {
			n++
		}
		above := previous
		previous = line
		if found := yearForm().FindAllString(line, -1); n == 0 && len(found) > 1 {
			years, heads = nil, datedHeads(line, len(found))
			lengths, changes = lengthsIn(above+line), changesLast().MatchString(line)
			for _, year := range found {
				years = append(years, digitsOf(year))
			}
		}
		// A note's number in the row's caption is in no column.
		opens := end - len(line) + strings.IndexByte(line, '|')
		inColumn := func(a amount.Amount) bool {
			return a.Unit != amount.Percent && (a.Start >= opens || !strings.ContainsFunc(text[end-len(line):a.Start], unicode.IsLetter))
		}
		columns, column := len(filter(amounts[:n], inColumn)), 0
		for _, a := range amounts[:n] {
			next := number{Amount: a, text: text, line: line, currency: currency, scales: scales}
			if (columns == len(years) || changes && columns > len(years) && column < len(years)) && inColumn(a) && a.Scale == 0 {
				next.years, next.heads, next.lengths, next.column = years, heads, lengths, column
				column++
			}
			numbers = append(numbers, next)
		}
		amounts = amounts[n:]
	}
	return numbers
}

// sign returns the sign that a passage gives a number, in symbols or words, or 0.
func (n number) sign() int {
	before := n.text[max(0, n.Start-60):n.Start]
	switch {
	case n.Value.IsNegative() && !n.SignUnsure, fallLead().MatchString(before):
		return -1
	case riseLead().MatchString(before):
		return 1
	}
	return 0
}

// tabular reports whether a number stands in a row rather than in a sentence.
func (n number) tabular() bool {
	rest, _, _ := strings.Cut(n.text[n.End:], "\n")
	return n.Scale == 0 && (strings.Contains(n.line, "|") || strings.Trim(rest, " \t\r0123456789,.$€£()%-–—") == "" && !strings.HasSuffix(strings.TrimSpace(rest), "."))
}

// quotes looks for a figure among the numbers in some evidence's words.
// If it is not there as stated, problem may say what comes closest.
func (j *judgement) quotes(f *figure, p *piece) (found bool, problem string) {
	for _, n := range numbersOf(p) {
		if j.repeats(f, n) {
			f.verbatim = true
			return true, ""
		}
	}
	if p.Kind == runtime.KindGap {
		return false, ""
	}
	for _, n := range numbersOf(p) {
		if !j.equals(f, n) {
			if problem == "" && strings.ReplaceAll(n.Digits, ",", "") == strings.ReplaceAll(f.amount.Digits, ",", "") {
				problem = fmt.Sprintf("%s has %s, but not in that scale or unit", p.ID, n.Text)
			}
			continue
		}
		if problem = cmp.Or(j.otherWay(f, p, n), j.otherCell(f, p, n), j.otherClause(f, p, n)); problem == "" {
			return true, ""
		}
	}
	return false, problem
}

// repeats reports whether a figure and a good stretch of the words around it are copied from a text.
func (j *judgement) repeats(f *figure, n number) bool {
	// A source's table may be set out with far more spaces than its quotation has.
	const window, theirWindow, enough, longestNote = 80, 400, 30, 400
	if n.Digits != f.amount.Digits || !n.Value.Abs().Equal(f.amount.Value.Abs()) || n.Value.Sign() != f.amount.Value.Sign() || kindOf(n.Unit) != kindOf(f.amount.Unit) {
		return false
	}
	if f.in.cell && n.scales != nil {
		if scale := j.headingOf(f).scale; scale != 0 && !slices.Contains(n.scales, scale) {
			return false // a copied row under another scale
		}
	}
	first, last := f.in.block.statements[0].start, f.in.block.statements[len(f.in.block.statements)-1].end
	ourBefore, theirBefore := squeeze(j.plain[max(first, f.Start-window):f.Start]), squeeze(n.text[max(0, n.Start-theirWindow):n.Start])
	ourAfter, theirAfter := squeeze(j.plain[f.End:min(last, f.End+window)]), squeeze(n.text[n.End:min(len(n.text), n.End+theirWindow)])
	before, after := 0, 0
	for before < min(len(ourBefore), len(theirBefore)) && ourBefore[len(ourBefore)-1-before] == theirBefore[len(theirBefore)-1-before] {
		before++
	}
	for after < min(len(ourAfter), len(theirAfter)) && ourAfter[after] == theirAfter[after] {
		after++
	}
	// The word before a figure gives its direction, so that must be copied too.
	led := before >= min(len(ourBefore), 12)
	whole := before == len(ourBefore) && after == len(ourAfter) && before+after >= 8
	return led && (f.in.block.quoted || whole || before+after >= enough && (j.inQuotes(f) || len(n.text) < longestNote))
}

// inQuotes reports whether a figure stands within quotation marks.
func (j *judgement) inQuotes(f *figure) bool {
	before := j.text[f.in.block.statements[0].start:f.Start]
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "“") > strings.Count(before, "”")
}

// equals reports whether a figure is a passage's number, rounded, at a scale that the passage allows.
func (j *judgement) equals(f *figure, n number) bool {
	unit, scales := n.Unit, []int32{0}
	if unit == "" {
		// In a table only the first row has a currency sign, or a percent sign.
		if unit = f.amount.Unit; kindOf(unit) == proportion && !n.tabular() || unit == amount.Percent && !strings.Contains(n.text, "%") && !strings.Contains(n.text, "ercent") {
			return false
		}
		if code := amount.Currency(unit); code != "" && code != cmp.Or(n.currency, code) {
			return false
		}
	}
	if k := kindOf(unit); n.Scale == 0 && n.scales != nil && k != proportion && k != perShare && k != duration {
		scales = n.scales
		if scaled := f.in.cell && j.headingOf(f).scale != 0; n.Precision <= -2 || !n.tabular() || k != money && !scaled {
			scales = append(slices.Clone(scales), 0)
		}
	}
	return slices.ContainsFunc(scales, func(scale int32) bool {
		value := n.Value.Shift(scale)
		// Among a passage's many numbers, some would satisfy any loose bound.
		near := slices.ContainsFunc(j.inUnitOf(f, unit), func(a amount.Amount) bool {
			return a.Value.Sub(value.Abs()).Abs().LessThanOrEqual(a.Value.Div(decimal.NewFromInt(5)))
		})
		return j.shows(f, value, unit) && (f.bound == 0 || near)
	})
}

// otherWay catches a rise given as a fall, and the reverse.
func (j *judgement) otherWay(f *figure, p *piece, n number) string {
	said := cmp.Or(j.sign(f), f.moved)
	if f.lost && said == 0 {
		said = -1
	}
	switch theirs := n.sign(); {
	case said*theirs < 0 && !f.relative, theirs == 0 && j.sign(f) < 0 && !n.Value.IsNegative() && !f.lost && !containsAny(strings.ToLower(n.line), []string{"loss", "decreas", "declin", "lower", "unfavorabl", "negativ"}):
		return fmt.Sprintf("%s has the opposite sign: %q", p.ID, strings.TrimSpace(strings.ToValidUTF8(n.text[max(n.Start-len(n.line), n.Start-40, 0):n.End], "")))
	}
	return ""
}

// otherClause catches a number from a passage's prose that is given for what the passage says of another.
func (j *judgement) otherClause(f *figure, p *piece, n number) string {
	if n.tabular() || p.Kind != runtime.KindPassage {
		return ""
	}
	own, sentence := f.phrase(), f.sentence()
	if change := f.reachedBy(); change != nil {
		own.add(f.in, change.lead, change.at)
	}
	// An answer that opens with a bare figure gives what was asked for.
	if f == j.figures[0] && f.in.index == 0 && len(j.keywords(j.plain[f.in.start:f.Start])) == 0 && len(own.metrics) == 0 && !f.hasOwnSubject() {
		own.add(j.question, 0, len(j.question.tokens))
		sentence = own
	}
	before, lead, after := n.around()
	if slices.ContainsFunc(j.scan(before+lead), func(t query.Term) bool {
		return t.Kind == query.MetricTerm && t.Metric != "revenue" && slices.ContainsFunc(own.metrics, func(m mention) bool { return m.names[0] == t.Metric })
	}) {
		return ""
	}
	for _, rival := range numbersOf(p) {
		if rival.tabular() || kindOf(rival.Unit) != kindOf(n.Unit) || rival.Value.Equal(n.Value) || j.equals(f, rival) {
			continue
		}
		_, theirs, _ := rival.around()
		ours, near := j.keywords(before+lead), own
		if strings.ContainsAny(n.text[min(n.End, rival.End):max(n.Start, rival.Start)], "\n") || sentenceBreak().MatchString(n.text[min(n.End, rival.End):max(n.Start, rival.Start)]) {
			ours, near = j.keywords(before+lead+after), sentence
		}
		others := j.keywords(theirs)
		named := slices.ContainsFunc(others, func(word string) bool { return own.has(word) && !slices.Contains(j.keywords(before+lead+after), word) })
		if named && !slices.ContainsFunc(ours, func(word string) bool { return near.has(word) && !slices.Contains(others, word) }) &&
			!slices.ContainsFunc(f.in.block.statements, func(s *statement) bool {
				return slices.ContainsFunc(s.figures, func(other *figure) bool { return j.equals(other, rival) })
			}) {
			return fmt.Sprintf("%s says %q, and has this number for something else", p.ID, strings.TrimSpace(theirs+rival.Text))
		}
	}
	return ""
}

var sentenceBreak = lazy.Regexp(`[.;:!?]\s|\n\s*(?:\n|[•*-]|\p{Lu})`)

// around returns the words of a number's sentence: those that lead to it from the last of its kind, and those on either side.
func (n number) around() (before, lead, after string) {
	const window = 300
	before, after = n.text[max(0, n.Start-window):n.Start], n.text[n.End:min(len(n.text), n.End+window)]
	if breaks := sentenceBreak().FindAllStringIndex(before, -1); breaks != nil {
		before = before[breaks[len(breaks)-1][1]:]
	}
	if at := sentenceBreak().FindStringIndex(after); at != nil {
		after = after[:at[0]]
	}
	at := 0
	if amounts := filter(amount.Find(before), func(a amount.Amount) bool {
		return a.Unit == n.Unit && a.Scale == n.Scale || a.Unit != "" && kindOf(a.Unit) == kindOf(n.Unit)
	}); amounts != nil {
		at = amounts[len(amounts)-1].End
		if and := strings.Index(before[at:], " and "); and >= 0 && !strings.Contains(before[at:at+and], " by ") {
			at += and
		}
	}
	return before[:at], before[at:], after
}

// keywords returns the stems of the words in a text that say what it is about.
func (j *judgement) keywords(text string) (stems []string) {
	for _, t := range j.scan(text) {
		if isContent(t) && len(t.Word) > 2 || t.Kind == query.MetricTerm && t.Metric != "revenue" || t.Kind == query.UnknownTerm {
			for _, word := range lettersOf(t.Text) {
				stems = append(stems, stem(word))
			}
		}
	}
	return filter(stems, func(word string) bool { return len(word) > 2 && word != "and" })
}
