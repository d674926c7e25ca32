package main

import (
	"context"
	"fmt"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"example.com/tickmark/bench/internal/measure"
)

// The interfaces, which are the table's columns.
const (
	viaLibrary = "Library"
	viaCLI     = "CLI"
	viaHTTP    = "HTTP"
	viaMCP     = "MCP"
)

var interfaces = []string{viaLibrary, viaCLI, viaHTTP, viaMCP}

// notOffered fills the cell of an interface that lacks a feature. A cell that -only leaves out is blank.
const notOffered = "–"

func (b *bench) table(ctx context.Context, store string, worlds [2]*world) error {
	measure.Table(fmt.Sprintf("Features on %s, in a workspace of %s → in one %d× as large (seed %d)", store, worlds[0], b.scale, b.seed),
		slices.Concat([]string{"Feature", "Usual job", "Job grows"}, interfaces, []string{"CLI memory, MB"})...)
	large := worlds[1].features()
	for i, f := range worlds[0].features() {
		if f.storeless && worlds[0].Shared() {
			continue
		}
		if err := b.row(ctx, [2]feature{f, large[i]}); err != nil {
			return err
		}
	}
	return nil
}

// row prints a feature's times. One that is paced gets a second row, of processor time.
func (b *bench) row(ctx context.Context, sizes [2]feature) error {
	f, memory, measured := sizes[0], notOffered, false
	var elapsed, cpu []string
	for _, via := range interfaces {
		name, at := f.name+", "+via, slices.IndexFunc(f.ways, func(w way) bool { return w.via == via })
		if at < 0 || !b.only.MatchString(name) {
			cell := map[bool]string{true: notOffered}[at < 0]
			if elapsed, cpu = append(elapsed, cell), append(cpu, cell); via == viaCLI {
				memory = cell
			}
			continue
		}
		costs, err := b.costs(ctx, name, sizes, at)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		usual, large := costs[0], costs[1]
		measured, elapsed, cpu = true, append(elapsed, growth(usual.Elapsed, large.Elapsed)), append(cpu, growth(usual.CPU, large.CPU))
		if via == viaCLI {
			memory = strings.ReplaceAll(measure.Megabytes(usual.Peak)+" → "+measure.Megabytes(large.Peak), " MB", "")
		}
	}
	grows := "1×"
	if f.grows {
		grows = fmt.Sprint(b.scale, "×")
	}
	line := func(name string, cells []string) {
		measure.Row(slices.Concat([]string{name, f.job, grows}, cells, []string{memory})...)
	}
	switch {
	case !measured:
	case b.cpu:
		line(f.name, cpu)
	case f.paced:
		line(f.name, elapsed)
		line(f.name+", processor time", cpu)
	default:
		line(f.name, elapsed)
	}
	return nil
}

func growth(usual, large time.Duration) string {
	return measure.Time(usual) + " → " + measure.Time(large)
}

// costs tries one way at both sizes in turn. It returns each size's median times, and the most memory that a process held.
func (b *bench) costs(ctx context.Context, name string, sizes [2]feature, way int) (costs [2]measure.Cost, _ error) {
	var elapsed, cpu [2][]time.Duration
	warmUp, rounds := 1, b.rounds
	if sizes[0].once {
		warmUp, rounds = 0, 1
	}
	for range warmUp + rounds {
		for i, f := range sizes {
			spent, err := f.try(ctx, f.ways[way], pprof.Labels("cell", name, "size", []string{"usual", "large"}[i]))
			if err != nil {
				return costs, err
			}
			elapsed[i], cpu[i], costs[i].Peak = append(elapsed[i], spent.Elapsed), append(cpu[i], spent.CPU), max(costs[i].Peak, spent.Peak)
		}
	}
	for i := range costs {
		costs[i].Elapsed, costs[i].CPU = measure.Median(elapsed[i][warmUp:]), measure.Median(cpu[i][warmUp:])
	}
	return costs, nil
}
