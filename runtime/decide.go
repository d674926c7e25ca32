package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Decide checks a decision and stores it, once, without waiting for the thread's
// writer. It returns the decided approval, for [Agent.Apply]. A decision that is
// refused, with [ErrBadDecision], leaves the approval open.
func Decide(ctx context.Context, store Checkpointer, decision Decision) (Approval, error) {
	approval, err := store.Approval(ctx, decision.Approval)
	if err != nil {
		return approval, err
	}
	if earlier := approval.Decision; earlier != nil {
		return approval, fmt.Errorf("approval %s is %w: %s", approval.ID, ErrDecided, earlier)
	}
	if decision.Edit, err = checkEdit(approval, decision); err != nil {
		return approval, fmt.Errorf("%w: %w", ErrBadDecision, err)
	}
	decision.Reason, decision.At = validText(decision.Reason), storedNow()
	if err := store.Decide(ctx, decision); err != nil {
		return approval, err
	}
	approval.Decision = &decision
	return approval, nil
}

// checkEdit returns the decision's edit as every store will read it back.
func checkEdit(approval Approval, decision Decision) (json.RawMessage, error) {
	switch {
	case decision.Edit == nil:
		return nil, nil
	case !decision.Approved:
		return nil, errors.New("a rejection cannot carry an edit")
	case approval.Schema == nil:
		return nil, errors.New("this request can be approved or rejected, but not edited")
	}
	schema, err := compileSchema(approval.Schema)
	if err == nil {
		err = schema.check(string(decision.Edit))
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(decision.Edit)
}

// String says who decided what, when and why.
func (d Decision) String() string {
	what := "rejected"
	switch {
	case d.Superseded:
		what = "closed by a new question"
	case d.Edit != nil:
		what = "edited and approved"
	case d.Approved:
		what = "approved"
	}
	return joinSet(": ", joinSet(" by ", what, d.By)+" at "+d.At.Format("2006-01-02 15:04:05 MST"), d.Reason)
}

// takeDecisions logs the decisions that were stored for the thread's open
// approvals, and reports whether there were any.
func (r *run) takeDecisions(ctx context.Context) (bool, error) {
	var events []Event
	for _, open := range r.history.undecided() {
		stored, err := r.store.Approval(ctx, open.ID)
		if err != nil {
			return false, err
		}
		if stored.Decision != nil {
			events = append(events, Event{Type: EventDecision, Decision: stored.Decision})
		}
	}
	if len(events) == 0 {
		return false, nil
	}
	return true, r.commit(ctx, events...)
}
