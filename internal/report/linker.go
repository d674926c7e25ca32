package report

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// A linker renders text and code with their spans.
type linker []span

func (l linker) text(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	words := node.(*ast.Text)
	out := l.marked(source, words.Value, text.NewDecoder())
	if words.HardLineBreak() || words.SoftLineBreak() {
		out += "<br>\n"
	}
	_, err := io.WriteString(w, out)
	return ast.WalkContinue, err
}

func (l linker) code(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var parts []string
	for _, part := range inSource(node.(*ast.CodeSpan), source) {
		parts = append(parts, l.marked(source, part, text.IdentityDecoder))
	}
	_, err := io.WriteString(w, "<code>"+strings.Join(parts, "|")+"</code>")
	return ast.WalkContinue, err
}

// inSource returns a code span's value. A table's parser rewrites one to unescape its pipes,
// so for that it returns what stands between them, each part at its place in the source.
func inSource(code *ast.CodeSpan, source []byte) (parts []text.Value) {
	if !code.Value.IsOwned() {
		return []text.Value{code.Value}
	}
	at := max(code.Pos(), 0)
	for part := range bytes.SplitSeq(code.Value.Bytes(source), []byte("|")) {
		skipped := bytes.Index(source[at:], part)
		if skipped < 0 {
			return []text.Value{code.Value}
		}
		at += skipped + len(part)
		parts = append(parts, text.NewSingleLineValueFromIndex(text.NewIndex(at-len(part), at), text.IdentityDecoder))
	}
	return parts
}

// marked returns a stretch of the source as HTML, with the tags of the spans in it.
func (l linker) marked(source []byte, value text.Value, decoder text.Decoder) string {
	// An entity may have spelt a control character.
	escaped := func(words []byte) []byte {
		return util.EscapeHTML([]byte(Visible(string(decoder.Decode(words)))))
	}
	if value.IsOwned() { // rewritten by the parser, so it has no place in the source
		return string(escaped(value.Bytes(source)))
	}
	var out []byte
	for _, line := range value.Indices() {
		at := line.Start
		first, _ := slices.BinarySearchFunc(l, at+1, func(s span, end int) int { return s.end - end })
		for _, s := range l[first:] {
			if s.start >= line.Stop {
				break
			}
			from, to := max(s.start, at), min(s.end, line.Stop)
			out = append(out, escaped(source[at:from])...)
			if at = to; s.open != "" {
				out = fmt.Appendf(out, "%s%s%s", s.open, escaped(source[from:to]), s.close)
			}
		}
		out = append(out, escaped(source[at:line.Stop])...)
	}
	return string(out)
}

// link writes a link's address after its words. An image becomes a link, and any address but the web's plain text.
func link(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if entering {
		return ast.WalkContinue, nil
	}
	written, _ := Destination(node, source)
	shown := html.EscapeString(written)
	if address := WebAddress(written); address != "" {
		shown = fmt.Sprintf(`<a class="web" href="%[1]s" rel="noopener noreferrer" target="_blank">%[1]s</a>`, html.EscapeString(address))
	}
	if node.HasChildren() && shown != "" {
		shown = " (" + shown + ")"
	}
	_, err := io.WriteString(w, shown)
	return ast.WalkContinue, err
}
