package server

import (
	"context"
	"slices"
	"sync"

	"example.com/tickmark/internal/report"
	"example.com/tickmark/internal/server/team"
	"example.com/tickmark/runtime"
)

// A reading is a thread's row, log and report, all as of one moment.
type reading struct {
	*report.Report
	row    threadRow
	events []runtime.Event
}

func (s *Server) readThread(c *call) (r reading, err error) {
	id := c.PathValue("thread")
	w, err := s.reach(c, team.Thread, id)
	if err != nil {
		return r, err
	}
	if r.row, err = threadIn(c.Context(), w, id); err != nil {
		return r, err
	}
	store, err := w.Threads(c.Context())
	if err != nil {
		return r, err
	}
	log, err := s.logs.read(c.Context(), store, r.row.Owner, id)
	if err != nil {
		return r, err
	}
	r.events = asOf(r.row.Thread, log.events)
	r.Report = report.Of(w, r.row.Thread, r.events)
	r.Share(log.traced)
	return r, nil
}

// asOf returns a log as far as its row's status holds.
// A running row's time may lag behind its log, so that alone cannot say where to stop.
func asOf(row runtime.Thread, events []runtime.Event) []runtime.Event {
	if known := slices.IndexFunc(events, func(e runtime.Event) bool { return e.Time.Equal(row.Updated) }); known >= 0 {
		if change := slices.IndexFunc(events[known:], func(e runtime.Event) bool {
			return e.Time.After(row.Updated) && (e.Type == runtime.EventRunFinished || e.Type == runtime.EventRunStarted && row.Status != runtime.Running)
		}); change >= 0 {
			return events[:known+change]
		}
	}
	return events
}

// keptLogs is how many threads' logs stay in memory.
const keptLogs = 16

// recentLogs holds the logs that were read last, since a page reads its thread again at each event.
type recentLogs struct {
	mu   sync.Mutex
	kept []keptLog
}

type keptLog struct {
	owner, thread string
	events        []runtime.Event
	traced        *report.Traced
}

// read returns a thread's whole log, which the caller must not change. It fetches only what is new.
func (l *recentLogs) read(ctx context.Context, store runtime.Checkpointer, owner, thread string) (keptLog, error) {
	isThis := func(log keptLog) bool { return log.owner == owner && log.thread == thread }
	log := keptLog{owner: owner, thread: thread}
	l.mu.Lock()
	if at := slices.IndexFunc(l.kept, isThis); at >= 0 {
		log = l.kept[at]
	}
	l.mu.Unlock()

	if err := log.extend(ctx, store); err != nil {
		return log, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept = append(slices.DeleteFunc(l.kept, isThis), log)
	l.kept = slices.Delete(l.kept, 0, max(len(l.kept)-keptLogs, 0))
	return log, nil
}

// extend reads the last known event again, to tell whether the thread has been deleted and made anew.
func (l *keptLog) extend(ctx context.Context, store runtime.Checkpointer) (err error) {
	if len(l.events) > 0 {
		last := l.events[len(l.events)-1]
		rest, err := store.Events(ctx, l.thread, last.Seq)
		if err != nil {
			return err
		} else if len(rest) > 0 && rest[0].Time.Equal(last.Time) {
			l.events = append(slices.Clip(l.events), rest[1:]...)
			return nil
		}
	}
	l.traced = &report.Traced{}
	l.events, err = store.Events(ctx, l.thread, 1)
	return err
}
