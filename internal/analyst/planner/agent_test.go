package planner_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/filings/edgar/edgartest"
	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/analyst/planner"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
)

// A desk asks the research agent questions, as the command line does.
type desk struct {
	*testing.T
	*workspace.Workspace
	options analyst.Options
}

func newDesk(t *testing.T, sample bool, settings map[string]string) *desk {
	for name, value := range map[string]string{"RESEARCH_OFFLINE": "1", "RESEARCH_EMBEDDER": "off", "RESEARCH_MODEL": "", "FINNHUB_API_KEY": ""} {
		t.Setenv(name, value)
	}
	for name, value := range settings {
		t.Setenv(name, value)
	}
	w, err := workspace.OpenAt(t.TempDir(), sample)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return &desk{T: t, Workspace: w}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start asks a question on a thread, with a new agent, as a new process would.
func (d *desk) start(thread, question string) runtime.Outcome {
	return must(must(analyst.ForQuestion(d.Context(), d.Workspace, thread, d.options)).Ask(d.Context(), thread, question))
}

// ask wants the run done, every figure traced, and the answer to have each of the parts.
func (d *desk) ask(thread, question string, parts ...string) string {
	d.Helper()
	return d.finished(d.start(thread, question), parts...)
}

func (d *desk) finished(outcome runtime.Outcome, parts ...string) string {
	d.Helper()
	if outcome.Status != runtime.Done || len(outcome.Unverified) > 0 {
		d.Errorf("%s (%s), unverified %v:\n%s", outcome.Status, outcome.Reason, outcome.Unverified, outcome.Answer)
	}
	for _, part := range append(parts, "no language model") {
		if !strings.Contains(outcome.Answer, part) {
			d.Errorf("no %q in:\n%s", part, outcome.Answer)
		}
	}
	return outcome.Answer
}

// decide answers the one request that a run waits on, and carries the run on.
func (d *desk) decide(thread string, paused runtime.Outcome, decision runtime.Decision) runtime.Outcome {
	d.Helper()
	if len(paused.Pending) != 1 {
		d.Fatalf("want one pending request, got %+v", paused)
	}
	decision.Approval = paused.Pending[0].ID
	must(runtime.Decide(d.Context(), must(d.Threads(d.Context())), decision))
	return must(runtime.Wait(must(analyst.ForResume(d.Context(), d.Workspace, thread, d.options)).Resume(d.Context(), thread)))
}

// wantPlan checks that the thread's plan is completed, and how each item starts.
func (d *desk) wantPlan(thread string, starts ...string) {
	d.Helper()
	plan := must(todo.Read(d.Context(), must(d.Threads(d.Context())), thread))
	if !slices.EqualFunc(plan.Items, starts, func(item todo.Item, start string) bool {
		return item.Status == todo.Completed && strings.HasPrefix(item.Content, start)
	}) {
		d.Errorf("want %q, got:\n%s", starts, plan)
	}
}

const microsoftQuestion = "Compare Microsoft's Q2 2024 revenue from SEC filings with its current stock performance."

func TestSampleQuestions(t *testing.T) {
	d := newDesk(t, true, nil)
	answer := d.ask("readme", microsoftQuestion, "$62,020 million [E", "quarter ended 2023-12-31", "up 18% [E", "$541.55 [E", "on 2025-10-29", "snapshot")
	if strings.Count(answer, "**Notes**") != 1 || strings.Contains(answer, "Caveats") {
		t.Errorf("want one list of notes in:\n%s", answer)
	}
	d.wantPlan("readme", "Get figures", "Get market data", "Put the findings")

	d.ask("sell", "Given the current market and price, should I sell my Tesla stock?", "you hold 40 shares", "$320.11 [E", "gain or loss is $2,354.40", "management expects", "no recommendation")
	d.wantPlan("sell", "Look up the holdings", "Get market data", "Read the outlook", "Work out the gain or loss")

	d.ask("hello", "Hello!", "Apple Inc.")
	d.wantPlan("hello")

	for question, parts := range map[string][]string{
		"Compare revenue and net income of Nvidia and Tesla in their latest fiscal year": {"2024-01-29 to 2025-01-26 | $130,497 million", "2024-01-01 to 2024-12-31 | $97,690 million", "Net income, highest first: NVIDIA"},
		"Apple's FY2023 revenue vs Microsoft's FY2024 revenue":                           {"$383,285 million", "$245,122 million", "Apple Inc.: FY2023 has 53 weeks"},
		"How did Microsoft's operating margin change from FY2022 to FY2024?":             {"up 2.6 percentage points"},
		"How did Tesla's net income change between 2023 and 2024?":                       {"down 52.7%", "-$7,906 million"},
		"Nvidia's change in capex as a % of revenue in 2024":                             {"down 5.0 percentage points"},
		"Was Apple's or Microsoft's FY2024 revenue higher, and by how much?":             {"$145,913 million"},
		"Microsoft's Q2 revenue since FY2023":                                            {"$52,747 million", "$62,020 million", "$69,632 million"},
		"Microsoft's average Q2 revenue after FY2023":                                    {"was $65,826 million"},
		"Apple's revenue in the 2023 holiday quarter":                                    {"$119,575 million"},
		"Nvidia's revenue CAGR since FY2022":                                             {"growth of revenue was 69.3%"},
		"How many times larger is Microsoft's FY2024 revenue than Apple's?":              {"Apple Inc., FY2024: revenue as a multiple of that of Microsoft Corporation was 1.60x"},
		"Ratio of Microsoft's revenue to Apple's revenue in FY2024":                      {"was 0.63x"},
		"By what factor did Nvidia's revenue grow from FY2022 to FY2025?":                {"was 4.85x"},
		"What percent larger is Apple's FY2024 revenue than Microsoft's?":                {"above that of Microsoft Corporation by 59.5%"},
		"How much smaller is Microsoft's FY2024 revenue than Apple's, in percent?":       {"below that of Apple Inc. by 37.3%"},
		"How many times larger is Apple's FY2024 capex than its financing cash flow?":    {"I can't work out the multiple"},
		"Nvidia 3-year revenue CAGR":                                                     {"69.3%"},
		"Average capex as a % of revenue at Apple, FY2022-FY2024, to two decimals":       {"was 2.66%"},
		"Combined FY2024 revenue of Apple and Microsoft in billions":                     {"$636.157 billion"},
		"In which year was Apple's revenue highest?":                                     {"highest in FY2022, at $394,328 million"},
		"What is Apple's FY2024 DPO? DPO is defined as 365 * accounts payable / COGS.":   {"comes to 119.7 days"},
		"What is Tesla's FY2024 ROA? ROA = net income / average total assets":            {"6.2%", "comes to 0.06"},
		"Show Tesla's income statement for 2024":                                         {"| Gross profit | $17,450 million"},
		"Is Microsoft overvalued compared to Apple?":                                     {"P/E is 43.41x", "P/E is 40.31x", "Enterprise value"},
		"When was my last trade in Nvidia?":                                              {"the last trade was on 2025-02-21, when you sold 10 shares"},
		"What is my portfolio worth?":                                                    {"$37,099.40", "| Apple Inc. | 25 shares"},
		"What is my biggest holding?":                                                    {"highest value: Tesla, Inc. $12,804.40"},
		"Sell all my Tesla shares":                                                       {"No trade was placed", "you hold 40 shares"},
		"What was Apple's revenue two years ago?":                                        {"$394,328 million", "not from today"},
		"What was Apple's share price 3 months ago?":                                     {"the shares closed at", "on 2025-07-2"},
		"Why did Apple's revenue fall in FY2024?":                                        {"takes it that the figure fell, but against a year before it rose"},
		"Microsoft's revenue in December 2023":                                           {"no single month", "$62,020 million"},
		"What was Apple's stock price at the end of June 2025?":                          {"last close held for that period was $201.56 [E", "on 2025-06-25"},
		"What was Microsoft's market cap in 2022?":                                       {"I can't give them for 2022"},
		"What percent of my portfolio is Nvidia?":                                        {"weight in the portfolio is 18.1%"},
		"What are Nvidia's main risks?":                                                  {"export controls", "needs a language model"},
		"What was revenue in 2024?":                                                      {"Which company"},
	} {
		d.ask(runtime.NewID(), question, parts...)
	}
}

func TestWhatIsMissingIsSaidAndNotReplaced(t *testing.T) {
	d := newDesk(t, true, nil)
	for question, parts := range map[string][]string{
		"What was Netflix's revenue in 2024?":             {"No document of Netflix is held"},
		"What was Zorblax revenue in 2024?":               {"No document of Zorblax is held"},
		"Netflix's revenue in the last four quarters":     {"Netflix, revenue: No document"},
		"Microsoft revenue in FY2015":                     {"FY2015", "is not held"},
		"What risks does Zorblax list?":                   {"no passage"},
		"What is the weather in Paris?":                   {"no passage"},
		"Average net margin of Tesla from 2020 to 2021":   {"is not held"},
		"Microsoft's Azure revenue in Q2 2024 | *or* so?": {"I can't match"},
	} {
		if answer := d.ask(runtime.NewID(), question, parts...); strings.Contains(answer, "| Company |") {
			t.Errorf("%s: figures were given:\n%s", question, answer)
		}
	}
	d.ask("partly", "Compare the revenue of Apple and Zorblax in FY2024", "$391,035 million", "No document of Zorblax is held")
	d.ask("average", "Tesla's average revenue from 2021 to 2024", "I can't work out the average")
}

func TestFollowUpsOutliveCompactions(t *testing.T) {
	d := newDesk(t, true, nil)
	d.ask("t", "What was Microsoft's revenue in FY2024?", "$245,122 million")
	d.ask("t", "and Apple?", "$391,035 million")
	d.ask("t", "what about 2023?", "$383,285 million")
	d.ask("t", "and net income?", "$96,995 million")
	d.ask("t", "compare with Microsoft", "$96,995 million", "$72,361 million")
	events := must(must(d.Threads(t.Context())).Events(t.Context(), "t", 1))
	if !slices.ContainsFunc(events, func(e runtime.Event) bool { return e.Type == runtime.EventCompaction }) {
		t.Error("the thread was never compacted")
	}
}

func TestSaving(t *testing.T) {
	d := newDesk(t, true, nil)
	const question = "Get Tesla's 2024 revenue and save it to tesla.md"
	d.finished(d.decide("no", d.start("no", question), runtime.Decision{Reason: "not now"}), "$97,690 million", "was not saved: it was rejected (“not now”).")
	d.wantPlan("no", "Get figures", "Put the findings")
	paused := d.start("yes", question)
	if request := string(must(json.Marshal(paused.Pending))); strings.Contains(request, "unverified") {
		t.Error(request)
	}
	d.finished(d.decide("yes", paused, runtime.Decision{Approved: true}), "Saved as reports/tesla.md")
	if report := string(must(os.ReadFile(d.Path("reports", "tesla.md")))); !strings.Contains(report, "$97,690 million [E") || !strings.Contains(report, "tsla-10-k") {
		t.Error(report)
	}
}

func TestARejectedStepIsNotTicked(t *testing.T) {
	d := newDesk(t, true, nil)
	d.options.Gates = []string{"live_finance_researcher"}
	answer := d.finished(d.decide("t", d.start("t", microsoftQuestion), runtime.Decision{}), "$62,020 million", "gave nothing: it was rejected.")
	if strings.Contains(answer, "Do not ask") {
		t.Errorf("words meant for a model are shown:\n%s", answer)
	}
	d.wantPlan("t", "Get figures", "Put the findings")
}

func TestAnEditedCallIsOwnedUpTo(t *testing.T) {
	d := newDesk(t, true, nil)
	d.options.Gates = []string{"get_figures"}
	edit := json.RawMessage(`{"companies":["MSFT"],"metrics":["revenue"],"periods":["FY2024"]}`)
	d.finished(d.decide("t", d.start("t", "Apple's revenue"), runtime.Decision{Approved: true, Edit: edit}), "$245,122 million", "`get_figures` was edited")
}

func TestAReviewedPlanIsFollowed(t *testing.T) {
	d := newDesk(t, true, nil)
	d.options.ReviewPlan = true
	d.finished(d.decide("no", d.start("no", microsoftQuestion), runtime.Decision{}), "not accepted")

	edit := must(json.Marshal(todo.Input{Todos: []todo.Step{
		{Content: "Get figures from the filings: only these", Status: todo.Pending},
		{Content: "Find when Microsoft bought Activision", Status: todo.Pending},
	}}))
	answer := d.finished(d.decide("edited", d.start("edited", microsoftQuestion), runtime.Decision{Approved: true, Edit: edit}), "$62,020 million", "October 13, 2023")
	if strings.Contains(answer, "$541.55") {
		t.Errorf("the removed item was carried out:\n%s", answer)
	}
}

func TestWhatIsNotHeldIsFetched(t *testing.T) {
	const facts = `{"cik":77,"entityName":"Zorblax Widgets Inc","facts":{"us-gaap":{"Revenues":{"units":{"USD":[
		{"start":"2024-01-01","end":"2024-12-31","val":512000000,"accn":"0000000077-25-000001","fy":2024,"fp":"FY","form":"10-K","filed":"2025-02-01"}]}}}}}`
	edgar := edgartest.New(t, edgartest.Filer{CIK: 77, Name: "Zorblax Widgets Inc", Tickers: []string{"ZBX"}, Facts: facts})
	d := newDesk(t, false, edgar.Settings())
	d.ask("new", "What was Zorblax's revenue in 2024?", "$512 million")
	d.wantPlan("new", "Fetch", "Get figures", "Put the findings")

	d.ask("old", "What was Zorblax's revenue in 2019?", "is not held")
	d.wantPlan("old", "Get figures", "Fetch", "Get the missing figures again", "Put the findings")
}

func (d *desk) ingestText(name, text string) {
	path := filepath.Join(d.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		d.Fatal(err)
	}
	d.ingest(path)
}

func TestNothingIsWorkedOutAcrossASplit(t *testing.T) {
	fact := func(year, filed int, value string) string {
		return fmt.Sprintf(`{"start":"%d-01-01","end":"%[1]d-12-31","val":%s,"accn":"0000000077-%02d-000001","fy":%d,"fp":"FY","form":"10-K","filed":"%d-02-01"}`, year, value, filed%100, filed-1, filed)
	}
	d := newDesk(t, false, nil)
	d.ingestText("facts.json", `{"cik":77,"entityName":"Zorblax Widgets Inc","facts":{"us-gaap":{"EarningsPerShareDiluted":{"units":{"USD/shares":[`+
		strings.Join([]string{fact(2022, 2024, "8"), fact(2023, 2024, "10"), fact(2023, 2025, "2.5"), fact(2024, 2025, "3")}, ",")+`]}}}}}`)
	for question, wrong := range map[string]string{
		"Zorblax EPS FY2022 vs FY2024":                     "62.5%",
		"Zorblax's average EPS from FY2022 to FY2024":      "$4.50",
		"In which year from 2022 to 2024 was EPS highest?": "was highest",
	} {
		if answer := d.ask(runtime.NewID(), question, "$8.00", "$3.00", "not on the same basis"); strings.Contains(answer, wrong) {
			t.Errorf("%s: %s in:\n%s", question, wrong, answer)
		}
	}
	d.ask("after", "Zorblax EPS FY2023 vs FY2024", "up 20.0%")
}

func TestASummaryIsMadeByCode(t *testing.T) {
	summary, err := planner.New(planner.Config{}).Generate(t.Context(), []*schema.Message{schema.SystemMessage("Summarize."), schema.UserMessage("What was Acme's revenue?")})
	if err != nil || !strings.Contains(summary.Content, "Acme's revenue") {
		t.Error(summary, err)
	}
}
