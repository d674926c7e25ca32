package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.com/tickmark/internal/teamdb"
)

// Reports lists the reports that the agent has saved or, given names, those of them that exist.
// It leaves out hidden files, which are drafts and replaced reports. No link leads out of the reports.
func (w *Workspace) Reports(ctx context.Context, only ...string) ([]teamdb.Report, error) {
	list := w.reportFiles
	if w.Shared() {
		stored, err := w.Stored(ctx)
		if err != nil {
			return nil, err
		}
		list = stored.Reports
	}
	reports, err := list(ctx, only...)
	return slices.DeleteFunc(reports, func(r teamdb.Report) bool { return strings.Contains("/"+r.Name, "/.") }), err
}

// ReadReport returns one of the [Workspace.Reports], or fs.ErrNotExist.
func (w *Workspace) ReadReport(ctx context.Context, name string) ([]byte, error) {
	if found, err := w.Reports(ctx, name); err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, fmt.Errorf("report %q: %w", name, fs.ErrNotExist)
	}
	if w.Shared() {
		stored, err := w.Stored(ctx)
		if err != nil {
			return nil, err
		}
		return stored.ReadReport(ctx, name)
	}
	folder, err := w.reportFolder()
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(folder, name)
}

func (w *Workspace) reportFiles(_ context.Context, names ...string) (reports []teamdb.Report, err error) {
	folder, err := w.reportFolder()
	if err == nil && len(names) == 0 {
		err = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
			names = append(names, name)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if info, absent := fs.Stat(folder, name); absent == nil && info.Mode().IsRegular() {
			reports = append(reports, teamdb.Report{Name: name, Size: info.Size(), Saved: info.ModTime()})
		}
	}
	return reports, nil
}

func (w *Workspace) reportFolder() (fs.FS, error) {
	root, err := shared(w, "reports", func() (*os.Root, error) {
		if err := os.MkdirAll(w.Path("reports"), 0o700); err != nil {
			return nil, err
		}
		return os.OpenRoot(w.Path("reports"))
	})
	if err != nil {
		return nil, err
	}
	return root.FS(), nil
}
