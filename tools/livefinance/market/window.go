package market

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"example.com/tickmark/filings"
)

// ErrUnitJump reports closes that leap about 100-fold, which is a feed's change of unit and no return.
var ErrUnitJump = errors.New("the closes jump about 100-fold")

// A Window is a stretch of a history. One without dates is counted back from
// the latest bar, never from the clock. The zero Window is the whole history.
type Window struct {
	Label        string
	Months, Days int
	YearToDate   bool
	// From is the day whose close the window starts from. Without To it runs to the latest bar.
	From, To filings.Date
}

// Start returns the day whose close the window starts from, given the latest trading day.
func (w Window) Start(latest filings.Date) filings.Date {
	year, month, day := latest.Time().Date()
	switch {
	case w.YearToDate:
		return filings.NewDate(year, time.January, 0)
	case w.Months > 0:
		month -= time.Month(w.Months)
		return min(filings.NewDate(year, month, day), filings.NewDate(year, month+1, 0))
	case w.Days > 0:
		return latest - filings.Date(w.Days)
	}
	return w.From
}

// A Span is the bars of a window, from the close it starts from to its last. It has at least two.
type Span struct {
	Bars []Bar
	// Jumps are the days on which the unit seems to change and later change back.
	Jumps []filings.Date
	// Partial reports that the window has not ended yet.
	Partial bool
}

// First returns the bar that the span starts from.
func (s Span) First() Bar { return s.Bars[0] }

// Last returns the span's final bar.
func (s Span) Last() Bar { return s.Bars[len(s.Bars)-1] }

// Span returns a window's bars, or an error that says why they give no return.
func (h History) Span(w Window) (Span, error) {
	if len(h.Bars) == 0 {
		return Span{}, fmt.Errorf("%s has no closing prices of %s for those dates", h.Source, h.Symbol)
	}
	latest := h.Bars[len(h.Bars)-1].Date
	start, end := cmp.Or(w.Start(latest), h.FirstTrade, h.Bars[0].Date), latest
	partial := w.To > latest+longestClosure/2 && h.LastTrade <= latest+longestClosure
	if w.To != 0 && !partial {
		end = w.To
	}
	first, last := max(h.lastBy(start), 0), h.lastBy(end)
	switch {
	case start >= latest:
		return Span{}, fmt.Errorf("the latest close of %s is from %s, so there is none after %s", h.Symbol, latest, start)
	case h.Bars[first].Date-start > longestClosure/2+1 || start-h.Bars[first].Date > longestClosure:
		return Span{}, h.noClose(start)
	case last < 0 || end-h.Bars[last].Date > longestClosure:
		return Span{}, h.noClose(end)
	case last <= first:
		return Span{}, fmt.Errorf("%s has no close after %s within those dates", h.Symbol, h.Bars[first].Date)
	}

	span, drift := Span{Bars: h.Bars[first : last+1], Partial: partial}, 0
	for i, bar := range span.Bars[1:] {
		if jump := unitJump(span.Bars[i].Close, bar.Close); jump != 0 {
			span.Jumps, drift = append(span.Jumps, bar.Date), drift+jump
		}
	}
	if drift != 0 {
		return Span{}, fmt.Errorf("%w on %s, which looks like a change of unit (such as pounds to pence) in %s's data, not a return",
			ErrUnitJump, span.Jumps[len(span.Jumps)-1], h.Source)
	}
	return span, nil
}

func (h History) noClose(day filings.Date) error {
	if day < h.FirstTrade {
		return fmt.Errorf("%s first traded on %s, after %s", h.Symbol, h.FirstTrade, day)
	}
	return fmt.Errorf("%s has no close of %s near %s; the ones it gave run from %s to %s",
		h.Source, h.Symbol, day, h.Bars[0].Date, h.Bars[len(h.Bars)-1].Date)
}
