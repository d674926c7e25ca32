package runtime

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// A Checkpointer stores threads. Its methods are safe for concurrent use, and
// reading never waits for a writer. runtimetest.Checkpointer is its test suite.
type Checkpointer interface {
	// Claim makes the caller the thread's only writer, or returns ErrBusy.
	// A new thread exists from its first append.
	Claim(ctx context.Context, thread string) (Writer, error)
	// Thread returns one thread's row, or ErrNotFound. A running thread whose
	// writer has gone is reported as Incomplete.
	Thread(ctx context.Context, id string) (Thread, error)
	// Threads returns every row, most recently updated first, and reads no log.
	Threads(ctx context.Context) ([]Thread, error)
	// Events returns the log from position from on, or ErrNotFound.
	Events(ctx context.Context, thread string, from int64) ([]Event, error)
	// Results returns the results of the calls numbered first to last, in that order.
	Results(ctx context.Context, thread string, first, last int) ([]Result, error)
	// Approval returns one approval with its decision, if any, or ErrNotFound.
	Approval(ctx context.Context, id string) (Approval, error)
	// Pending returns every undecided approval, oldest first.
	Pending(ctx context.Context) ([]Approval, error)
	// Decide stores an approval's only decision, or returns ErrDecided or ErrNotFound.
	// It needs no claim. Callers use [Decide], which checks the decision first.
	Decide(ctx context.Context, decision Decision) error
	// Delete removes a thread and all its data, or returns ErrBusy or ErrNotFound.
	Delete(ctx context.Context, thread string) error
}

// A Writer appends to one claimed thread.
type Writer interface {
	// Append durably stores the events, whose positions continue the log, together
	// with the thread's new row, all or nothing. It may keep the events, but not change them.
	Append(ctx context.Context, row Thread, events []Event) error
	// Close gives up the claim.
	Close() error
}

// A Thread is the row that describes one log.
type Thread struct {
	ID     string `json:"id"`
	Status State  `json:"status"`
	Progress
	// Title is the start of the first question.
	Title string `json:"title"`
	// Labels are settings that the thread remembers for its owner, such as its model.
	Labels  map[string]string `json:"labels,omitempty"`
	Created time.Time         `json:"created"`
	Updated time.Time         `json:"updated"`
	// ResumeFrom is the first position of the log that a resumed run must read.
	ResumeFrom int64 `json:"-"`
}

// LatestFirst orders threads as [Checkpointer.Threads] does.
func LatestFirst(a, b Thread) int {
	return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID))
}

// CheckAppend is for checkpointers: it reports events that do not continue a log of the given length.
func CheckAppend(length int64, events []Event) error {
	for i := range events {
		if want := length + 1 + int64(i); events[i].Seq != want {
			return fmt.Errorf("entry %d does not continue the log, whose next is %d", events[i].Seq, want)
		}
	}
	return nil
}

// storedNow returns the time as every store will read it back.
func storedNow() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
