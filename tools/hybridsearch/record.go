package hybridsearch

import (
	"cmp"

	"example.com/tickmark/tools/hybridsearch/passage"
)

// A Record is an extract as JSON.
type Record struct {
	File string `json:"file"`
	// Page is null in unpaged text, which has Line.
	Page      *int   `json:"page"`
	Line      int    `json:"line,omitempty"`
	Item      string `json:"item,omitempty"`
	Heading   string `json:"heading,omitempty"`
	Company   string `json:"company"`
	Form      string `json:"form"`
	Period    string `json:"period,omitempty"`
	PeriodEnd string `json:"period_end"`
	URL       string `json:"url,omitempty"`
	Document  string `json:"document"`
	Text      string `json:"text"`
}

// Record returns the extract as it is written in JSON.
func (e Extract) Record() Record {
	h := e.Document
	record := Record{
		File: h.File, Line: e.Line, Item: passage.ItemName(e.Item), Heading: e.Heading, Company: h.Company.Name, Form: h.Form,
		Period: e.Period, PeriodEnd: cmp.Or(h.PeriodEnd, h.Covers).String(), URL: h.URL, Document: h.ID, Text: e.Text,
	}
	if e.Page > 0 {
		record.Page = &e.Page
	}
	return record
}
