package amount

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"
)

// summary writes amounts as "value unit", joined by ".." within a range, with "?" for a doubtful sign.
func summary(amounts []Amount) string {
	var out strings.Builder
	for _, a := range amounts {
		out.WriteString(strings.TrimSpace(fmt.Sprint(a.Value, " ", a.Unit)))
		if a.SignUnsure {
			out.WriteString("?")
		}
		out.WriteString(map[bool]string{true: " .. ", false: "; "}[a.OpensRange])
	}
	return strings.TrimSuffix(out.String(), "; ")
}

func TestFind(t *testing.T) {
	for _, c := range [][2]string{
		{"Revenue was $62.02 billion.", "62020000000 USD"},
		{"62,020 million, up 18%", "62020000000; 18 percent"},
		{"$62.0B, €3.1bn, £5m, US$ 4 million, C$2K, RMB941,168 million", "62000000000 USD; 3100000000 EUR; 5000000 GBP; 4000000 USD; 2000 CAD; 941168000000 CNY"},
		{"$62.0 B and €3 M, but 12 B shares and a $5 M&A fee", "62000000000 USD; 3000000 EUR; 12; 5 USD"},
		{"3.5 billion euros, 12 million CHF, $7 million CAD", "3500000000 EUR; 12000000 CHF; 7000000 CAD"},
		{"a $60-billion plan of $1.5\nbillion", "60000000000 USD; 1500000000 USD"},
		{"$2.93 per diluted share, 24 cents a share and $.50", "2.93 USD/share; 0.24 USD/share; 0.5 USD"},
		{"73.3 cps, and 67-71 cents per share", "0.733 USD/share; 0.67 USD/share .. 0.71 USD/share"},
		{"Other | (506) | $ (1,204) | $(3.2) million | (5)% | ( 7 )", "-506; -1204 USD; -3200000 USD; -5 percent; -7"},
		{"sales ($62 billion), margin (5%), cost ($506)", "62000000000 USD?; -5 percent?; -506 USD?"},
		{"(up 18%) and (about $5 million) and (12 of them) and (+3%)", "18 percent; 5000000 USD; 12; 3 percent"},
		{"-$203.7 million, $-4, −3.5% and +2%", "-203700000 USD; -4 USD; -3.5 percent; 2 percent"},
		{"1.2x, 3 times, 150 basis points, 25bps, 2 percentage points", "1.2 ratio; 3 ratio; 1.5 percentage points; 0.25 percentage points; 2 percentage points"},
		{"a 34-percentage-point drag, a 140 basis-point decline, a 5-percent stake", "34 percentage points; 1.4 percentage points; 5 percent"},
		{"YEAR ENDED MAY 31, 2021", ""},
		{"7,433 million shares in 45 days by 221,000 people", "7433000000 shares; 45 days; 221000"},

		{"between $89.5 and $92.5 billion", "89500000000 USD .. 92500000000 USD"},
		{"$114-119 billion", "114000000000 USD .. 119000000000 USD"},
		{"$4.75 billion–$4.78 billion", "4750000000 USD .. 4780000000 USD"},
		{"$900 million to $1.1 billion; $900 to $1.1 billion", "900000000 USD .. 1100000000 USD; 900000000 USD .. 1100000000 USD"},
		{"grow 7-11%, or 18%-20%, or 3% - 4%", "7 percent .. 11 percent; 18 percent .. 20 percent; 3 percent .. 4 percent"},
		{"ranges from $3.75 to $3.80 per share", "3.75 USD/share .. 3.8 USD/share"},
		{"(5)% to (3)%", "-5 percent .. -3 percent"},
		{"increased $5 billion to $62 billion", "5000000000 USD; 62000000000 USD"},
		{"rose 18% to $62 billion, from 5 to 7%", "18 percent; 62000000000 USD; 5 percent; 7 percent"},
		{"$5 million and $7 million", "5000000 USD; 7000000 USD"},
		{"Impairment 120 — 340 - 12", "120; 340; 12"},

		{"On December 31, 2023 (2023-12-31, 12/31/2023, 31 Dec 2023) at 16:00 in 2024, for 2019-2023", ""},
		{"3M's 10-K and 8-K for FY2024Q2, Item 1A, Item 2.02, Note 5, pages 12-14 [E7.2], COVID-19, H100, the 3rd, S&P 500", ""},
		{"accession 0000320193-24-000123 at https://example.com/12/34", ""},
		{"1. First\n2) Second", ""},
		{"In May 5% left; in March 2,000 came; $2024 and 2000 million; Senior notes 4.5%", "5 percent; 2000; 2024 USD; 2000000000; 4.5 percent"},
	} {
		if got := summary(Find(c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestShowsWithinThePrecisionShown(t *testing.T) {
	for _, c := range []struct {
		text, value string
		want        bool
	}{
		{"$62.0 billion", "62020000000", true},
		{"$62.1 billion", "62020000000", false},
		{"$62.00 billion", "62020000000", false},
		{"18%", "17.58", true},
		{"17.5%", "17.58", false},
		{"150 bps", "1.503", true},
		{"(506)", "506", false},
	} {
		if got := Find(c.text)[0].Shows(decimal.RequireFromString(c.value)); got != c.want {
			t.Errorf("%q shows %s: %v", c.text, c.value, got)
		}
	}
}

func TestFindReadsWhatFormatWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := decimal.New(rapid.Int64Range(-1e13, 1e13).Draw(t, "digits"), rapid.Int32Range(-8, 3).Draw(t, "exponent"))
		unit := rapid.SampledFrom([]string{"USD", "EUR", "CHF", Percent, Points, Ratio, "shares", "days"}).Draw(t, "unit")
		for _, text := range []string{Format(value, unit), Brief(value, unit)} {
			if found := Find("It was " + text + "."); len(found) != 1 || found[0].Text != text || found[0].Unit != unit || !found[0].Shows(value) {
				t.Fatalf("%s %s is written %q and read as %+v", value, unit, text, found)
			}
		}
	})
}

func TestAmountsNeverOverlap(t *testing.T) {
	pieces := []string{"1", "20", ",000", ".5", "$", "€", "(", ")", "-", "–", " ", "%", " to ", "million", "x", "B", "USD", " per share", "May ", "\xff"}
	rapid.Check(t, func(t *rapid.T) {
		text, end := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), ""), 0
		for _, a := range Find(text) {
			if a.Start < end || a.Text != text[a.Start:a.End] || !strings.Contains(a.Text, a.Digits) {
				t.Fatalf("in %q: %+v", text, a)
			}
			end = a.End
		}
	})
}
