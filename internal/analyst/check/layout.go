package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/tickmark/internal/lazy"
)

// A block is a paragraph, a list item, a heading or a table's row.
type block struct {
	statements []*statement
	// leads are the blocks that introduce it, the nearest first: the items that
	// it is nested in, a line that ends in a colon, a table's caption.
	leads []*block
	// headings are those that it stands under, the nearest first.
	headings []*block
	// group is the list, table or quotation that it belongs to.
	group  *group
	quoted bool
}

// A group is a run of blocks, and the line after them, which may give their source or scale.
type group struct {
	// first is the index of its first statement.
	first  int
	footer *block
	// cited holds the passages that it cites, and the ids that stand apart from any figure.
	cited []string
}

// unit returns the index of the first statement of a block's list or table, or else of the block.
func (b *block) unit() int {
	if b.group != nil {
		return b.group.first
	}
	return b.statements[0].index
}

// A layout cuts Markdown into statements. It works on lines rather than on a
// syntax tree, because models write tables and lists that no parser accepts.
type layout struct {
	// plain is the answer with its citations and formatting blanked out, byte for byte.
	text, plain string
	citations   []citation
	statements  []*statement

	headings []*block
	levels   []int
	items    []*block
	indents  []int
	// intro is the paragraph before the open group.
	intro, last *block
	open        *group
	header      *block
	section     *statement
}

var (
	formatting    = lazy.Regexp(`\]\([^)\s]*\)|</?[a-zA-Z][a-zA-Z]*(?: [^<>\n]*|/)?>|&nbsp;|\\\||[*_` + "`" + `\\\[\]\r†‡§\x{e000}-\x{f8ff}]`)
	escapedDollar = lazy.Regexp(`([-−–‑+(]*[A-Z]{0,2})\\\$`)
	headingLine   = lazy.Regexp(`^ {0,3}(#{1,6}) |^\s*(?:\*\*[^*]+\*\*|__[^_]+__):?\s*$`)
	itemLine      = lazy.Regexp(`^(\s*)(?:[-*+•–]|\d{1,2}[.)])\s+`)
	ruleLine      = lazy.Regexp(`^[\s|:=+-]*-[\s|:=+-]*$`)
	shortened     = lazy.Regexp(`(?i)(?:\b(?:vs|approx|inc|corp|co|ltd|est|avg|adj|incl|excl|pp?|ca?|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mr|ms|dr)|\b\pL\.\pL)$`)
)

func blank(text string) string { return strings.Repeat(" ", len(text)) }

func newLayout(text string) *layout {
	l := &layout{text: text, citations: findCitations(text)}
	plain := []byte(markForm().ReplaceAllStringFunc(text, blank))
	for _, c := range l.citations {
		copy(plain[c.start:], blank(text[c.start:c.end]))
	}
	// An escaped dollar sign keeps its place beside the digits, and what stood before it closes up.
	l.plain = escapedDollar().ReplaceAllString(string(plain), " ${1}$$")
	l.plain = strings.ReplaceAll(formatting().ReplaceAllStringFunc(l.plain, blank), "‑", "–")

	lines, at := strings.SplitAfter(text, "\n"), 0
	for i := 0; i < len(lines); i++ {
		start, line := at, lines[i]
		at += len(line)
		ruled := i+1 < len(lines) && ruleLine().MatchString(lines[i+1])
		if l.isRow(line, ruled) {
			l.addRow(start, start+len(strings.TrimRight(line, "\r\n ")))
			continue
		}
		for i+1 < len(lines) && wraps(lines[i], lines[i+1]) {
			i++
			at += len(lines[i])
		}
		l.addLine(line, start, at)
	}
	return l
}

func (l *layout) isRow(line string, ruled bool) bool {
	bars := strings.Count(line, "|")
	return bars > 0 && !strings.HasPrefix(strings.TrimSpace(line), ">") && !itemLine().MatchString(line) &&
		(ruled || l.header != nil || strings.HasPrefix(strings.TrimSpace(line), "|"))
}

// wraps reports whether next carries on a sentence that line began.
func wraps(line, next string) bool {
	const shortestWrapped = 60
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(line))
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(next))
	return len(line) >= shortestWrapped && !strings.ContainsRune(".:!?*|", last) && !strings.HasSuffix(line, "  \n") && !strings.Contains(next, "|") && !headingLine().MatchString(line) &&
		!itemLine().MatchString(next) && (unicode.IsLower(first) || strings.ContainsRune("$[(", first) || unicode.IsDigit(first) || unicode.IsLetter(first) && unicode.IsLetter(last) && !strings.Contains(next, ":"))
}

func (l *layout) addLine(line string, start, end int) {
	trimmed := strings.TrimSpace(line)
	if ruleLine().MatchString(line) && strings.Contains(line, "|") {
		return
	}
	if l.header, l.section = nil, nil; trimmed == "" || trimmed == ">" || ruleLine().MatchString(line) || strings.HasPrefix(trimmed, "```") {
		return
	}
	b := &block{headings: l.headings, quoted: trimmed[0] == '>'}
	switch heading, item := headingLine().FindStringSubmatch(line), itemLine().FindStringSubmatch(line); {
	case heading != nil:
		l.addHeading(b, len(heading[1]))
		start += len(heading[1])
	case item != nil:
		l.addItem(b, len(item[1]))
		start += len(item[0])
	case b.quoted:
		l.join(b)
		start += strings.IndexByte(line, '>') + 1
	case len(l.items) > 0 && strings.HasPrefix(line, "  "):
		l.join(b)
	default:
		if l.open != nil {
			l.open.footer = b
		} else if l.last != nil && l.introduces(l.last) {
			b.leads = []*block{l.last}
		}
		l.intro, l.open, l.items, l.indents = b, nil, nil, nil
	}
	for start < end {
		stop := l.sentenceEnd(start, end)
		l.add(b, start, stop)
		start = stop
	}
	l.last = b
}

// introduces reports whether a block ends in a colon.
func (l *layout) introduces(b *block) bool {
	if len(b.statements) == 0 {
		return false
	}
	last := b.statements[len(b.statements)-1]
	return strings.HasSuffix(strings.TrimSpace(l.plain[last.start:last.end]), ":")
}

// addHeading takes a level of 0 for a line in bold, which ranks below every true heading.
func (l *layout) addHeading(b *block, level int) {
	if level == 0 {
		level = 7
	}
	for len(l.levels) > 0 && l.levels[0] >= level {
		l.headings, l.levels = l.headings[1:], l.levels[1:]
	}
	b.headings = l.headings
	l.headings, l.levels = slices.Concat([]*block{b}, l.headings), slices.Concat([]int{level}, l.levels)
	l.intro, l.open, l.items, l.indents = nil, nil, nil, nil
}

func (l *layout) addItem(b *block, indent int) {
	for len(l.indents) > 0 && l.indents[0] >= indent {
		l.items, l.indents = l.items[1:], l.indents[1:]
	}
	l.join(b)
	l.items, l.indents = slices.Concat([]*block{b}, l.items), slices.Concat([]int{indent}, l.indents)
}

// join puts a block into the open group, under whatever introduces that.
func (l *layout) join(b *block) {
	if l.open == nil {
		l.open = &group{first: len(l.statements)}
	}
	b.group, b.leads = l.open, slices.Clone(l.items)
	if l.intro != nil {
		b.leads = append(b.leads, l.intro)
	}
}

func (l *layout) addRow(start, end int) {
	if ruleLine().MatchString(l.text[start:end]) {
		return
	}
	b := &block{headings: l.headings}
	if l.header == nil && l.open != nil {
		l.intro, l.open, l.items, l.indents = nil, nil, nil, nil
	}
	l.join(b)
	row := strings.TrimLeft(l.plain[start:end], " ")
	if strings.HasPrefix(strings.TrimSpace(l.text[start:end]), "|") {
		start = end - len(row) + 1
	}
	for start < end {
		cell, _, _ := strings.Cut(l.plain[start:end], "|")
		l.add(b, start, start+len(cell)).cell = true
		start += len(cell) + 1
	}
	if l.last = b; len(b.statements) == 0 {
		return
	}
	if l.header == nil {
		l.header = b
		for _, cell := range b.statements {
			cell.heads = true
		}
		return
	}
	if first := b.statements[0]; strings.Trim(l.plain[min(first.end, end):end], "| ") == "" {
		l.section = first
		return
	}
	for i, cell := range b.statements {
		if cell.corner, cell.section = l.header.statements[0], l.section; i < len(l.header.statements) {
			cell.column = l.header.statements[i]
		}
	}
}

func (l *layout) add(b *block, start, end int) *statement {
	s := &statement{start: start, end: end, block: b, index: len(l.statements)}
	b.statements, l.statements = append(b.statements, s), append(l.statements, s)
	return s
}

// sentenceEnd returns where the sentence at start ends, after any citation that follows its full stop.
func (l *layout) sentenceEnd(start, end int) int {
	for at := start; at < end; at++ {
		if !strings.ContainsRune(".!?", rune(l.plain[at])) {
			continue
		}
		closed := strings.TrimLeft(l.plain[at+1:end], `"”')`)
		rest := strings.TrimLeft(closed, " \n")
		next, size := utf8.DecodeRuneInString(rest)
		second, _ := utf8.DecodeRuneInString(rest[size:]) // a sentence may open with "iPhone"
		if len(rest) < len(closed) && (!unicode.IsLower(next) || unicode.IsUpper(second)) && !shortened().MatchString(l.plain[max(start, at-8):at]) &&
			(!unicode.IsDigit(next) || !strings.HasSuffix(l.plain[start:at], " No")) {
			return end - len(rest)
		}
	}
	return end
}
