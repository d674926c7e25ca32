package edgar

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
)

// A Filing is one entry in a filer's list of submissions.
type Filing struct {
	CIK       int64
	Accession string
	Form      string
	Filed     filings.Date
	// Reported is the end of the period, or the date of an 8-K's event, where EDGAR gives it.
	Reported filings.Date
	// Items are an 8-K's ("2.02").
	Items []string
	// Primary is the main document's name. Before 2001 a filing has only its full text.
	Primary    string
	InlineXBRL bool
}

// Submissions is a filer and the part of its list of filings that has been loaded.
type Submissions struct {
	Company filings.Company
	// Filings has the latest first. At the start it holds the last thousand or so.
	Filings []Filing

	older []olderPage
}

// LoadedFrom returns the day from which Filings is complete, or 0 if it is whole.
func (s *Submissions) LoadedFrom() filings.Date {
	if len(s.older) == 0 {
		return 0
	}
	return s.older[0].To + pageSlack
}

// pageSlack allows for a page's stated end being a few days early.
const pageSlack = 7

type olderPage struct {
	Name string       `json:"name"`
	To   filings.Date `json:"filingTo"`
}

// Submissions returns a filer's record and recent filings.
func (c *Client) Submissions(ctx context.Context, cik int64) (*Submissions, error) {
	list, err := cached(ctx, c, fmt.Sprintf("%s/submissions/CIK%010d.json", dataHost, cik), "", listingAge, ParseSubmissions)
	if errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("a list of filings for CIK %d is %w", cik, ErrNotFound)
	}
	return list, err
}

// Extend loads the next older page into list, and reports whether there was
// one with anything filed on or after since.
func (c *Client) Extend(ctx context.Context, list *Submissions, since filings.Date) (bool, error) {
	if list.LoadedFrom() <= since {
		return false, nil
	}
	page := list.older[0]
	// A page grows as filings age out of the recent list, and its end moves with it.
	more, err := cached(ctx, c, dataHost+"/submissions/"+url.PathEscape(page.Name), page.To.String(), pageAge, func(data []byte) ([]Filing, error) {
		var table columns
		if err := json.Unmarshal(data, &table); err != nil {
			return nil, err
		}
		return table.filings(list.Company.CIK)
	})
	if err != nil {
		return false, err
	}
	list.older = list.older[1:]
	list.Filings = LatestFirst(append(list.Filings, more...))
	return true, nil
}

// ParseSubmissions reads the first page of a filer's submissions.
func ParseSubmissions(data []byte) (*Submissions, error) {
	var reply struct {
		CIK         json.RawMessage
		Name        string
		Tickers     []string
		FormerNames []struct{ Name string }
		Filings     *struct {
			Recent columns
			Files  []olderPage
		}
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		return nil, err
	}
	cik, err := strconv.ParseInt(strings.Trim(string(reply.CIK), `"`), 10, 64)
	if err != nil || reply.Filings == nil {
		return nil, errors.New("it is no list of submissions")
	}
	list := &Submissions{Company: filings.Company{CIK: cik, Name: reply.Name, Tickers: commonShares(reply.Tickers)}, older: reply.Filings.Files}
	for _, former := range reply.FormerNames {
		list.Company.FormerNames = append(list.Company.FormerNames, former.Name)
	}
	slices.SortStableFunc(list.older, func(a, b olderPage) int { return int(b.To - a.To) })
	recent, err := reply.Filings.Recent.filings(cik)
	list.Filings = LatestFirst(recent)
	return list, err
}

// columns are parallel arrays, one entry for each filing.
type columns struct {
	AccessionNumber, Form, Items, PrimaryDocument []string
	FilingDate, ReportDate                        []filings.Date
	IsInlineXBRL                                  []int
}

func (t columns) filings(cik int64) ([]Filing, error) {
	if len(t.Form) != len(t.AccessionNumber) || len(t.FilingDate) != len(t.AccessionNumber) {
		return nil, errors.New("its columns differ in length")
	}
	rows := make([]Filing, len(t.AccessionNumber))
	for i, accession := range t.AccessionNumber {
		rows[i] = Filing{
			CIK: cik, Accession: accession, Form: t.Form[i], Filed: t.FilingDate[i], Reported: cell(t.ReportDate, i),
			Items:   strings.FieldsFunc(cell(t.Items, i), func(r rune) bool { return r == ',' || r == ' ' }),
			Primary: cell(t.PrimaryDocument, i), InlineXBRL: cell(t.IsInlineXBRL, i) == 1,
		}
	}
	return rows, nil
}

func cell[T any](column []T, row int) (value T) {
	if row < len(column) {
		return column[row]
	}
	return value
}

// LatestFirst sorts filings in place and drops repeats, such as occur where pages overlap.
func LatestFirst(list []Filing) []Filing {
	seen := map[string]bool{}
	list = slices.DeleteFunc(list, func(f Filing) bool {
		repeat := seen[f.Accession]
		seen[f.Accession] = true
		return repeat
	})
	slices.SortStableFunc(list, func(a, b Filing) int { return int(b.Filed - a.Filed) })
	return list
}

// IsForm reports whether a filing's form is the one asked for, an amendment of
// it, or a variant such as 10-K405 or 424B5.
func IsForm(form, asked string) bool {
	base, amended := strings.CutSuffix(form, "/A")
	askedBase, amendmentAsked := strings.CutSuffix(asked, "/A")
	hasVariants := slices.Contains([]string{"10-K", "10-Q", "424B"}, askedBase)
	// In December 2024 EDGAR's "SC 13G" became "SCHEDULE 13G".
	same := strings.Replace(base, "SCHEDULE ", "SC ", 1) == strings.Replace(askedBase, "SCHEDULE ", "SC ", 1)
	return (amended || !amendmentAsked) && (same || hasVariants && strings.HasPrefix(base, askedBase))
}
