package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/tools/livefinance/markettest"
)

// A generator makes up companies, filings and trades.
type generator struct{ *rand.Rand }

const firstYear, lastYear = 2021, 2024

// word returns the nth of many made-up words, which has three syllables.
func word(n int) (text string) {
	const consonants, vowels = "bdgklmnprstvz", "aeiou"
	for range 3 {
		text += string([]byte{consonants[n%13], vowels[n/13%5]})
		n /= 65
	}
	return text
}

// companies returns a ticker directory.
func (g generator) companies(count int) []filings.Company {
	companies := make([]filings.Company, count)
	for i, n := range g.Perm(26 * 26 * 26)[:count] {
		companies[i] = filings.Company{
			CIK: int64(9_000_000 + i), Name: capitalized(word(n)) + "x Corp",
			Tickers: []string{string([]byte{'Z', byte('A' + n%26), byte('A' + n/26%26), byte('A' + n/676)})},
		}
	}
	return companies
}

var vocabulary = strings.Fields(`the of and our to in we may could a for or that with on from as business results customers products costs demand
	operations revenue market supply prices competition regulation tariffs suppliers margins interest rates currency inventory
	litigation employees cloud services growth capital debt taxes security weather shipping contracts licences factories`)

// paragraph has a few common words and a long tail of rare ones, as prose does.
func (g generator) paragraph() string {
	ranks := rand.NewZipf(g.Rand, 1.2, 4, 20_000)
	words := make([]string, 60+g.IntN(40))
	for i := range words {
		if rank := int(ranks.Uint64()); rank < len(vocabulary) {
			words[i] = vocabulary[rank]
		} else {
			words[i] = word(rank)
		}
		if i%18 == 17 {
			words[i] += ". The"
		}
	}
	return "The " + strings.Join(words, " ") + "."
}

const paragraphsOnAPage = 5

func (g generator) pages(count int) []string {
	paragraphs := make([]string, count*paragraphsOnAPage)
	for i := range paragraphs {
		paragraphs[i] = g.paragraph()
	}
	return paragraphs
}

// revise replaces one paragraph in ten, and adds a sentence to another two.
func (g generator) revise(paragraphs []string) {
	for i := range paragraphs {
		switch g.IntN(10) {
		case 0:
			paragraphs[i] = g.paragraph()
		case 1, 2:
			paragraphs[i] += " Tariffs could raise the costs of " + word(g.IntN(20_000)) + "."
		}
	}
}

// annualReport returns a 10-K in inline XBRL, with the revenue of so many segments.
func (g generator) annualReport(company filings.Company, year int, risks, discussion []string, segments int) []byte {
	var b strings.Builder
	context := func(id, dimensions string) {
		fmt.Fprintf(&b, `<xbrli:context id=%q><xbrli:entity><xbrli:identifier scheme="http://www.sec.gov/CIK">%d</xbrli:identifier>%s</xbrli:entity>
<xbrli:period><xbrli:startDate>%[4]d-01-01</xbrli:startDate><xbrli:endDate>%[4]d-12-31</xbrli:endDate></xbrli:period></xbrli:context>`, id, company.CIK, dimensions, year)
	}
	row := func(caption, concept, context string, value int) {
		fmt.Fprintf(&b, `<tr><td>%s</td><td><ix:nonFraction name="us-gaap:%s" contextRef=%q unitRef="usd" scale="6">%d</ix:nonFraction></td></tr>`, caption, concept, context, value)
	}
	table := func(title string) {
		fmt.Fprintf(&b, "<p>%s (in millions)</p><table><tr><th></th><th>Year ended December 31, %d</th></tr>", title, year)
	}
	cover := func(name, value string) string {
		return fmt.Sprintf(`<p><ix:nonNumeric name="dei:%s" contextRef="year">%s</ix:nonNumeric></p>`, name, value)
	}
	b.WriteString(`<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL" xmlns:xbrli="http://www.xbrl.org/2003/instance"><body><div style="display:none"><ix:header><ix:resources>`)
	context("year", "")
	for i := range segments {
		context(segment(i), `<xbrli:segment><xbrldi:explicitMember dimension="us-gaap:StatementBusinessSegmentsAxis">z:`+segment(i)+`SegmentMember</xbrldi:explicitMember></xbrli:segment>`)
	}
	b.WriteString(`<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit></ix:resources></ix:header></div>`)
	b.WriteString(cover("DocumentType", "10-K") + cover("DocumentPeriodEndDate", fmt.Sprint("December 31, ", year)) + cover("DocumentFiscalYearFocus", fmt.Sprint(year)) +
		cover("DocumentFiscalPeriodFocus", "FY") + cover("EntityRegistrantName", company.Name) + cover("TradingSymbol", company.Tickers[0]) + cover("EntityCentralIndexKey", fmt.Sprint(company.CIK)))
	const pageBreak = `<hr style="page-break-after:always"/>`
	item := func(title string, paragraphs []string) {
		fmt.Fprintf(&b, "%s<h2>Item %s</h2>\n", pageBreak, title)
		for i, paragraph := range paragraphs {
			if i > 0 && i%paragraphsOnAPage == 0 {
				b.WriteString(pageBreak)
			}
			fmt.Fprintf(&b, "<p>%s</p>\n", paragraph)
		}
	}
	item("1A. Risk Factors", risks)
	item("7. Management's Discussion and Analysis", discussion)
	item("8. Financial Statements and Supplementary Data", nil)
	table("Statements of Income")
	revenue := 5000 + g.IntN(90_000)
	value := revenue
	for _, line := range [][2]string{{"Revenue", "Revenues"}, {"Gross profit", "GrossProfit"}, {"Operating income", "OperatingIncomeLoss"}, {"Net income", "NetIncomeLoss"}} {
		row(line[0], line[1], "year", value)
		value = value * (40 + g.IntN(40)) / 100
	}
	if segments > 0 {
		b.WriteString("</table>")
		table("Revenue by segment")
	}
	for i := range segments {
		row(segment(i), "Revenues", segment(i), 1+g.IntN(revenue/segments))
	}
	return []byte(b.String() + "</table></body></html>")
}

// segment names a company's nth segment.
func segment(n int) string { return capitalized(word(n)) }

func capitalized(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// holdings returns a listing for each company, and a sheet with five dated purchases of each.
func (g generator) holdings(companies []filings.Company) (listings []markettest.Listing, sheet []byte) {
	sheet = []byte("Symbol,Quantity,Cost per share,Purchase date\n")
	for _, company := range companies {
		then := float64(20 + g.IntN(400))
		listings = append(listings, markettest.Listing{
			Symbol: company.Tickers[0], Name: company.Name, Price: then + 7, Previous: then + 6, Shares: 1e9, Closes: map[string]float64{"2023-12-01": then},
		})
		for range 5 {
			sheet = fmt.Appendf(sheet, "%s,%d,%.2f,2024-%02d-%02d\n", company.Tickers[0], 1+g.IntN(200), then+g.Float64(), 1+g.IntN(12), 1+g.IntN(28))
		}
	}
	return listings, sheet
}
