package report

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// An Excerpt is some lines of a source.
type Excerpt struct {
	Lines []Line `json:"lines"`
	// Note says why the source cannot be shown, or the row not pointed out.
	Note string `json:"note,omitempty"`

	// page is set where the lines are a choice from one page, so that two choices can be merged.
	page *filings.Page
}

// A Line is a paragraph or a table row, whose cells are parted by " | ".
type Line struct {
	Text string `json:"text"`
	// Cited marks the row or passage that the evidence was read from.
	Cited bool `json:"cited,omitempty"`
	// Marks are the values to highlight, in order.
	Marks []Mark `json:"marks,omitempty"`
	// Heading marks a table's title or column headings, and AfterGap a line before which some are left out.
	Heading  bool `json:"heading,omitempty"`
	AfterGap bool `json:"after_gap,omitempty"`

	number int
}

// A Mark is where a value stands, in bytes of its line.
type Mark struct {
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Evidence string `json:"evidence"`
}

// Highlighted returns the line with each marked part through mark and the rest through plain.
func (l Line) Highlighted(plain func(string) string, mark func(text, id string) string) string {
	var out strings.Builder
	at := 0
	for _, m := range l.Marks {
		out.WriteString(plain(l.Text[at:m.Start]) + mark(l.Text[m.Start:m.End], m.Evidence))
		at = m.End
	}
	return out.String() + plain(l.Text[at:])
}

// Excerpt returns a passage, or a value's row with its neighbours and its table's
// headings. It is nil for calculations, and for values that came from no document.
func (r *Report) Excerpt(ctx context.Context, e runtime.Evidence) (*Excerpt, error) {
	if e.Kind == runtime.KindPassage {
		lines := linesOf(strings.TrimSpace(e.Text))
		r.markQuoted(lines, e.ID)
		return &Excerpt{Lines: lines}, nil
	}
	whole, err := r.Page(ctx, e)
	if whole == nil || whole.page == nil || e.Kind == runtime.KindGap {
		return whole.noteOnly(), err
	}
	row := slices.IndexFunc(whole.Lines, func(l Line) bool { return l.Cited })
	if row < 0 {
		return whole.noteOnly(), nil
	}
	// A neighbour that is a whole paragraph would bury the row.
	const neighbours, longest = 2, 200
	head := headingsAbove(whole.Lines, row)
	for _, at := range head {
		whole.Lines[at].Heading = true
	}
	whole.Lines = withGaps(slices.DeleteFunc(whole.Lines, func(l Line) bool {
		near := max(l.number-row, row-l.number) <= neighbours && len(l.Text) <= longest
		return !l.Cited && !l.Heading && !near
	}))
	return whole, nil
}

func (x *Excerpt) noteOnly() *Excerpt {
	if x == nil || x.Note == "" {
		return nil
	}
	return &Excerpt{Note: x.Note}
}

// Page returns the whole page that evidence was read from, with its place marked, or nil if it has no page.
func (r *Report) Page(ctx context.Context, e runtime.Evidence) (*Excerpt, error) {
	line := lineOf(e.Source)
	if e.Source.Document == "" || e.Source.Page == 0 && line == 0 || e.Formula != "" {
		return nil, nil
	}
	pages, err := r.pages(ctx, e.Source.Document)
	if err != nil && !errors.Is(err, library.ErrNotHeld) {
		return nil, err
	}
	var page *filings.Page
	for i := range pages {
		if pages[i].Number == e.Source.Page && pages[i].Line <= line {
			page = &pages[i]
		}
	}
	if page == nil {
		return &Excerpt{Note: "The document is no longer in the library."}, nil
	}
	x := PageExcerpt(*page)
	x.page = page
	switch {
	case e.Kind == runtime.KindPassage:
		markPassage(x.Lines, e.Text)
		r.markQuoted(x.Lines, e.ID)
	case e.Value != "" && !markValue(x.Lines, e, line-page.Line):
		x.Note = "The value is tagged in the filing, but its row could not be pointed out on the page."
	}
	return x, nil
}

// PageExcerpt returns a whole page with nothing marked.
func PageExcerpt(page filings.Page) *Excerpt { return &Excerpt{Lines: linesOf(Visible(page.Text))} }

// lineOf returns the line at which a source in unpaged text stands, or 0.
func lineOf(source runtime.Source) int {
	_, after, _ := strings.Cut(source.Place, "line ")
	line, _ := strconv.Atoi(after)
	return line
}

func linesOf(text string) []Line {
	var lines []Line
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, Line{Text: line, number: len(lines)})
	}
	return lines
}

var (
	columnHeading = lazy.Regexp(`(?i)\b(?:19|20)\d\d\b|\b(?:ended|ending|as of)\b|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d`)
	tableTitle    = lazy.Regexp(`(?i)\bin (?:thousands|millions|billions)\b|\bstatements?\b|\bbalance sheets?\b`)
	figureCell    = lazy.Regexp(`\| *[$€£(]* *(?:\d{1,3}(?:,\d{3})*(?:\.\d+)?|[—–-])[ )%]*(?:\||$)`)
)

// headingsAbove returns the nearest run of lines that title a row's table and name its columns.
func headingsAbove(lines []Line, row int) (head []int) {
	const most, longest = 6, 260
	if !strings.Contains(lines[row].Text, "|") {
		return nil
	}
	for at := row - 1; at >= 0 && len(head) < most; at-- {
		text := lines[at].Text
		figures := figureCell().MatchString(text)
		switch {
		case len(text) > longest && !strings.Contains(text, "|"), figures && head != nil:
			return head
		case figures || strings.TrimSpace(text) == "":
		case columnHeading().MatchString(text) && (head != nil || strings.Contains(text, "|")), head != nil && tableTitle().MatchString(text):
			head = append(head, at)
		case head != nil && !strings.Contains(text, "|") && head[len(head)-1]-at > 1:
			return head
		}
	}
	return head
}

func withGaps(lines []Line) []Line {
	for i := range lines {
		lines[i].AfterGap = i > 0 && lines[i].number > lines[i-1].number+1
	}
	return slices.DeleteFunc(lines, func(l Line) bool { return strings.TrimSpace(l.Text) == "" && !l.AfterGap })
}

// merged adds an excerpt to a list, joining it to any other of the same page.
func merged(excerpts []*Excerpt, next *Excerpt) []*Excerpt {
	if next == nil || len(next.Lines) == 0 && next.Note == "" {
		return excerpts
	}
	for _, earlier := range excerpts {
		if next.page == nil && earlier.Note == next.Note && slices.EqualFunc(earlier.Lines, next.Lines, func(a, b Line) bool { return a.Text == b.Text }) {
			return excerpts
		}
		if next.page == nil || earlier.page != next.page {
			continue
		}
		lines := map[int]Line{}
		for _, line := range slices.Concat(earlier.Lines, next.Lines) {
			other := lines[line.number]
			line.Cited, line.Heading, line.Marks = line.Cited || other.Cited, line.Heading || other.Heading, slices.Concat(other.Marks, line.Marks)
			slices.SortStableFunc(line.Marks, func(a, b Mark) int { return a.Start - b.Start })
			line.Marks = slices.CompactFunc(line.Marks, func(a, b Mark) bool { return a.Start == b.Start })
			lines[line.number] = line
		}
		earlier.Lines = withGaps(slices.SortedFunc(maps.Values(lines), func(a, b Line) int { return a.number - b.number }))
		return excerpts
	}
	return append(excerpts, next)
}
