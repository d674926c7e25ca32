package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"example.com/tickmark/internal/terminal"
)

// isScreen reports whether file is a terminal that can move its cursor.
func isScreen(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }

// painter styles text only for a screen, and never under NO_COLOR.
func painter(file *os.File) terminal.Paint {
	return terminal.Paint(isScreen(file) && os.Getenv("NO_COLOR") == "")
}

// screenSize returns the columns and rows of file, or a usual size if it has none.
func screenSize(file *os.File) (width, height int) {
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || width <= 0 {
		return 120, 40
	}
	return width, height
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// rendered returns Markdown for standard output: laid out for a terminal, and as it is for a file.
func rendered(markdown string) string {
	if !isTerminal(os.Stdout) {
		return terminal.Text(markdown) + "\n"
	}
	width, _ := screenSize(os.Stdout)
	return terminal.Markdown(markdown, width, painter(os.Stdout))
}

// printIndented wraps text that is already safe for a terminal.
func printIndented(out io.Writer, text string) {
	width, _ := screenSize(os.Stdout)
	for line := range strings.Lines(text) {
		for _, wrapped := range terminal.Wrap(strings.TrimSpace(line), min(width, 120)-4) {
			fmt.Fprintln(out, "  ", wrapped)
		}
	}
}

// fit makes anyone's text one line of at most width columns.
func fit(text string, width int) string {
	return terminal.Fit(terminal.Line(strings.Join(strings.Fields(text), " ")), width)
}
