package livefinance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/figures"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/financials"
)

// ValuationToolName is the name of the tool that sets prices against filings.
const ValuationToolName = "get_valuation"

// A ValuationRequest is the arguments of get_valuation.
type ValuationRequest struct {
	Companies       []string `json:"companies" jsonschema_description:"Names or tickers that the user gave"`
	Peers           []string `json:"peers,omitempty" jsonschema_description:"Companies that you chose to compare with; they are labelled as your choice"`
	OperatingLeases bool     `json:"operating_leases,omitempty" jsonschema_description:"Count operating leases as debt"`
}

var asksForPeers = words(`peers?|competitors?|rivals?|comparables?|comps`)

// Valuate gives each company's multiples on one price date, from the filings public by then.
func (d *Desk) Valuate(ctx context.Context, request ValuationRequest) (string, error) {
	securities, err := d.resolveAll(ctx, slices.Concat(request.Companies, request.Peers))
	if err != nil {
		return "", err
	}
	engine, err := d.Figures(ctx)
	if err != nil {
		return "", err
	}
	all := d.quoteAll(ctx, securities)
	var day filings.Date
	for _, security := range all {
		if security.quote.Err == nil && security.Company.ID != 0 {
			day = min(cmp.Or(day, security.quote.Date()), security.quote.Date())
		}
	}
	report := NewReport(ctx)
	for _, security := range all {
		report.About(security.Security)
		v := valuer{Desk: d, Report: report, security: security}
		if d.chosenByModel(ctx, security.Security, request) {
			v.note("%s is a peer chosen by the model, not by the user.", security.Name())
		}
		if err := v.value(ctx, engine, day, request.OperatingLeases); err != nil {
			report.Gap("pe_ratio", "valuation", err)
		}
	}
	return report.String(), ctx.Err()
}

// chosenByModel goes by the user's own question, whichever list the model put a company in.
func (d *Desk) chosenByModel(ctx context.Context, security Security, request ValuationRequest) bool {
	question := runtime.Status(ctx).Top().Question
	if !slices.Contains(request.Peers, security.Asked) && (!asksForPeers().MatchString(question) || slices.Index(request.Companies, security.Asked) == 0) {
		return false
	}
	parser, err := d.parser(ctx)
	return err != nil || !slices.ContainsFunc(namesIn(parser.Parse(question)), func(name string) bool {
		return d.Resolve(ctx, name).Symbol == security.Symbol
	})
}

// A valuer values one company.
type valuer struct {
	*Desk
	*Report
	security quoted
	book     *figures.Book
	// day is the price's date, and notes what qualifies every multiple.
	day   filings.Date
	notes []string
}

// note qualifies every result from here on.
func (v *valuer) note(format string, args ...any) {
	v.notes = append(v.notes, fmt.Sprintf(format, args...))
}

// allNotes returns the valuer's notes and the quote's.
func (v *valuer) allNotes() []string { return slices.Concat(v.notes, v.security.quote.Notes) }

func (v *valuer) value(ctx context.Context, engine *figures.Engine, day filings.Date, operatingLeases bool) error {
	switch {
	case v.security.quote.Err != nil:
		return v.security.quote.Err
	case v.security.Company.ID == 0:
		return errors.New("none of its filings is held; fetch them, or ask for its key statistics instead")
	}
	price := v.priceOn(ctx, day)
	if err := v.openBook(ctx, engine); err != nil {
		return err
	}
	income := v.trailing("net_income")
	if reporting := cmp.Or(income.Unit, v.balance("cash").Unit); reporting != "" && reporting != v.security.quote.Currency {
		return fmt.Errorf("its shares trade in %s and it reports in %s, and no ratio mixes the two", v.security.quote.Currency, reporting)
	}
	equity, err := v.marketCap(ctx, price)
	if err != nil {
		return err
	}
	v.multiple("pe_ratio", "P/E", equity, income)
	v.multiple("price_to_sales", "price to sales", equity, v.trailing("revenue"))
	v.yield(equity, v.trailing("free_cash_flow"))
	enterprise, err := v.bridge(equity, operatingLeases)
	if err != nil {
		v.Gap("enterprise_value", "enterprise value", err)
		v.Gap("ev_to_ebitda", "EV/EBITDA", errors.New("there is no enterprise value"))
		return nil
	}
	if operatingLeases {
		v.note("Enterprise value includes operating leases, while EBITDA is still after their rent.")
	}
	v.multiple("ev_to_ebitda", "EV/EBITDA", enterprise, v.trailing("ebitda"))
	return nil
}

// openBook reads the filings that were public on the price's date or, if none was, all of them.
func (v *valuer) openBook(ctx context.Context, engine *figures.Engine) (err error) {
	if v.book, err = engine.Book(ctx, v.security.Company, v.day); err != nil {
		return err
	}
	if _, public := v.book.Calendar.Latest(); !public {
		v.note("Every report held of %s was filed after its price of %s.", v.security.Name(), v.day)
		if v.book, err = engine.Book(ctx, v.security.Company, 0); err != nil {
			return err
		}
	}
	latest, held := v.book.Calendar.Latest()
	if !held {
		return fiscal.ErrNothingHeld
	}
	const staleAfter = 200
	if v.day-latest.End > staleAfter {
		v.note("The latest results held of %s are to %s, long before its price of %s.", v.security.Name(), latest.End, v.day)
	}
	return nil
}

func (v *valuer) trailing(metric string) *figures.Figure {
	return v.book.Figure(metric, query.Period{Span: query.TTM})
}

func (v *valuer) balance(metric string) *figures.Figure { return v.book.Figure(metric, query.Period{}) }

// addFigure cites a figure from the filings, with all it rests on, and writes its line.
func (v *valuer) addFigure(sign string, f *figures.Figure) runtime.Evidence {
	e := runtime.Evidence{ID: financials.Cite(v.ctx, f), Value: f.Value.String(), Unit: f.Unit}
	when := f.End.String()
	if f.Start != 0 {
		when = f.Start.String() + " to " + when
	}
	v.line("%s %s: %s (%s)", sign, f.Label, Cited(e), when)
	return e
}

func (v *valuer) result(measure, label, unit string) runtime.Evidence {
	return runtime.Evidence{Measure: measure, Label: label, Unit: unit, End: v.day.String(), Source: sourceOf(v.security.quote.Origin), Notes: v.allNotes()}
}

func (v *valuer) multiple(measure, label string, worth runtime.Evidence, base *figures.Figure) {
	if base.Missing() {
		v.Gap(measure, label, errors.New(base.Reason))
		return
	}
	divisor := v.addFigure("", base)
	switch {
	case !base.Value.IsPositive():
		v.Gap(measure, label, fmt.Errorf("NM (not meaningful), since %s over the last twelve months is not above zero", base.Label))
	case !valueOf(worth).IsPositive():
		v.Gap(measure, label, fmt.Errorf("NM (not meaningful), since its %s is not above zero", worth.Label))
	default:
		v.Add(Calculated(v.result(measure, label, amount.Ratio), valueOf(worth).DivRound(base.Value, 4), "%s / %s", worth, divisor))
	}
}

func (v *valuer) yield(equity runtime.Evidence, cash *figures.Figure) {
	const measure, label = "fcf_yield", "free cash flow yield"
	if cash.Missing() {
		v.Gap(measure, label, errors.New(cash.Reason))
		return
	}
	percent := cash.Value.Shift(2).DivRound(valueOf(equity), 4)
	v.Add(Calculated(v.result(measure, label, amount.Percent), percent, "%s / %s * 100", v.addFigure("", cash), equity))
}
