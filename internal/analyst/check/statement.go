package check

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
)

// A statement is a sentence or a table's cell.
type statement struct {
	start, end int
	// index counts the answer's statements.
	index int
	block *block
	// cell is set in a table, and heads in its first row.
	cell, heads bool
	// column and corner are cells of the first row, and section a row that only names those below it.
	column, corner, section *statement

	tokens   []token
	figures  []*figure
	mentions []mention
	// cited holds every id in the statement.
	cited []string
}

// A token is a term, a figure or a citation.
type token struct {
	query.Term
	figure *figure
	ids    []string
}

// A figure is an amount, with what its statement says of it and what came of checking it.
type figure struct {
	Figure
	amount amount.Amount
	in     *statement
	// at is its place among the tokens. Its own words run from lead up to trail.
	at, lead, trail int
	// other is the other end of a range.
	other *figure
	wording
	claims [dimensions]claim
	// description is worked out on first use.
	description *description
	// source is the evidence that bears it out.
	source *piece
	// meant is the source's value, or the cells of its table that have this one.
	meant []*piece
	// verbatim is set within a quotation, and users for a number from the question.
	verbatim, users bool
}

func (s *statement) token(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{Kind: query.Mark}
	}
	return s.tokens[i]
}

func (s *statement) word(i int) string { return s.token(i).Word }

// says reports whether any token from first up to end is in a vocabulary.
func (s *statement) says(first, end int, words vocabulary) bool {
	for i := max(first, 0); i < min(end, len(s.tokens)); i++ {
		if words.has(s.word(i)) {
			return true
		}
	}
	return false
}

// placeholders are private-use characters that stand for figures and citations while the parser reads.
const firstPlaceholder, lastPlaceholder = '\ue000', '\uf8ff'

// read cuts a statement into tokens.
func (j *judgement) read(s *statement) {
	type held struct {
		start, end int
		token
	}
	var places []held
	first := sort.Search(len(j.citations), func(i int) bool { return j.citations[i].start >= s.start })
	for _, c := range j.citations[first:] {
		if c.start >= s.end {
			break
		}
		places, s.cited = append(places, held{c.start, min(c.end, s.end), token{ids: c.ids}}), append(s.cited, c.ids...)
	}
	for _, a := range j.amountsOf(s) {
		f := &figure{Text: strings.Join(strings.Fields(a.Text), " "), Start: a.Start, End: a.End, amount: a, in: s, at: -1}
		// Brackets after a figure may only set another beside it.
		if last := len(s.figures) - 1; last >= 0 && strings.HasPrefix(a.Text, "(") && !strings.ContainsAny(a.Text, "-−") && strings.TrimSpace(j.plain[min(s.figures[last].End, a.Start):a.Start]) == "" {
			f.amount.SignUnsure = true
		}
		if last := len(s.figures) - 1; last >= 0 && s.figures[last].amount.OpensRange && s.figures[last].other == nil {
			f.other, s.figures[last].other = s.figures[last], f
		}
		places, s.figures = append(places, held{a.Start, a.End, token{figure: f}}), append(s.figures, f)
	}
	slices.SortFunc(places, func(a, b held) int { return a.start - b.start })

	var text strings.Builder
	at := s.start
	for i, place := range places[:min(len(places), lastPlaceholder-firstPlaceholder)] {
		text.WriteString(j.plain[at:max(at, place.start)] + " " + string(firstPlaceholder+rune(i)) + " ")
		at = max(at, place.end)
	}
	text.WriteString(j.plain[at:s.end])
	for _, term := range j.scan(strings.Join(strings.Fields(text.String()), " ")) {
		t := token{Term: term}
		if r, _ := utf8.DecodeRuneInString(term.Text); r >= firstPlaceholder && r <= lastPlaceholder {
			t = places[r-firstPlaceholder].token
			if t.Kind = query.Mark; t.figure != nil {
				t.figure.at = len(s.tokens)
			}
		}
		s.tokens = append(s.tokens, t)
	}
	// The parser reads only so far, and a figure beyond that is checked by its value alone.
	for _, f := range s.figures {
		if f.at < 0 {
			f.at, s.tokens = len(s.tokens), append(s.tokens, token{Kind: query.Mark, figure: f})
		}
	}
	// Nothing after "unlike Apple," is Apple's.
	s.mentions = slices.DeleteFunc(j.findMentions(s), func(m mention) bool {
		return m.dimension == company && s.word(m.first-1) == "unlike" && s.word(m.last+1) == ","
	})
}

// attached returns the ids that stand straight after a figure.
func (f *figure) attached() []string {
	for i := f.at + 1; i < len(f.in.tokens); i++ {
		if t := f.in.tokens[i]; t.ids != nil || t.Word != ")" {
			return t.ids
		}
	}
	return nil
}

// labels returns the cells that say what a cell holds: its column's head and the words in its row.
func (s *statement) labels() []*statement {
	if s.column == nil {
		return nil
	}
	labels := []*statement{s.column}
	for i, other := range s.block.statements {
		remark := other.column != nil && other.column.says(0, len(other.column.tokens), remarkHeads)
		if other != s && (i == 0 || len(other.figures) == 0 && !remark && (other.index < s.index || len(other.tokens) <= 3+2*len(other.mentions))) {
			labels = append(labels, other)
		}
	}
	return labels
}

const remarkHeads vocabulary = " source sources note notes comment comments commentary driver drivers filed filing evidence leader winner higher takeaway "
