// Package provider holds what the chat models of all vendors share: the Eino
// interface, one classification of errors, stall detection, the storage of a
// vendor's opaque data, and prices. Each subpackage adapts one vendor's API.
package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/runtime"
)

// A Config says which model to call, and how.
type Config struct {
	// Name is the model, or on Azure the deployment.
	Name string
	Key  string
	// BaseURL replaces the vendor's own address.
	BaseURL string
	Traits
	// Stall is how long the service may stay silent; 0 means the vendor's default.
	Stall time.Duration
	// Transport carries the requests; nil means [http.DefaultTransport].
	Transport http.RoundTripper
}

// A Vendor describes a service to the code that all services share.
type Vendor struct {
	// Name is the part of a model's spec before the colon.
	Name string
	// KeySetting and URLSetting are the settings that errors tell users to check.
	KeySetting, URLSetting string
	// KeyOptional is true for services that may run without a key.
	KeyOptional bool
	// HTTPSOnly is true for services whose key may not leave this machine unencrypted.
	HTTPSOnly bool
	// URL and Stall are the defaults of a [Config].
	URL   string
	Stall time.Duration
}

// A Model is an Eino chat model whose failures are all of type *runtime.Error,
// cancellation aside. It never retries a passing failure: middleware does.
type Model struct {
	vendor  Vendor
	config  Config
	backend Backend
	tools   []*schema.ToolInfo
}

var _ model.ToolCallingChatModel = (*Model)(nil)

// New returns a vendor's model. It hands connect the config with its defaults
// filled in and the client to send through.
func New(vendor Vendor, config Config, connect func(Config, *http.Client) (Backend, error)) (*Model, error) {
	config.BaseURL = strings.TrimRight(cmp.Or(config.BaseURL, vendor.URL), "/")
	config.Stall = cmp.Or(config.Stall, vendor.Stall)
	m := &Model{vendor: vendor, config: config}
	if err := m.checkConfig(); err != nil {
		return nil, err
	}
	var err error
	m.backend, err = connect(config, &http.Client{Transport: transport{m}})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Spec(), err)
	}
	return m, nil
}

func (m *Model) checkConfig() error {
	address, err := url.Parse(m.config.BaseURL)
	switch {
	case m.config.Name == "":
		return fmt.Errorf("name the model, as in %s:NAME", m.vendor.Name)
	case m.config.BaseURL == "":
		return fmt.Errorf("%s needs its server's address: set %s", m.Spec(), m.vendor.URLSetting)
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return fmt.Errorf("%s must be an address that starts with http:// or https://", m.vendor.URLSetting)
	case m.vendor.HTTPSOnly && address.Scheme == "http" && !Loopback(address):
		return fmt.Errorf("%s would send the key to %s unencrypted: start it with https://, or use compat:NAME for a server of your own", m.vendor.URLSetting, address.Hostname())
	case m.config.Key == "" && !m.vendor.KeyOptional:
		return m.badKey("needs a key")
	case strings.ContainsFunc(m.config.Key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return m.badKey("has a key with a space or a character that no key contains")
	}
	return nil
}

// Spec returns the model's full name, such as "gemini:gemini-3.8-flash".
func (m *Model) Spec() string { return m.vendor.Name + ":" + m.config.Name }

// String returns the spec, so that printing a model never prints its key.
func (m *Model) String() string { return m.Spec() }

// ContextWindow returns how many tokens a request may hold, or 0 if that is unknown.
func (m *Model) ContextWindow() int { return m.config.ContextWindow }

// Priced reports whether replies carry an estimated cost.
func (m *Model) Priced() bool { return m.config.Price != nil }

// WithTools returns a copy that offers tools, unless a call's options name others.
func (m *Model) WithTools(tools []*schema.ToolInfo) (model.ToolCallingChatModel, error) {
	bound := *m
	bound.tools = slices.Clone(tools)
	return &bound, nil
}

// Generate returns the whole reply.
func (m *Model) Generate(ctx context.Context, messages []*schema.Message, options ...model.Option) (*schema.Message, error) {
	request, err := m.request(messages, options)
	if err != nil {
		return nil, err
	}
	return m.answer(ctx, request, func(string) {})
}

// Stream returns the reply's text as it arrives, then one chunk with its
// calls, usage and opaque data. A stream that fails has no such last chunk.
func (m *Model) Stream(ctx context.Context, messages []*schema.Message, options ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	request, err := m.request(messages, options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	reader, writer := schema.Pipe[*schema.Message](16)
	go func() {
		defer writer.Close()
		defer cancel()
		drafted := 0
		reply, err := m.answer(ctx, request, func(text string) {
			drafted += len(text)
			if text != "" && writer.Send(schema.AssistantMessage(text, nil), nil) {
				cancel()
			}
		})
		if err == nil {
			reply.Content = reply.Content[min(drafted, len(reply.Content)):]
		}
		writer.Send(reply, err)
	}()
	return reader, nil
}

// answer asks once more, without opaque data, if the service disowns that
// data, as it does when the key now belongs to another account.
func (m *Model) answer(ctx context.Context, request Request, draft func(string)) (*schema.Message, error) {
	reply, err := m.call(ctx, request, draft)
	if errors.Is(err, errReplayRefused) && request.dropOpaque() {
		reply, err = m.call(ctx, request, draft)
	}
	if err != nil {
		return nil, err
	}
	message := m.message(request, reply)
	if request.Format != nil && len(message.ToolCalls) == 0 && runtime.CheckReply(message) == nil && !json.Valid([]byte(message.Content)) {
		return nil, m.failure(runtime.ClassBadReply, "was asked for JSON and replied with other text")
	}
	return message, nil
}

func (m *Model) call(ctx context.Context, request Request, draft func(string)) (Reply, error) {
	reply, err := attempt(ctx, m.backend, request, draft)
	switch {
	case err == nil && reply.Finish != "":
		return reply, nil
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	}
	return Reply{}, m.explain(err)
}
