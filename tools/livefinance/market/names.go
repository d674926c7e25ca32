package market

import (
	"fmt"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
)

// bestMatch returns the first listing that goes by a name. A search also returns
// whatever starts or sounds alike, and the price of another company is worse than none.
func bestMatch(name string, found []Listing) (Listing, error) {
	var near []string
	for _, listing := range found {
		if SameName(listing.Name, name) {
			return listing, nil
		}
		near = append(near, fmt.Sprintf("%s (%s)", listing.Name, listing.Symbol))
	}
	if len(near) == 0 {
		return Listing{}, fmt.Errorf("no listed company is called %q; give its ticker", name)
	}
	return Listing{}, fmt.Errorf("no listed company is called %q; give its ticker (near matches: %s)", name, strings.Join(near[:min(len(near), 3)], "; "))
}

// SameName reports whether two names are one company's, legal forms, punctuation and letter case aside.
func SameName(a, b string) bool { return a != "" && b != "" && startsWith(a, b) && startsWith(b, a) }

func startsWith(name, start string) bool {
	_, err := query.NewParser([]filings.Company{{ID: 1, Name: name}}, nil).Company(start)
	return err == nil
}
