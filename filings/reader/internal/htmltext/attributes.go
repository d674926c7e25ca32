package htmltext

import (
	"bytes"
	"strconv"
	"strings"
)

// applyStyle acts on the two things in a block's style that matter: page breaks and hiding.
func (p *parser) applyStyle(name, raw []byte) {
	for i := bytes.IndexByte(raw, ':'); i >= 0; i = bytes.IndexByte(raw, ':') {
		property, value := raw[:i], bytes.TrimLeft(raw[i+1:], " \r\n")
		raw = value
		breaks := hasPrefixFold(value, "always") || hasPrefixFold(value, "page")
		switch {
		case breaks && hasSuffixFold(property, "break-after") && string(name) != "hr" && string(name) != "br" && string(name) != "p":
			p.breaking = element{string(name), 1}
		case breaks && (hasSuffixFold(property, "break-before") || hasSuffixFold(property, "break-after")):
			p.breakPage()
		case string(name) == "div" && hasPrefixFold(value, "none") && hasSuffixFold(property, "display"):
			p.hide(name)
		}
	}
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && text[0]|0x20 == prefix[0] && strings.EqualFold(string(text[:len(prefix)]), prefix)
}

func hasSuffixFold(text []byte, suffix string) bool {
	return len(text) >= len(suffix) && hasPrefixFold(text[len(text)-len(suffix):], suffix)
}

const maxSpan = 200

// span returns a cell's colspan or rowspan. It reads the raw tag, because
// decoding every cell's attributes would take longer than all else.
func span(raw []byte, attribute string) int {
	for i := bytes.IndexByte(raw, '='); i >= 0; i = bytes.IndexByte(raw, '=') {
		name, value := raw[:i], bytes.TrimLeft(raw[i+1:], `"' `)
		raw = value
		if hasSuffixFold(name, attribute) {
			digits := value[:len(value)-len(bytes.TrimLeft(value, "0123456789"))]
			n, _ := strconv.Atoi(string(digits))
			return min(max(n, 1), maxSpan)
		}
	}
	return 1
}
