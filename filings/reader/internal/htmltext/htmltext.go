// Package htmltext reads HTML into lines and table rows, and with them any inline XBRL.
package htmltext

import (
	"bytes"
	"context"
	"strings"

	"golang.org/x/net/html"

	"example.com/tickmark/filings/layout"
)

// A Document is an HTML file's visible text and what its tags say.
type Document struct {
	Lines []layout.Line
	Facts []Tagged
	// Cover holds the values of the dei taxonomy that concern the main filer, by name without prefix.
	Cover map[string][]CoverValue
}

// Parse reads data, which is UTF-8. Pages follow the file's page breaks.
func Parse(ctx context.Context, data []byte) (*Document, error) {
	p := &parser{tokens: html.NewTokenizer(bytes.NewReader(data)), xbrl: newInstance()}
	for count := 0; ; count++ {
		if count%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		switch kind := p.tokens.Next(); kind {
		case html.ErrorToken:
			p.endRow()
			return &Document{Lines: p.lines, Facts: p.xbrl.facts(), Cover: p.xbrl.cover()}, nil
		case html.TextToken:
			p.addText(p.tokens.Text())
		case html.StartTagToken:
			p.open()
		case html.SelfClosingTagToken:
			p.tokens.NextIsNotRawText()
			p.close(p.open())
		case html.EndTagToken:
			name, _ := p.tokens.TagName()
			p.close(name)
		case html.CommentToken:
			if bytes.Contains(p.tokens.Raw(), []byte("PAGEBREAK")) {
				p.breakPage()
			}
		}
	}
}

type parser struct {
	tokens *html.Tokenizer
	xbrl   *instance
	lines  []layout.Line
	page   int
	// text is the paragraph or cell being read. A newline in it is a break between blocks.
	text  []byte
	table table
	outer []table
	grids int
	// hidden and breaking are the open elements that hide their content and that end a page.
	hidden, breaking element
	preformatted     bool
}

// An element follows one open element to its end tag.
type element struct {
	name  string
	depth int
}

func (e *element) enter(name []byte) {
	if e.depth > 0 && e.name == string(name) {
		e.depth++
	}
}

// leave reports whether the end tag closes the element.
func (e *element) leave(name []byte) bool {
	if e.depth == 0 || e.name != string(name) {
		return false
	}
	e.depth--
	return e.depth == 0
}

func (p *parser) addText(text []byte) {
	p.xbrl.addText(text)
	if p.hidden.depth > 0 {
		return
	}
	start := len(p.text)
	p.text = append(p.text, text...)
	if p.preformatted {
		return
	}
	for rest := p.text[start:]; ; {
		i := bytes.IndexByte(rest, '\n')
		if i < 0 {
			return
		}
		rest[i], rest = ' ', rest[i:]
	}
}

// open handles a start tag and returns its name.
func (p *parser) open() []byte {
	raw := p.tokens.Raw()
	name, _ := p.tokens.TagName()
	p.hidden.enter(name)
	p.breaking.enter(name)
	if _, after, ok := bytes.Cut(name, []byte{':'}); ok {
		p.xbrl.open(after, p.tokens, setting{p.hidden.depth > 0, p.table.left > 0, p.followsMinus()})
		if string(name) == "ix:header" {
			p.hide(name)
		}
		return name
	}
	if p.hidden.depth > 0 {
		return name
	}
	switch string(name) {
	case "script", "style", "title", "noscript", "template":
		p.hide(name)
	case "td", "th":
		p.startCell(span(raw, "colspan"), span(raw, "rowspan"))
	case "tr":
		p.endRow()
	case "table":
		p.startTable()
		p.applyStyle(name, raw)
	case "page":
		p.breakPage()
	case "pre":
		p.endBlock()
		p.preformatted = true
	case "sup":
		p.text = append(p.text, ' ')
	default:
		if isBlock(name) {
			p.endBlock()
			p.applyStyle(name, raw)
		}
	}
	return name
}

// followsMinus reports whether the text so far ends in a bracket or a minus sign.
func (p *parser) followsMinus() bool {
	text := strings.TrimRight(string(p.text[max(0, len(p.text)-16):]), "$ \n\u00a0")
	if n := len(p.table.cells); text == "" && n > 0 && strings.HasSuffix(p.table.cells[n-1].Text, "(") {
		return true
	}
	return strings.HasSuffix(text, "(") || strings.HasSuffix(text, "-") || strings.HasSuffix(text, "−")
}

func (p *parser) close(name []byte) {
	if _, after, ok := bytes.Cut(name, []byte{':'}); ok {
		p.xbrl.close(after)
	}
	if p.hidden.leave(name) || p.hidden.depth > 0 {
		return
	}
	switch string(name) {
	case "td", "th":
		p.endCell()
	case "tr":
		p.endRow()
	case "table":
		p.endTable()
	case "pre":
		p.endBlock()
		p.preformatted = false
	default:
		if isBlock(name) {
			p.endBlock()
		}
	}
	if p.breaking.leave(name) {
		p.breakPage()
	}
}

func isBlock(name []byte) bool {
	switch string(name) {
	case "div", "p", "br", "hr", "li", "h1", "h2", "h3", "h4", "h5", "h6", "center", "blockquote", "dt", "dd", "caption", "section", "article":
		return true
	}
	return false
}

func (p *parser) hide(name []byte) {
	if p.hidden.depth == 0 {
		p.hidden = element{string(name), 1}
	}
}

// breakPage starts a new page, unless the current one is still empty.
func (p *parser) breakPage() {
	if !p.table.inCell {
		p.endRow()
	}
	if n := len(p.lines); n > 0 && p.lines[n-1].Page == p.page {
		p.page++
	}
}

// endBlock ends a paragraph. Within a cell, the row decides later what the break means.
func (p *parser) endBlock() {
	if p.table.inCell {
		p.text = append(p.text, '\n')
		return
	}
	if len(p.text) == 0 {
		return
	}
	for text := range strings.SplitSeq(string(p.text), "\n") {
		if p.preformatted {
			p.addLine(layout.FixedWidth(text))
		} else {
			p.addLine(layout.Line{Text: layout.Squeeze(text)})
		}
	}
	p.text = p.text[:0]
}

func (p *parser) addLine(line layout.Line) {
	if line.Text == "" {
		return
	}
	line.Page = p.page
	p.xbrl.place(len(p.lines))
	p.lines = append(p.lines, line)
}
