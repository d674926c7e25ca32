package terminal

import (
	"strings"

	"github.com/rivo/uniseg"

	"example.com/tickmark/internal/lazy"
)

var styleCodes = lazy.Regexp("\x1b\\[[0-9;]*m")

// Width returns how many columns text takes, its styling aside.
func Width(text string) int {
	if strings.Contains(text, "\x1b") {
		text = styleCodes().ReplaceAllString(text, "")
	}
	return uniseg.StringWidth(text)
}

// Fit cuts unstyled text to width columns, ending it with an ellipsis if need be.
func Fit(text string, width int) string {
	used, end, state := 0, 0, -1
	for rest := text; rest != ""; {
		var columns int
		_, rest, columns, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if used += columns; used > width {
			return text[:end] + "…"
		}
		if used < width {
			end = len(text) - len(rest)
		}
	}
	return text
}

// Wrap breaks text into lines of at most width columns, at spaces only.
func Wrap(text string, width int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line, used := "", 0
		for word := range strings.FieldsFuncSeq(paragraph, func(r rune) bool { return r == ' ' || r == '\t' }) {
			switch columns := Width(word); {
			case line == "":
				line, used = word, columns
			case used+1+columns > width:
				lines, line, used = append(lines, line), word, columns
			default:
				line, used = line+" "+word, used+1+columns
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func pad(text string, width int, right bool) string {
	padding := strings.Repeat(" ", max(0, width-Width(text)))
	if right {
		return padding + text
	}
	return text + padding
}
