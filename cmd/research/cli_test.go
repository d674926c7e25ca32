package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/tickmark/runtime"
)

// A shell runs research as a user would: each command a new process, in one workspace.
type shell struct {
	*testing.T
	home     string
	dir      string // the working folder, if not the test's own
	settings map[string]string
}

func newShell(t *testing.T, settings map[string]string) *shell {
	return &shell{T: t, home: t.TempDir(), settings: settings}
}

func (s *shell) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), "research", args...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "RESEARCH_HOME=" + s.home, "RESEARCH_OFFLINE=1"}
	command.Dir = s.dir
	for name, value := range s.settings {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// run returns what a command printed, and fails the test on any other exit code.
func (s *shell) run(code int, args ...string) (stdout, stderr string) {
	s.Helper()
	var out, errs bytes.Buffer
	command := s.command(args...)
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); command.ProcessState.ExitCode() != code {
		s.Fatalf("research %q: want exit code %d, got %v\n%s%s", args, code, err, &out, &errs)
	}
	return out.String(), errs.String()
}

func (s *shell) events(code int, args ...string) []runtime.Event {
	s.Helper()
	out, _ := s.run(code, append(args, "--json")...)
	var events []runtime.Event
	for line := range strings.Lines(out) {
		events = append(events, decoded[runtime.Event](s.T, line))
	}
	return events
}

func (s *shell) outcome(code int, args ...string) runtime.Outcome {
	s.Helper()
	events := s.events(code, args...)
	return *events[len(events)-1].Outcome
}

// listed returns the array that a command prints with --json.
func listed[T any](s *shell, args ...string) []T {
	s.Helper()
	out, _ := s.run(0, append(args, "--json")...)
	return decoded[[]T](s.T, out)
}

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func (s *shell) says(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("no %q in:\n%s", part, text)
		}
	}
}
