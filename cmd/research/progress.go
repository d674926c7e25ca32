package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
)

// A progress shows a run as it goes. On a screen the checklist, the calls under
// way and the draft are redrawn in place; elsewhere each change is a line.
type progress struct {
	file   *os.File
	screen bool
	paint  terminal.Paint
	live   terminal.Live

	plan    todo.Plan
	running []runtime.ToolCall
	// tasks holds, by call, how far each subagent has come.
	tasks map[int]runtime.Progress
	// refused holds the calls that were not approved. Their results are worded for the model.
	refused map[int]bool
	draft   string
}

func newProgress(file *os.File) *progress {
	return &progress{file: file, screen: isScreen(file), paint: painter(file), live: terminal.Live{Out: file}, tasks: map[int]runtime.Progress{}, refused: map[int]bool{}}
}

func (p *progress) show(event runtime.Event) {
	width, height := screenSize(p.file)
	stay := p.take(event, width-1)
	if p.screen {
		p.live.Update(stay, p.current(width-1, height-1))
	} else if stay != nil {
		p.live.Update(stay, nil)
	}
}

// resume starts from the plan that a stopped run left.
func (p *progress) resume(plan todo.Plan) {
	width, _ := screenSize(p.file)
	p.live.Update(p.replan(plan, width-1), nil)
}

// close leaves the checklist on the screen as it ended.
func (p *progress) close() {
	if p.screen && len(p.plan.Items) > 0 {
		width, _ := screenSize(p.file)
		p.live.Update(append([]string{""}, checklist(p.plan.Items, p.paint, width-1)...), nil)
	} else {
		p.live.Update(nil, nil)
	}
}

// take notes an event, and returns the lines to print for good.
func (p *progress) take(event runtime.Event, width int) []string {
	switch event.Type {
	case runtime.EventTextDelta:
		p.draft += event.Text
	case runtime.EventWithdrawn:
		p.draft = ""
		return []string{p.paint.Dim(fit("↩ draft withdrawn: "+event.Text, width))}
	case runtime.EventReply:
		p.draft = ""
		for i, call := range event.Message.ToolCalls {
			p.running = append(p.running, runtime.ToolCall{Number: event.FirstCall + i, Tool: call.Function.Name, Arguments: call.Function.Arguments})
		}
	case runtime.EventToolStarted:
		p.finish(event.Call.Number)
		p.running = append(p.running, *event.Call) // these are the arguments that really run
	case runtime.EventToolResult:
		return p.resultLines(event.Result, width)
	case runtime.EventCompaction:
		return []string{p.paint.Dim(fmt.Sprintf("≡ %d earlier messages summarized", event.Compaction.Folded))}
	case runtime.EventChild:
		p.tasks[event.Child.Call] = event.Child.Progress
	case runtime.EventNotice:
		return []string{p.paint.Yellow("! " + terminal.Line(event.Text))}
	case runtime.EventState:
		if plan, ok := todo.FromEvent(event); ok {
			return p.replan(plan, width)
		}
	}
	return nil
}

// finish removes a call from those under way, and returns its arguments if it was there.
func (p *progress) finish(number int) (arguments string) {
	if at := slices.IndexFunc(p.running, func(call runtime.ToolCall) bool { return call.Number == number }); at >= 0 {
		arguments = p.running[at].Arguments
		p.running = slices.Delete(p.running, at, at+1)
	}
	return arguments
}

func (p *progress) resultLines(result *runtime.Result, width int) []string {
	call := p.callLine(result.Tool, p.finish(result.Call), width)
	switch {
	case p.refused[result.Call]:
		return []string{p.paint.Yellow("✗ ") + terminal.Line(result.Tool) + p.paint.Dim(" was not approved, and did not run")}
	case result.Failed:
		return []string{p.paint.Red("✗ ") + call, "  " + p.paint.Red(fit(result.Text, width-2))}
	case result.Tool == todo.ToolName:
		return nil // the checklist shows it
	}
	return []string{p.paint.Green("→ ") + call}
}

func (p *progress) callLine(tool, arguments string, width int) string {
	tool = fit(tool, width-4)
	if brief := briefArguments(arguments); brief != "" {
		return tool + " " + p.paint.Dim(fit(brief, width-3-terminal.Width(tool)))
	}
	return tool
}

func (p *progress) replan(plan todo.Plan, width int) []string {
	earlier := p.plan.Items
	if p.plan = plan; p.screen {
		return nil
	}
	return checklist(slices.DeleteFunc(slices.Clone(plan.Items), func(item todo.Item) bool {
		return slices.ContainsFunc(earlier, func(old todo.Item) bool { return old.Content == item.Content && old.Status == item.Status })
	}), p.paint, width)
}

// current returns the lines that are redrawn, the last ones if they don't all fit.
func (p *progress) current(width, height int) []string {
	var lines []string
	for _, call := range p.running {
		if task := p.tasks[call.Number]; task.Total > 0 {
			call.Tool += fmt.Sprintf(" %d/%d", task.Done, task.Total)
		}
		if call.Tool != todo.ToolName {
			lines = append(lines, p.paint.Yellow("… ")+p.callLine(call.Tool, call.Arguments, width))
		}
	}
	if len(p.plan.Items) > 0 {
		lines = append(append(lines, ""), checklist(p.plan.Items, p.paint, width)...)
	}
	if p.draft != "" {
		const shown = 6
		tail := strings.ToValidUTF8(p.draft[max(0, len(p.draft)-shown*width):], "")
		draft := terminal.Wrap(terminal.Text(tail), width-2)
		lines = append(lines, "", p.paint.Dim(fit("Draft, not yet checked:", width)))
		for _, line := range draft[max(0, len(draft)-shown):] {
			lines = append(lines, "  "+p.paint.Dim(terminal.Fit(line, width-2)))
		}
	}
	return lines[max(0, len(lines)-height):]
}

func checklist(items []todo.Item, paint terminal.Paint, width int) []string {
	var lines []string
	for _, item := range items {
		switch content := fit(item.Content, width-4); item.Status {
		case todo.Completed:
			lines = append(lines, paint.Green("[✓] ")+content)
		case todo.InProgress:
			lines = append(lines, paint.Yellow("[▸] ")+paint.Bold(content))
		default:
			lines = append(lines, "[ ] "+content)
		}
	}
	return lines
}
