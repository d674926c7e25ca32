package runtime

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Evidence is one value or passage that a tool found, with where it came from.
type Evidence struct {
	// ID is set by [Cite]: E7.2 is the second piece from the thread's seventh call.
	ID   string       `json:"id"`
	Kind EvidenceKind `json:"kind"`
	// Subject is who or what it is about; Aliases are its other names and symbols.
	Subject string   `json:"subject,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	// Measure is a stable name for what was measured, and Label how people say it.
	Measure string `json:"measure,omitempty"`
	Label   string `json:"label,omitempty"`
	// Value is a decimal in whole units, never thousands or millions.
	Value string `json:"value,omitempty"`
	// Unit is a currency code ("USD"), a rate ("USD/share"), "percent" (18 means
	// 18%), "ratio", or what is counted ("shares", "days").
	Unit string `json:"unit,omitempty"`
	// Period names the span from Start to End, both YYYY-MM-DD. An instant has only End.
	Period string `json:"period,omitempty"`
	Start  string `json:"start,omitempty"`
	End    string `json:"end,omitempty"`
	// AsOf is when a live value held.
	AsOf time.Time `json:"as_of,omitzero"`
	// Text is the passage, the words around the value, or for a gap its reason.
	Text   string `json:"text,omitempty"`
	Source Source `json:"source,omitzero"`
	// Formula says how a calculation was made from Inputs, which are evidence ids.
	Formula  string   `json:"formula,omitempty"`
	Inputs   []string `json:"inputs,omitempty"`
	Standing Standing `json:"standing,omitempty"`
	// Notes are caveats that belong beside the value wherever it is shown.
	Notes []string `json:"notes,omitempty"`
	// Detail holds whatever else the tool's own package defines.
	Detail json.RawMessage `json:"detail,omitempty"`
}

// An EvidenceKind says what sort of thing was found. Tools may add their own.
type EvidenceKind string

// The common kinds of evidence.
const (
	KindFact        EvidenceKind = "fact"        // a value stated by a source
	KindPassage     EvidenceKind = "passage"     // text from a source
	KindCalculation EvidenceKind = "calculation" // a value worked out from Inputs
	KindGap         EvidenceKind = "gap"         // something asked for that is not available
)

// A Standing says how far a value can be trusted.
type Standing string

// The standings, strongest first.
const (
	Verified Standing = "verified" // read by code from a structured source, or calculated from such values
	Quoted   Standing = "quoted"   // stands in a passage, but is not bound to a row and column
	Reported Standing = "reported" // said by a web source
	Estimate Standing = "estimate" // rests on an assumption or the user's own number
)

// A Source says where evidence can be checked.
type Source struct {
	Title string `json:"title,omitempty"`
	// Document identifies the source within the tool's own store.
	Document string `json:"document,omitempty"`
	File     string `json:"file,omitempty"`
	// Page counts from 1. Place locates evidence where there are no pages.
	Page  int    `json:"page,omitempty"`
	Place string `json:"place,omitempty"`
	URL   string `json:"url,omitempty"`
}

// String returns the source as a reader would cite it.
func (s Source) String() string {
	page := ""
	if s.Page > 0 {
		page = "page " + strconv.Itoa(s.Page)
	}
	return joinSet(", ", s.Title, s.File, page, s.Place)
}

// String returns one line that says what the evidence is, for an index.
func (e Evidence) String() string {
	what := joinSet(" ", e.Subject, e.Label, e.Period)
	if dates := joinSet(" to ", e.Start, e.End); dates != "" {
		what += " (" + dates + ")"
	}
	switch {
	case e.Value != "":
		return fmt.Sprintf("[%s] %s: %s", e.ID, what, joinSet(" ", e.Value, e.Unit))
	case e.Kind == KindGap:
		return fmt.Sprintf("[%s] %s: not available", e.ID, what)
	}
	return fmt.Sprintf("[%s] %s", e.ID, joinSet(": ", what, e.Source.String()))
}

func joinSet(separator string, parts ...string) string {
	set := make([]string, 0, len(parts))
	for _, part := range parts {
		if part != "" {
			set = append(set, part)
		}
	}
	return strings.Join(set, separator)
}

var evidenceID = regexp.MustCompile(`\bE(\d{1,9})\.\d{1,9}\b`)

// Citations returns the evidence ids that text mentions, in order, once each.
func Citations(text string) []string {
	var ids []string
	seen := map[string]bool{}
	for _, id := range evidenceID.FindAllString(text, -1) {
		if !seen[id] {
			seen[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

// ReplaceCitations returns text with each evidence id replaced by what replace makes of it.
func ReplaceCitations(text string, replace func(id string) string) string {
	return evidenceID.ReplaceAllStringFunc(text, replace)
}

// CallOf returns the number of the call that recorded an evidence id, or 0.
func CallOf(id string) int {
	// Readers of a thread call this for every piece, so it does without evidenceID.
	number, isID := strings.CutPrefix(id, "E")
	number, piece, _ := strings.Cut(number, ".")
	if !isID || !isNumeral(number) || !isNumeral(piece) {
		return 0
	}
	call, _ := strconv.Atoi(number)
	return call
}

func isNumeral(text string) bool {
	return len(text) >= 1 && len(text) <= 9 && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
