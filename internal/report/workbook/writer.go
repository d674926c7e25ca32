package workbook

import (
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A writer puts sheets into a file.
type writer struct {
	*excelize.File
	styles map[look]int
}

// write streams a sheet, the one way in which excelize stores a formula together with its value.
func (w writer) write(s *sheet) error {
	no, yes, landscape, one, unlimited, margin := false, true, "landscape", 1, 0, 0.5
	_, err := w.NewSheet(s.name)
	err = errors.Join(err,
		w.SetSheetView(s.name, 0, &excelize.ViewOptions{ShowGridLines: &no}),
		w.SetSheetProps(s.name, &excelize.SheetPropsOptions{FitToPage: &yes}),
		w.SetPageLayout(s.name, &excelize.PageLayoutOptions{Orientation: &landscape, FitToWidth: &one, FitToHeight: &unlimited}),
		w.SetPageMargins(s.name, &excelize.PageLayoutMarginsOptions{Left: &margin, Right: &margin, Top: &margin, Bottom: &margin}),
		w.link(s))
	if err != nil {
		return err
	}
	stream, err := w.NewStreamWriter(s.name)
	if err != nil {
		return err
	}
	for column, width := range s.widths {
		err = errors.Join(err, stream.SetColWidth(column+1, column+1, width))
	}
	if s.listed {
		err = errors.Join(err, stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	}
	for at := 0; at < len(s.rows) && err == nil; at++ {
		err = w.writeRow(stream, s, at)
	}
	return errors.Join(err, stream.Flush())
}

func (w writer) link(s *sheet) (err error) {
	for row, cells := range s.rows {
		for column, c := range cells {
			if strings.Contains(c.link, "://") {
				err = errors.Join(err, w.SetCellHyperLink(s.name, address(column, row), c.link, "External"))
			} else if c.link != "" {
				err = errors.Join(err, w.SetCellHyperLink(s.name, address(column, row), c.link, "Location"))
			}
		}
	}
	return err
}

func (w writer) writeRow(stream *excelize.StreamWriter, s *sheet, row int) (err error) {
	values := make([]any, len(s.rows[row]))
	for column, c := range s.rows[row] {
		if c.number == nil && strings.IndexAny(c.text, "=+-@") == 0 && len(c.text) < 255 {
			c.look.format = "@" // so that it stays text even when edited
		}
		if _, known := w.styles[c.look]; !known {
			if w.styles[c.look], err = w.NewStyle(c.look.style()); err != nil {
				return err
			}
		}
		value := excelize.Cell{StyleID: w.styles[c.look]}
		if c.number != nil {
			value.Value, value.Formula = *c.number, c.formula
		} else if c.text != "" {
			value.Value = c.text
		}
		if values[column] = value; c.span > 0 {
			err = errors.Join(err, stream.MergeCell(address(column, row), address(column+c.span, row)))
		}
	}
	return errors.Join(err, stream.SetRow(address(0, row), values, excelize.RowOpts{Height: s.height(s.rows[row])}))
}
