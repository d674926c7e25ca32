// Command readers measures how fast files become documents: inline XBRL beside
// edgartools, PDFs beside pypdf and pdftotext, and both at ten times the size.
//
//	go run ./bench/readers [-data ../shared/data] [-parts growth,pdf,xbrl]
package main

import (
	"context"
	"fmt"
	"path/filepath"

	"example.com/tickmark/bench/internal/measure"
)

const rounds = 3

// A bench is the settings of one run.
type bench struct{ measure.Folders }

func main() {
	var b bench
	part := func(name string, run func(bench, context.Context) error) measure.Part {
		return measure.Part{Name: name, Run: func(ctx context.Context) error { return run(b, ctx) }}
	}
	measure.Main("readers", &b.Folders, part("growth", bench.growth), part("pdf", bench.pdf), part("xbrl", bench.xbrl))
}

// The files of the data folder that are measured.
const (
	inlineXBRL = "edgar/filings/*-10-[kq]-202[45]-*.html"
	pdfs       = "pdf/*.pdf"
)

func (b bench) files(pattern string) ([]string, error) {
	paths, err := filepath.Glob(filepath.Join(b.Data, pattern))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no %s", b.Data, pattern)
	}
	return paths, err
}
