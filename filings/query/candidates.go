package query

import "strings"

// A candidate is a run of terms that may name a company.
type candidate struct {
	match
	first, last int
	// sure is set where the words can hardly mean anything else.
	sure bool
}

// candidateAt returns the longest company name that starts at a term, or else its reading as a symbol.
func (r *reading) candidateAt(p *Parser, first int) (candidate, bool) {
	t := r.terms[first]
	found := candidate{first: first, last: first, sure: true}
	if cik := strings.TrimPrefix(t.Word, "cik"); strings.Trim(cik, "0123456789") == "" && cik != "" && (t.marked || len(cik) == 10) {
		found.match, _ = p.byCIK(cik)
		return found, true
	}
	if t.marked {
		found.match, _ = p.bySymbol(t.Text)
		return found, true
	}
	byName, named := r.nameAt(p, first)
	bySymbol, listed := r.symbolAt(p, first)
	if !t.capitals() && !t.possessive && r.at(first+1).Name() {
		// Before another name, what only matches letters is a person's: Tim Cook is not TIM S.A.
		listed = listed && bySymbol.familiar
		named = named && (byName.familiar || byName.last > first || !startsAsInitials(byName.company.Name, t.Text))
	}
	if listed && (!named || byName.last == first && t.capitals() && (bySymbol.familiar || !byName.familiar)) {
		return bySymbol, true
	}
	return byName, named
}

func (r *reading) nameAt(p *Parser, first int) (best candidate, ok bool) {
	key, plainWords, capitalised := "", true, true
	for i := first; i < min(first+longestPhrase, len(r.terms)) && r.terms[i].plain(); i++ {
		t := r.terms[i]
		if t.Kind == Mark || t.Word == "and" {
			if i == first || !r.wordIn(i, "and", "-", ".") || r.wordIn(i, ".") && len(r.at(i-1).Word) > 4 {
				break
			}
			continue
		}
		key += strings.TrimSuffix(strings.ToLower(t.Word), domainEnding(t))
		plainWords = plainWords && (is(t.Word, everyday) || t.Kind == Number || len(t.Word) == 1 && !r.wordIn(i+1, "and") && !r.wordIn(i-1, "and"))
		capitalised = capitalised && (t.capitalised() || t.Kind == Number || i > first && r.wordIn(i, "of", "the", "for"))
		found, named := p.byName(key)
		if !named && t.possessive {
			found, named = p.byName(key + "s")
		}
		if !named && i == first && !t.possessive && strings.HasSuffix(key, "s") && !plainWords && !is(strings.TrimSuffix(key, "s"), everyday) {
			found, named = p.byName(strings.TrimSuffix(key, "s"))
			named = named && found.familiar
		}
		// The start of a name is not enough where another name goes on, or where it is a plain word used as one.
		if goesOn := !t.possessive && r.at(i+1).Name(); found.partial && (goesOn && (plainWords || !found.familiar) ||
			plainWords && (!found.familiar || !capitalised && i == first || !t.possessive && r.at(i+1).Kind == Word && !r.at(i+1).Neutral() && !r.startsMetric(i+1))) {
			named = false
		}
		if named && (i > first || t.Kind == Word && !is(key, abbreviation) || found.familiar && t.Word == "amex") && (found.familiar || !plainWords || capitalised) {
			best, ok = candidate{match: found, first: first, last: i}, true
			best.sure = found.familiar && (!plainWords || i > first && r.terms[first].Kind == Word && (capitalised || !found.partial)) ||
				!r.caseless && capitalised && (i > first || !plainWords && found.known && !t.opens)
		}
		if t.possessive {
			break
		}
	}
	if ok {
		if last := r.legalEnd(best.last); last > best.last {
			best.last, best.sure = last, best.sure || r.terms[last].capitalised()
		}
	}
	return best, ok
}

func (r *reading) startsMetric(i int) bool {
	_, last := r.phraseAt(i)
	return last >= 0
}

func domainEnding(t Term) string {
	if strings.HasSuffix(strings.ToLower(t.Text), ".com") {
		return "com"
	}
	return ""
}

// legalEnd returns the last term of the "Inc." or "& Co" that follows a name ending at last.
func (r *reading) legalEnd(last int) int {
	for i := last + 1; !r.terms[last].possessive && r.at(i).plain(); i++ {
		t := r.at(i)
		switch {
		case r.wordIn(i, ",", "and"):
		case r.wordIn(i, ".") && r.wordIn(i+1, "s") && i == last+1:
			last = i + 1
			r.terms[last].possessive = true
		case is(t.Word, legal) && t.Word != "the" && (t.capitalised() || r.wordIn(i, "inc", "corp", "corporation", "ltd", "plc", "co")):
			last = i
		default:
			return last
		}
	}
	return last
}

func (r *reading) symbolAt(p *Parser, i int) (candidate, bool) {
	t := r.terms[i]
	joined := r.at(i-1).end == t.start && r.wordIn(i-1, "and", "-", "/") && len(t.Word) == 1 || r.at(i+1).start == t.end && r.wordIn(i+1, "and", "-", "/") && len(t.Word) == 1
	if t.Kind == Number || joined || is(t.Word, abbreviation) && t.Word != "crm" || !symbolShape().MatchString(strings.ToUpper(t.Text)) || r.wordIn(i, "i", "a", "or", "and", "not") {
		return candidate{}, false
	}
	plainWord, capitals := is(t.Word, everyday) || len(t.Word) == 1, t.capitals() && (!r.caseless || !is(t.Word, everyday))
	if !capitals && (plainWord || len(t.Word) < 2) {
		return candidate{}, false
	}
	found, ok := p.bySymbol(t.Text)
	if !ok && capitals && !plainWord {
		found, ok = p.byInitials(t.Word)
	}
	sure := found.familiar && len(t.Word) > 1 && (capitals && t.Word != "crm" || len(t.Word) > 2 && !plainWord)
	return candidate{match: found, first: i, last: i, sure: sure}, ok && (capitals || found.familiar || len(t.Word) > 3)
}
