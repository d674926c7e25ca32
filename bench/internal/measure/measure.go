// Package measure is what the benchmarks share: their folders, their peers' Python, timing and tables.
package measure

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Folders are where a benchmark reads and writes. Main fills them in from the flags.
type Folders struct {
	// Data has the real filings and questions.
	Data string
	// Work keeps peers, stores and libraries for the next run.
	Work string
}

// A Part is one table of a benchmark.
type Part struct {
	Name string
	Run  func(context.Context) error
}

// Main parses the flags, the caller's too, and runs the parts that -parts names, or all of them.
func Main(name string, folders *Folders, parts ...Part) {
	if len(os.Args) > 1 && os.Args[1] == launchArgument {
		os.Exit(launch(os.Args[2:]))
	}
	var names []string
	for _, part := range parts {
		names = append(names, part.Name)
	}
	cache, _ := os.UserCacheDir() // without one, the work folder is relative
	flag.StringVar(&folders.Data, "data", filepath.Join("..", "shared", "data"), "the `folder` with financebench/, pdf/ and edgar/")
	flag.StringVar(&folders.Work, "work", filepath.Join(cache, "tickmark", "bench-"+name), "the `folder` for peers and stores; delete it to start afresh")
	chosen := flag.String("parts", strings.Join(names, ","), "what to measure")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for want := range strings.SplitSeq(*chosen, ",") {
		err := fmt.Errorf("no such part; choose from %s", strings.Join(names, ", "))
		if i := slices.Index(names, want); i >= 0 {
			if err = os.MkdirAll(folders.Work, 0o700); err == nil {
				err = parts[i].Run(ctx)
			}
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", want, err)
			os.Exit(1)
		}
	}
}

// Medians runs every side in turn, for several rounds, and returns each side's median.
// Taking turns spreads a busy moment over all sides.
func Medians(rounds int, sides ...func() (time.Duration, error)) ([]time.Duration, error) {
	times := make([][]time.Duration, len(sides))
	for range rounds {
		for i, side := range sides {
			took, err := side()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	medians := make([]time.Duration, len(sides))
	for i := range sides {
		medians[i] = Median(times[i])
	}
	return medians, nil
}

// Median returns the middle one of some times or sizes, which it sorts.
func Median[T ~int64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}
