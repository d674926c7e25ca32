package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/internal/terminal"
)

// documentRow is the JSON for one document.
type documentRow struct {
	File          string         `json:"file"`
	Company       string         `json:"company"`
	Form          string         `json:"form"`
	PeriodEnd     filings.Date   `json:"period_end"`
	Pages         int            `json:"pages"`
	Status        library.Status `json:"status,omitempty"`
	ID            string         `json:"id"`
	Kind          filings.Kind   `json:"kind"`
	CIK           int64          `json:"cik,omitempty"`
	Tickers       []string       `json:"tickers,omitempty"`
	FiscalYear    int            `json:"fiscal_year,omitempty"`
	FiscalQuarter int            `json:"fiscal_quarter,omitempty"`
	Filed         filings.Date   `json:"filed,omitempty"`
	Accession     string         `json:"accession,omitempty"`
	URL           string         `json:"url,omitempty"`
}

func newDocumentRow(h filings.Header) documentRow {
	return documentRow{
		File: h.File, Company: h.Company.Name, Form: h.Form, PeriodEnd: cmp.Or(h.PeriodEnd, h.Covers), Pages: h.PageCount,
		ID: h.ID, Kind: h.Kind, CIK: h.Company.CIK, Tickers: h.Company.Tickers, Filed: h.Filed, Accession: h.Accession, URL: h.URL,
		FiscalYear: h.FiscalYear, FiscalQuarter: h.FiscalQuarter,
	}
}

func printDocuments(c *cli.Context, rows []documentRow) error {
	if c.Bool("json") {
		return printJSON(c.App.Writer, rows)
	}
	cells := make([][]string, len(rows))
	for i, row := range rows {
		form, pages := library.Sort(row.Kind, row.Form), "-"
		if row.Pages > 0 {
			pages = strconv.Itoa(row.Pages)
		}
		period := cmp.Or(row.PeriodEnd.String(), "-")
		if row.PeriodEnd == 0 && row.FiscalQuarter != 0 {
			period = fmt.Sprintf("FY%dQ%d", row.FiscalYear, row.FiscalQuarter)
		}
		cells[i] = []string{library.ShortID(row.ID), cmp.Or(row.Company, "-"), form, period, pages, filepath.Base(row.File)}
	}
	return terminal.Table(c.App.Writer, []string{"ID", "COMPANY", "FORM", "PERIOD END", "PAGES", "FILE"}, cells, 4)
}

func printHeaders(c *cli.Context, headers []filings.Header) error {
	rows := make([]documentRow, len(headers))
	for i, header := range headers {
		rows[i] = newDocumentRow(header)
	}
	return printDocuments(c, rows)
}
