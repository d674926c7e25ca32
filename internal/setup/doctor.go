package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/filings/edgar"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

// A Status is how a check came out.
type Status string

// The outcomes of a check. Only Failed means that something set up is broken.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Finding is the result of one check. Fix is empty if Detail already says what to do.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

const (
	// modelPatience leaves a local server time to load its model.
	modelPatience   = 2 * time.Minute
	servicePatience = 20 * time.Second
)

// Doctor checks the workspace and, all at once, each service that it is set up
// to use. The model that spec names is sent one short request.
func Doctor(ctx context.Context, w *workspace.Workspace, spec string) []Finding {
	d := doctor{w, spec}
	checks := []func(context.Context) []Finding{d.settings, d.model, d.webSearch, d.edgar, d.market, d.library}
	findings := make([][]Finding, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { findings[i] = check(ctx) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

type doctor struct {
	w    *workspace.Workspace
	spec string
}

func found(check string, status Status, detail, fix string) []Finding {
	return []Finding{{check, status, detail, fix}}
}

// failed puts the advice that ends an error, after its last semicolon, on a line of its own.
func failed(check string, err error, otherwise string) []Finding {
	if errors.Is(err, context.DeadlineExceeded) {
		return found(check, Failed, "it did not answer in time", otherwise)
	}
	message := err.Error()
	if problem, remedy, cut := strings.CutLast(message, "; "); cut && !strings.Contains(remedy, ")") {
		return found(check, Failed, problem, remedy)
	}
	return found(check, Failed, message, otherwise)
}

func (d doctor) offline(check string) []Finding {
	if d.w.Sample {
		return found(check, Skipped, "the sample uses no network", "")
	}
	return found(check, Skipped, "RESEARCH_OFFLINE is set", "")
}

func (d doctor) settings(context.Context) []Finding {
	const check = "settings"
	file := d.w.SettingsFile
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found(check, OK, "from the environment alone; there is no "+file, "")
	case err != nil:
		return found(check, Failed, err.Error(), "make the file readable by you")
	case goruntime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		return found(check, Warning, "other users may be able to read the keys in "+file, "run `research init`, which makes it private, or chmod 600 it")
	}
	return found(check, OK, file, "")
}

func (d doctor) model(ctx context.Context) []Finding {
	const check = "model"
	if d.spec == workspace.Builtin {
		findings := found(check, OK, "builtin: rules only, no language model", "")
		if hint := d.w.KeyHint(); hint != "" && !d.w.Sample {
			detail, fix, _ := strings.Cut(hint, "; ")
			findings = append(findings, Finding{"keys", Warning, detail, fix})
		}
		return findings
	}
	ctx, cancel := context.WithTimeout(ctx, modelPatience)
	defer cancel()
	chat, err := d.w.Model(ctx, d.spec)
	if err != nil {
		return failed(check, err, "run `research init`")
	}
	reply, err := chat.Generate(ctx, []*schema.Message{schema.UserMessage("Call the tool ping.")},
		model.WithTools([]*schema.ToolInfo{{Name: "ping", Desc: "Shows that you can call tools."}}), model.WithMaxTokens(1024))
	if err != nil {
		return failed(check, err, "try again, or choose another model with `research init`")
	}
	if len(reply.ToolCalls) == 0 {
		fix := "choose a model that can call tools"
		if strings.HasPrefix(chat.Spec(), "compat:") {
			fix += "; llama.cpp needs --jinja"
		}
		return found(check, Warning, chat.Spec()+" answers, but did not call a tool when told to", fix)
	}
	detail := chat.Spec() + " answers and calls tools"
	if !chat.Priced() {
		return found(check, OK, detail+"; its price is unknown", "for costs and --max-cost, add its price to models.json in the workspace")
	}
	return found(check, OK, fmt.Sprintf("%s; this check cost about $%.4f", detail, runtime.UsageOf(reply).Cost), "")
}

// webSearch checks the settings only, since each search is charged for.
func (d doctor) webSearch(ctx context.Context) []Finding {
	const check = "web search"
	tools, err := d.w.WebSearch(ctx, d.spec)
	switch {
	case err != nil:
		return failed(check, err, "set RESEARCH_WEB_SEARCH to on, off or gemini:NAME")
	case d.w.Offline():
		return d.offline(check)
	case len(tools) == 0:
		return found(check, Skipped, "off; RESEARCH_WEB_SEARCH=on and a Gemini key turn it on", "")
	}
	return found(check, OK, "on, through Gemini (not tried: each search is charged for)", "")
}

func (d doctor) edgar(ctx context.Context) []Finding {
	const check, identify = "EDGAR", `run ` + "`research init`" + `, or set SEC_USER_AGENT to a name and an email address, like "Acme Research jo@example.com"`
	identity := d.w.Setting("SEC_USER_AGENT")
	switch {
	case d.w.Sample:
		return d.offline(check)
	case identity == "":
		return found(check, Warning, "no identity is set, so filings cannot be fetched", identify)
	case edgar.CheckUserAgent(identity) != nil:
		return found(check, Failed, fmt.Sprintf("the SEC will not accept the identity %q", identity), identify)
	case d.w.Offline():
		return d.offline(check)
	}
	ctx, cancel := context.WithTimeout(ctx, servicePatience)
	defer cancel()
	fetcher, err := d.w.Fetcher(ctx)
	if err != nil {
		return found(check, Skipped, "the library does not open", "")
	}
	// A download, unlike the client's other calls, is never answered from its cache.
	switch _, err := fetcher.Client.Download(ctx, edgar.File{URL: "https://www.sec.gov/files/company_tickers.json"}); {
	case errors.Is(err, edgar.ErrUserAgent):
		return found(check, Failed, fmt.Sprintf("the SEC refused the identity %q", identity), identify)
	case err != nil:
		return failed(check, err, "check the network and RESEARCH_EDGAR_URL; a block for too many requests lifts after ten minutes")
	}
	return found(check, OK, "answers to "+identity, "")
}

func (d doctor) market(ctx context.Context) []Finding {
	const check = "market data"
	if d.w.Offline() {
		return d.offline(check)
	}
	sources, err := d.w.MarketSources()
	if err != nil {
		return failed(check, err, "correct that setting")
	}
	ctx, cancel := context.WithTimeout(ctx, servicePatience)
	defer cancel()
	quotes := market.Each(sources, func(source market.Source) market.Result { return source.Quotes(ctx, []string{"AAPL"})[0] })
	fixes := []string{
		"try again later; if Yahoo keeps refusing, set RESEARCH_YAHOO_USER_AGENT, or FINNHUB_API_KEY for a second source",
		"check FINNHUB_API_KEY, or remove it",
	}
	var findings []Finding
	for i, quote := range quotes {
		if quote.Err != nil {
			findings = append(findings, Finding{check, Failed, quote.Err.Error(), fixes[i]})
			continue
		}
		findings = append(findings, Finding{Check: check, Status: OK, Detail: quote.Source + " has a price for AAPL as of " + quote.Time.Format("2006-01-02 15:04 MST")})
	}
	return findings
}
