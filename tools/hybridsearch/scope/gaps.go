package scope

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/english"
)

// A Gap is something asked for that is not held, or a note on what stands in for it.
type Gap struct {
	Company filings.Company
	Period  string
	Reason  string
	// Plain is set where something stands in: the reason as it would be if nothing did.
	Plain string
}

// NotHeld returns the gap for a company of which the library has nothing.
func NotHeld(ctx context.Context, holdings filings.Holdings, company filings.Company) (Gap, error) {
	held, err := describeLibrary(ctx, holdings)
	return Gap{Company: company, Reason: missing(Ask{}, company.Name, "") + " " + held}, err
}

// Unmentioned is [NotHeld] for words that may be no company at all, and that no document has.
func Unmentioned(ctx context.Context, holdings filings.Holdings, company filings.Company) (Gap, error) {
	held, err := describeLibrary(ctx, holdings)
	return Gap{Company: company, Reason: fmt.Sprintf("No document of %s is held, and none mentions it. %s", company.Name, held)}, err
}

func describeLibrary(ctx context.Context, holdings filings.Holdings) (string, error) {
	companies, err := holdings.Companies(ctx)
	if len(companies) == 0 {
		return "The library has no company's documents: ingest or fetch some.", err
	}
	names := make([]string, len(companies))
	for i, company := range companies {
		names[i] = company.Name
	}
	return sentence("The library holds " + english.FirstFew(names, 15, "; ")), nil
}

func missing(ask Ask, company, period string) string {
	sorts := slices.Clone(ask.Forms)
	for _, kind := range ask.Kinds {
		sorts = append(sorts, string(kind))
	}
	text := "No " + cmp.Or(strings.Join(sorts, " or "), "document")
	for _, part := range [][2]string{{" of ", company}, {" for ", period}, {" as of ", ask.AsOf.String()}} {
		if part[1] != "" {
			text += part[0] + part[1]
		}
	}
	return text + " is held."
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }
