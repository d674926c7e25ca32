package retry_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cloudwego/eino/components/tool"

	"example.com/tickmark/middleware/internal/agenttest"
	"example.com/tickmark/middleware/retry"
	"example.com/tickmark/runtime"
	rt "example.com/tickmark/runtime/runtimetest"
)

func failure(class runtime.Class, wait time.Duration) rt.Reply {
	return rt.Fail(&runtime.Error{Class: class, Message: string(class), RetryAfter: wait})
}

func TestModelRetries(t *testing.T) {
	busy, answer := failure(runtime.ClassRetry, 0), rt.Say("done")
	for name, test := range map[string]struct {
		replies     []rt.Reply
		want        runtime.State
		least, most time.Duration
	}{
		"waits double":           {[]rt.Reply{busy, busy, busy, answer}, runtime.Done, 5250 * time.Millisecond, 8750 * time.Millisecond},
		"attempts run out":       {[]rt.Reply{busy, busy, busy, busy}, runtime.Failed, 5 * time.Second, 9 * time.Second},
		"Retry-After is obeyed":  {[]rt.Reply{failure(runtime.ClassRetry, 42*time.Second), answer}, runtime.Done, 42 * time.Second, 42 * time.Second},
		"Retry-After is too far": {[]rt.Reply{failure(runtime.ClassRetry, time.Hour)}, runtime.Failed, 0, 0},
		"a bad key stays bad":    {[]rt.Reply{failure(runtime.ClassBadKey, 0)}, runtime.Failed, 0, 0},
		"quota stays spent":      {[]rt.Reply{failure(runtime.ClassQuota, 0)}, runtime.Failed, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				chat, start := rt.Script(test.replies...), time.Now()
				agenttest.New(t, runtime.Config{Model: chat}, retry.New()).Ask("Go.", test.want)
				if waited := time.Since(start); len(chat.Requests()) != len(test.replies) || waited < test.least || waited > test.most {
					t.Errorf("%d requests in %v", len(chat.Requests()), waited)
				}
			})
		})
	}
}

func TestIfChoosesWhatIsRetried(t *testing.T) {
	onlyQuota := retry.If(func(err error) bool { return runtime.ClassOf(err) == runtime.ClassQuota })
	for class, want := range map[runtime.Class]runtime.State{runtime.ClassQuota: runtime.Done, runtime.ClassRetry: runtime.Failed} {
		chat := rt.Script(failure(class, 0), rt.Say("done"))
		agenttest.New(t, runtime.Config{Model: chat}, retry.New(onlyQuota, retry.Backoff(0, 0))).Ask("Go.", want)
	}
}

func TestFallbackTakesOneCall(t *testing.T) {
	for class, want := range map[runtime.Class]runtime.State{runtime.ClassRetry: runtime.Done, runtime.ClassQuota: runtime.Done, runtime.ClassBadKey: runtime.Failed} {
		chat, spare := rt.Script(failure(class, 0), rt.Say("done")), rt.Script(rt.Call("echo", "{}"))
		agent := agenttest.New(t, runtime.Config{Model: chat}, retry.New(retry.Attempts(1), retry.Fallback(spare)))
		if agent.Ask("Go.", want); want == runtime.Done {
			agenttest.Contains(t, spare.Requests()[0].Tools[0].Name, "echo")
			agenttest.Contains(t, agent.Events(runtime.EventNotice)[0].Text, "fallback")
		}
	}
}

func TestOnlyRepeatableToolsRetry(t *testing.T) {
	flaky := func(name string, traits runtime.Traits) tool.InvokableTool {
		tries := 0
		return runtime.NewTool(name, "Fail once.", traits, func(context.Context, struct{}) (string, error) {
			if tries++; tries == 1 {
				return "", &runtime.Error{Class: runtime.ClassRetry, Message: "busy"}
			}
			return fmt.Sprint("try ", tries), nil
		})
	}
	agent := agenttest.New(t, runtime.Config{
		Model: rt.Script(rt.Call("read", "{}", "pay", "{}"), rt.Say("done")),
		Tools: []tool.InvokableTool{flaky("read", runtime.Repeatable), flaky("pay", runtime.Traits{})},
	}, retry.New(retry.Backoff(0, 0)))
	agent.Ask("Go.", runtime.Done)

	agenttest.Contains(t, agent.Result(1).Text, "try 2")
	agenttest.Contains(t, agent.Result(2).Text, "Error: busy")
}

func TestCancellingEndsTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		agent := agenttest.New(t, runtime.Config{Model: rt.Always(failure(runtime.ClassRetry, time.Minute))}, retry.New())
		if outcome, _ := agent.Agent.Ask(ctx, agenttest.Thread, "Go."); outcome.Status != runtime.Incomplete || time.Since(start) != time.Second {
			t.Errorf("%s after %v", outcome.Status, time.Since(start))
		}
	})
}

func TestTransient(t *testing.T) {
	for err, want := range map[error]bool{
		io.ErrUnexpectedEOF:                                    true,
		context.DeadlineExceeded:                               true,
		&net.OpError{Op: "read", Err: errors.New("reset")}:     true,
		&net.OpError{Err: &net.DNSError{IsNotFound: true}}:     false,
		&runtime.Error{Class: "refused", Cause: net.ErrClosed}: false,
		errors.New("no such ticker"):                           false,
		context.Canceled:                                       false,
	} {
		if retry.Transient(fmt.Errorf("wrapped: %w", err)) != want {
			t.Errorf("%v: want %t", err, want)
		}
	}
}
