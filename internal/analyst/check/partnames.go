package check

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// addPart notes the ways of naming a segment or product: in full, by its initials, or by one of its words.
func (l *ledger) addPart(name string, p *piece) {
	add := func(words string) {
		if key := placeStem(squeeze(words)); len(key) > 1 && !slices.Contains(l.parts[key], name) {
			l.parts[key] = append(l.parts[key], name)
		}
	}
	add(name)
	words := lists.Filter(lettersOf(name), func(word string) bool { return !vocabulary(" and & of ").has(word) })
	initials := ""
	for _, word := range words {
		initials += word[:1]
		if p.valued() && (len(word) > 2 || word == "us") && !vagueInParts.has(word) && !strings.Contains(strings.ToLower(p.Subject), word) {
			add(word)
		}
	}
	for word, nicknames := range partNicknames {
		for nickname := range strings.FieldsSeq(nicknames) {
			if strings.Contains(strings.ToLower(name), word) {
				add(nickname)
			}
		}
	}
	if len(initials) > 1 {
		add(initials)
	}
	// Asked for by one name, a segment may be filed under a longer one.
	var asked struct{ Metric string }
	if json.Unmarshal(p.Detail, &asked) == nil && strings.Contains(asked.Metric, " ") {
		if first := strings.Fields(asked.Metric)[0]; first != strings.ToLower(first) {
			add(first)
		}
	}
}

// partsNamed returns the parts that some squeezed words, which open with a token, may name. Two initials count only as capitals.
func (l *ledger) partsNamed(words string, first token) []string {
	if words == "ad" {
		words = "ads"
	}
	if len(l.parts) == 0 || len(words) <= 2 && first.Text != strings.ToUpper(first.Text) {
		return nil
	} else if names := l.parts[placeStem(words)]; names != nil {
		return names
	}
	// A filing's tag may run a name's words together.
	const shortest = 6
	for _, p := range l.pieces {
		if len(words) >= shortest && len(p.part) > 2*shortest && !strings.Contains(p.part, " ") && strings.Contains(strings.ToLower(p.part), words) {
			return []string{p.part}
		}
	}
	return l.parts[strings.TrimSuffix(strings.TrimSuffix(words, "s"), "ly")]
}

// partNicknames are what people call the parts that have some words in their names.
var partNicknames = map[string]string{"international": "overseas", "asia pacific": "APAC", "advertising": "ads", "ads": "advertising", "middle east": "EMEA"}

const vagueInParts vocabulary = " all other others more rest greater business segment segments home data center total net sales revenue corporate new major line product "

func (p *piece) isPart(m mention) bool {
	return slices.ContainsFunc(m.names, func(name string) bool {
		return name == p.leadingPart() || strings.Contains(name, " ") && strings.HasSuffix(p.leadingPart(), " "+name)
	})
}

// leadingPart returns a value's part or, for a calculation, that of its first input.
func (p *piece) leadingPart() string {
	if p.worked() && len(p.inputs) > 0 {
		return p.inputs[0].leadingPart()
	}
	return p.part
}

// lines are words for a part of a business, which narrow its revenue even where no capital shows them to be names.
const lines vocabulary = " services service products product subscription advertising automotive cloud hardware software gaming licensing international domestic "

var adjective = lazy.Regexp(`(?:ed|ing|ly|er|est|al|ar|ive|ous|ant|ent|ful|ic|able)$|^(?:record|robust|solid|strong|weak|soft|flat|steady)$`)

// namesLine reports whether a word is a line of business, or would be a name if it did not open its sentence.
func (j *judgement) namesLine(t token) bool {
	return t.Kind == query.Word && !subordinators.has(t.Word) && (lines.has(t.Word) || !adjective().MatchString(t.Word) && slices.ContainsFunc(j.scan("the "+t.Text), query.Term.Name))
}

// wholes are capitalised words that do not narrow a metric.
const wholes vocabulary = " gaap total net global worldwide group consolidated reported quarterly annual diluted basic usd ttm ytd yoy "
