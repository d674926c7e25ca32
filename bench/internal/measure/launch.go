package measure

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Cost is what one run took. Peak is a program's memory, in bytes.
type Cost struct {
	Elapsed, CPU time.Duration
	Peak         int64
}

// CostOf returns the time that some work takes in this process.
func CostOf(work func()) Cost {
	started, used := time.Now(), CPUTime()
	work()
	return Cost{Elapsed: time.Since(started), CPU: CPUTime() - used}
}

const launchArgument = "launch"

// Launch is [Feed] with no input.
func Launch(ctx context.Context, environment []string, program string, args ...string) (output []byte, spent Cost, err error) {
	return Feed(ctx, "", environment, program, args...)
}

// Feed runs a program with only the given input and environment, and returns its standard output.
// Linux counts a parent's memory in its child's peak, so the parent is a fresh copy of the benchmark.
func Feed(ctx context.Context, input string, environment []string, program string, args ...string) (output []byte, spent Cost, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, spent, err
	}
	var report bytes.Buffer
	command := exec.CommandContext(ctx, self, append([]string{launchArgument, program}, args...)...)
	command.Env, command.Stdin, command.Stderr = environment, strings.NewReader(input), &report
	if output, err = command.Output(); err != nil {
		return nil, spent, fmt.Errorf("run %s: %w: %.600s%.600s", filepath.Base(program), err, &report, output)
	}
	err = json.Unmarshal(report.Bytes(), &spent)
	return output, spent, err
}

// launch is the fresh copy's work. On standard error it reports the cost, or else what went wrong.
func launch(args []string) (exitCode int) {
	var complaints bytes.Buffer
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, &complaints
	start := time.Now()
	if err := command.Run(); err != nil {
		fmt.Fprintf(os.Stderr, "%s(%v) ", &complaints, err)
		return 1
	}
	state := command.ProcessState
	if json.NewEncoder(os.Stderr).Encode(Cost{time.Since(start), state.UserTime() + state.SystemTime(), PeakMemory(state)}) != nil {
		return 1
	}
	return 0
}
