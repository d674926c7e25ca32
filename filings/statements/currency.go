package statements

import (
	"strings"

	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// currencies lists the words and signs that name each currency, in lower case.
var currencies = []struct {
	code  string
	names lazy.Pattern
}{
	{"CAD", lazy.Regexp(`canadian|\bcad\b|\b(?:c|cdn|ca)\$`)},
	{"AUD", lazy.Regexp(`australian dollar|\baud\b|\bau?\$`)},
	{"HKD", lazy.Regexp(`hong kong dollar|\bhkd\b|\bhk\$`)},
	{"TWD", lazy.Regexp(`taiwan dollar|\btwd\b|\bnt\$`)},
	{"SGD", lazy.Regexp(`singapore dollar|\bsgd\b|(?:^|[ (])s\$`)},
	{"BRL", lazy.Regexp(`\breais\b|\bbrl\b|\br\$`)},
	{"MXN", lazy.Regexp(`mexican peso|\bmxn\b`)},
	{"CNY", lazy.Regexp(`renminbi|\brmb|\bcny\b`)},
	{"EUR", lazy.Regexp(`€|\beuros?\b|\beur\b`)},
	{"GBP", lazy.Regexp(`£|\bpounds\b|\bgbp\b`)},
	{"JPY", lazy.Regexp(`\byen\b|\bjpy\b`)},
	{"CHF", lazy.Regexp(`swiss franc|\bchf\b`)},
	{"INR", lazy.Regexp(`₹|\brupees\b|\binr\b`)},
	{"KRW", lazy.Regexp(`₩|korean won|\bkrw\b`)},
	{"DKK", lazy.Regexp(`danish kroner|\bdkk\b`)},
	{"SEK", lazy.Regexp(`swedish kron|\bsek\b`)},
	{"ILS", lazy.Regexp(`shekel|\bnis\b`)},
	{"USD", lazy.Regexp(`\bu\.? ?s\.? ?(?:dollar|\$)|united states dollar|\busd\b`)},
}

// currenciesIn returns the codes of the currencies that text names.
func currenciesIn(text string) []string {
	var codes []string
	text = strings.ToLower(text)
	for _, c := range currencies {
		if c.names().MatchString(text) {
			codes = append(codes, c.code)
		}
	}
	return codes
}

var (
	presentedIn = lazy.Regexp(`(?i)(?:statements|amounts) (?:\w+ ){0,4}(?:presented|expressed|reported|stated) in .{0,40}|(?:reporting|presentation) currency (?:\w+ ){0,4}is .{0,40}`)
	otherUnits  = lazy.Regexp(`(?i)¥|pesos|francs|kron|\brand\b|rupiah|ringgit|lira|rubles|baht`)
)

// currency returns the currency of a statement, or "" if it is in doubt. A bare
// dollar sign is the US dollar, unless the document says otherwise.
func (s *Statement) currency(lines []layout.Line, foreign bool) string {
	text := s.notes
	for _, row := range s.Rows[:min(len(s.Rows), 3)] {
		for _, cell := range row.cells {
			text += " " + cell.Text
		}
	}
	if codes := currenciesIn(text); len(codes) == 1 {
		return codes[0]
	} else if len(codes) > 1 || otherUnits().MatchString(text) {
		return ""
	}
	for _, line := range lines[s.end:] {
		if !containsAny(line.Text, "presented in", "expressed in", "reported in", "stated in", "ing currency", "ion currency") {
			continue
		}
		if codes := currenciesIn(presentedIn().FindString(line.Text)); len(codes) == 1 && (foreign || codes[0] == "CAD" || codes[0] == "AUD" || codes[0] == "USD") {
			return codes[0]
		}
	}
	if foreign {
		return ""
	}
	return "USD"
}
