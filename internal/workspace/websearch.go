package workspace

import (
	"context"
	"fmt"
	"strings"

	"github.com/cloudwego/eino/components/tool"

	"example.com/tickmark/provider/gemini"
	"example.com/tickmark/tools/websearch"
)

// WebSearch returns the web search tool, or none, for a run on the model spec.
func (w *Workspace) WebSearch(ctx context.Context, spec string) ([]tool.InvokableTool, error) {
	searcher, err := w.searchModel(spec)
	if searcher == "" {
		return nil, err
	}
	chat, err := w.Model(ctx, searcher)
	if err != nil {
		return nil, fmt.Errorf("web search (RESEARCH_WEB_SEARCH): %w", err)
	}
	return []tool.InvokableTool{websearch.New(chat)}, nil
}

// searchModel returns the model that searches, or "". The user must have
// chosen Gemini, for the run or by RESEARCH_WEB_SEARCH: a key is no choice.
func (w *Workspace) searchModel(spec string) (string, error) {
	isGemini := func(spec string) bool {
		prefix, _, _ := strings.Cut(spec, ":")
		return strings.EqualFold(prefix, gemini.Vendor.Name)
	}
	switch choice := w.Setting("RESEARCH_WEB_SEARCH"); {
	case w.Offline() || choice != "" && isOff(choice) || choice == "" && !isGemini(spec):
		return "", nil
	case isGemini(choice):
		return choice, nil
	case choice != "" && !isOn(choice):
		return "", fmt.Errorf("RESEARCH_WEB_SEARCH must be on, off or gemini:NAME, not %q", choice)
	case isGemini(spec):
		return spec, nil
	}
	return gemini.Vendor.Name, nil
}
