package server

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"time"

	"example.com/tickmark/internal/server/team"
	"example.com/tickmark/internal/teamdb"
	"example.com/tickmark/internal/workspace"
)

func (s *Server) reportRoutes() []route {
	return []route{
		answering(http.StatusOK, "GET /api/reports listReports", "The reports that your runs saved and those shared with you, the latest first", s.listReports),
		plain("GET /api/reports/{name...} getReport", "A saved report, as it was written", s.sendReport, ownerParam).sending(anyFile),
	}
}

type reportRow struct {
	Name  string    `json:"name"`
	Owner string    `json:"owner"`
	Size  int64     `json:"size"`
	Saved time.Time `json:"saved"`
}

func rowOfReport(w *workspace.Workspace, r teamdb.Report) reportRow {
	return reportRow{r.Name, ownerOf(w), r.Size, r.Saved.UTC()}
}

func reportIn(ctx context.Context, w *workspace.Workspace, name string) (reportRow, error) {
	found, err := w.Reports(ctx, name)
	if len(found) == 0 {
		return reportRow{}, cmp.Or(err, notFound(team.Report, name))
	}
	return rowOfReport(w, found[0]), nil
}

func (s *Server) listReports(c *call) ([]reportRow, error) {
	reports, err := c.own.Reports(c.Context())
	if err != nil {
		return nil, err
	}
	rows := make([]reportRow, len(reports))
	for i, report := range reports {
		rows[i] = rowOfReport(c.own, report)
	}
	rows, err = withShared(s, c, team.Report, rows, reportIn)
	slices.SortStableFunc(rows, func(a, b reportRow) int { return b.Saved.Compare(a.Saved) })
	return rows, err
}

func (s *Server) sendReport(c *call) error {
	name := c.PathValue("name")
	w, err := s.reach(c, team.Report, name)
	if err != nil {
		return err
	}
	data, err := w.ReadReport(c.Context(), name)
	if errors.Is(err, fs.ErrNotExist) {
		return notFound(team.Report, name)
	} else if err == nil {
		c.download(path.Base(name), anyFile, data)
	}
	return err
}
