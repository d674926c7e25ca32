package hybridsearch

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/tools/hybridsearch/intent"
	"example.com/tickmark/tools/hybridsearch/scope"
)

// understand reads the request into an intent and a scope.
func (s *search) understand(ctx context.Context) (scope.Scope, error) {
	parser, err := s.config.Parser(ctx)
	if err != nil {
		return scope.Scope{}, err
	}
	q := parser.Parse(s.Query)
	if s.intent = intent.Words(q); !s.uses(Trimming) {
		s.intent = intent.Literal(s.Query)
	}
	if s.uses(Statements) {
		s.intent.AddStatements(q)
	}
	if s.uses(Topics) {
		s.intent.AddTopics(q)
	}
	if !s.uses(Scoping) {
		q = query.Query{}
	}
	if s.Item != "" {
		q.Items = []string{s.Item}
	}
	for _, name := range q.Items {
		item, err := parseItem(name)
		if err != nil {
			return scope.Scope{}, err
		}
		s.items = append(s.items, item)
	}
	ask := scope.Ask{Companies: q.Companies, Periods: q.Periods, Forms: q.Forms, Kinds: q.Kinds, AsOf: q.AsOf, Outlook: s.intent.Outlook || expects(q)}
	for _, name := range q.Unknown {
		ask.Companies = append(ask.Companies, filings.Company{Name: name})
	}
	if err := override(&ask, parser, s.Companies, s.Periods, s.Forms); err != nil {
		return scope.Scope{}, err
	}
	s.named = len(ask.Forms)+len(ask.Kinds) > 0
	within, err := scope.Resolve(ctx, s.config.Holdings, ask)
	if err == nil && len(q.Doubts) > 0 && (len(q.Companies)+len(q.Unknown) > 0 || len(ask.Companies) == 0) {
		err = s.settleDoubts(ctx, q.Doubts, &within, len(ask.Companies) > 0)
	}
	return within, err
}

// expects reports whether a question on a period has a word that may be about a forecast, as "expected capex" is and "expected losses" isn't.
func expects(q query.Query) bool {
	return len(q.Periods) > 0 && slices.ContainsFunc(q.Terms, func(t query.Term) bool {
		return t.Kind == query.Word && slices.Contains([]string{"expected", "planned", "budget", "targets", "estimates"}, t.Word)
	})
}

// override replaces parts of an ask by those given outright.
func override(ask *scope.Ask, parser *query.Parser, companies, periods, forms []string) (err error) {
	if ask.Companies, err = parseEach(companies, ask.Companies, func(name string) (filings.Company, error) {
		company, err := parser.Company(name)
		if errors.Is(err, query.ErrUnknownCompany) {
			return filings.Company{Name: name}, nil
		}
		return company, err
	}); err != nil {
		return err
	}
	if ask.Periods, err = parseEach(periods, ask.Periods, query.ParsePeriod); err != nil {
		return err
	}
	given, _ := parseEach(forms, nil, func(form string) (string, error) { return form, nil })
	if len(given) > 0 {
		ask.Forms, ask.Kinds = nil, nil
	}
	for _, text := range given {
		kinds := []filings.Kind{filings.KindRelease, filings.KindSlides, filings.KindTranscript, filings.KindNotes}
		kinds = slices.DeleteFunc(kinds, func(kind filings.Kind) bool { return !strings.Contains(strings.ToLower(text), string(kind)) })
		if ask.Kinds = append(ask.Kinds, kinds...); len(kinds) == 0 {
			form, err := query.ParseForm(text)
			if err != nil {
				return requestError{err}
			}
			ask.Forms = append(ask.Forms, form)
		}
	}
	return nil
}

// parseEach parses the texts that are not blank, or returns otherwise if there are none.
func parseEach[T any](texts []string, otherwise []T, parse func(string) (T, error)) ([]T, error) {
	var parsed []T
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			value, err := parse(text)
			if err != nil {
				return nil, requestError{err}
			}
			parsed = append(parsed, value)
		}
	}
	if parsed == nil {
		return otherwise, nil
	}
	return parsed, nil
}
