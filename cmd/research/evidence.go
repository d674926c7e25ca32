package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/report"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
)

func init() {
	register(&cli.Command{
		Name: "evidence", Usage: "list a thread's evidence by todo, or trace one piece down to the filings", ArgsUsage: "THREAD [ID…]",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "page", Usage: "with an ID, show the whole page of its source"}},
		Action: inWorkspace(showEvidence),
	})
}

func showEvidence(c *cli.Context, w *workspace.Workspace) error {
	if !c.Args().Present() {
		return usageError("evidence needs a THREAD; see research threads")
	}
	asked := strings.Join(c.Args().Tail(), " ")
	ids := runtime.Citations(strings.ToUpper(asked))
	if len(ids) == 0 && (asked != "" || c.Bool("page")) {
		return usageError("%q is no evidence id, such as E3.1; %s lists them", asked, commandLine(c, "evidence", c.Args().First()))
	}
	if len(ids) == 0 {
		return listEvidence(c, w)
	}
	r, err := report.LoadFor(c.Context, w, c.Args().First(), ids...)
	if err != nil {
		return err
	}
	nodes := make([]*report.Node, len(ids))
	for i, id := range ids {
		if nodes[i], err = r.Trace(c.Context, id, c.Bool("page")); err != nil {
			return err
		}
	}
	if c.Bool("json") {
		return printJSON(os.Stdout, nodes)
	}
	out := bufio.NewWriter(os.Stdout)
	for i, node := range nodes {
		if i > 0 {
			fmt.Fprintln(out)
		}
		tree{out, painter(os.Stdout), map[string]bool{}}.print(node, "")
	}
	return out.Flush()
}

type listedEvidence struct {
	runtime.Evidence
	Question string `json:"question"`
	Todo     string `json:"todo"`
	Cited    bool   `json:"cited"`
}

func listEvidence(c *cli.Context, w *workspace.Workspace) error {
	r, err := report.Load(c.Context, w, c.Args().First())
	if err != nil {
		return err
	}
	cited := map[string]bool{}
	for _, e := range r.Cited(r.Sections...) {
		cited[e.ID] = true
	}
	var all []listedEvidence
	var text strings.Builder
	paint := painter(os.Stdout)
	for _, s := range r.Sections {
		fmt.Fprintln(&text, paint.Bold(terminal.Line(strings.Join(strings.Fields(s.Question), " "))))
		for _, item := range s.Todos {
			var listed []listedEvidence
			for _, id := range item.Evidence {
				e, _ := r.Evidence(id)
				listed = append(listed, listedEvidence{e, s.Question, item.Content, cited[id]})
			}
			all = append(all, listed...)
			fmt.Fprintf(&text, "\n%s %s\n%s", paint.Cyan(terminal.Line(item.Title())), paint.Dim(strings.ReplaceAll(string(item.Status), "_", " ")), evidenceRows(listed, paint))
		}
		fmt.Fprintln(&text)
	}
	if c.Bool("json") {
		return printJSON(os.Stdout, all)
	}
	fmt.Print(text.String())
	if len(all) == 0 {
		fmt.Fprintln(os.Stderr, "The thread gathered no evidence.")
	} else {
		fmt.Fprintln(os.Stderr, "* an answer rests on it. To trace one:", commandLine(c, "evidence", r.Thread, all[0].ID))
	}
	return nil
}

func evidenceRows(listed []listedEvidence, paint terminal.Paint) string {
	var rows [][]string
	for _, e := range listed {
		origin := cmp.Or(e.Source.String(), e.Text)
		switch {
		case e.Kind == runtime.KindGap:
			origin = e.Text
		case e.Formula != "":
			origin = "= " + e.Formula
		case e.Source.File != "":
			origin = report.Join(", ", runtime.Source{Page: e.Source.Page, Place: e.Source.Place}.String(), e.Source.File)
		}
		star := map[bool]string{true: "*", false: " "}[e.Cited]
		rows = append(rows, []string{star + " " + e.ID, terminal.Fit(report.Title(e.Evidence), 64), marked(report.Value(e.Evidence), e.Standing), origin})
	}
	var table, out strings.Builder
	_ = terminal.Table(&table, make([]string, 4), rows, 2) // a builder takes everything
	width, _ := screenSize(os.Stdout)
	for _, line := range strings.Split(table.String(), "\n")[1 : len(rows)+1] {
		if isScreen(os.Stdout) {
			line = terminal.Fit(line, width)
		}
		if !strings.HasPrefix(line, "*") {
			line = paint.Dim(line)
		}
		fmt.Fprintln(&out, line)
	}
	return out.String()
}

// marked adds to a value its standing, if that is less than verified.
func marked(value string, standing runtime.Standing) string {
	if value == "" || standing == "" || standing == runtime.Verified {
		return value
	}
	return value + " [" + string(standing) + "]"
}
