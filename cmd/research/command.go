package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
)

const (
	exitFailed     = 1
	exitUsage      = 2
	exitAwaiting   = 3
	exitIncomplete = 4
)

// errInterrupted ends a command that saves as it goes.
var errInterrupted = errors.New("interrupted: what was finished is kept, and the same command carries on from there")

func usageError(format string, args ...any) error {
	return cli.Exit(fmt.Sprintf(format, args...), exitUsage)
}

// inWorkspace makes an action that runs with the workspace open.
func inWorkspace(action func(c *cli.Context, w *workspace.Workspace) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		w, err := workspace.Open(c.Bool("sample"))
		if err != nil {
			return err
		}
		if err := w.UseDatabase(c.String("db")); err != nil {
			return usageError("%v", err)
		}
		return errors.Join(withListing(c, action(c, w)), w.Close())
	}
}

// withListing adds, to the error for a thread or approval that is not there, the command that lists those that are.
func withListing(c *cli.Context, err error) error {
	for _, kind := range []string{"thread", "approval"} {
		if errors.Is(err, runtime.ErrNotFound) && strings.HasPrefix(err.Error(), kind+" ") {
			return fmt.Errorf("%w; see %s", err, commandLine(c, kind+"s"))
		}
	}
	return err
}

// printJSON writes rows as an indented array, empty rather than null.
func printJSON[T any](w io.Writer, rows []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(append([]T{}, rows...))
}

// canPrompt reports whether a person is there to answer.
func canPrompt(c *cli.Context) bool {
	return !c.Bool("json") && isTerminal(os.Stdin) && isTerminal(os.Stderr)
}

// parsedFlag returns the zero value for a flag that was not given.
func parsedFlag[T any](c *cli.Context, name string, parse func(string) (T, error)) (value T, err error) {
	if c.IsSet(name) {
		if value, err = parse(c.String(name)); err != nil {
			err = usageError("--%s: %v", name, err)
		}
	}
	return value, err
}

// oneArgument returns the command's only argument. Listing is the command that shows the choices.
func oneArgument(c *cli.Context, listing string) (string, error) {
	if c.NArg() != 1 {
		return "", usageError("%s needs one %s; see %s", c.Command.Name, c.Command.ArgsUsage, listing)
	}
	return c.Args().First(), nil
}

// commandLine returns a command that can be pasted into a shell, for the same workspace.
func commandLine(c *cli.Context, command string, args ...string) string {
	words := []string{"research", command}
	if c.Bool("sample") {
		words = append(words, "--sample")
	}
	for _, arg := range args {
		if strings.Trim(strings.ToLower(arg), "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}
