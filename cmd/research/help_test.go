package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/tickmark/internal/version"
)

// everyCommand returns an invocation of each command and subcommand.
func everyCommand(above invocation) (all []invocation) {
	for _, command := range above.subcommands() {
		call := invocation{path: append(slices.Clip(above.path), command)}
		all = append(append(all, call), everyCommand(call)...)
	}
	return all
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	s := newShell(t, nil)
	overview, _ := s.run(0, "--help")
	for _, command := range commands {
		s.says(overview, "\n  "+command.Name+" ")
	}
	for _, call := range everyCommand(invocation{}) {
		page := helpPage{width: 80}
		page.command(call)
		s.says(page.String(), "Examples\n  "+strings.Join(call.names(), " "), "--json")
	}
}

func TestVersionIsTheChangelogsNewest(t *testing.T) {
	changelog, err := os.ReadFile("../../CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	s := newShell(t, nil)
	if newest := newestRelease(string(changelog)); newest != version.Number {
		t.Errorf("the changelog's newest release is %q, and the version %q", newest, version.Number)
	}
	if newest := newestRelease("# Changelog\n\n## Unreleased\n\n### Fixed\n\n## 0.2.0\n\n## 0.1.0\n"); newest != "0.2.0" {
		t.Errorf("below Unreleased, the newest release is %q", newest)
	}
	out, _ := s.run(0, "--version")
	s.says(out, "research "+version.Number+" (go")
}

func newestRelease(changelog string) string {
	for line := range strings.SplitSeq(changelog, "\n") {
		if heading, ok := strings.CutPrefix(line, "## "); ok && heading != "Unreleased" {
			return heading
		}
	}
	return ""
}
