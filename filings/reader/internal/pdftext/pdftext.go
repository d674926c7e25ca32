// Package pdftext takes the text out of PDF files with PDFium, which runs as
// WebAssembly without access to files or the network.
package pdftext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"example.com/tickmark/filings/layout"
)

// Errors that say why a file could not be opened.
var (
	ErrPassword = errors.New("the PDF is locked with a password; save an unlocked copy and read that")
	ErrDamaged  = errors.New("the file is damaged")
)

const (
	maxPages = 20_000
	// maxMemoryPages caps an instance at 1 GiB, in WebAssembly's pages of 64 KiB.
	maxMemoryPages = 1 << 14
	// pagesPerHelper is the least work that repays opening a file a second time.
	pagesPerHelper = 16
)

// slots has a place for each PDFium instance that may run at once.
var slots = make(chan struct{}, min(runtime.GOMAXPROCS(0), 4))

// engine compiles PDFium on first use. That takes seconds, so the machine code is cached on disk.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryPages)
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "tickmark", "pdfium")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), cap(slots)),
		MaxIdle:  cap(slots),
		MaxTotal: -1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(),
		Stdout: io.Discard, Stderr: io.Discard,
	})
})

// Pages returns the printed lines of each page. Where wanted is true of a page
// or of the one before it, its lines are rebuilt from the positions of its
// words, and have cells. A long file is shared among the instances that are idle.
func Pages(ctx context.Context, data []byte, wanted func([]layout.Line) bool) ([]Page, error) {
	select {
	case slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { <-slots }()
	first, err := open(ctx, data)
	if err != nil {
		return nil, err
	}
	defer first.Close()

	job := &job{pages: make([]Page, first.pages), wanted: wanted}
	var helpers sync.WaitGroup
	for job.readNext(ctx, first) {
		if first.pages-int(job.next.Load()) < pagesPerHelper {
			continue
		}
		select {
		case slots <- struct{}{}:
			helpers.Go(func() {
				defer func() { <-slots }()
				job.help(ctx, data)
			})
		default:
		}
	}
	helpers.Wait()
	if err := job.failure.Load(); err != nil {
		return nil, *err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return job.pages, first.placeSequels(job.pages)
}

// A job hands out one file's pages to the instances that have it open.
type job struct {
	pages   []Page
	wanted  func([]layout.Line) bool
	next    atomic.Int64
	failure atomic.Pointer[error]
}

// readNext reads one more page, and reports whether to go on.
func (j *job) readNext(ctx context.Context, f *file) bool {
	index := int(j.next.Add(1)) - 1
	if index >= len(j.pages) || ctx.Err() != nil || j.failure.Load() != nil {
		return false
	}
	page, err := f.page(index, j.wanted)
	if err != nil {
		j.failure.CompareAndSwap(nil, &err)
		return false
	}
	j.pages[index] = page
	return true
}

// help reads pages in a further instance. If that can't start, the first one reads them all.
func (j *job) help(ctx context.Context, data []byte) {
	f, err := open(ctx, data)
	if err != nil {
		return
	}
	defer f.Close()
	for j.readNext(ctx, f) {
	}
}

// A file is a PDF open in an instance of its own.
type file struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	pages    int
}

func open(ctx context.Context, data []byte) (*file, error) {
	pool, err := engine()
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	f := &file{Pdfium: instance}
	if err := f.load(data); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *file) load(data []byte) error {
	opened, err := f.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return ErrPassword
	} else if err != nil {
		return fmt.Errorf("%w: it starts as a PDF but cannot be opened as one", ErrDamaged)
	}
	f.document = opened.Document
	count, err := f.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.document})
	if err != nil || count.PageCount < 1 {
		return fmt.Errorf("%w: it has no pages", ErrDamaged)
	}
	if f.pages = count.PageCount; f.pages > maxPages {
		return fmt.Errorf("the PDF has %d pages, and the limit is %d", f.pages, maxPages)
	}
	return nil
}
