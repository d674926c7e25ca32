package adk

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	eino "github.com/cloudwego/eino/adk"

	"example.com/tickmark/runtime"
)

const (
	checkpointKey = "eino.checkpoint"
	claimInterval = 5 * time.Millisecond
)

// CheckPoints returns store as the CheckPointStore of an Eino runner. The
// checkpoint with id X is kept in the thread "eino:X".
func CheckPoints(store runtime.Checkpointer) eino.CheckPointStore { return checkpoints{store} }

type checkpoints struct{ store runtime.Checkpointer }

func threadOf(checkpoint string) string { return "eino:" + checkpoint }

func (c checkpoints) Get(ctx context.Context, id string) ([]byte, bool, error) {
	saved, _, err := runtime.StateOf[[]byte](ctx, c.store, threadOf(id), checkpointKey)
	if errors.Is(err, runtime.ErrNotFound) {
		return nil, false, nil
	}
	return saved, saved != nil, err
}

func (c checkpoints) Set(ctx context.Context, id string, checkpoint []byte) error {
	encoded, err := json.Marshal(checkpoint)
	if err != nil {
		return err
	}
	// Eino saves when it is cancelled, too.
	ctx = context.WithoutCancel(ctx)
	log, err := openLog(ctx, c.store, threadOf(id), "An Eino checkpoint")
	if err != nil {
		return err
	}
	log.row.ResumeFrom = log.next()
	return errors.Join(log.add(ctx, runtime.Incomplete, runtime.Event{Type: runtime.EventState, Key: checkpointKey, Value: encoded}), log.Close())
}

// Delete makes checkpoints an [eino.CheckPointDeleter].
func (c checkpoints) Delete(ctx context.Context, id string) error {
	if err := c.store.Delete(ctx, threadOf(id)); !errors.Is(err, runtime.ErrNotFound) {
		return err
	}
	return nil
}
