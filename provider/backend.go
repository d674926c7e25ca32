package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"example.com/tickmark/runtime"
)

// A Backend makes one streamed call and reports its text to draft as it
// arrives. It sends through the client it was built with, which classifies
// failed requests; an error in the middle of a stream is a [StreamError].
type Backend func(ctx context.Context, request Request, draft func(text string)) (Reply, error)

// attempt runs a backend, and prefers the transport's account of a failure to the SDK's.
func attempt(ctx context.Context, backend Backend, request Request, draft func(string)) (reply Reply, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	defer func() {
		// SDKs trust a reply's shape, and a stream's goroutine has no caller to catch them.
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("%v", panicked)
		}
	}()
	reply, err = backend(context.WithValue(ctx, failKey{}, fail), request, draft)
	if err != nil || reply.Finish == "" {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return reply, err
}

// Either is for a service on which only some models have the preferred API.
// Once other has answered a request that preferred refused, it takes them all.
func Either(preferred, other Backend) Backend {
	var switched atomic.Bool
	return func(ctx context.Context, request Request, draft func(string)) (Reply, error) {
		if switched.Load() {
			return other(ctx, request, draft)
		}
		reply, refused := attempt(ctx, preferred, request, draft)
		if runtime.ClassOf(refused) != runtime.ClassRefused || errors.Is(refused, errReplayRefused) {
			return reply, refused
		}
		reply, err := attempt(ctx, other, request, draft)
		if runtime.ClassOf(err) == runtime.ClassRefused {
			return reply, refused
		}
		switched.Store(err == nil)
		return reply, err
	}
}
