package terminal

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"example.com/tickmark/internal/lazy"
)

// Markdown lays text out for a screen of the given width. Nothing in the text
// can move the cursor or hide where a link leads.
func Markdown(markdown string, width int, paint Paint) string {
	r := layout{source: []byte(Text(markdown)), paint: paint}
	document := parser.New(parser.WithExtensions(extension.NewTableParser())).Parse(r.source)
	return strings.Join(r.blocks(document, width, true), "\n") + "\n"
}

type layout struct {
	source []byte
	paint  Paint
}

// Prose is hard to read on very long lines; tables may use the whole screen.
const proseWidth = 100

func (r layout) blocks(parent ast.Node, width int, spaced bool) []string {
	var lines []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if spaced && lines != nil {
			lines = append(lines, "")
		}
		lines = append(lines, r.block(node, max(width, 20))...)
	}
	return lines
}

func (r layout) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return Wrap(r.paint.Bold(r.inline(node)), width)
	case *ast.Paragraph:
		return Wrap(r.inline(node), min(width, proseWidth))
	case *ast.Blockquote:
		bar := r.paint.Dim("│") + " "
		return indent(r.blocks(node, width-2, true), bar, bar)
	case *ast.List:
		return r.list(node, width)
	case *ast.ThematicBreak:
		return []string{r.paint.Dim(strings.Repeat("─", min(width, proseWidth)))}
	case *tables.Table:
		return r.table(node, width)
	case *ast.CodeBlock:
		return r.verbatim(node.Value)
	case *ast.HTMLBlock:
		return r.verbatim(node.Value)
	case *ast.LinkReferenceDefinition:
		return r.verbatim(text.NewLinesFromString(strings.TrimSpace("[" + node.Label.Str(r.source) + "]: " + node.Destination.Str(r.source) + " " + node.Title.Str(r.source))))
	}
	return nil
}

func (r layout) verbatim(lines text.Lines) []string {
	return indent(strings.Split(strings.TrimRight(lines.Str(r.source), "\n"), "\n"), "  ", "  ")
}

func (r layout) list(list *ast.List, width int) []string {
	var lines []string
	for item, number := list.FirstChild(), list.Start; item != nil; item, number = item.NextSibling(), number+1 {
		marker := "• "
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + ". "
		}
		hang := Width(marker)
		lines = append(lines, indent(r.blocks(item, width-hang, !list.IsTight), marker, strings.Repeat(" ", hang))...)
	}
	return lines
}

func indent(lines []string, first, rest string) []string {
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}

var citation = lazy.Regexp(`\[E\d+\.\d+(, ?E\d+\.\d+)*\]`)

// inline returns the styled text of a node that holds only words.
func (r layout) inline(node ast.Node) string {
	return citation().ReplaceAllStringFunc(r.spans(node), r.paint.Cyan)
}

func (r layout) spans(parent ast.Node) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		out.WriteString(r.span(node))
	}
	return out.String()
}

func (r layout) span(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		words := Text(node.Value.Value(r.source)) // an entity may have spelt a control character
		if node.HardLineBreak() || node.SoftLineBreak() {
			return words + "\n"
		}
		return words
	case *ast.CodeSpan:
		return node.Value.Value(r.source)
	case *ast.Strong:
		return r.paint.Bold(r.spans(node))
	case *ast.Emphasis:
		return r.paint.Italic(r.spans(node))
	case *ast.Link:
		return r.spans(node) + " " + r.paint.Dim("("+Line(node.Destination.Value(r.source))+")")
	case *ast.AutoLink:
		return node.Label.Str(r.source)
	case *ast.RawHTML:
		if tag := node.Value.Str(r.source); !strings.HasPrefix(tag, "<br") {
			return tag
		}
		return "\n"
	}
	return r.spans(node)
}
