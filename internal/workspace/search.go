package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cloudwego/eino/components/embedding"

	"example.com/tickmark/tools/hybridsearch"
	"example.com/tickmark/tools/hybridsearch/bert"
	"example.com/tickmark/tools/hybridsearch/hub"
)

// IndexFile is the name of the search index within a workspace.
const IndexFile = "search.db"

// The settings that choose the search's models. Each may name a folder that holds one.
const (
	embedderSetting = "RESEARCH_EMBEDDER"
	rerankerSetting = "RESEARCH_RERANKER"
)

// Index returns the search index over the library. It never downloads anything.
func (w *Workspace) Index(ctx context.Context) (*hybridsearch.Index, error) {
	return shared(w, "index", func() (*hybridsearch.Index, error) {
		documents, err := w.Library(ctx)
		if err != nil {
			return nil, err
		}
		return hybridsearch.Open(ctx, hybridsearch.Config{
			Path: w.derivedPath(IndexFile), Holdings: documents, Parser: w.Parser, Embedder: w.embedder(),
			Reranker: func(context.Context) (hybridsearch.Reranker, error) {
				return w.localModel(w.rerankerFolder(), hub.Reranker)
			},
			RerankTools: w.Reranks(), EmbedInBackground: true,
		})
	})
}

// DiscardIndex deletes the search index, which must not be open yet. The next use builds it again.
func (w *Workspace) DiscardIndex() error {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Remove(w.derivedPath(IndexFile + suffix)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("discard the search index: %w", err)
		}
	}
	return nil
}

// Embeds reports whether search is meant to rank by meaning as well as by words.
func (w *Workspace) Embeds() bool { return w.embedder().Open != nil }

// Reranks reports whether searches rerank without being asked.
func (w *Workspace) Reranks() bool { return !w.Sample && !isOff(w.Setting(rerankerSetting)) }

// rerankerFolder is "" for the published model.
func (w *Workspace) rerankerFolder() string {
	setting := w.Setting(rerankerSetting)
	if isOff(setting) || isOn(setting) {
		return ""
	}
	return setting
}

func (w *Workspace) embedder() hybridsearch.Embedder {
	setting := w.Setting(embedderSetting)
	local := func(name, folder string) hybridsearch.Embedder {
		return hybridsearch.Embedder{Name: name, Open: func(context.Context) (embedding.Embedder, error) { return w.localModel(folder, hub.Embedder) }}
	}
	switch {
	case w.Sample || setting != "" && isOff(setting):
		return hybridsearch.Embedder{}
	case setting == "":
		return local(hub.Embedder.Repository, "")
	}
	if remote, ok := w.remoteEmbedder(setting); ok {
		return remote
	}
	// Other weights in the same folder are another model.
	name := setting
	if weights, err := os.Stat(filepath.Join(setting, bert.WeightsFile)); err == nil {
		name = fmt.Sprintf("%s (%d bytes, %s)", filepath.Base(setting), weights.Size(), weights.ModTime().UTC().Format("2006-01-02 15:04:05"))
	}
	return local(name, setting)
}

// localModel loads the model in a folder or, for "", the published one from the user's cache.
func (w *Workspace) localModel(folder string, published hub.Model) (*bert.Model, error) {
	return shared(w.Host(), "search model "+cmp.Or(folder, published.Repository), func() (*bert.Model, error) {
		if folder != "" {
			model, err := bert.Load(folder)
			if errors.Is(err, os.ErrNotExist) {
				return nil, fmt.Errorf("%q is no model: name a folder with %s, %s and %s, or for embeddings gemini, openai, ollama or off",
					folder, bert.ConfigFile, bert.VocabularyFile, bert.WeightsFile)
			}
			return model, err
		}
		cache, err := hub.Cache()
		if err != nil {
			return nil, err
		} else if !published.Present(cache) {
			return nil, fmt.Errorf("%s is not downloaded", published.Repository)
		}
		return bert.Load(published.Dir(cache))
	})
}

// MissingModels returns the published models that search would use but lacks; the reranker too if asked.
func (w *Workspace) MissingModels(reranker bool) []hub.Model {
	var wanted []hub.Model
	if w.embedder().Name == hub.Embedder.Repository {
		wanted = append(wanted, hub.Embedder)
	}
	if (reranker || w.Reranks()) && w.rerankerFolder() == "" {
		wanted = append(wanted, hub.Reranker)
	}
	cache, _ := hub.Cache() // without one, downloading says why
	return slices.DeleteFunc(wanted, func(m hub.Model) bool { return m.Present(cache) })
}

// DownloadModel fetches a published model into the user's cache, carrying on from any earlier attempt.
func (w *Workspace) DownloadModel(ctx context.Context, model hub.Model, progress func(held int64)) error {
	if w.Offline() {
		return fmt.Errorf("%s is not downloaded, and nothing is while offline", model.Repository)
	}
	cache, err := hub.Cache()
	if err != nil {
		return err
	}
	return model.Download(ctx, cmp.Or(w.Setting("HF_ENDPOINT"), hub.Endpoint), cache, progress)
}
