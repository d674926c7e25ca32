package gemini

import (
	"encoding/json"
	"strings"

	"github.com/cloudwego/eino/schema"
	"google.golang.org/genai"

	"example.com/tickmark/provider"
	"example.com/tickmark/runtime"
)

// An answer gathers the chunks of one reply.
type answer struct {
	provider.Reply
	grounding genai.GroundingMetadata
}

func (a *answer) add(chunk *genai.GenerateContentResponse, draft func(string)) error {
	if feedback := chunk.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
		reason := strings.TrimSpace(string(feedback.BlockReason) + " " + feedback.BlockReasonMessage)
		return &runtime.Error{Class: runtime.ClassBlocked, Message: "blocked the request (" + reason + "); reword the question, or choose another model with --model"}
	}
	if usage := chunk.UsageMetadata; usage != nil && usage.PromptTokenCount > 0 {
		a.Usage = runtime.Usage{
			Input: int(usage.PromptTokenCount + usage.ToolUsePromptTokenCount), Cached: int(usage.CachedContentTokenCount),
			Output: int(usage.CandidatesTokenCount + usage.ThoughtsTokenCount), Reasoning: int(usage.ThoughtsTokenCount),
		}
	}
	if len(chunk.Candidates) == 0 {
		return nil
	}
	candidate := chunk.Candidates[0]
	if candidate.FinishReason != "" {
		a.Finish = string(candidate.FinishReason)
	}
	if found := candidate.GroundingMetadata; found != nil {
		a.grounding.GroundingChunks = append(a.grounding.GroundingChunks, found.GroundingChunks...)
		a.grounding.GroundingSupports = append(a.grounding.GroundingSupports, found.GroundingSupports...)
	}
	if candidate.Content == nil {
		return nil
	}
	for _, received := range candidate.Content.Parts {
		if received.Thought {
			a.Reasoning += received.Text
		}
		part, err := partOf(*received)
		if err != nil {
			return err
		}
		draft(part.Text)
		a.append(part)
	}
	return nil
}

// append joins plain text to the plain text before it; signed parts stay apart.
func (a *answer) append(part provider.Part) {
	plain := func(p provider.Part) bool { return p.Call == nil && p.Opaque == "" }
	if last := len(a.Parts) - 1; last >= 0 && plain(part) && plain(a.Parts[last]) {
		a.Parts[last].Text += part.Text
	} else if part != (provider.Part{}) {
		a.Parts = append(a.Parts, part)
	}
}

func (a *answer) reply() (provider.Reply, error) {
	known := runtime.CheckReply(&schema.Message{Content: "-", ResponseMeta: &schema.ResponseMeta{FinishReason: a.Finish}}) != nil
	if a.Finish != "" && a.Finish != string(genai.FinishReasonStop) && !known {
		return provider.Reply{}, &runtime.Error{Class: runtime.ClassBadReply, Message: "stopped before the end of its reply (" + a.Finish + ")"}
	}
	claims := claimsOf(a.grounding, provider.Turn{Parts: a.Parts}.Text())
	if len(claims) == 0 {
		return a.Reply, nil
	}
	encoded, err := json.Marshal(claims)
	a.Extra = map[string]string{claimsKey: string(encoded)}
	return a.Reply, err
}
