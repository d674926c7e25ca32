package analyst

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
)

// destination says where a report would go, and whether one may be there already.
func destination(ctx context.Context, w *workspace.Workspace, name string) (place string, taken bool) {
	if !w.Shared() {
		_, err := os.Lstat(w.Path("reports", name))
		return w.Path("reports", name), err == nil
	}
	name = filepath.ToSlash(name)
	stored, err := w.Stored(ctx)
	if err == nil {
		taken, err = stored.HasReport(ctx, name)
	}
	return "reports/" + name + " in the team's database", taken || err != nil
}

// reportName returns a report's path within the reports folder.
func reportName(path string) (string, error) {
	name := filepath.Clean(strings.TrimPrefix(strings.TrimSpace(path), "reports/"))
	hidden := strings.HasPrefix(name, ".") || strings.Contains(name, string(filepath.Separator)+".")
	if !filepath.IsLocal(name) || hidden || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "", fmt.Errorf("%q is not a visible file inside the reports folder; use a name such as report.md", path)
	}
	return name, nil
}

// saveReport writes a report whole or not at all, and keeps any that it replaces.
func saveReport(folder string, in saveInput) (string, error) {
	name, err := reportName(in.Path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(folder) // no link leads out of it
	if err != nil {
		return "", err
	}
	defer root.Close()

	draft := ".draft-" + runtime.NewID()
	defer root.Remove(draft) //nolint:errcheck // after the rename there is nothing to remove
	if err := errors.Join(root.MkdirAll(filepath.Dir(name), 0o700), writeSynced(root, draft, in.Content)); err != nil {
		return "", err
	}
	// Saves take turns, or two of one name could each find nothing to keep.
	turn := flock.New(filepath.Join(folder, ".lock"), flock.SetPermissions(0o600))
	if err := turn.Lock(); err != nil {
		return "", err
	}
	defer turn.Close()
	kept, err := setAside(root, name)
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		return "", err
	}
	return savedAs(name, kept), nil
}

// saveShared is saveReport for a team's database.
func saveShared(ctx context.Context, w *workspace.Workspace, in saveInput) (string, error) {
	name, err := reportName(in.Path)
	if err != nil {
		return "", err
	}
	stored, err := w.Stored(ctx)
	if err != nil {
		return "", err
	}
	kept := asideName(name)
	replaced, err := stored.SaveReport(ctx, filepath.ToSlash(name), filepath.ToSlash(kept), in.Content)
	if err != nil {
		return "", err
	}
	if !replaced {
		kept = ""
	}
	return savedAs(name, kept), nil
}

func savedAs(name, kept string) string {
	if kept != "" {
		return fmt.Sprintf("Saved as reports/%s. The report that it overwrote is kept as reports/%s.", filepath.ToSlash(name), filepath.ToSlash(kept))
	}
	return "Saved as reports/" + filepath.ToSlash(name) + "."
}

// asideName returns where to keep a report that is being replaced.
func asideName(name string) string {
	// One word, so that an answer which names the file shows no figure.
	stamp := strings.Replace(time.Now().UTC().Format("at20060102T150405.000000Z-"), ".", "", 1)
	return filepath.Join(".replaced", stamp+filepath.Base(name))
}

func writeSynced(root *os.Root, name, content string) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// setAside moves an existing report out of the way, and returns where to, or "".
func setAside(root *os.Root, name string) (string, error) {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case info.IsDir():
		return "", fmt.Errorf("%q is a folder", name)
	}
	kept := asideName(name)
	return kept, errors.Join(root.MkdirAll(".replaced", 0o700), root.Rename(name, kept))
}
