package runtime

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// grace is how long a cancelled tool has to report what it did before it is left behind.
const grace = time.Second

// errPanic marks a panic, after which nobody knows what the code had done.
var errPanic = errors.New("panic")

var errExited = fmt.Errorf("%w: the tool's goroutine exited", errPanic)

// A crew runs work in the background. It keeps its goroutines until it is closed,
// because growing a new one's stack costs more than most tools do.
type crew chan func()

func (c crew) do(work func()) {
	select {
	case c <- work:
	default:
		go func() {
			work()
			for next := range c {
				next()
			}
		}()
	}
}

// invoke runs the tool, and returns even if the tool panics or never does.
func (t *boundTool) invoke(ctx context.Context, workers crew, arguments string) (string, error) {
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.Timeout)
		defer cancel()
	}
	type returned struct {
		text string
		err  error
	}
	done := make(chan returned, 1)
	workers.do(func() {
		out := returned{err: errExited}
		defer func() { done <- out }()
		defer catchPanic(&out.err)
		out.text, out.err = t.InvokableRun(ctx, arguments)
	})

	var out returned
	cancelled := ctx.Done()
	if t.Child != nil {
		cancelled = nil // a child ends its own run, and must log how
	}
	select {
	case out = <-done:
	case <-cancelled:
		select {
		case out = <-done:
		case <-time.After(grace):
			out.err = ctx.Err()
		}
	}
	switch {
	case out.err == nil || ctx.Err() == nil:
		return out.text, out.err
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("the call timed out: %w", ctx.Err())
	}
	return "", ctx.Err()
}

// catchPanic, when deferred, turns a panic into an error.
func catchPanic(err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("%w: %v", errPanic, value)
	}
}

// OutcomeUnknown reports whether a failure leaves open if the call took effect.
func OutcomeUnknown(err error) bool {
	timeout, ok := errors.AsType[interface {
		error
		Timeout() bool
	}](err)
	return ok && timeout.Timeout() ||
		errors.Is(err, context.Canceled) || errors.Is(err, errPanic) || errors.Is(err, ErrOutcomeUnknown)
}
