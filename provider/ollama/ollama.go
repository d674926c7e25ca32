// Package ollama is the chat model for an Ollama server.
//
// It uses Ollama's own API, the only one that can set the context window and
// forbid the server to drop old messages in silence.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cloudwego/eino/schema"
	"github.com/ollama/ollama/api"

	"example.com/tickmark/provider"
	"example.com/tickmark/provider/internal/signed"
	"example.com/tickmark/runtime"
)

// Vendor describes the service.
var Vendor = provider.Vendor{
	Name: "ollama", KeySetting: "OLLAMA_API_KEY", URLSetting: "OLLAMA_HOST", KeyOptional: true, URL: "http://127.0.0.1:11434", Stall: 10 * time.Minute,
}

// defaultWindow is asked for when the config names none. Ollama's own default may be as low as 4,096.
const defaultWindow = 32768

// New returns a model on the server at config.BaseURL, which may be written as OLLAMA_HOST is: "host" or "host:port".
func New(config provider.Config) (*provider.Model, error) {
	config.BaseURL = addressOf(config.BaseURL)
	config.ContextWindow = cmp.Or(config.ContextWindow, defaultWindow)
	return provider.New(Vendor, config, func(config provider.Config, client *http.Client) (provider.Backend, error) {
		sdk, err := connect(config, client)
		return server{sdk, config.ContextWindow}.call, err
	})
}

func connect(config provider.Config, client *http.Client) (*api.Client, error) {
	address, err := url.Parse(strings.TrimSuffix(config.BaseURL, "/v1"))
	if config.Key != "" {
		client.Transport = signed.Transport{Next: client.Transport, Header: "Authorization", Value: "Bearer " + config.Key}
	}
	return api.NewClient(address, client), err
}

func addressOf(setting string) string {
	if setting == "" || strings.Contains(setting, "://") {
		return setting
	}
	host, port, err := net.SplitHostPort(setting)
	if err != nil {
		host, port = strings.Trim(setting, "[]"), "11434"
	}
	// The server reads the same setting, where this means "listen everywhere".
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

type server struct {
	client *api.Client
	window int
}

func (s server) call(ctx context.Context, request provider.Request, draft func(string)) (provider.Reply, error) {
	chat, err := s.chatOf(request)
	if err != nil {
		return provider.Reply{}, &runtime.Error{Class: runtime.ClassRefused, Message: "cannot be sent this request: " + err.Error()}
	}
	var text, thinking strings.Builder
	var reply provider.Reply
	var calls []provider.Part
	err = s.client.Chat(ctx, chat, func(chunk api.ChatResponse) error {
		draft(chunk.Message.Content)
		text.WriteString(chunk.Message.Content)
		thinking.WriteString(chunk.Message.Thinking)
		for _, call := range chunk.Message.ToolCalls {
			calls = append(calls, provider.Part{Call: &provider.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments.String()}})
		}
		if chunk.Done {
			reply.Finish = cmp.Or(chunk.DoneReason, "stop")
			reply.Usage = runtime.Usage{Input: chunk.PromptEvalCount, Output: chunk.EvalCount, Cached: *cmp.Or(chunk.PromptEvalCachedCount, new(0))}
		}
		return nil
	})
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return provider.Reply{}, nil // the stream just stopped
	} else if err != nil {
		return reply, provider.StreamError(err.Error())
	}
	// Older servers ignore Truncate.
	if request.Truncated(s.window, reply.Usage.Input) {
		return reply, &runtime.Error{Class: runtime.ClassOverflow, Message: fmt.Sprintf(
			"dropped part of the conversation to fit %d tokens; raise its context_window in models.json, or start a new thread", s.window)}
	}
	reply.Reasoning = thinking.String()
	reply.Parts = append([]provider.Part{{Text: text.String(), Opaque: reply.Reasoning}}, calls...)
	return reply, nil
}

func (s server) chatOf(request provider.Request) (*api.ChatRequest, error) {
	chat := &api.ChatRequest{Model: request.Model, Format: request.Format, Truncate: new(false), Shift: new(false), Options: s.optionsOf(request)}
	if request.Choice == schema.ToolChoiceForced {
		return nil, errors.New("this API cannot force a tool call")
	}
	for _, tool := range request.Tools {
		function := api.ToolFunction{Name: tool.Name, Description: tool.Description}
		if err := json.Unmarshal(tool.Parameters, &function.Parameters); err != nil {
			return nil, fmt.Errorf("tool %s: %w", tool.Name, err)
		}
		if request.Choice != schema.ToolChoiceForbidden {
			chat.Tools = append(chat.Tools, api.Tool{Type: "function", Function: function})
		}
	}
	if request.System != "" {
		chat.Messages = []api.Message{{Role: "system", Content: request.System}}
	}
	for _, turn := range request.Turns {
		messages, err := messagesOf(turn)
		if err != nil {
			return nil, err
		}
		chat.Messages = append(chat.Messages, messages...)
	}
	return chat, nil
}

func (s server) optionsOf(request provider.Request) map[string]any {
	options := map[string]any{"num_ctx": s.window}
	if request.MaxTokens > 0 {
		options["num_predict"] = request.MaxTokens
	}
	if request.Temperature != nil {
		options["temperature"] = *request.Temperature
	}
	if request.TopP != nil {
		options["top_p"] = *request.TopP
	}
	if len(request.Stop) > 0 {
		options["stop"] = request.Stop
	}
	return options
}

func messagesOf(turn provider.Turn) ([]api.Message, error) {
	if turn.User != "" {
		return []api.Message{{Role: "user", Content: turn.User}}, nil
	}
	reply := api.Message{Role: "assistant", Content: turn.Text(), Thinking: turn.Parts[0].Opaque}
	var results []api.Message
	for i, call := range turn.Calls() {
		function := api.ToolCallFunction{Index: i, Name: call.Name}
		if err := json.Unmarshal([]byte(call.Arguments), &function.Arguments); err != nil {
			return nil, err
		}
		reply.ToolCalls = append(reply.ToolCalls, api.ToolCall{ID: call.ID, Function: function})
		results = append(results, api.Message{Role: "tool", Content: call.Result, ToolName: call.Name, ToolCallID: call.ID})
	}
	return append([]api.Message{reply}, results...), nil
}
