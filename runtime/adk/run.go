package adk

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"
	"time"

	eino "github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/runtime"
)

const (
	recordKey   = "tickmark"
	evidenceKey = "tickmark.evidence."
)

// A run is one Run or Resume of an Eino agent.
type run struct {
	*bridge
	started  time.Time
	tools    map[string]knownTool
	observer func(runtime.Event)

	opening sync.Once
	openErr error
	// showing makes the observer's calls take turns.
	showing sync.Mutex
	// latest is the model's last turn, until Eino has added its reply to the conversation.
	latest *turn

	mu     sync.Mutex
	record record
}

// A record is what a run keeps in Eino's checkpoint.
type record struct {
	// Log names the thread that logs the run's approvals.
	Log       string                     `json:"log"`
	Question  string                     `json:"question"`
	FirstCall int                        `json:"first_call"`
	Calls     int                        `json:"calls"`
	Tally     runtime.Tally              `json:"tally"`
	State     map[string]json.RawMessage `json:"state"`
	SentBack  map[string]int             `json:"sent_back"`
	Block     string                     `json:"block"`
	Summary   string                     `json:"summary"`
	// Batch is the calls of the latest reply, the last of them numbered Calls.
	Batch []schema.ToolCall `json:"batch"`
	// Unreadable holds the results of the batch's calls whose arguments were no JSON object.
	Unreadable map[int]runtime.ToolResult `json:"unreadable"`
	// Held holds what effects returned before a wrapper paused their calls.
	Held      map[int]runtime.ToolResult `json:"held"`
	Approvals []runtime.Approval         `json:"approvals"`
}

// open starts the middleware, at whichever hook comes first: Eino's state cannot
// be reached before one does. A new run's first hook brings the conversation.
func (r *run) open(ctx context.Context, conversation []*schema.Message) error {
	r.opening.Do(func() {
		resumed, err := load(ctx, recordKey, &r.record)
		if r.openErr = err; err != nil {
			return
		}
		if !resumed {
			r.record = newRecord(conversation)
		}
		ctx, s := r.newStep(ctx, 0)
		if r.openErr = r.stack.Start(ctx, runtime.Turn{Question: r.record.Question, Resumed: resumed}); r.openErr == nil {
			r.openErr = s.commit(ctx)
		}
	})
	return r.openErr
}

func newRecord(conversation []*schema.Message) record {
	fresh := record{
		Log: "eino-" + runtime.NewID(), State: map[string]json.RawMessage{},
		SentBack: map[string]int{}, Held: map[int]runtime.ToolResult{},
	}
	for _, message := range conversation {
		fresh.Calls += len(message.ToolCalls)
		if message.Role == schema.User {
			fresh.Question = message.Content
			for _, part := range message.UserInputMultiContent {
				fresh.Question += part.Text
			}
		}
	}
	fresh.FirstCall = fresh.Calls + 1
	return fresh
}

// update changes the record and hands it to Eino.
func (r *run) update(ctx context.Context, change func(*record)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.record)
	return keep(ctx, recordKey, r.record)
}

// keep stores a value as JSON text, which Eino can save without a registered type.
func keep[T any](ctx context.Context, key string, value T) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("keep %s: %w", key, err)
	}
	return eino.SetRunLocalValue(ctx, key, string(encoded))
}

func load[T any](ctx context.Context, key string, value *T) (found bool, err error) {
	stored, _, err := eino.GetRunLocalValue(ctx, key)
	encoded, found := stored.(string)
	if found {
		err = json.Unmarshal([]byte(encoded), value)
	}
	return found, err
}

// evidence is the run's [runtime.Ledger].
func (r *run) evidence(ctx context.Context, first, last int) ([]runtime.Evidence, error) {
	r.mu.Lock()
	first, last = max(first, r.record.FirstCall), min(last, r.record.Calls)
	r.mu.Unlock()
	var all []runtime.Evidence
	for call := first; call <= last; call++ {
		var pieces []runtime.Evidence
		if _, err := load(ctx, evidenceKey+strconv.Itoa(call), &pieces); err != nil {
			return nil, err
		}
		all = append(all, pieces...)
	}
	return all, nil
}

func (r *run) show(events ...runtime.Event) {
	if r.observer == nil {
		return
	}
	r.showing.Lock()
	defer r.showing.Unlock()
	for _, event := range events {
		event.Time = time.Now().UTC()
		r.observer(event)
	}
}
