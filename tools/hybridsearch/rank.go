package hybridsearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/tickmark/tools/hybridsearch/intent"
	"example.com/tickmark/tools/hybridsearch/passage"
	"example.com/tickmark/tools/hybridsearch/scope"
	"example.com/tickmark/tools/hybridsearch/store"
	"example.com/tickmark/tools/hybridsearch/terms"
)

// Scoring by words.
const (
	// passageWeight is how much a page's best passage counts beside the whole page.
	passageWeight = 1.5
	// phraseWeight is how much two words side by side count beside the rarer one alone.
	phraseWeight = 0.6
	// titleRarity is the least that a word counts in a title.
	titleRarity = 3.0
	// tableBoost is for a table, where the question is likely to be answered by one.
	tableBoost = 1.2
	// typicalPassage is in terms.
	typicalPassage = 80
)

// Fusion and what follows it, on scores that run up to 1.
const (
	denseWeight = 0.45
	// faintestCosine is the least similarity that puts forward a page with none of the words.
	faintestCosine = 0.25

	// amountsBoost prefers what happened, which has amounts, to policies and warnings on the same topic.
	amountsBoost   = 1.15
	sectionBoost   = 1.15
	openingBonus   = 0.5
	contentsFactor = 0.5

	reranked     = 12
	rerankWeight = 0.4
)

var splitters = sync.Pool{New: func() any { return &terms.Splitter{} }}

// rank returns a side's pages, the best first.
func (s *search) rank(ctx context.Context, side scope.Side) ([]*candidate, error) {
	p, err := s.gather(ctx, side)
	if err != nil {
		return nil, err
	}
	ids := make([]store.PageID, len(p.candidates))
	for i, c := range p.candidates {
		ids[i] = c.id
	}
	pages, err := s.store.Pages(ctx, ids)
	if err != nil {
		return nil, err
	}
	var reading sync.WaitGroup
	for share := range slices.Chunk(p.candidates, 1+len(p.candidates)/runtime.GOMAXPROCS(0)) {
		reading.Go(func() {
			splitter := splitters.Get().(*terms.Splitter)
			defer splitters.Put(splitter)
			for _, c := range share {
				c.page, c.rarity = pages[c.id], p.rarity
				s.read(c, splitter)
			}
		})
	}
	reading.Wait()
	var ranking []*candidate
	for _, c := range p.candidates {
		if len(c.passages) > 0 && (c.score > 0 || c.opens || len(c.cosines) > 0 || len(s.intent.Needs) > 0) {
			ranking = append(ranking, c)
		}
	}
	fuse(ranking)
	for _, c := range ranking {
		s.weighPlace(c)
	}
	sortByScore(ranking)
	if s.Rerank && !s.intent.Figures {
		s.rerankErr = cmp.Or(s.rerankErr, s.rerank(ctx, ranking[:min(len(ranking), reranked)]))
	}
	return s.withStatements(ranking), ctx.Err()
}

func sortByScore(ranking []*candidate) {
	slices.SortStableFunc(ranking, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
}

// read cuts a candidate into passages, keeps those in the Items asked for, and scores it by words.
func (s *search) read(c *candidate, splitter *terms.Splitter) {
	all, cosines := passage.Cut(c.page), c.cosines
	c.cosines = nil
	for i, p := range all {
		if !s.inItems(c.entry.Form, p.Item) || strings.TrimSpace(c.page.Text[p.Start:p.End]) == "" {
			continue
		}
		c.passages = append(c.passages, p)
		c.scores = append(c.scores, s.scoreText(splitter.Terms(c.page.Text[p.Start:p.End]), c.rarity)+s.scoreTitles(passage.Titles(c.page, p), splitter, c.rarity))
		if p.Table != nil && s.intent.Tabular {
			c.scores[len(c.scores)-1] *= tableBoost
		}
		if len(cosines) == len(all) {
			c.cosines = append(c.cosines, cosines[i])
		}
	}
	if c.score = c.bm25; s.uses(Passages) && len(c.scores) > 0 {
		c.score += passageWeight * slices.Max(c.scores)
	}
	if len(c.passages) < len(all) && len(c.scores) > 0 && slices.Max(c.scores) == 0 {
		c.score = 0 // the words are elsewhere on the page
	}
}

func (s *search) scoreText(text []terms.Term, rarity []float64) (score float64) {
	in := s.intent
	counts := make([]float64, len(in.Terms))
	for _, term := range text {
		if t := slices.Index(in.Terms, term); t >= 0 {
			counts[t]++
		}
	}
	length := min(2, max(0.7, float64(len(text))/typicalPassage))
	for t, count := range counts {
		score += in.Weights[t] * rarity[t] * saturate(count, length)
	}
	for _, phrase := range in.Phrases {
		first, second := slices.Index(in.Terms, phrase.Terms[0]), slices.Index(in.Terms, phrase.Terms[1])
		if counts[first] > 0 && counts[second] > 0 {
			score += phraseWeight * phrase.Weight * max(rarity[first], rarity[second]) * saturate(float64(intent.Count(text, phrase.Terms)), 1)
		}
	}
	return score
}

// scoreTitles rewards the title that is most nearly just what was asked. Even a common word is telling there.
func (s *search) scoreTitles(titles []string, splitter *terms.Splitter, rarity []float64) (best float64) {
	for _, title := range titles {
		words := slices.Compact(slices.Sorted(slices.Values(splitter.Terms(title))))
		score, matched := 0.0, 0.0
		for _, word := range words {
			if t := slices.Index(s.intent.Terms, word); t >= 0 {
				score, matched = score+s.intent.Weights[t]*max(rarity[t], titleRarity), matched+1
			}
		}
		best = max(best, score*math.Sqrt(matched/float64(max(1, len(words)))))
	}
	return best
}

// fuse scales the scores by words and by meaning to run up to 1, and mixes them.
// A page without vectors keeps its score by words.
func fuse(ranking []*candidate) {
	best, nearest, farthest := math.SmallestNonzeroFloat64, -1.0, 1.0
	for _, c := range ranking {
		if best = max(best, c.score); len(c.cosines) > 0 {
			nearest, farthest = max(nearest, slices.Max(c.cosines)), min(farthest, slices.Max(c.cosines))
		}
	}
	farthest = min(farthest, nearest-0.1)
	for _, c := range ranking {
		c.score /= best
		for i := range c.scores {
			c.scores[i] *= (1 + passageWeight) / max(best, 1e-9)
		}
		if len(c.cosines) == 0 {
			continue
		}
		mix := func(words, cosine float64) float64 {
			return (1-denseWeight)*words + denseWeight*max(0, cosine-farthest)/(nearest-farthest)
		}
		c.score = mix(c.score, slices.Max(c.cosines))
		for i := range c.scores {
			c.scores[i] = mix(c.scores[i], c.cosines[i])
		}
	}
}

// weighPlace adjusts a score for where the page stands, and what sort of text it has.
func (s *search) weighPlace(c *candidate) {
	best := c.passages[c.best()]
	if slices.ContainsFunc(s.intent.Sections, func(section intent.Section) bool { return section.Is(c.entry.Form, best.Item) }) {
		c.score *= sectionBoost
	}
	if s.uses(Passages) && (best.Table != nil || strings.ContainsAny(c.page.Text[best.Start:best.End], "$€£¥%")) {
		c.score *= amountsBoost
	}
	if c.opens {
		c.score += openingBonus
	}
	if s.uses(Passages) && passage.IsContents(c.page) {
		c.score *= contentsFactor
	}
	c.score *= c.entry.Weight
}

// rerank reorders the leading pages by mixing in a cross-encoder's reading of their best passages.
func (s *search) rerank(ctx context.Context, leading []*candidate) error {
	if s.config.Reranker == nil {
		return errors.New("no reranking model is set")
	}
	model, err := s.config.Reranker(ctx)
	if err != nil || len(leading) < 2 {
		return err
	}
	texts := make([]string, len(leading))
	for i, c := range leading {
		texts[i] = passage.Prose(c.page, c.passages[c.best()])
	}
	logits, err := model.Rerank(ctx, s.intent.Text, texts)
	if err != nil {
		return err
	} else if len(logits) != len(texts) {
		return fmt.Errorf("the model gave %d scores for %d passages", len(logits), len(texts))
	}
	low, high := slices.Min(logits), slices.Max(logits)
	for i, c := range leading {
		c.score += rerankWeight * c.entry.Weight * (logits[i] - low) / max(high-low, 1e-9)
	}
	sortByScore(leading)
	return nil
}
