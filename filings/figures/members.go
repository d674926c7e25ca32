package figures

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
)

// An Axis is a way in which a company breaks down its figures.
type Axis string

// The axes.
const (
	Segment   Axis = "segment"
	Product   Axis = "product"
	Geography Axis = "geography"
)

// Axes lists the axes in the order in which breakdowns are shown.
var Axes = []Axis{Segment, Product, Geography}

// A member is one segment, product or region. A product within one segment is a member of its own.
type member struct {
	axis Axis
	// own is its name alone, and name has that of the segment it lies within too, where that tells it from others.
	name, own, within string
	// tag is its name as tagged.
	tag string
	// aliases are the names that other reports give it.
	aliases []string
	entries []*entry
}

func axisOf(name string) Axis {
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "geograph"):
		return Geography
	case strings.Contains(name, "product") && !strings.Contains(name, "production"):
		return Product
	case name == "segment" || strings.HasSuffix(name, "segmentsaxis"):
		return Segment
	}
	return ""
}

// allMembers returns the company's members in the order in which its reports first show them.
func (b *Book) allMembers() []*member {
	if b.members != nil {
		return b.members
	}
	byName := map[string]*member{}
	for _, e := range b.parts {
		m, ok := memberOf(e.Dimensions)
		if !ok {
			continue
		}
		key := string(m.axis) + " " + squeezed(m.within) + " " + squeezed(m.own)
		if byName[key] == nil {
			byName[key], b.members = &m, append(b.members, &m)
		}
		byName[key].entries = append(byName[key].entries, e)
	}
	for _, m := range b.members {
		m.own = m.printedName()
	}
	b.joinRespelt()
	for _, m := range b.members {
		if m.name = m.own; m.within != "" && slices.ContainsFunc(b.members, func(other *member) bool {
			return other.axis == m.axis && other.within != m.within && (other.within != "" || other.tag == m.tag)
		}) {
			m.name = m.within + ": " + m.own
		}
	}
	for _, m := range b.members {
		if m.axis == Segment && slices.ContainsFunc(b.members, m.differsFromNamesake) {
			m.name += segmentSuffix
		}
	}
	return b.members
}

// segmentSuffix tells a segment from a line of products that has its name and other figures.
const segmentSuffix = " segment"

func (m *member) differsFromNamesake(other *member) bool {
	if other.axis != Product || squeezed(other.name) != squeezed(m.name) {
		return false
	}
	differs := false
	for _, e := range m.entries {
		for _, o := range other.entries {
			if e.report == o.report && e.Period == o.Period && partRank(metric("revenue"), e) >= 0 && partRank(metric("revenue"), o) >= 0 {
				if e.Value.Equal(o.Value) {
					return false
				}
				differs = true
			}
		}
	}
	return differs
}

// printedName returns the caption of one of a member's rows, if that plainly names it.
func (m *member) printedName() string {
	const telling = 5
	name, tagged := m.own, squeezed(m.own)
	for _, e := range m.entries {
		printed := squeezed(e.Label)
		if e.Concept == "" || printed == "" {
			continue
		}
		namesPart := partRank(metric("revenue"), e) >= 0 && metric("revenue").CaptionRank(metrics.Plain(e.Label)) < 0 && !strings.HasPrefix(printed, "total")
		unreadable := strings.HasPrefix(m.tag, "country:") || runsTogether(m.own, e.Label)
		if printed == tagged || namesPart && unreadable || len(printed) >= telling && len(printed) <= len(tagged) && printed[:telling] == tagged[:telling] {
			name = e.Label
			break
		}
	}
	name = strings.TrimRight(name, ":®™ ")
	for _, suffix := range []string{" Revenues", " revenues", " Revenue", " revenue"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

func memberOf(dimensions []filings.Dimension) (m member, ok bool) {
	names := map[Axis]string{}
	for _, d := range dimensions {
		axis := axisOf(d.Axis)
		switch {
		case axis != "" && names[axis] == "":
			names[axis] = d.Member
		case !strings.HasSuffix(d.Member, ":OperatingSegmentsMember") && !strings.HasSuffix(d.Member, ":ReportableSegmentsMember"):
			return m, false
		}
	}
	m.axis = Segment
	for _, axis := range []Axis{Geography, Product} {
		if names[axis] != "" {
			m.axis = axis
		}
	}
	if m.tag, m.own = names[m.axis], memberName(names[m.axis]); m.axis != Segment {
		m.within = memberName(names[Segment])
	}
	return m, m.own != "" && (names[Product] == "" || names[Geography] == "")
}

// partRank ranks a member's fact as a metric's value, or returns -1.
func partRank(m *metrics.Metric, e *entry) int {
	if e.Concept == "" {
		if rank := m.CaptionRank(metrics.Plain(e.Label)); rank >= 0 {
			return byCaption + rank
		}
		return -1
	}
	rank := slices.Index(slices.Concat(m.Concepts, m.Parts), e.Concept)
	if rank < 0 {
		return -1
	}
	// Sales to outside customers, which carry no further dimension, come before a segment's total with internal sales.
	return byConceptElsewhere + 2*rank + min(len(e.Dimensions)-1, 1)
}

// reporting returns the members for which one of a metric's lines is ever given.
func (b *Book) reporting(m *metrics.Metric) []*member {
	return slices.DeleteFunc(slices.Clone(b.allMembers()), func(member *member) bool {
		return !slices.ContainsFunc(m.Inputs(), func(input *metrics.Metric) bool { return len(b.history(line{input, member}).versions) > 0 })
	})
}
