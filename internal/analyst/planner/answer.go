package planner

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
)

const disclaimer = "*Written by the built-in planner, which follows rules and is no language model.*"

var farewell = words(`thanks?|thx|cheers|(?:good)?bye`)

// reply answers what needs no research: a greeting, or a question that names no company.
func (r *request) reply() string {
	const mostNamed = 12
	held := r.held
	var names []string
	for _, company := range held[:min(len(held), mostNamed)] {
		names = append(names, escape(company.Name))
	}
	if len(held) > mostNamed {
		names = append(names, "others")
	}
	holds := "The library holds no filings yet: add some with `research ingest` or `research fetch`."
	if len(held) > 0 {
		holds = sentence("The library holds filings of " + list(names))
	}
	switch {
	case r.smallTalk && newWording(r.Terms).has(farewell):
		return paragraphs("You're welcome.", disclaimer)
	case r.smallTalk:
		return paragraphs("Hello. Ask me about a company's reported figures, its share price and valuation, your holdings, or what its filings say.", holds, disclaimer)
	case len(r.subjects) > mostSubjects:
		return paragraphs("That is more companies than I can compare at once. Please ask about fewer.", disclaimer)
	}
	return paragraphs("Which company do you mean? Give its name or ticker.", holds, disclaimer)
}

// answer is the report, and what became of the request to save it.
func (r *request) answer(done work) string {
	saved := ""
	for _, result := range done.results {
		if result.Tool == saveTool && result.Failed {
			saved = sentence("The report was not saved: " + done.cause(result))
		} else if result.Tool == saveTool {
			saved = escape(result.Text)
		}
	}
	return paragraphs(r.body(done), saved, disclaimer)
}

// report is the answer as it is saved. The tool adds its sources.
func (r *request) report(done work) string {
	return paragraphs(r.body(done), disclaimer)
}

// A draft collects what belongs at the end of an answer while its parts are written.
type draft struct {
	style
	gaps []runtime.Evidence
	// hasValue reports that some value stands in the tables.
	hasValue bool
	// notes say how the question was taken. The evidence's own are added by the figure check.
	notes []string
}

// show writes a piece for a table, and keeps the reason if it is missing.
func (d *draft) show(e runtime.Evidence) string {
	if isGap(e) {
		d.gaps = append(d.gaps, e)
	} else {
		d.hasValue = true
	}
	return d.cited(e)
}

func (r *request) body(done work) string {
	d := &draft{style: r.style}
	figuresTable, figuresSummary := r.writeFigures(d, done)
	// Units that were asked for apply to the filings' figures, not to prices.
	d.style = style{}
	holdingsTables, holdingsSummary := r.writeHoldings(d, done)
	marketTables, marketSummary := r.writeMarket(d, done)
	passages := r.writePassages(d, done)
	if len(d.gaps) > 0 || !d.hasValue {
		d.gaps = append(d.gaps, lists.Filter(done.found(fetchTask), isGap)...)
	}
	advice := ""
	if r.market.advice {
		advice = "These are the facts. I give no recommendation: weighing them needs your judgment, or a language model (`--model`)."
	}
	order := ""
	if r.market.order {
		order = "**No trade was placed.** I can't buy or sell anything: that is for you to do at your broker."
	}
	if tools := done.edited(); len(tools) > 0 {
		d.notes = append(d.notes, "**The call to "+list(tools)+" was edited before it ran, so what follows may answer another question.**")
	}
	if r.figures.peers {
		d.notes = append(d.notes, "I don't choose peers: name the companies to compare with.")
	}
	return paragraphs(
		order, strings.Join(slices.Concat([]string{r.reading(done)}, r.suggestions(), d.notes), " "), figuresTable, holdingsTables, marketTables,
		bullets(slices.Concat(figuresSummary, holdingsSummary, marketSummary)), advice, writeVoices(done), passages,
		titled("Not available", bullets(slices.Concat(d.missing(), r.failures(done)))),
		r.remedy(),
	)
}

// remedy says how to get the filings of the companies that were asked about and are not held.
func (r *request) remedy() string {
	var symbols []string
	for _, s := range lists.Filter(r.subjects, func(s subject) bool { return !s.held() && len(s.company.Tickers) > 0 }) {
		symbols = append(symbols, s.company.Tickers[0])
	}
	if len(symbols) == 0 || !r.figures.wanted() && !r.search.wanted {
		return ""
	}
	return "To add what is missing, run `research fetch " + strings.Join(symbols, " ") + "` online, or give the filings to `research ingest`."
}

// missing lists the gaps, those with one reason together.
func (d *draft) missing() []string {
	var lines []string
	for i, gap := range d.gaps {
		same := func(other runtime.Evidence) bool { return other.Text == gap.Text && other.Subject == gap.Subject }
		if slices.ContainsFunc(d.gaps[:i], same) {
			continue
		}
		var labels, periods []string
		for _, e := range lists.Filter(d.gaps, same) {
			labels, periods = lists.AppendNew(labels, prose(e.Label)), lists.AppendNew(periods, e.Period)
		}
		if len(periods) > 1 && !slices.ContainsFunc(periods, func(p string) bool { return !strings.HasPrefix(p, "latest ") }) {
			periods = nil // with nothing held to count from, they have no names
		}
		what := strings.Join(lists.Filter([]string{gap.Subject, list(labels), list(periods)}, func(part string) bool { return part != "" }), ", ")
		lines = append(lines, escape(strings.TrimPrefix(what+": ", ": ")+strings.TrimRight(gap.Text, "."))+runtime.Mark(gap.ID)+".")
	}
	return lines
}

// failures lists the tools that failed or were not there.
func (r *request) failures(done work) []string {
	var lines []string
	for _, result := range done.results {
		// A name that is no metric was only worth a try.
		_, rejected := done.rejections[result.Call]
		tried := r.figures.caption != "" && done.madeFor(result.Call, figuresTask, retryTask, lookbackTask, likeTask) && !rejected
		if result.Failed && !tried && result.Tool != saveTool && result.Tool != todo.ToolName {
			lines = lists.AppendNew(lines, sentence(fmt.Sprintf("`%s` gave nothing: %s", result.Tool, done.cause(result))))
		}
	}
	for _, tool := range r.lacking {
		lines = append(lines, fmt.Sprintf("This agent has no `%s` tool.", tool))
	}
	return lines
}

// cause says why a call failed. What a rejected call's result says is for a model, not the reader.
func (w work) cause(result runtime.Result) string {
	decision, rejected := w.rejections[result.Call]
	switch {
	case !rejected:
		return escape(english.Clip(result.Text, longestQuote))
	case decision.Reason != "":
		return "it was rejected (“" + escape(decision.Reason) + "”)"
	}
	return "it was rejected"
}
