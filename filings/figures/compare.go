package figures

import (
	"fmt"
	"slices"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/internal/mismatch"
)

// noteMismatches names the differences in dates and currency between companies set side by side.
func noteMismatches(rows []Row) {
	type column struct {
		metric string
		at     int
	}
	columns := map[column][]*Figure{}
	for _, row := range rows {
		for at, cell := range row.Cells {
			if cell.End != 0 {
				columns[column{row.Metric, at}] = append(columns[column{row.Metric, at}], cell.Figure)
			}
		}
	}
	for _, all := range columns {
		figures := slices.DeleteFunc(slices.Clone(all), (*Figure).Missing)
		if len(figures) < 2 {
			continue
		}
		first := figures[0]
		compare := func(heading string, differs func(*Figure) bool, show func(*Figure) string) {
			if !slices.ContainsFunc(figures, differs) {
				return
			}
			var sides []string
			for _, f := range all { // the same words for every metric, so that the note is shown once
				if side := show(f); side != "" {
					sides = append(sides, f.Company.Name+" "+side)
				}
			}
			for _, f := range figures {
				f.note(mismatch.Note(heading, sides))
			}
		}
		compare(EndsDiffer, func(f *Figure) bool { return !fiscal.Near(f.End, first.End) },
			func(f *Figure) string { return f.End.String() })
		compare(LengthsDiffer, func(f *Figure) bool {
			return f.Start != 0 && first.Start != 0 && max(days(f)-days(first), days(first)-days(f)) > 4
		},
			func(f *Figure) string { return fmt.Sprint(days(f), " days") })
		compare(mismatch.Currencies, func(f *Figure) bool { return amount.Currency(f.Unit) != amount.Currency(first.Unit) },
			func(f *Figure) string { return amount.Currency(f.Unit) })
	}
}

func days(f *Figure) int { return int(f.End-f.Start) + 1 }
