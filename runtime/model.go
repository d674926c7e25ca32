package runtime

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/internal/english"
)

// maxAttempts bounds the tries for one reply that is unusable or overflows.
const maxAttempts = 3

// askModel records the model's next reply.
func (r *run) askModel(ctx context.Context) error {
	if r.history.Stuck != "" {
		return &StopError{Reason: r.history.Stuck, local: true}
	}
	if err := r.checkSteps(); err != nil {
		return err
	}
	var failure error
	for range maxAttempts {
		overflowed := ClassOf(failure) == ClassOverflow
		compacted, err := r.compact(ctx, overflowed)
		if err != nil {
			return err
		}
		if overflowed && !compacted {
			return failure
		}
		failure = r.tryModel(ctx)
		if !slices.Contains([]Class{ClassOverflow, ClassBadReply, ClassCutOff, ClassBlocked}, ClassOf(failure)) {
			return failure
		}
	}
	return fmt.Errorf("%w (tried %d times)", failure, maxAttempts)
}

// checkSteps stops a run that has used up its steps, or those of a thread above it.
func (r *run) checkSteps() (err error) {
	for level := range r.lineage() {
		level.mu.Lock()
		if limit := level.agent.config.MaxSteps; level.history.Tally.Steps >= limit {
			err = &StopError{Reason: fmt.Sprintf("the limit of %s was reached", english.Count(limit, "step")), local: level == r}
		}
		level.mu.Unlock()
	}
	return err
}

// compact lets the middleware shorten the view, and reports whether it did.
func (r *run) compact(ctx context.Context, overflowed bool) (bool, error) {
	ctx, s := r.newStep(ctx, 0)
	a, h := r.agent, r.history
	view := View{System: a.system.Content, Tools: a.tools.infos, Summary: h.summary, Tail: slices.Clip(h.tail), Overflowed: overflowed, Model: a.config.Model}
	if h.block != nil {
		view.Block = h.block.Content
	}
	block, folded, err := a.stack.Compact(ctx, view, h.index)
	if err != nil {
		return false, err
	}
	events := s.take()
	if folded > 0 {
		block.Summary = validText(block.Summary)
		events = append(events, Event{Type: EventCompaction, Compaction: &Compaction{Block: block, Folded: folded}})
	}
	if len(events) == 0 {
		return false, nil
	}
	return folded > 0, r.commit(ctx, events...)
}

func (r *run) tryModel(ctx context.Context) error {
	ctx, s := r.newStep(ctx, 0)
	a, h := r.agent, r.history
	messages := make([]*schema.Message, 0, len(h.tail)+2)
	if a.system.Content != "" {
		messages = append(messages, a.system)
	}
	if h.block != nil {
		messages = append(messages, h.block)
	}
	request := ModelRequest{Model: a.config.Model, Messages: append(messages, h.tail...), Tools: a.tools.infos, Options: slices.Clip(a.config.Options)}

	speaker := &speaker{step: s}
	reply, err := a.stack.WrapModel(speaker.speak)(ctx, request)
	if err == nil {
		err = cmp.Or(s.pause(), CheckReply(reply))
	}
	if err != nil {
		speaker.withdraw(err.Error())
		return err
	}
	return s.commit(ctx, h.replyEvents(reply)...)
}
