package hybridsearch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cloudwego/eino/components/retriever"
	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/tools/hybridsearch/passage"
)

var _ retriever.Retriever = (*Index)(nil)

// Retrieve makes the index an Eino retriever, which honours TopK and
// ScoreThreshold. A document's metadata has the keys of [Record], and "notes"
// if part of the scope is not held. If none of it is, the error is a [NotHeldError].
func (ix *Index) Retrieve(ctx context.Context, query string, options ...retriever.Option) ([]*schema.Document, error) {
	common := retriever.GetCommonOptions(&retriever.Options{}, options...)
	result, err := ix.Search(ctx, Request{Query: query, K: *cmp.Or(common.TopK, new(0)), Rerank: ix.config.RerankTools})
	if err != nil {
		return nil, err
	} else if len(result.Hits) == 0 && len(result.Gaps) > 0 {
		return nil, &NotHeldError{result.Gaps[0]}
	}
	var notes []string
	for _, gap := range result.Gaps {
		notes = append(notes, gap.Reason)
	}
	var documents []*schema.Document
	for _, hit := range result.Hits {
		if common.ScoreThreshold != nil && hit.Score < *common.ScoreThreshold {
			continue
		}
		h := hit.Document
		document := &schema.Document{ID: fmt.Sprintf("%s#%d", h.ID, hit.Page+hit.Line), Content: hit.Text, MetaData: map[string]any{
			"file": h.File, "page": hit.Page, "line": hit.Line, "item": passage.ItemName(hit.Item), "heading": hit.Heading,
			"company": h.Company.Name, "form": h.Form, "period": hit.Period, "period_end": h.PeriodEnd.String(), "url": h.URL,
		}}
		if notes != nil {
			document.MetaData["notes"] = notes
		}
		documents = append(documents, document.WithScore(hit.Score))
	}
	return documents, nil
}
