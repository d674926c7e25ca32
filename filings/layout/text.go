package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Squeeze trims text and reduces each run of white space to one space.
// It drops control characters and those of no width.
func Squeeze(text string) string {
	if isSqueezed(text) {
		return text
	}
	out := make([]byte, 0, len(text))
	gap := false
	for _, r := range text {
		switch {
		case r > ' ' && r < 0x7f || !unicode.IsSpace(r) && !isInvisible(r):
			if gap && len(out) > 0 {
				out = append(out, ' ')
			}
			out, gap = utf8.AppendRune(out, r), false
		case unicode.IsSpace(r):
			gap = true
		}
	}
	return string(out)
}

func isSqueezed(text string) bool {
	previous := byte(' ')
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c >= 0x7f || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' ' || text == ""
}

func isInvisible(r rune) bool {
	return unicode.IsControl(r) || r == 0xad || r >= 0x200b && r <= 0x200f || r == 0x2060 || r == 0xfeff
}

// Plain returns a line's words without cell bars, rules or Markdown's marks.
func (l Line) Plain() string {
	text := l.Text
	if strings.ContainsAny(text, "|_*#=") {
		text = strings.Map(func(r rune) rune {
			if strings.ContainsRune("|_*#=", r) {
				return ' '
			}
			return r
		}, text)
	}
	return strings.Trim(Squeeze(text), "- ")
}

// Letters returns the lower-case letters and digits of text. Headings are
// compared in this form, since files break and join their words at random.
func Letters(text string) string {
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 'a' && c <= 'z' || c >= '0' && c <= '9':
			out = append(out, c)
		case c >= 'A' && c <= 'Z':
			out = append(out, c+'a'-'A')
		}
	}
	return string(out)
}

// Join returns the plain text of lines as one paragraph.
func Join(lines []Line) string {
	parts := make([]string, 0, len(lines))
	for _, line := range lines {
		if text := line.Plain(); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}
