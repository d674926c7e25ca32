package market

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestASharedLoadOutlivesTheDeadlineOfItsFirstCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var prices cache[int]
		hurried, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go func() {
			_, _ = prices.get(hurried, "MSFT", quoteLife, func() (int, error) {
				<-hurried.Done()
				return 0, hurried.Err()
			})
		}()
		synctest.Wait()
		if got, err := prices.get(t.Context(), "MSFT", quoteLife, func() (int, error) { return 500, nil }); got != 500 || err != nil {
			t.Errorf("the patient caller got %d, %v; want 500", got, err)
		}
	})
}
