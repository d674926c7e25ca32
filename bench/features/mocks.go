package main

import (
	"fmt"
	"maps"
	"os"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/edgar/edgartest"
	"example.com/tickmark/tools/livefinance/markettest"
)

// startMocks serves the market and EDGAR on loopback, and points the workspace at them and at its database.
func (w *world) startMocks(listings []markettest.Listing) error {
	filers := make([]edgartest.Filer, len(w.directory))
	for i, company := range w.directory {
		filers[i] = edgartest.Filer{CIK: company.CIK, Name: company.Name, Tickers: company.Tickers}
	}
	filers[w.onEDGAR()].Filings, filers[w.onEDGAR()].Facts = w.filed(w.directory[w.onEDGAR()])
	market, edgar := markettest.Start(append(listings, markettest.Usual()...)...), edgartest.Start(filers...)
	w.closers = append(w.closers, market.Close, edgar.Close)

	settings := map[string]string{"RESEARCH_YAHOO_URL": market.URL, "RESEARCH_FINNHUB_URL": market.URL, "RESEARCH_EMBEDDER": "off", "RESEARCH_DB": w.database}
	maps.Copy(settings, edgar.Settings())
	for name := range settings {
		// The environment would override the workspace's settings.
		if err := os.Unsetenv(name); err != nil {
			return err
		}
	}
	return w.SaveSettings(settings)
}

// onEDGAR is the place in the directory of the one company whose filings can be fetched. It is not held.
func (w *world) onEDGAR() int { return holdingCount * w.scale }

// filed returns a company's annual reports, the latest first, and its company facts.
func (w *world) filed(company filings.Company) (reports []edgartest.Filing, facts string) {
	var revenues []string
	for year := lastYear; year > lastYear-w.scale; year-- {
		report := edgartest.Filing{
			Accession: fmt.Sprintf("%010d-%02d-000001", company.CIK, (year+1)%100), Form: "10-K", Filed: fmt.Sprint(year+1, "-02-15"), Reported: fmt.Sprint(year, "-12-31"),
			Files: []edgartest.File{{Name: fmt.Sprint("report-", year, ".htm"), Body: string(w.annualReport(company, year, w.pages(filingPages), w.pages(filingPages), 0))}},
		}
		reports = append(reports, report)
		revenues = append(revenues, fmt.Sprintf(`{"start":"%d-01-01","end":%q,"val":%d000000,"accn":%q,"fy":%[1]d,"fp":"FY","form":"10-K","filed":%[5]q}`,
			year, report.Reported, 5000+w.IntN(90_000), report.Accession, report.Filed))
	}
	return reports, fmt.Sprintf(`{"cik":%d,"entityName":%q,"facts":{"us-gaap":{"Revenues":{"units":{"USD":[%s]}}}}}`, company.CIK, company.Name, strings.Join(revenues, ","))
}
