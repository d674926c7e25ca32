package runtime

import (
	"context"
	"slices"
	"strconv"
	"sync"
)

// A Collector gathers the evidence of one call.
type Collector struct {
	call   int
	mu     sync.Mutex
	pieces []Evidence
}

type collectorKey struct{}

// Collect returns a context in which [Cite] records evidence for the numbered
// call. Hosts use it, and so can a program that calls a tool directly.
func Collect(ctx context.Context, call int) (context.Context, *Collector) {
	collector := &Collector{call: call}
	return context.WithValue(ctx, collectorKey{}, collector), collector
}

// Evidence returns what has been cited so far, in order.
func (c *Collector) Evidence() []Evidence {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.pieces)
}

// reset replaces what has been cited so far.
func (c *Collector) reset(pieces []Evidence) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pieces = pieces
}

// id returns the id of the piece at a position, counted from 0.
func (c *Collector) id(position int) string {
	return "E" + strconv.Itoa(c.call) + "." + strconv.Itoa(position+1)
}

// Cite records evidence for the current call and returns its id, or "" where
// nothing collects it. Ids follow the order of citing, so cite in a fixed order.
func Cite(ctx context.Context, evidence Evidence) string {
	collector, ok := ctx.Value(collectorKey{}).(*Collector)
	if !ok {
		return ""
	}
	collector.mu.Lock()
	defer collector.mu.Unlock()
	evidence.ID = collector.id(len(collector.pieces))
	collector.pieces = append(collector.pieces, evidence)
	return evidence.ID
}

// Mark returns an id as the model should cite it, " [E7.2]", or "" for no id.
func Mark(id string) string {
	if id == "" {
		return ""
	}
	return " [" + id + "]"
}
