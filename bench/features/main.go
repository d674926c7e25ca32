// Command features times each feature through each interface that offers it, in a
// workspace of the usual size and in one ten times as large, on SQLite and on PostgreSQL.
//
//	go run ./bench/features [-parts sqlite,postgres] [-seed 1] [-only 'export|show'] [-cpu] [-profile FILE]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/pprof"

	"golang.org/x/sync/errgroup"

	"example.com/tickmark/bench/internal/measure"
	"example.com/tickmark/internal/postgresdb/postgrestest"
)

// A bench is the settings of one run.
type bench struct {
	measure.Folders
	seed          uint64
	scale, rounds int
	only          regexp.Regexp
	profile       string
	cpu           bool
}

func main() {
	var b bench
	flag.Uint64Var(&b.seed, "seed", 1, "what the filings, prices and questions are generated from")
	flag.IntVar(&b.scale, "scale", 10, "how many times larger the second workspace is")
	flag.IntVar(&b.rounds, "rounds", 3, "timed rounds, after one that warms up")
	flag.TextVar(&b.only, "only", regexp.MustCompile(""), "measure only the cells whose \"feature, interface\" matches this `pattern`")
	flag.StringVar(&b.profile, "profile", "", "write a CPU profile of one part to `file`, with each cell's samples tagged")
	flag.BoolVar(&b.cpu, "cpu", false, "report processor time, which a busy machine disturbs less, instead of elapsed time")
	measure.Main("features", &b.Folders, measure.Part{Name: "sqlite", Run: b.onSQLite}, measure.Part{Name: "postgres", Run: b.onPostgres})
}

func (b *bench) onSQLite(ctx context.Context) error { return b.run(ctx, "SQLite", [2]string{}) }

func (b *bench) onPostgres(ctx context.Context) error {
	cluster, err := postgrestest.Launch()
	if errors.Is(err, postgrestest.ErrNotInstalled) {
		fmt.Printf("\nPostgreSQL is skipped: %v.\n", err)
		return nil
	} else if err != nil {
		return err
	}
	defer cluster.Close()
	var databases [2]string
	for i := range databases {
		if databases[i], err = cluster.NewDatabase(ctx); err != nil {
			return err
		}
	}
	return b.run(ctx, "PostgreSQL", databases)
}

// run prints one store's table. The databases are the two workspaces' URLs, if they have any.
func (b *bench) run(ctx context.Context, store string, databases [2]string) error {
	binary, err := b.Research(ctx)
	if err != nil {
		return err
	}
	worlds := [2]*world{{scale: 1}, {scale: b.scale}}
	var building errgroup.Group
	for i, w := range worlds {
		w.binary, w.database = binary, databases[i]
		defer w.close()
		building.Go(func() error { return w.build(ctx, filepath.Join(b.Work, fmt.Sprint(store, "-", i)), b.seed) })
	}
	if err := building.Wait(); err != nil {
		return err
	}
	if b.profile != "" {
		file, err := os.Create(b.profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return b.table(ctx, store, worlds)
}
