// Package openai is the chat model for OpenAI's Responses API. It stores
// nothing on the server: encrypted reasoning travels with the conversation.
package openai

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/openai/openai-go/v4/option"
	"github.com/openai/openai-go/v4/packages/ssestream"
	"github.com/openai/openai-go/v4/responses"
	"github.com/tidwall/gjson"

	"example.com/tickmark/provider"
	"example.com/tickmark/provider/internal/signed"
	"example.com/tickmark/runtime"
)

// Vendor describes the service.
var Vendor = provider.Vendor{
	Name: "openai", KeySetting: "OPENAI_API_KEY", URLSetting: "OPENAI_BASE_URL", URL: "https://api.openai.com/v1", Stall: 5 * time.Minute,
	HTTPSOnly: true,
}

// New returns one of OpenAI's models.
func New(config provider.Config) (*provider.Model, error) {
	return provider.New(Vendor, config, func(config provider.Config, client *http.Client) (provider.Backend, error) {
		return Backend(client, config.BaseURL, "Authorization", "Bearer "+config.Key), nil
	})
}

// Backend calls the Responses API under baseURL, with the credentials in the given header.
func Backend(client *http.Client, baseURL, header, credentials string) provider.Backend {
	// An SDK that held the credentials would call a local server through a transport
	// of its own, where no failure is classified and no stall noticed.
	signing := &http.Client{Transport: signed.Transport{Next: client.Transport, Header: header, Value: credentials}}
	service := responses.NewResponseService(option.WithHTTPClient(signing), option.WithBaseURL(baseURL), option.WithMaxRetries(0))
	return func(ctx context.Context, request provider.Request, draft func(string)) (provider.Reply, error) {
		params, err := paramsOf(request)
		if err != nil {
			return provider.Reply{}, &runtime.Error{Class: runtime.ClassRefused, Message: "cannot be sent this request: " + err.Error()}
		}
		stream := service.NewStreaming(ctx, params)
		defer stream.Close()
		return read(stream, draft)
	}
}

// read walks events as raw JSON, so that reasoning items return exactly as they came.
func read(stream *ssestream.Stream[responses.ResponseStreamEventUnion], draft func(string)) (provider.Reply, error) {
	var items []gjson.Result
	for stream.Next() {
		event := gjson.Parse(stream.Current().RawJSON())
		switch event.Get("type").Str {
		case "response.output_text.delta", "response.refusal.delta":
			draft(event.Get("delta").Str)
		case "response.output_item.done":
			items = append(items, event.Get("item"))
		case "response.completed", "response.incomplete":
			if output := event.Get("response.output").Array(); len(output) > 0 {
				items = output
			}
			return replyOf(event.Get("response"), items), nil
		case "response.failed", "error":
			return provider.Reply{}, provider.StreamError(event.Raw)
		}
	}
	if sent, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return provider.Reply{}, provider.StreamError(sent.Event.Data)
	}
	return provider.Reply{}, stream.Err()
}

func replyOf(response gjson.Result, items []gjson.Result) provider.Reply {
	count := func(path string) int { return int(response.Get("usage." + path).Int()) }
	reply := provider.Reply{Finish: "stop", Usage: runtime.Usage{
		Input: count("input_tokens"), Cached: count("input_tokens_details.cached_tokens"), CacheWrite: count("input_tokens_details.cache_write_tokens"),
		Output: count("output_tokens"), Reasoning: count("output_tokens_details.reasoning_tokens"),
	}}
	for _, item := range items {
		switch item.Get("type").Str {
		case "reasoning":
			for _, summary := range item.Get("summary.#.text").Array() {
				reply.Reasoning += summary.Str
			}
			if item.Get("encrypted_content").Str != "" {
				// Without its id, the item is not looked up in a store that never had it.
				reply.Parts = append(reply.Parts, provider.Part{Opaque: item.Get("{type,summary,encrypted_content}").Raw})
			}
		case "function_call":
			call := provider.Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: item.Get("arguments").Str}
			reply.Parts = append(reply.Parts, provider.Part{Call: &call})
		case "message":
			var part provider.Part
			if item.Get("phase").Str != "" {
				part.Opaque = item.Get("{phase}").Raw
			}
			for _, content := range item.Get("content").Array() {
				part.Text += cmp.Or(content.Get("text").Str, content.Get("refusal").Str)
				if content.Get("type").Str == "refusal" {
					reply.Finish = "refusal"
				}
			}
			reply.Parts = append(reply.Parts, part)
		}
	}
	if response.Get("status").Str == "incomplete" {
		reply.Finish = "max_output_tokens"
		if response.Get("incomplete_details.reason").Str == "content_filter" {
			reply.Finish = "content_filter"
		}
	}
	return reply
}
