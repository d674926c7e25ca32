package figures

import "example.com/tickmark/internal/mismatch"

// How the notes on periods that do not line up begin. Each goes on to name every company's.
const (
	EndsDiffer    = mismatch.Ends
	LengthsDiffer = mismatch.Lengths
)

// Words by which other packages tell a note, or the reason for a gap, once it is only text in evidence.
const (
	BasisDiffers  = "are not on the same basis"
	SearchMayFind = "a search may find it"
	NotMeaningful = "not meaningful"
	WithinDebt    = "already within debt"
)
