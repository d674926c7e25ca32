package report

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// cleaner returns a function that removes secrets, and characters that move the cursor or reorder text.
func cleaner(secrets []string) func(string) string {
	pairs := []string{"\r\n", "\n"}
	for _, secret := range secrets {
		pairs = append(pairs, secret, "(key removed)")
	}
	blot := strings.NewReplacer(pairs...)
	return func(text string) string {
		// The replacer copies even a text with nothing to replace.
		if strings.Contains(text, "\r\n") || slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) }) {
			text = blot.Replace(text)
		}
		return Visible(text)
	}
}

// Visible replaces the characters that move a cursor or reorder text.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// WebAddress returns an http or https address fit to link to, without any user and password, or else "".
func WebAddress(address string) string {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return ""
	}
	parsed.User = nil
	return strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E", `"`, "%22", `\`, "%5C").Replace(parsed.String())
}
