package market

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// How long a reply is reused.
const (
	quoteLife   = 30 * time.Second
	historyLife = time.Minute
	searchLife  = 5 * time.Minute
)

// A cache keeps successes briefly, and makes concurrent callers share one load. Its zero value is ready.
type cache[T any] struct {
	loads   singleflight.Group
	mu      sync.Mutex
	entries map[string]cached[T]
	swept   time.Time
}

type cached[T any] struct {
	value T
	until time.Time
}

func (c *cache[T]) peek(key string) (T, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[key]
	return entry.value, time.Now().Before(entry.until)
}

func (c *cache[T]) put(key string, life time.Duration, value T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if c.entries == nil {
		c.entries = map[string]cached[T]{}
	}
	if now.Sub(c.swept) > life {
		maps.DeleteFunc(c.entries, func(_ string, entry cached[T]) bool { return now.After(entry.until) })
		c.swept = now
	}
	c.entries[key] = cached[T]{value: value, until: now.Add(life)}
}

func (c *cache[T]) get(ctx context.Context, key string, life time.Duration, load func() (T, error)) (T, error) {
	loaded, err, shared := c.loads.Do(key, func() (any, error) {
		if value, ok := c.peek(key); ok {
			return value, nil
		}
		value, err := load()
		if err == nil {
			c.put(key, life, value)
		}
		return value, err
	})
	if shared && ctx.Err() == nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)) {
		return load() // the caller whose load this shared gave up, or ran out of time
	}
	return loaded.(T), err
}
