package library

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/internal/sqlitedb"
)

// A roster is the library's companies as of one revision.
type roster struct {
	revision  int64
	companies []filings.Company
	byClaim   map[int64]member
	directory []listing
}

// A member is a company with the ids of the claims that its documents make.
type member struct {
	company filings.Company
	claims  []int64
}

func (l *Library) currentRoster(ctx context.Context) (*roster, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	revision, err := l.Revision(ctx)
	if err != nil {
		return nil, err
	}
	if l.roster != nil && l.roster.revision == revision {
		return l.roster, nil
	}
	claims, err := sqlitedb.All(ctx, l.db, scanClaim, `
		SELECT claims.id, claims.claim, min(dated), max(dated)
		FROM claims JOIN documents ON documents.claim = claims.id GROUP BY claims.id
		UNION ALL SELECT 0, claim, 0, ? FROM claims WHERE registered`, int64(current))
	if err != nil {
		return nil, err
	}
	fresh := &roster{revision: revision, byClaim: map[int64]member{}}
	if fresh.directory, err = l.listings(ctx); err != nil {
		return nil, err
	}
	for _, f := range identify(append(claims, listedClaims(claims, fresh.directory)...)) {
		fresh.enrol(f)
	}
	slices.SortFunc(fresh.companies, func(a, b filings.Company) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.CIK, b.CIK), cmp.Compare(a.ID, b.ID))
	})
	l.roster = fresh
	return fresh, nil
}

func scanClaim(rows *sql.Rows, c *claim) error {
	var stored []byte
	if err := rows.Scan(&c.id, &stored, &c.first, &c.last); err != nil {
		return err
	}
	return json.Unmarshal(stored, c)
}

// claimsOf returns the ids of a company's claims as a JSON array.
func (l *Library) claimsOf(ctx context.Context, companyID int64) (string, error) {
	roster, err := l.currentRoster(ctx)
	if err != nil {
		return "", err
	}
	ids, err := json.Marshal(append([]int64{}, roster.byClaim[companyID].claims...))
	return string(ids), err
}

// enrol adds a filer that has documents. Its ID is that of its oldest claim, and
// the ids of the others find it too, so an ID outlives a merger.
func (r *roster) enrol(f *filer) {
	var m member
	for _, c := range f.claims {
		if c.id != 0 {
			m.claims = append(m.claims, c.id)
		}
	}
	if len(m.claims) == 0 {
		return
	}
	m.company = f.company()
	m.company.ID = slices.Min(m.claims)
	r.companies = append(r.companies, m.company)
	for _, id := range m.claims {
		r.byClaim[id] = m
	}
}

// company describes a filer under its latest formal name, in its most readable spelling.
func (f *filer) company() filings.Company {
	formal := func(c claim) bool { return c.Name != "" && (c.CIK != 0 || c.EIN != "" || parseName(c.Name).form != "") }
	slices.SortFunc(f.claims, func(a, b claim) int {
		return cmp.Or(trueFirst(formal(a), formal(b)), trueFirst(a.Name != "", b.Name != ""), cmp.Compare(b.last, a.last),
			cmp.Compare(b.Name, a.Name), slices.Compare(a.Tickers, b.Tickers))
	})
	company := filings.Company{CIK: f.cik}
	// A company's own documents spell its name better than EDGAR's records do.
	var spellings, own []string
	for _, c := range f.claims {
		company.Tickers = lists.Union(company.Tickers, c.Tickers)
		spellings = append(spellings, c.Name)
		if c.id != 0 {
			own = append(own, c.Name)
		}
	}
	for _, c := range f.claims {
		spellings = append(spellings, c.FormerNames...)
	}
	var named []legalName
	for _, spelling := range spellings {
		name := parseName(spelling)
		if name.stem == "" || slices.ContainsFunc(named, func(n legalName) bool { return name.stem == n.stem || name.shortens(n) }) {
			continue
		}
		named = append(named, name)
		company.FormerNames = append(company.FormerNames, readable(spelling, slices.Concat(own, spellings)))
	}
	switch {
	case len(named) > 0:
		company.Name, company.FormerNames = company.FormerNames[0], slices.Clip(company.FormerNames[1:])
	case len(company.Tickers) > 0:
		company.Name = company.Tickers[0]
	default:
		company.Name = "CIK " + strconv.FormatInt(f.cik, 10)
	}
	return company
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
