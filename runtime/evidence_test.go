package runtime_test

import (
	"testing"

	"example.com/tickmark/runtime"
)

func TestCallOfReadsOnlyAWholeID(t *testing.T) {
	for id, want := range map[string]int{
		"E7.2": 7, "E007.10": 7, "E123456789.123456789": 123456789,
		"": 0, "E7": 0, "7.2": 0, "E.2": 0, "E7.": 0, "E+7.2": 0, "E7.2.1": 0, " E7.2": 0, "E7.2x": 0, "E1234567890.1": 0, "E1.1234567890": 0, "E٧.2": 0,
	} {
		if got := runtime.CallOf(id); got != want {
			t.Errorf("CallOf(%q) = %d, want %d", id, got, want)
		}
	}
}
