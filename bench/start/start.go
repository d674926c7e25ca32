package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/tickmark/bench/internal/measure"
)

//go:embed start_peer.py
var peerScript string

const (
	rounds   = 9
	question = "Compare Microsoft's Q2 2024 revenue from SEC filings with its current stock performance."
)

// A side is one program, and what its runs took.
type side struct {
	name    string
	command []string
	// fresh gives every run an empty workspace.
	fresh bool

	first, whole  []time.Duration
	peak, private []int64
}

func start(ctx context.Context, folders measure.Folders) error {
	python, err := folders.Python(ctx, "langchain", "langgraph", "langgraph-checkpoint-sqlite")
	if err != nil {
		return err
	}
	versions, err := measure.Output(ctx, nil, python, "-c", peerScript, "versions")
	if err != nil {
		return err
	}
	research, err := folders.Research(ctx)
	if err != nil {
		return err
	}
	ask := []string{research, "ask", "--sample", question}
	sides := []*side{
		{name: "LangGraph: import, and build an agent on SqliteSaver", command: []string{python, "-c", peerScript}},
		{name: "`research --version`", command: []string{research, "--version"}},
		{name: "`research threads`", command: []string{research, "threads"}},
		{name: "`research ask --sample`", command: ask},
		{name: "`research ask --sample`, in a new workspace", command: ask, fresh: true},
	}
	if err := takeTurns(ctx, folders.Work, sides); err != nil {
		return err
	}
	measure.Table("From a process's start; "+strings.TrimSpace(string(versions)),
		"Program", "First output", "Faster by", "Exit", "Peak resident memory", "Of the peer's", "Peak private memory", "Of the peer's")
	peer := sides[0]
	for _, s := range sides {
		measure.Row(s.name, measure.Time(median(s.first)), measure.Ratio(median(peer.first), median(s.first)), measure.Time(median(s.whole)),
			measure.Megabytes(median(s.peak)), measure.Ratio(median(s.peak), median(peer.peak)),
			measure.Megabytes(median(s.private)), measure.Ratio(median(s.private), median(peer.private)))
	}
	return nil
}

// median leaves out the first run, which makes the stores and fills the file cache.
func median[T ~int64](runs []T) T { return measure.Median(runs[1:]) }

func takeTurns(ctx context.Context, work string, sides []*side) error {
	homes, err := os.MkdirTemp(work, "homes-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(homes)
	for round := range 1 + rounds {
		for i, s := range sides {
			for j, run := range []func(*exec.Cmd) error{s.timeRun, s.watchRun} {
				home := filepath.Join(homes, fmt.Sprint(i))
				if s.fresh {
					home += fmt.Sprint("-", round, "-", j)
				}
				command := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
				command.Env = []string{"HOME=" + home, "RESEARCH_HOME=" + home, "RESEARCH_OFFLINE=1"}
				if err := errors.Join(os.MkdirAll(home, 0o700), run(command)); err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
			}
		}
	}
	return nil
}

func (s *side) timeRun(command *exec.Cmd) error {
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	command.Stderr = command.Stdout
	began := time.Now()
	if err := command.Start(); err != nil {
		return err
	}
	head := make([]byte, 1)
	_, silent := io.ReadFull(output, head)
	first := time.Since(began)
	rest, err := io.ReadAll(output)
	if err := errors.Join(silent, err, command.Wait()); err != nil {
		return fmt.Errorf("%w\n%s%s", err, head, rest)
	}
	s.first, s.whole = append(s.first, first), append(s.whole, time.Since(began))
	s.peak = append(s.peak, measure.PeakMemory(command.ProcessState))
	return nil
}

// watchRun samples the memory that no file backs, which the kernel keeps no peak of. It needs Linux's /proc.
func (s *side) watchRun(command *exec.Cmd) error {
	if err := command.Start(); err != nil {
		return err
	}
	var peak int64
	for ; ; time.Sleep(200 * time.Microsecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		_, line, _ := strings.Cut(string(status), "RssAnon:")
		var kibibytes int64
		if _, err := fmt.Sscan(line, &kibibytes); err != nil {
			break // a process that has ended has no such line
		}
		peak = max(peak, kibibytes*1024)
	}
	s.private = append(s.private, peak)
	return command.Wait()
}
