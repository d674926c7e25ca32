package report_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/report"
	. "example.com/tickmark/internal/report/reporttest"
	"example.com/tickmark/runtime"
	"example.com/tickmark/runtime/runtimetest"
)

var (
	call = runtimetest.Call
	say  = runtimetest.Say
)

const growth = `{"companies":["MSFT"],"metrics":["revenue","revenue_growth"],"periods":["FY2024Q2"]}`

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestEachQuestionHasItsAnswerFiguresAndTodos(t *testing.T) {
	d := New(t, true)
	d.Ask("Revenue?",
		call("get_holdings", `{"companies":["TSLA"]}`),
		call("write_todos", `{"todos":[{"content":"Get revenue","status":"in_progress"}]}`, "get_figures", growth),
		call("write_todos", `{"todos":[{"content":"Get revenue","status":"completed"}]}`),
		say("Microsoft's revenue in FY2024Q2 was $69,632 million [E3.1]."),
		say("Microsoft's revenue in FY2024Q2 was $62.02 billion [E3.1]."))
	r := d.Ask("And then?", runtimetest.Fail(errors.New("the model is gone")))

	first, second := r.Sections[0], r.Sections[1]
	if len(first.Figures()) != 1 || first.Figures()[0].Evidence != "E3.1" || first.Caution() != "" || strings.Contains(first.Answer, "69,632") {
		t.Errorf("the first section is %+v", first)
	}
	if got := first.Todos; len(got) != 2 || !slices.Equal(got[0].Evidence, []string{"E3.1", "E3.2", "E3.3"}) || got[1].Title() != "Outside the plan" || got[1].Evidence[0] != "E1.1" {
		t.Errorf("the todos are %+v", got)
	}
	contains(t, second.Caution(), "no answer (failed", "the model is gone")
	if cited := r.Cited(r.Sections...); len(cited) != 1 || len(second.Todos) != 0 {
		t.Errorf("cited %v; the second plan is %v", cited, second.Todos)
	}
}

func TestAFailedFigureStaysFailedWhenItsEvidenceComesLater(t *testing.T) {
	d := New(t, true)
	d.Ask("Revenue?", Insist("Microsoft's revenue in FY2024Q2 was $62,020 million [E1.1].")...)
	r := d.Ask("Look it up.", call("get_figures", growth), say("Done."))
	if f := r.Sections[0].Figures()[0]; f.Standing != "" || f.Evidence != "" {
		t.Errorf("the figure is %+v", f)
	}
	contains(t, string(r.HTML(r.Sections[0])), `class="figure unverified"`, `class="mark unverified"`)
}

func TestALaterReportTracesOnlyTheNewAnswer(t *testing.T) {
	const answer = "Microsoft's revenue in FY2024Q2 was $62,020 million [E1.1]."
	d, traced := New(t, true), &report.Traced{}
	earlier := d.Ask("Revenue?", call("get_figures", growth), say(answer))
	earlier.Share(traced)
	report.TraceFigures(earlier.Sections)
	later := d.Ask("Again?", call("get_figures", growth), say(answer))
	later.Share(traced)
	if &later.Sections[0].Figures()[0] != &earlier.Sections[0].Figures()[0] {
		t.Error("the first answer was traced again")
	}
	alone := Must(report.Load(t.Context(), d.Workspace, ThreadID))(t)
	if got := later.Sections[1].Figures(); !slices.Equal(got, alone.Sections[1].Figures()) || &got[0] == &later.Sections[0].Figures()[0] {
		t.Errorf("the same words on more evidence have the figures %+v", got)
	}
}

func TestTraceGoesDownToTheRow(t *testing.T) {
	d := New(t, true)
	r := d.Ask("Growth?", call("get_figures", growth), say("Microsoft's revenue grew 17.6% [E1.3]."))
	node := Must(r.Trace(t.Context(), "E1.3", false))(t)
	if node.Working != "($62,020 million / $52,747 million - 1) * 100" || len(node.From) != 2 {
		t.Fatalf("the tree is %+v", node)
	}
	contains(t, string(node.From[1].Excerpt.HTML()), "In millions", "December 31, 2022", `title="E1.2">52,747</mark>`)
	if page := Must(r.Trace(t.Context(), "E1.1", true))(t).Excerpt; len(page.Lines) <= len(node.From[0].Excerpt.Lines) {
		t.Errorf("the whole page is %+v", page)
	}
	if _, err := r.Trace(t.Context(), "E9.9", false); !errors.Is(err, runtime.ErrNotFound) {
		t.Errorf("an unknown id gives %v", err)
	}

	if err := Must(d.Library(t.Context()))(t).Remove(t.Context(), node.From[0].Source.Document); err != nil {
		t.Fatal(err)
	}
	r = Must(report.Load(t.Context(), d.Workspace, ThreadID))(t)
	contains(t, Must(r.Trace(t.Context(), "E1.1", false))(t).Excerpt.Note, "no longer in the library")
}

func TestTheRowIsFoundByDigitsAndCaption(t *testing.T) {
	const text = "Sales rose to 1,200 units.\n(In thousands)\n2024 | 2023\nOther revenue | 1,200 | 7\nRevenue | $1,200 | $900\nLoss | (35) | (35)\nImpairment | — | 4\nDiluted | .42 | 0.40"
	d := New(t, false)
	header, _, err := Must(d.Library(t.Context()))(t).Add(t.Context(), &filings.Document{
		ID: "abc", File: "a.txt", Kind: filings.KindNotes, Pages: []filings.Page{{Line: 1, Text: "Cover"}, {Line: 2, Text: text}},
	})
	if err != nil {
		t.Fatal(err)
	}
	r := d.Ask("Hello", say("Hello."))
	for _, c := range []struct{ caption, value, want string }{
		{"Revenue", "1200000", "Revenue | $<1,200> | $900"},
		{"Loss", "-35000", "Loss | (35) | (35)"},
		{"Impairment", "0", "Impairment | — | 4"},
		{"us-gaap:EarningsPerShareDiluted", "0.42", "Diluted | <.42> | 0.40"},
		{"Revenue", "555", ""},
	} {
		e := runtime.Evidence{Kind: runtime.KindFact, Text: c.caption, Value: c.value, Source: runtime.Source{Document: header.ID, Place: "Item 8, line 3"}}
		excerpt, got := Must(r.Excerpt(t.Context(), e))(t), ""
		for _, line := range excerpt.Lines {
			if line.Cited {
				got += line.Highlighted(strings.Clone, func(value, _ string) string { return "<" + value + ">" })
			}
		}
		if got != c.want || (c.want == "") != (excerpt.Note != "") {
			t.Errorf("%s %s is shown at %q (%s), want %q", c.caption, c.value, got, excerpt.Note, c.want)
		}
	}
}

func TestAQuotedFigureIsMarkedInItsPassage(t *testing.T) {
	d := New(t, false)
	passage := runtime.Evidence{Kind: runtime.KindPassage, Standing: runtime.Quoted, Text: "Cloud sales grew 30% and\ncosts 12%."}
	d.Tools = append(d.Tools, Finding("find", passage))
	r := d.Ask("Cloud?", call("find", "{}"), say("Cloud sales grew 30% [E1.1]."))
	contains(t, string(Must(r.Trace(t.Context(), "E1.1", false))(t).Excerpt.HTML()), ">30%</mark>", "costs 12%.")
}

func TestFiguresAndCitationsLinkToEvidence(t *testing.T) {
	r := New(t, true).Ask("Growth?", call("get_figures", growth),
		say("# Microsoft\n\n| FY2024Q2 | Value |\n|---|---|\n| Revenue | **\\$62,020 million** [E1.1] |\n\nRevenue grew 17.6% [E1.3, E1.2]."))
	page := string(r.BodyHTML(r.Sections[0]))
	contains(t, page, "<h3>Microsoft</h3>", `<td align="right"><strong><a class="figure verified" href="#E1.1" data-evidence="E1.1"`,
		`<a class="cite" href="#E1.2"`, ">17.6%</a><a", "</a>.</p>", "Figures checked")
	if strings.ContainsAny(page, `[\`) || strings.Contains(page, "Sources") || strings.Contains(page, "Calculations") {
		t.Errorf("punctuation or lists are left in:\n%s", page)
	}
	contains(t, string(r.HTML(r.Sections[0])), "Sources", `class="cite bare"`)
}

func TestAFigureInCodeBesideAnEscapedPipeKeepsItsLink(t *testing.T) {
	r := New(t, true).Ask("Revenue?", call("get_figures", growth), say("| FY2024Q2 | Value |\n|---|---|\n| Revenue | `<b> \\| $62,020 million` [E1.1] |"))
	contains(t, string(r.BodyHTML(r.Sections[0])), `<code>&lt;b&gt; | <a class="figure verified" href="#E1.1"`, "$62,020 million</a></code>")
}

func TestAnAnswersMarkupStaysText(t *testing.T) {
	r := New(t, true).Ask("Revenue?", call("get_figures", growth),
		say("Microsoft's revenue in FY2024Q2 was `$62,020 million` [E1.1].\n\n<div onclick=x>\n\n&lt;b&gt; <i>a</i> &#x1b;&#x202e; `<u>\\_&amp;`\n\n"+
			"[c](javascript:x) ![d](https://example.com/?e&amp;f)\n\n[g]: https://example.com\n\n| h | i |\n|-|-|\n| `<s>\\|` |"))
	contains(t, string(r.BodyHTML(r.Sections[0])), `<code><a class="figure verified"`, "&lt;div onclick=x&gt;", "&lt;b&gt; &lt;i&gt;a&lt;/i&gt; \ufffd\ufffd",
		`<code>&lt;u&gt;\_&amp;amp;</code>`, "c (javascript:x)", `d (<a class="web" href="https://example.com/?e&amp;f"`, "[g]: <a", "<code>&lt;s&gt;|</code>")
}

func TestThePartsOfATrailingYearAreNotCharted(t *testing.T) {
	r := New(t, true).Ask("Compare.", call("get_figures", `{"companies":["MSFT"],"metrics":["revenue"],"periods":["TTM"]}`), say("See [E1.4]."))
	if e, _ := r.Evidence("E1.4"); len(e.Inputs) != 3 {
		t.Fatalf("the trailing year is %+v", e)
	}
	if charts := r.Charts(r.Sections[0]); len(charts) > 0 {
		t.Errorf("the charts are %+v", charts)
	}
}

func TestChartsCompareLikeWithLike(t *testing.T) {
	r := New(t, true).Ask("Compare.",
		call("get_figures", `{"companies":["MSFT","AAPL"],"metrics":["net_income","eps_diluted"],"periods":["FY2024"]}`,
			"get_figures", growth, "get_figures", `{"companies":["MSFT"],"metrics":["revenue"],"periods":["FY2024"]}`),
		say("See [E1.1, E1.2, E1.3, E1.4, E2.1, E2.3, E3.1]."))
	var got []string
	for _, chart := range r.Charts(r.Sections[0]) {
		for _, p := range chart.Points {
			got = append(got, fmt.Sprint(chart.Title, " ", p.Category, " ", p.Value.Shift(-6)))
		}
		contains(t, string(chart.SVG()), `data-evidence="`+chart.Points[0].Evidence.ID, "B</text>")
	}
	// Neither a year beside quarters, nor one company's share beside another's.
	want := []string{"Revenue FY2023Q2 52747", "Revenue FY2024Q2 62020", "Net income Apple Inc. 93736", "Net income Microsoft Corporation 88136"}
	if !slices.Equal(got, want) {
		t.Errorf("the charts show %q", got)
	}
}
