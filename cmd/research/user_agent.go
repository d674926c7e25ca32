package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/filings/edgar"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
)

// askUserAgent asks a person who is there for the contact that EDGAR requires, unless it is set, and keeps it.
func askUserAgent(c *cli.Context, w *workspace.Workspace) error {
	if !canAskUserAgent(c, w) {
		return nil
	}
	fmt.Fprintf(os.Stderr, "To fetch filings, the SEC asks who is calling. Your answer is sent to the SEC alone,\nand is kept in %s.\n", terminal.Line(w.SettingsFile))
	prompter := terminal.NewPrompter(os.Stdin, os.Stderr)
	for {
		answer, _ := prompter.Line(c.Context, "Name or organisation, and email address (Enter to skip): ")
		if answer == "" {
			return c.Err()
		}
		if edgar.CheckUserAgent(answer) == nil {
			return w.SaveSettings(map[string]string{"SEC_USER_AGENT": answer})
		}
		fmt.Fprintln(os.Stderr, "That has no email address. An example: Acme Research jo@example.com")
	}
}

func canAskUserAgent(c *cli.Context, w *workspace.Workspace) bool {
	return !w.Offline() && w.Setting("SEC_USER_AGENT") == "" && canPrompt(c)
}

// offerFetching asks for the User-Agent before a first question to an empty library, and never again.
func offerFetching(c *cli.Context, w *workspace.Workspace) error {
	marker := w.Path("asked-user-agent")
	if _, missing := os.Stat(marker); missing == nil || !canAskUserAgent(c, w) {
		return nil
	}
	documents, err := w.Library(c.Context)
	if err != nil {
		return err
	}
	if held, err := documents.Companies(c.Context); err != nil || len(held) > 0 {
		return err
	}
	if err := askUserAgent(c, w); err != nil {
		return err
	}
	return os.WriteFile(marker, nil, 0o600)
}
