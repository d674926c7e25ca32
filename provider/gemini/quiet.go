package gemini

import (
	"bytes"
	"context"
	"io"
	"log"
	"sync"

	"google.golang.org/genai"
)

var opening sync.Mutex

// newQuietClient is genai.NewClient without its warnings about keys in the environment.
// Ours are always given outright, so none applies, and the SDK has no setting that stops them.
func newQuietClient(ctx context.Context, settings *genai.ClientConfig) (*genai.Client, error) {
	opening.Lock()
	defer opening.Unlock()
	out := log.Writer()
	log.SetOutput(withoutKeyWarnings{out})
	defer log.SetOutput(out)
	return genai.NewClient(ctx, settings)
}

// withoutKeyWarnings lets through whatever else the program logs meanwhile.
type withoutKeyWarnings struct{ out io.Writer }

func (w withoutKeyWarnings) Write(line []byte) (int, error) {
	for _, warning := range []string{"Warning: The user provided ", "Warning: Both GOOGLE_API_KEY and GEMINI_API_KEY "} {
		if bytes.Contains(line, []byte(warning)) {
			return len(line), nil
		}
	}
	return w.out.Write(line)
}
