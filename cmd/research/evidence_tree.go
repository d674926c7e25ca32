package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"example.com/tickmark/internal/report"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/runtime"
)

// A tree prints evidence above what it came from, and each note once.
type tree struct {
	out   io.Writer
	paint terminal.Paint
	noted map[string]bool
}

func (t tree) print(node *report.Node, indent string) {
	paint := t.paint
	head := paint.Cyan(node.ID) + "  " + report.Join(": ", terminal.Line(report.Title(node.Evidence)), paint.Bold(terminal.Line(report.Value(node.Evidence))))
	if node.Repeated {
		fmt.Fprintln(t.out, head, paint.Dim("(see above)"))
		return
	}
	fmt.Fprintln(t.out, head)
	body := indent + map[bool]string{true: "│  ", false: "   "}[len(node.From) > 0]
	for _, line := range t.details(node, terminal.Width(body)) {
		fmt.Fprintln(t.out, paint.Dim(body)+line)
	}
	for i, input := range node.From {
		branch, below := "├─ ", "│  "
		if i == len(node.From)-1 {
			branch, below = "└─ ", "   "
		}
		fmt.Fprint(t.out, paint.Dim(indent+branch))
		t.print(input, indent+below)
	}
}

func (t tree) details(node *report.Node, indent int) (lines []string) {
	width, _ := screenSize(os.Stdout)
	width = max(width-indent-3, 40)
	say := func(style func(string) string, text string) {
		if text != "" {
			for _, line := range terminal.Wrap(terminal.Text(text), width) {
				lines = append(lines, style(line))
			}
		}
	}
	plain := func(text string) string { return text }
	say(t.paint.Dim, report.Join(" · ", string(node.Standing), report.Dates(node.Evidence)))
	if node.Formula != "" && node.Kind != runtime.KindGap {
		say(plain, "= "+node.Formula+"\n= "+node.Working)
	} else if node.Excerpt == nil || len(node.Excerpt.Lines) == 0 {
		say(plain, node.Text)
	}
	say(plain, report.Join("\n", node.Source.String(), node.Source.URL))
	if node.Excerpt != nil {
		lines = append(lines, t.excerpt(node.Excerpt, width)...)
		say(t.paint.Yellow, node.Excerpt.Note)
	}
	for _, note := range slices.DeleteFunc(slices.Clone(node.Notes), func(note string) bool { return t.noted[note] }) {
		t.noted[note] = true
		say(t.paint.Yellow, "Note: "+note)
	}
	return lines
}

func (t tree) excerpt(excerpt *report.Excerpt, width int) (lines []string) {
	for _, line := range excerpt.Lines {
		if line.AfterGap {
			lines = append(lines, t.paint.Dim("  …"))
		}
		text := line.Highlighted(terminal.Text, func(value, _ string) string { return t.paint.Bold(t.paint.Green(value)) })
		for _, part := range terminal.Wrap(text, width) {
			lines = append(lines, map[bool]string{true: "▶ ", false: "  "}[line.Cited]+part)
		}
	}
	return lines
}
