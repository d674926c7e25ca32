package planner

import (
	"slices"
	"strings"
	"sync"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/internal/lists"
)

var markup = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "]", `\]`, "<", `\<`)
})

// escape keeps text from a question, a filing or a service as one line of plain text.
func escape(text string) string { return markup().Replace(strings.Join(strings.Fields(text), " ")) }

// table writes rows under a header, without the columns that are empty throughout.
func table(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	divider := slices.Repeat([]string{"---"}, len(header))
	var text strings.Builder
	for _, row := range slices.Concat([][]string{header, divider}, rows) {
		for column, cell := range row {
			if slices.ContainsFunc(rows, func(other []string) bool { return other[column] != "" }) {
				text.WriteString("| " + cell + " ")
			}
		}
		text.WriteString("|\n")
	}
	return strings.TrimSpace(text.String())
}

func bullets(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "- " + strings.Join(lines, "\n- ")
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(lists.Filter(parts, func(part string) bool { return part != "" }), "\n\n")
}

// titled puts a heading over a body, unless the body is empty.
func titled(title, body string) string {
	if body == "" {
		return ""
	}
	return "**" + title + "**\n\n" + body
}

// list joins items as "a, b and c".
func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// prose returns a label as it reads inside a sentence: "net income", but "EBITDA".
func prose(label string) string {
	// Only the metric table's labels are known not to start with a name.
	_, whole := metrics.Lookup(label)
	if _, start := metrics.Lookup(strings.Split(label, ",")[0]); whole || start {
		return (&metrics.Metric{Label: label}).Prose()
	}
	return label
}

// sentence ends text with one full stop.
func sentence(text string) string { return strings.TrimRight(text, ". ") + "." }
