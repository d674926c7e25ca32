package identity

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

var signingClause = lazy.Regexp(`caused(?:this|the)(?:annual|quarterly|current|amend\w+?)?(?:report|form|registrationstatement)|dulycausedandauthorized|reportwassignedonbehalf`)

// signatures returns the lines from the clause with which a registrant signs a form.
func signatures(lines []layout.Line) []layout.Line {
	for i, line := range lines {
		if line.Exhibit {
			break
		}
		if !strings.Contains(line.Text, "duly") && !strings.Contains(line.Text, "DULY") && !strings.Contains(line.Text, "caused") && !strings.Contains(line.Text, "was signed") {
			continue
		}
		if signingClause().MatchString(layout.Letters(layout.Join(lines[max(0, i-1):min(len(lines), i+2)]))) {
			return opening(lines[i:], 1500)
		}
	}
	return nil
}

// signed returns the day on which a form was signed, which is the day it was filed or just before.
func signed(lines []layout.Line, periodEnd filings.Date) filings.Date {
	block := signatures(lines)
	if len(block) == 0 {
		return 0
	}
	block = slices.DeleteFunc(slices.Clone(block), func(l layout.Line) bool { return l.Exhibit || l.Page > block[0].Page+1 })
	text := ordinalDay().ReplaceAllString(layout.Join(block), "$1 $2")
	for _, date := range layout.Dates(text) {
		if date >= periodEnd {
			return date
		}
	}
	return 0
}

var ordinalDay = lazy.Regexp(`(\d) ?(?:st|nd|rd|th) day of (\w)`)

// signer returns the company named in the signatures.
func signer(lines []layout.Line) string {
	for _, line := range signatures(lines) {
		if name := tidyName(strings.TrimSuffix(line.Plain(), "(Registrant)")); isLegalName(name) && !coverWords().MatchString(name) {
			return name
		}
	}
	return ""
}
