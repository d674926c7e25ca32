package adk

import (
	"context"
	"errors"
	"time"

	"example.com/tickmark/runtime"
)

// A threadLog is a claimed thread, with its events from the row's ResumeFrom on.
type threadLog struct {
	runtime.Writer
	row    runtime.Thread
	events []runtime.Event
}

// openLog claims a thread, waiting for any other writer: each holds it only briefly.
func openLog(ctx context.Context, store runtime.Checkpointer, thread, title string) (*threadLog, error) {
	if err := runtime.CheckID(thread); err != nil {
		return nil, err
	}
	writer, err := store.Claim(ctx, thread)
	for errors.Is(err, runtime.ErrBusy) && ctx.Err() == nil {
		time.Sleep(claimInterval)
		writer, err = store.Claim(ctx, thread)
	}
	if err != nil {
		return nil, err
	}
	log := &threadLog{Writer: writer}
	if log.row, err = store.Thread(ctx, thread); errors.Is(err, runtime.ErrNotFound) {
		log.row = runtime.Thread{ID: thread, Title: title, Labels: map[string]string{"host": "eino"}, Created: time.Now().UTC()}
		return log, nil
	}
	if err == nil {
		log.events, err = store.Events(ctx, thread, log.row.ResumeFrom)
	}
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return log, nil
}

func (l *threadLog) next() int64 {
	if len(l.events) == 0 {
		return 1
	}
	return l.events[len(l.events)-1].Seq + 1
}

func (l *threadLog) add(ctx context.Context, status runtime.State, event runtime.Event) error {
	event.Thread, event.Seq, event.Time = l.row.ID, l.next(), time.Now().UTC()
	l.row.Status, l.row.Updated, l.events = status, event.Time, append(l.events, event)
	return l.Append(ctx, l.row, []runtime.Event{event})
}
