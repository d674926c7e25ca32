package runtime

import (
	"context"
	"fmt"
	"slices"
)

// A Ledger returns the evidence of the finished calls numbered first to last, in order.
type Ledger func(ctx context.Context, first, last int) ([]Evidence, error)

type ledgerKey struct{}

// WithLedger returns a context in which earlier evidence is read from ledger.
func WithLedger(ctx context.Context, ledger Ledger) context.Context {
	return context.WithValue(ctx, ledgerKey{}, ledger)
}

// LastCall is a call number beyond any thread's last.
const LastCall = 1<<31 - 1

// EvidenceSince returns the thread's evidence from the numbered call on.
func EvidenceSince(ctx context.Context, call int) ([]Evidence, error) {
	if ledger, ok := ctx.Value(ledgerKey{}).(Ledger); ok {
		return ledger(ctx, call, LastCall)
	}
	return nil, nil
}

// FindEvidence returns the thread's evidence with the given id, or [ErrNotFound].
func FindEvidence(ctx context.Context, id string) (Evidence, error) {
	traced, err := Trace(ctx, id)
	if err != nil {
		return Evidence{}, err
	}
	if len(traced) == 0 {
		return Evidence{}, fmt.Errorf("evidence %q: %w", id, ErrNotFound)
	}
	return traced[0], nil
}

// Trace returns the evidence with the given ids and all that it was calculated
// from, once each, in the order reached. Unknown ids are left out.
func Trace(ctx context.Context, ids ...string) ([]Evidence, error) {
	ledger, ok := ctx.Value(ledgerKey{}).(Ledger)
	if !ok {
		return nil, nil
	}
	var traced []Evidence
	fetched, unused := map[int]bool{}, map[string]Evidence{}
	for queue := slices.Clone(ids); len(queue) > 0; queue = queue[1:] {
		if call := CallOf(queue[0]); !fetched[call] {
			fetched[call] = true
			pieces, err := ledger(ctx, call, call)
			if err != nil {
				return nil, err
			}
			for _, piece := range pieces {
				unused[piece.ID] = piece
			}
		}
		if piece, ok := unused[queue[0]]; ok {
			delete(unused, piece.ID)
			traced, queue = append(traced, piece), append(queue, piece.Inputs...)
		}
	}
	return traced, nil
}

// LedgerOf returns the ledger of a stored thread.
func LedgerOf(store Checkpointer, thread string) Ledger {
	return func(ctx context.Context, first, last int) ([]Evidence, error) {
		results, err := store.Results(ctx, thread, first, last)
		var pieces []Evidence
		for _, result := range results {
			pieces = append(pieces, result.Evidence...)
		}
		return pieces, err
	}
}
