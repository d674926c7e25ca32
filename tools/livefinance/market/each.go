package market

import "golang.org/x/sync/errgroup"

// Each applies ask to every item, a few at a time, and returns the answers in order.
func Each[In, Out any](items []In, ask func(In) Out) []Out {
	answers := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(6)
	for i, item := range items {
		group.Go(func() error {
			answers[i] = ask(item)
			return nil
		})
	}
	_ = group.Wait() // ask cannot fail
	return answers
}
