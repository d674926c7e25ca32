package report

import (
	"slices"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"example.com/tickmark/internal/analyst/check"
)

// Parse reads an answer's Markdown. It knows no raw HTML, which stays text, and
// no link definitions, which could make a citation lead elsewhere.
func Parse(source []byte) ast.Node {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
		parser.WithExtensions(extension.NewLinkifyParser(), extension.NewTableParser()),
	).Parse(source)
}

// FiguresIn returns the figures that stand in a paragraph or cell of a parsed answer.
func FiguresIn(block ast.BlockNode, figures []check.Figure) []check.Figure {
	lines := block.Source()
	if len(lines) == 0 {
		return nil
	}
	from := func(offset int) int {
		at, _ := slices.BinarySearchFunc(figures, offset, func(f check.Figure, offset int) int { return f.Start - offset })
		return at
	}
	return figures[from(lines[0].Start):from(lines[len(lines)-1].Stop)]
}

// Destination returns where a link or image of a parsed answer leads, and whether node is one.
func Destination(node ast.Node, source []byte) (string, bool) {
	switch node := node.(type) {
	case *ast.Link:
		return Visible(node.Destination.Value(source)), true
	case *ast.Image:
		return Visible(node.Destination.Value(source)), true
	case *ast.AutoLink:
		return node.Label.Str(source), true
	}
	return "", false
}
