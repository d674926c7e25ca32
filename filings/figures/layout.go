package figures

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// ByCompany yields each company's rows. They have a cell for each of the same periods.
func ByCompany(rows []Row) iter.Seq[[]Row] {
	return func(yield func([]Row) bool) {
		for rest := rows; len(rest) > 0; {
			end := slices.IndexFunc(rest, func(row Row) bool { return row.Company != rest[0].Company })
			if end < 0 {
				end = len(rest)
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// Heading returns the name and the dates of one column of a company's rows.
func Heading(rows []Row, column int) (label, when string) {
	first := rows[0].Cells[column]
	for _, row := range rows {
		if cell := row.Cells[column]; first.Start == 0 && cell.Start != 0 {
			first = cell
		}
	}
	if first.End == 0 {
		return first.PeriodLabel, ""
	}
	return first.PeriodLabel, dates(first.Period)
}

// Footnotes returns the rows' notes and their sources, once each, a document's pages together.
func Footnotes(rows []Row) (notes, sources []string) {
	var documents []runtime.Source
	places, general := map[runtime.Source][]string{}, map[string]bool{}
	for _, row := range rows {
		for _, cell := range row.Cells {
			for _, note := range cell.Notes {
				if _, seen := general[note]; !seen {
					general[note] = saidOfAll(note, rows)
				}
				if name := cell.Company.Name; !general[note] && !strings.Contains(note, name) {
					note = name + ": " + note
				}
				notes = lists.AppendNew(notes, note)
			}
			if cell.Missing() {
				continue
			}
			for _, source := range cell.Sources() {
				place := source.Place
				if source.Page > 0 {
					place = fmt.Sprint("page ", source.Page)
				}
				source.Page, source.Place = 0, ""
				documents = lists.AppendNew(documents, source)
				places[source] = lists.AppendNew(places[source], place)
			}
		}
	}
	for _, document := range documents {
		const most = 3
		listed := places[document]
		if len(listed) > most {
			listed = append(listed[:1:1], "and elsewhere")
		}
		document.Place = strings.Join(listed, ", ")
		sources = append(sources, document.String())
	}
	return notes, sources
}

// saidOfAll reports whether a note holds for every company that has a value. If not, it must say whose it is.
func saidOfAll(note string, rows []Row) bool {
	for company := range ByCompany(rows) {
		valued, noted := false, false
		for _, row := range company {
			for _, cell := range row.Cells {
				valued, noted = valued || !cell.Missing(), noted || slices.Contains(cell.Notes, note)
			}
		}
		if valued && !noted {
			return false
		}
	}
	return true
}
