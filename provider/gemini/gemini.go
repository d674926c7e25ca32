// Package gemini is the chat model for Google's Gemini, through the Gemini API or Vertex AI.
package gemini

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"
	"google.golang.org/genai"

	"example.com/tickmark/provider"
)

// Vendor describes the Gemini API.
var Vendor = provider.Vendor{
	Name: "gemini", KeySetting: "GEMINI_API_KEY", URLSetting: "GOOGLE_GEMINI_BASE_URL",
	URL: "https://generativelanguage.googleapis.com", Stall: 3 * time.Minute,
}

// New returns a model of the Gemini API.
func New(ctx context.Context, config provider.Config) (*provider.Model, error) {
	return open(ctx, Vendor, config, genai.ClientConfig{Backend: genai.BackendGeminiAPI}, "v1beta")
}

func open(ctx context.Context, vendor provider.Vendor, config provider.Config, settings genai.ClientConfig, version string) (*provider.Model, error) {
	return provider.New(vendor, config, func(config provider.Config, client *http.Client) (provider.Backend, error) {
		sdk, err := connect(ctx, config, client, settings, version)
		if err != nil {
			return nil, err
		}
		return service{sdk.Models, settings.Backend == genai.BackendVertexAI}.call, nil
	})
}

func connect(ctx context.Context, config provider.Config, client *http.Client, settings genai.ClientConfig, version string) (*genai.Client, error) {
	settings.APIKey, settings.HTTPClient = config.Key, client
	settings.HTTPOptions = genai.HTTPOptions{BaseURL: strings.TrimSuffix(config.BaseURL, "/"+version), APIVersion: version}
	sdk, err := newQuietClient(ctx, &settings)
	if err != nil {
		return nil, errors.New("the settings for Google's client are incomplete") // its own message prints the key
	}
	return sdk, nil
}

type service struct {
	models *genai.Models
	vertex bool
}

func (s service) call(ctx context.Context, request provider.Request, draft func(string)) (provider.Reply, error) {
	var whole answer
	for chunk, err := range s.models.GenerateContentStream(ctx, request.Model, nil, s.configOf(request)) {
		if sent, ok := errors.AsType[genai.APIError](err); ok {
			encoded, _ := json.Marshal(sent) // it was decoded from JSON
			err = provider.StreamError(encoded)
		}
		if err == nil {
			err = whole.add(chunk, draft)
		}
		if err != nil {
			return provider.Reply{}, err
		}
	}
	return whole.reply()
}

func (s service) configOf(request provider.Request) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{
		MaxOutputTokens: int32(request.MaxTokens), Temperature: request.Temperature, TopP: request.TopP, StopSequences: request.Stop,
		HTTPOptions: &genai.HTTPOptions{ExtrasRequestProvider: func(body map[string]any) map[string]any {
			body["contents"] = contentsOf(request.Turns)
			return body
		}},
	}
	if request.System != "" {
		config.SystemInstruction = genai.NewContentFromText(request.System, genai.RoleUser)
	}
	if request.Format != nil {
		config.ResponseMIMEType, config.ResponseJsonSchema = "application/json", request.Format
	}
	search := model.GetImplSpecificOptions(&callOptions{}, request.Options...).search
	if search {
		config.Tools = []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}}
	}
	if len(request.Tools) == 0 {
		return config
	}
	functions := &genai.Tool{}
	for _, tool := range request.Tools {
		functions.FunctionDeclarations = append(functions.FunctionDeclarations,
			&genai.FunctionDeclaration{Name: tool.Name, Description: tool.Description, ParametersJsonSchema: tool.Parameters})
	}
	config.Tools = append(config.Tools, functions)
	modes := map[schema.ToolChoice]genai.FunctionCallingConfigMode{
		schema.ToolChoiceForbidden: genai.FunctionCallingConfigModeNone, schema.ToolChoiceForced: genai.FunctionCallingConfigModeAny,
	}
	config.ToolConfig = &genai.ToolConfig{}
	if request.Choice != "" {
		config.ToolConfig.FunctionCallingConfig = &genai.FunctionCallingConfig{Mode: modes[request.Choice]}
	}
	if search && !s.vertex {
		config.ToolConfig.IncludeServerSideToolInvocations = new(true)
	}
	return config
}
