package reader

import (
	"slices"
	"sort"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/reader/internal/outline"
	"example.com/tickmark/filings/statements"
)

const (
	// pageBytes is about a page's worth of text.
	pageBytes = 3500
	// maxPageBytes is where unpaged text is cut even inside a table.
	maxPageBytes = 4 * pageBytes
)

// A book is a source's lines, cut into pages.
type book struct {
	pages []filings.Page
	// starts has the index of each page's first line, and at its end the number of lines.
	starts []int
	items  []outline.Item
}

func (s *source) paginate(items []outline.Item, tables []statements.Table) *book {
	b := &book{items: items}
	if s.paged = s.paged || s.fitsOnePage(); s.paged {
		for page := range s.pages {
			b.starts = append(b.starts, sort.Search(len(s.lines), func(i int) bool { return s.lines[i].Page >= page }))
		}
	} else {
		b.starts = s.cuts(items, tables)
	}
	b.starts = append(b.starts, len(s.lines))
	offsets := make([]int, len(s.lines))
	for n, from := range b.starts[:len(b.starts)-1] {
		to := b.starts[n+1]
		page := filings.Page{Text: s.text(from, to, offsets)}
		if s.paged {
			page.Number = n + 1
		} else {
			page.Line = s.lineNumber(from)
		}
		page.Items, items = b.itemsOn(from, to, items, offsets)
		page.Tables, tables = s.tablesOn(from, to, tables, offsets)
		b.pages = append(b.pages, page)
	}
	return b
}

// itemsOn returns the Items that the page of lines [from:to] touches, and those of items that start on later pages.
func (b *book) itemsOn(from, to int, items []outline.Item, offsets []int) (on []filings.ItemStart, later []outline.Item) {
	opensWithItem := len(items) > 0 && items[0].Line < to && offsets[items[0].Line]+items[0].Offset == 0
	if item, ok := b.itemAt(from); ok && from < to && !opensWithItem {
		item.Offset = 0
		on = append(on, item.ItemStart)
	}
	for ; len(items) > 0 && items[0].Line < to; items = items[1:] {
		if start := items[0].ItemStart; start.Item != "" {
			start.Offset += offsets[items[0].Line]
			on = append(on, start)
		}
	}
	return on, items
}

// tablesOn returns the parts of tables that lie on the page of lines [from:to], and the tables that later pages hold.
func (s *source) tablesOn(from, to int, tables []statements.Table, offsets []int) (on []filings.Table, later []statements.Table) {
	for len(tables) > 0 && tables[0].Start < to {
		table, last := tables[0], min(tables[0].End, to)-1
		table.Start, table.End = offsets[max(table.Start, from)], offsets[last]+len(s.lines[last].Text)
		if table.Start < table.End {
			on = append(on, table)
		}
		if tables[0].End > to {
			break
		}
		tables = tables[1:]
	}
	return on, tables
}

// fitsOnePage reports whether the source is HTML too short to need a page break.
func (s *source) fitsOnePage() bool {
	return len(s.lines) > 0 && s.lines[0].Number == 0 && s.size() <= 2*pageBytes
}

// text joins lines into a page, noting where each starts. Unpaged text keeps its blank lines, so that lines can be counted.
func (s *source) text(from, to int, offsets []int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		if i > from && (!s.paged || s.lines[i].Text != "" && text.Len() > 0) {
			text.WriteByte('\n')
		}
		offsets[i] = text.Len()
		text.WriteString(s.lines[i].Text)
	}
	return text.String()
}

// lineNumber returns a line's number in the file or, for HTML, in its text.
func (s *source) lineNumber(i int) int {
	if s.lines[i].Number > 0 {
		return s.lines[i].Number
	}
	return i + 1
}

// cuts divides unpaged text into pieces of about a page, at an Item where it can and outside tables.
func (s *source) cuts(items []outline.Item, tables []statements.Table) []int {
	starts, size := []int{0}, 0
	for i, line := range s.lines {
		for len(tables) > 0 && tables[0].End <= i {
			tables = tables[1:]
		}
		inTable := len(tables) > 0 && tables[0].Start-1 <= i && tables[0].Statement == "" || len(tables) > 0 && tables[0].Start < i
		opensStatement := len(tables) > 0 && tables[0].Start == i && tables[0].Statement != ""
		_, opensItem := slices.BinarySearchFunc(items, i, func(item outline.Item, i int) int { return item.Line - i })
		full := size+len(line.Text)/2 > pageBytes && !inTable || size > maxPageBytes
		if size > 0 && (full || line.Page != s.lines[i-1].Page || (opensItem || opensStatement) && size > pageBytes/8) {
			starts, size = append(starts, i), 0
		}
		size += len(line.Text) + 1
	}
	return starts
}

// itemAt returns the Item in force at a line.
func (b *book) itemAt(line int) (outline.Item, bool) {
	n := sort.Search(len(b.items), func(i int) bool { return b.items[i].Line > line })
	if n == 0 {
		return outline.Item{}, false
	}
	return b.items[n-1], b.items[n-1].Item != ""
}

// locate completes an origin with the place of a line.
func (b *book) locate(origin filings.Origin, line int) filings.Origin {
	if line < 0 {
		return origin
	}
	n := sort.SearchInts(b.starts, line+1) - 1
	if page := b.pages[n]; page.Number > 0 {
		origin.Page = page.Number
	} else {
		item, _ := b.itemAt(line)
		origin.Item, origin.Line = item.Item, page.Line+line-b.starts[n]
	}
	return origin
}
