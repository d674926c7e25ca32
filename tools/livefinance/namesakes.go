package livefinance

import "example.com/tickmark/internal/lazy"

var (
	spGlobal  = words(`s ?& ?p global(?:,? inc)?`)
	nasdaqInc = words(`nasdaq,? inc`)
	threeM    = lazy.Regexp(`\b3M\b`)
	// besideThreeM matches "Apple and 3M", and not "1M and 3M".
	besideThreeM = lazy.Regexp(`\b([A-Za-z][\w.]* (?:and|or|vs\.?|versus|against|than) )3M\b`)
)

// withTickersForNamesakes returns the query with a ticker for each company whose name would be taken for an index or a period.
func withTickersForNamesakes(request Request) string {
	text := spGlobal().ReplaceAllString(request.Query, "SPGI")
	text = nasdaqInc().ReplaceAllString(text, "NDAQ")
	if len(request.Companies) == 0 && leftover(threeM().ReplaceAllString(text, " ")) == "" { // nothing else can be the subject
		return threeM().ReplaceAllString(text, "MMM")
	}
	return besideThreeM().ReplaceAllString(text, "${1}MMM")
}
