package check

import (
	"fmt"
	"slices"
	"strings"
)

// A fit is how evidence stands to a mention.
type fit int

const (
	// moot means that the mention says nothing about such evidence.
	moot fit = iota
	fits
	conflicts
)

func fitIf(ok bool) fit {
	if ok {
		return fits
	}
	return conflicts
}

// against returns the words of a claim that the evidence conflicts with, or "" if it fits any.
func (c claim) against(test func(mention) fit) string {
	var conflicting []string
	for _, m := range c.named {
		switch test(m) {
		case fits:
			return ""
		case conflicts:
			if !slices.Contains(conflicting, m.text) {
				conflicting = append(conflicting, m.text)
			}
		case moot:
		}
	}
	if conflicting == nil || slices.ContainsFunc(c.tolerated, func(m mention) bool { return test(m) == fits }) {
		return ""
	}
	return strings.Join(conflicting[:min(len(conflicting), 3)], " or ")
}

// misfit says how what the answer claims of a figure differs from what the evidence is, or "".
func (j *judgement) misfit(f *figure, p *piece) string {
	against := [dimensions]func(*figure, *piece) string{company: j.otherCompany, metric: j.otherMetric, part: j.otherPart, period: j.otherPeriod}
	for _, d := range []dimension{company, metric, part, period} {
		if claimed := against[d](f, p); claimed != "" && (d == metric || !j.tooWeak(f, p, d)) {
			return fmt.Sprintf("%s is %s, but the answer gives it as %s", p.ID, p.describe(), claimed)
		}
	}
	return ""
}
