package report

import (
	"bytes"
	"html"
	"html/template"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	markup "github.com/yuin/goldmark/v2/renderer/html"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/runtime"
)

// HTML renders a section's answer, safe to put in any page: it loads nothing, runs nothing
// and has no inline style. Figures (a.figure) and citations (a.cite) link to "#ID" and carry
// data-evidence="ID"; a figure that failed is span.figure.unverified; marks are span.mark.
func (r *Report) HTML(s *Section) template.HTML { return r.render(s.Answer, s.Figures()) }

// BodyHTML is HTML without the answer's lists of sources and calculations, for a page that shows them itself.
func (r *Report) BodyHTML(s *Section) template.HTML { return r.render(s.Body(), s.Figures()) }

// FormulaHTML returns a calculation's formula with each id linked as a citation is.
func (r *Report) FormulaHTML(e runtime.Evidence) template.HTML {
	return template.HTML(r.spell(html.EscapeString(e.Formula), func(input runtime.Evidence) string { //nolint:gosec // escaped
		return anchor("cite bare", input) + input.ID + "</a>"
	}))
}

func (r *Report) render(answer string, figures []check.Figure) template.HTML {
	source := []byte(answer)
	document := Parse(source)
	arrange(document, figures)
	var out bytes.Buffer
	spans := linker(r.spansOf(answer, figures))
	writer := markup.New(
		markup.WithExtensions(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		markup.WithNodeRenderers(map[ast.NodeKind]markup.NodeRenderer{
			ast.KindText:     markup.NodeRendererFunc(spans.text),
			ast.KindCodeSpan: markup.NodeRendererFunc(spans.code),
			ast.KindLink:     markup.NodeRendererFunc(link),
			ast.KindImage:    markup.NodeRendererFunc(link),
			ast.KindAutoLink: markup.NodeRendererFunc(link),
		}),
	)
	_ = writer.Render(&out, source, document) // a buffer takes everything
	return template.HTML(out.String())        //nolint:gosec // Parse and linker let no markup through
}

// arrange puts headings below the page's own, and columns of figures to the right.
func arrange(document ast.Node, figures []check.Figure) {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if heading, ok := node.(*ast.Heading); ok && entering {
			heading.Level = min(max(heading.Level+1, 3), 6)
		}
		if table, ok := node.(*tables.Table); ok && entering {
			alignFigures(table, figures)
		}
		return ast.WalkContinue, nil
	})
}

func alignFigures(table *tables.Table, figures []check.Figure) {
	rows := terminal.Cells(table)
	for column := range rows[0] {
		numeric := 0
		for _, row := range rows {
			if in := FiguresIn(row[column], figures); len(in) > 0 && in[0].Start-row[column].Source()[0].Start <= len("**(") {
				numeric++
			}
		}
		if numeric > 0 && 2*numeric >= len(rows)-1 {
			for _, row := range rows {
				row[column].Alignment = tables.AlignRight
			}
		}
	}
}
