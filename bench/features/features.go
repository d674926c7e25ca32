package main

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const long = "a thread of 10 questions"

// features is the table. Its jobs are described at the usual size.
func (w *world) features() []feature {
	return slices.Concat(w.threadFeatures(), w.reportFeatures(), w.runFeatures(), w.marketFeatures(), w.libraryFeatures(), w.filingFeatures(), w.setUpFeatures())
}

func (w *world) threadFeatures() []feature {
	return []feature{
		{name: "threads", job: "100 threads", grows: true, want: "thread-1", ways: []way{library(w.listThreads), w.cli("threads"), w.http("GET threads")}},
		{name: "todos", job: "the last plan of " + long, want: "revenue", ways: []way{
			library(w.todos), w.cli("todos", longThread), w.http("GET threads/long?last=1"), w.mcp("get_todos", `{"thread":"long"}`),
		}},
		{name: "show", job: long, grows: true, prepare: w.copyOfLong, want: "Compare", ways: []way{library(w.show), w.cli("show", "{}"), w.http("GET threads/{}")}},
		{name: "page opens", job: "the last ten turns of " + long, prepare: w.copyOfLong, want: "Compare", ways: []way{w.http("GET threads/{}?last=10")}},
		{name: "page opens again", job: "the same", want: "Compare", ways: []way{w.http("GET threads/long?last=10")}},
		{name: "page catches up", job: "the last turn of " + long, want: "Compare", ways: []way{w.http("GET threads/long?last=1")}},
		{name: "event replay", job: long, grows: true, want: "run_finished", ways: []way{
			library(w.replay), w.cli("show", "--json", longThread), w.http("GET threads/long/events"),
		}},
		{name: "delete", job: long, grows: true, prepare: w.copyOfLong, ways: []way{library(w.deleteThread), w.cli("threads", "rm", "{}"), w.http("DELETE threads/{}")}},
		{name: "approvals", job: "10 requests", grows: true, want: "save_report", ways: []way{library(w.listApprovals), w.cli("approvals"), w.http("GET approvals")}},
	}
}

func (w *world) reportFeatures() []feature {
	exporting := func(format, want string) feature {
		return feature{name: "export " + format, job: long, grows: true, prepare: w.copyOfLong, want: want, ways: []way{
			library(w.exporter(format)), w.cli("export", "--format", format, "--out", "-", "{}"), w.http("GET threads/{}/export?format=" + format),
		}}
	}
	return []feature{
		{name: "evidence", job: "one figure of " + long, prepare: w.lastCitation, want: "Corp", ways: []way{
			library(w.trace), w.cli("evidence", longThread, "{}"), w.http("GET threads/long/evidence/{}"),
		}},
		exporting("md", "Compare"), exporting("html", "Compare"), exporting("xlsx", "xl/workbook.xml"),
		{name: "refresh", job: long, grows: true, want: "unchanged", ways: []way{library(w.refresh), w.cli("refresh", longThread)}},
		{name: "saved reports", job: "listing 20 of 100 kB", grows: true, want: firstReport, ways: []way{library(w.listReports), w.http("GET reports")}},
		{name: "saved report", job: "reading one", want: "The", ways: []way{library(w.readReport), w.http("GET reports/" + firstReport)}},
		{name: "share", job: "one report", want: "everyone", ways: []way{library(w.shareReport), w.http("PUT shares/report/" + firstReport + ` {"with":["everyone"]}`)}},
	}
}

func (w *world) runFeatures() []feature {
	question := w.question()
	asking := func(after string) []way {
		body := fmt.Sprintf(`{"thread":"{}","question":%q}`, question)
		return []way{library(w.asker(question)), w.cli("ask", "--thread", "{}", question), w.http("POST threads "+body, "GET threads/{}/events"+after), w.mcp("ask", body)}
	}
	var typed string
	for range 3 * w.scale {
		typed += w.question() + "\n"
	}
	unseen := fmt.Sprint("?after=", w.longLength)
	return []feature{
		{name: "ask", job: "two metrics of two companies", prepare: newName, want: " million", ways: asking("")},
		{name: "follow-up", job: "the same, after 10 questions", prepare: w.copyOfLong, want: " million", ways: asking(unseen)},
		{name: "chat", job: "3 questions", grows: true, prepare: newName, want: " million", ways: []way{w.typing(typed, "chat", "--thread", "{}")}},
		{name: "resume", job: "a run that met its limit, after 10 questions", prepare: w.stopped, want: " million", ways: []way{
			library(w.resume), w.cli("resume", "{}"), w.http("POST threads/{}/resume", "GET threads/{}/events"+unseen), w.mcp("resume", `{"thread":"{}"}`),
		}},
		{name: "approve", job: "saving a report, after 10 questions", prepare: w.pendingSave, want: "note.md", ways: []way{
			library(w.approve), w.cli("approve", "{}"), inProcess(viaHTTP, w.approveOverHTTP),
		}},
	}
}

func (w *world) marketFeatures() []feature {
	symbols, sheet := w.tickers(10), w.Path("trades.csv")
	last := w.directory[holdingCount*w.scale-1].Tickers[0]
	price := fmt.Sprintf(`{"query":"%s stock price"}`, last)
	valued := `{"companies":["` + strings.Join(w.tickers(2), `","`) + `"]}`
	var quoted []string
	for some := range slices.Chunk(symbols, 10) { // one call takes no more than 25
		quoted = append(quoted, `{"query":"price","topics":["price"],"companies":["`+strings.Join(some, `","`)+`"]}`)
	}
	return []feature{
		{name: "quote", job: "10 symbols", grows: true, storeless: true, want: symbols[len(symbols)-1], ways: []way{
			library(w.quoter(symbols)), w.cli(append([]string{"quote"}, symbols...)...), w.mcp("live_finance_researcher", quoted...),
		}},
		{name: "market research", job: "one company's price", storeless: true, want: last, ways: []way{
			w.tool("live_finance_researcher", price), w.cli("quote", last), w.mcp("live_finance_researcher", price),
		}},
		{name: "valuation", job: "2 companies", grows: true, want: "P/E", ways: []way{w.tool("get_valuation", valued), w.mcp("get_valuation", valued)}},
		{name: "portfolio import", job: "75 trades", grows: true, want: fmt.Sprint(holdingCount * w.scale), ways: []way{
			library(w.importHoldings), w.cli("portfolio", "import", sheet), w.http("POST accounts @" + sheet),
		}},
		{name: "portfolio show", job: "15 holdings", grows: true, want: last, ways: []way{library(w.valueHoldings), w.cli("portfolio", "show"), w.http("GET accounts/" + account)}},
		{name: "portfolio remove", job: "75 trades", grows: true, prepare: func(ctx context.Context) (string, error) { return w.importHoldings(ctx, "") }, ways: []way{
			library(w.removeHoldings), w.cli("portfolio", "remove", account), w.http("DELETE accounts/" + account),
		}},
	}
}

func (w *world) libraryFeatures() []feature {
	first, other, compared := w.directory[0].Tickers[0], w.directory[1], w.tickers(2)
	searching := func(query string) []way {
		arguments := fmt.Sprintf(`{"query":%q}`, query)
		return []way{w.tool("hybrid_search", arguments), w.cli("search", query), w.http("GET search?q=" + url.QueryEscape(query)), w.mcp("hybrid_search", arguments)}
	}
	figures := fmt.Sprintf(`{"companies":["%s"],"metrics":["revenue","gross_margin"],"periods":["FY2023","FY2024"]}`, strings.Join(compared, `","`))
	diff, read := fmt.Sprintf(`{"company":%q}`, first), fmt.Sprintf(`{"company":%q,"item":"7"}`, other.Tickers[0])
	outline, statement := fmt.Sprintf(`{"company":%q}`, other.Tickers[0]), fmt.Sprintf(`{"company":%q,"statement":"income"}`, first)
	page, segmented := fmt.Sprintf(`{"company":%q,"pages":"2"}`, other.Tickers[0]), w.directory[2].Tickers[0]
	breakdown := fmt.Sprintf(`{"company":%q,"by":"segment","periods":["last 3 years"]}`, segmented)
	return []feature{
		{name: "filings", job: "40 filings", grows: true, want: other.Name, ways: []way{library(w.listFilings), w.cli("filings"), w.http("GET documents")}},
		{name: "search", job: "one company's filings", want: other.Name, ways: searching(other.Name + " tariffs on suppliers")},
		{name: "search all", job: "40 filings", grows: true, want: "Corp", ways: searching("tariffs on suppliers")},
		{name: "read", job: "one Item", want: "Discussion", ways: []way{
			w.tool("read_filing", read), w.cli("read", "--company", other.Tickers[0], "--item", "7"), w.mcp("read_filing", read),
		}},
		{name: "read a page", job: "one page", prepare: w.latestFiling(other), want: "Risk Factors", ways: []way{
			w.tool("read_filing", page), w.cli("read", "--company", other.Tickers[0], "--pages", "2"), w.http("GET documents/{}?page=2"), w.mcp("read_filing", page),
		}},
		{name: "outline", job: "one filing", want: "Risk Factors", ways: []way{w.tool("outline_filing", outline), w.cli("read", "--company", other.Tickers[0]), w.mcp("outline_filing", outline)}},
		{name: "statement", job: "one company's income", want: "Revenue", ways: []way{
			w.tool("get_statement", statement), w.cli("figures", "--company", first, "--statement", "income"), w.mcp("get_statement", statement),
		}},
		{name: "figures", job: "2 companies, 2 metrics, 2 years", grows: true, want: "%", ways: []way{
			w.tool("get_figures", figures), w.cli("figures", "--company", strings.Join(compared, ","), "--metric", "revenue,gross_margin", "--period", "FY2023,FY2024"), w.mcp("get_figures", figures),
		}},
		{name: "breakdown", job: "5 segments, 3 years", grows: true, want: segment(segmentCount*w.scale - 1), ways: []way{
			w.tool("get_breakdown", breakdown), w.cli("figures", "--company", segmented, "--by", "segment", "--period", "last 3 years"), w.mcp("get_breakdown", breakdown),
		}},
		{name: "calculator", job: "the sum of 10 figures", grows: true, want: " million", ways: []way{
			w.tool("calculate", fmt.Sprintf(`{"expression":"sum(%s)"}`, strings.Join(w.revenues, ", "))),
		}},
		{name: "diff", job: "10 pages of risk factors", grows: true, want: "reworded", ways: []way{w.tool("diff_filings", diff), w.cli("diff", first), w.mcp("diff_filings", diff)}},
	}
}

// filingFeatures change the library.
func (w *world) filingFeatures() []feature {
	search, filer := "GET search?q="+w.directory[0].Tickers[0], w.directory[w.onEDGAR()]
	return []feature{
		{name: "ingest", job: "a filing of 40 pages, until it can be searched", grows: true, prepare: w.newFiling, want: "10-K", ways: []way{
			library(w.ingest), w.cli("ingest", "{}"), w.http("POST documents?name=new.htm @{}", search),
		}},
		{name: "filings set", job: "one filing's form", prepare: w.heldFiling, want: "20-F", ways: []way{library(w.correctFiling), w.cli("filings", "set", "--form", "20-F", "{}")}},
		{name: "filings rm", job: "a filing of 40 pages, and its index", grows: true, prepare: w.heldFiling, ways: []way{
			library(w.removeFiling), w.cli("filings", "rm", "{}"), w.http("DELETE documents/{}", search),
		}},
		{name: "fetch", job: "company facts and a filing of 40 pages", grows: true, paced: true, once: true, prepare: w.unfetched, want: fmt.Sprint("report-", lastYear+1-w.scale), ways: []way{
			library(w.fetcher(filer)), w.cli("fetch", "--form", "10-K", "--limit", fmt.Sprint(w.scale), filer.Tickers[0]),
		}},
	}
}

// setUpFeatures come last, as they change the team and replace files that the servers hold open.
func (w *world) setUpFeatures() []feature {
	indexing := feature{name: "index --rebuild", job: "40 filings", grows: true, once: true, want: "pages", ways: []way{library(w.reindexer(true)), w.cli("index", "--rebuild")}}
	if w.Shared() {
		indexing.name, indexing.prepare, indexing.ways = "index on a new machine", w.newMachine, []way{library(w.reindexer(false)), w.cli("index")}
	}
	return []feature{
		{name: "init", job: "one setting", storeless: true, want: "builtin", ways: []way{library(w.initialise), w.cli("init", "--model", "builtin")}},
		{name: "doctor", job: "40 filings", grows: true, prepare: w.unfetched, want: "answers to", ways: []way{library(w.doctor), w.cli("doctor")}},
		{name: "tokens add", job: "one person", prepare: newName, ways: []way{library(w.addToken), w.cli("tokens", "add", "{}")}},
		indexing,
	}
}

// tickers returns those of the first companies, of which there are count at the usual size.
func (w *world) tickers(count int) (symbols []string) {
	for _, company := range w.directory[:count*w.scale] {
		symbols = append(symbols, company.Tickers[0])
	}
	return symbols
}
