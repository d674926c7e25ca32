package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/tools/hybridsearch"
)

// How long a change to the library waits for the model and its vectors. A person sees a bar, and can interrupt it.
const (
	scriptPatience = 4 * time.Second
	personPatience = 20 * time.Second
)

func init() {
	register(&cli.Command{
		Name:  "index",
		Usage: "download the embedding model and finish embedding the library",
		Description: "Documents can be searched by their words as soon as they are added. This adds search by " +
			"meaning, the latest documents first. Stop it at any time: it carries on from there.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "status", Usage: "only say how much is embedded"},
			&cli.BoolFlag{Name: "rerank", Usage: "download the reranking model too"},
			&cli.BoolFlag{Name: "rebuild", Usage: "discard the index and start afresh"},
		},
		Action: inWorkspace(buildIndex),
	})
}

func buildIndex(c *cli.Context, w *workspace.Workspace) error {
	if c.Args().Present() || c.Bool("status") && c.Bool("rebuild") {
		return usageError("research index takes no arguments, and --status changes nothing; see research index --help")
	}
	if c.Bool("rebuild") {
		if err := w.DiscardIndex(); err != nil {
			return err
		}
	}
	index, err := w.Index(c.Context)
	if err != nil {
		return err
	}
	if err = syncIndex(c.Context, index); err == nil && !c.Bool("status") {
		err = embedLibrary(c.Context, w, index, c.Bool("rerank"))
	}
	if errors.Is(err, context.Canceled) {
		return errInterrupted
	} else if err != nil {
		return err
	}
	status, err := index.Status(c.Context)
	if err != nil {
		return err
	} else if c.Bool("json") {
		return printJSON(c.App.Writer, []hybridsearch.Status{status})
	}
	_, err = fmt.Fprintln(c.App.Writer, terminal.Line(status.String()))
	return err
}

func syncIndex(ctx context.Context, index *hybridsearch.Index) error {
	bar := terminal.NewProgress(os.Stderr, "Indexing")
	defer bar.Clear()
	return index.Sync(ctx, bar.Set)
}

func embedLibrary(ctx context.Context, w *workspace.Workspace, index *hybridsearch.Index, reranker bool) error {
	const megabyte = 1e6
	for _, model := range w.MissingModels(reranker) {
		bar := terminal.NewProgress(os.Stderr, "Downloading "+model.Repository+" (MB)")
		err := w.DownloadModel(ctx, model, func(held int64) { bar.Set(int(held/megabyte), int(model.Size()/megabyte)) })
		if bar.Clear(); err != nil {
			return err
		}
	}
	if !w.Embeds() {
		return nil
	}
	bar := terminal.NewProgress(os.Stderr, "Embedding pages")
	defer bar.Clear()
	return index.Embed(ctx, bar.Set)
}

// updateIndex follows a change to the library. Nothing that goes wrong here
// undoes that change, and a later search or `research index` makes up for it.
func updateIndex(c *cli.Context, w *workspace.Workspace) {
	index, err := w.Index(c.Context)
	if err == nil {
		err = syncIndex(c.Context, index)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "The search index was not updated:", terminal.Line(err.Error()))
		return
	}
	if status, err := index.Status(c.Context); err != nil || status.Embedded == status.Pages || !w.Embeds() {
		return
	}
	patience := scriptPatience
	if canPrompt(c) {
		patience = personPatience
	}
	ctx, cancel := context.WithTimeout(c.Context, patience)
	defer cancel()
	switch err := embedLibrary(ctx, w, index, false); {
	case err == nil:
	case ctx.Err() != nil:
		status, _ := index.Status(context.WithoutCancel(ctx)) // it has just been read without an error
		advise(w, fmt.Sprintf("Search is ready, but ranks %d of %d pages by words alone", status.Pages-status.Embedded, status.Pages))
	default:
		advise(w, "Search is lexical only: "+err.Error())
	}
}

// advise says what holds dense search back, and how to get it.
func advise(w *workspace.Workspace, problem string) {
	if w.Embeds() {
		problem += ". `research index` adds search by meaning"
	}
	fmt.Fprintln(os.Stderr, painter(os.Stderr).Dim(terminal.Line(problem+".")))
}
