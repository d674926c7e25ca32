package portfolio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance"
)

// How much a call lists for the model.
const (
	mostHoldings = 30
	mostTrades   = 8
)

// A writer turns a valuation into evidence, and the text that the model reads.
type writer struct {
	*livefinance.Report
	valuation Valuation
	gain      bool
	// parts holds the evidence so far that adds up to each measure of the whole, by currency.
	parts map[[2]string][]runtime.Evidence
}

var wholePortfolio = livefinance.Security{Asked: "Portfolio"}

func (w writer) countIn(measure string, part runtime.Evidence) {
	key := [2]string{measure, part.Unit}
	w.parts[key] = append(w.parts[key], part)
}

func (w writer) security(security livefinance.Security) {
	found := false
	for _, h := range w.valuation.Holdings {
		if !means(security, h.Symbol) {
			continue
		}
		found, security.Symbol, security.Company.Name = true, h.Symbol, cmp.Or(security.Company.Name, h.Name)
		w.About(security)
		if h.Sold() {
			w.Gap("holding_quantity", "shares held", errors.New("none are held now"))
		} else {
			w.holding(h)
		}
		if !w.gain || h.Sold() {
			w.dealings(h)
		}
	}
	if !found {
		w.About(security)
		w.Gap("holding_quantity", "shares held", cmp.Or(security.Err, errors.New("the portfolio holds none")))
	}
}

func (w writer) portfolio() {
	held := slices.DeleteFunc(slices.Clone(w.valuation.Holdings), Holding.Sold)
	listed := held[:min(len(held), mostHoldings)]
	for _, h := range listed {
		w.About(livefinance.Security{Symbol: h.Symbol, Company: filings.Company{Name: h.Name}})
		w.holding(h)
		if !w.gain && len(h.Trades) > 0 {
			w.trade(h, h.Trades[0])
		}
	}
	w.About(wholePortfolio)
	w.Add(runtime.Evidence{
		Measure: "holding_count", Label: "securities held", Value: strconv.Itoa(len(held)), Unit: "holdings",
		Source: runtime.Source{Title: "Your portfolio"}, Standing: runtime.Estimate,
	})
	if len(held) > len(listed) {
		var rest []string
		for _, h := range held[len(listed):] {
			rest = append(rest, h.Symbol)
		}
		w.Gap("holding_quantity", "smaller holdings", fmt.Errorf("ask for them by name: %s", someOf(rest)))
	}
	for _, total := range w.valuation.Totals {
		w.total(total, len(held) == len(listed))
	}
}

// total writes what is held in one currency, as the sum of its holdings if they were all itemised.
func (w writer) total(total Total, itemised bool) {
	if !total.Cash.IsZero() {
		w.countIn("portfolio_value", w.Add(w.ofTotal(total, "portfolio_cash", "cash", total.Cash)))
	}
	add := func(measure, label string, value decimal.Decimal) {
		e := w.ofTotal(total, measure, label, value)
		if parts := w.parts[[2]string{measure, total.Currency}]; len(parts) > 0 && itemised {
			e = livefinance.Calculated(e, value, "%s"+strings.Repeat(" + %s", len(parts)-1), parts...)
		}
		w.Add(e)
	}
	switch {
	case !w.gain:
	case total.Value.IsZero() && len(total.Unvalued) > 0:
		w.Gap("portfolio_value", "value in "+total.Currency, errors.New("no holding could be valued"))
	case total.Gain.Valid:
		add("portfolio_value", "value of holdings and cash", total.Value)
		add("portfolio_gain", "unrealized gain or loss", total.Gain.Decimal)
	default:
		add("portfolio_value", "value of holdings and cash", total.Value)
		w.Gap("portfolio_gain", "unrealized gain or loss in "+total.Currency, errors.New("no holding has both a cost and a value"))
	}
}

func (w writer) ofTotal(total Total, measure, label string, value decimal.Decimal) runtime.Evidence {
	e := runtime.Evidence{
		Measure: measure, Label: label, Value: value.String(), Unit: total.Currency,
		Source: runtime.Source{Title: "Your portfolio, added up over its holdings"}, Standing: runtime.Estimate,
	}
	if measure != "portfolio_cash" {
		e.Notes = total.Caveats()
	}
	if len(w.valuation.Totals) > 1 {
		e.Label += " in " + total.Currency
		e.Notes = append(e.Notes, "Each currency is added up by itself; nothing is converted.")
	}
	return e
}

// of starts evidence about a holding. It rests on the user's own numbers, so it is an estimate.
func of(h Holding, measure, label, unit string, value decimal.Decimal) runtime.Evidence {
	return runtime.Evidence{
		Measure: measure, Label: label, Value: value.String(), Unit: unit, End: h.AsOf.String(), Standing: runtime.Estimate,
		Source: runtime.Source{Title: "Your portfolio", Place: strings.Join(h.Accounts, ", ")},
	}
}

func (h Holding) unit() string {
	if h.Unlisted {
		return "units"
	}
	return "shares"
}

func (w writer) holding(h Holding) {
	if h.NoQuantity != nil {
		w.Gap("holding_quantity", "shares held", h.NoQuantity)
		return
	}
	quantity := of(h, "holding_quantity", h.unit()+" held", h.unit(), h.Quantity())
	for _, note := range h.Notes {
		quantity.Notes = append(quantity.Notes, h.Symbol+": "+note+".")
	}
	quantity = w.Add(quantity, "in "+quantity.Source.Place)
	var cost runtime.Evidence
	if h.NoCost != nil {
		w.Gap("cost_basis", "total cost", h.NoCost)
	} else {
		cost = w.Add(of(h, "cost_basis", "total cost", h.Currency, h.Cost().Decimal))
	}
	if each := h.AverageCost(); each.Valid {
		w.Add(livefinance.Calculated(of(h, "average_cost", "average cost", h.Currency+"/share", each.Decimal), each.Decimal, "%s / %s", cost, quantity))
	}
	if w.gain {
		w.gainOn(h, quantity, cost)
	}
}

func (w writer) gainOn(h Holding, quantity, cost runtime.Evidence) {
	const gainLabel = "unrealized gain or loss"
	if !h.Value.Valid {
		w.Gap("unrealized_gain", gainLabel, cmp.Or(h.NoValue, errors.New("the export gives no value")))
		return
	}
	value := of(h, "holding_value", "value of the holding", h.Currency, h.Value.Decimal)
	if h.Quote != nil {
		price := w.Price(*h.Quote)
		if value.End = price.End; h.Quantity().Mul(h.Quote.Price).Equal(h.Value.Decimal) {
			value = livefinance.Calculated(value, h.Value.Decimal, "%s * %s", quantity, price)
		}
	}
	value = w.Add(value)
	w.countIn("portfolio_value", value)
	derived := func(measure, label, unit string, result decimal.Decimal, formula string, inputs ...runtime.Evidence) runtime.Evidence {
		e := of(h, measure, label, unit, result)
		e.End, e.Notes = value.End, quantity.Notes
		return w.Add(livefinance.Calculated(e, result, formula, inputs...))
	}
	if h.NoCost != nil {
		w.Gap("unrealized_gain", gainLabel, h.NoCost)
	} else {
		gain := derived("unrealized_gain", gainLabel, h.Currency, h.Gain().Decimal, "%s - %s", value, cost)
		w.countIn("portfolio_gain", gain)
		if percent := h.GainPercent(); percent.Valid {
			derived("unrealized_gain_percent", gainLabel+" on cost", amount.Percent, percent.Decimal, "%s / abs(%s) * 100", gain, cost)
		}
	}
	for _, total := range w.valuation.Totals {
		if total.Currency != h.Currency || !h.Weight.Valid {
			continue
		}
		label := "weight in the portfolio"
		if len(w.valuation.Totals) > 1 {
			label = "weight among holdings in " + h.Currency
		}
		base := [2]string{"weight_base", total.Currency}
		if w.parts[base] == nil {
			w.countIn(base[0], w.InputOn(wholePortfolio, w.ofTotal(total, base[0], "value of the whole portfolio", total.Value)))
		}
		derived("weight", label, amount.Percent, h.Weight.Decimal, "%s / %s * 100", value, w.parts[base][0])
	}
}

// dealings lists the latest trades or, where the export has none, its dated lots.
func (w writer) dealings(h Holding) {
	for _, trade := range h.Trades[:min(len(h.Trades), mostTrades)] {
		w.trade(h, trade)
	}
	dated := slices.DeleteFunc(slices.Clone(h.Lots), func(lot Lot) bool { return lot.Date == 0 })
	if len(h.Trades) == 0 && len(dated) == 0 {
		w.Gap("trade", "dated trades", errors.New("the export lists none"))
	}
	if len(dated) < 2 && len(h.Trades) > 0 {
		return
	}
	slices.SortStableFunc(dated, func(a, b Lot) int { return cmp.Compare(b.Date, a.Date) })
	for _, lot := range dated[:min(len(dated), mostTrades)] {
		e, remarks := of(h, "lot_quantity", "open lot of "+lot.Date.String(), h.unit(), lot.Quantity), []string(nil)
		if e.End = lot.Date.String(); h.NoCost == nil {
			cost := of(h, "lot_cost", "cost of the lot of "+e.End, h.Currency, lot.Cost.Decimal)
			cost.End = e.End
			remarks = append(remarks, "cost "+livefinance.Cited(w.Input(cost)))
		}
		w.Add(e, remarks...)
	}
}

func (w writer) trade(h Holding, trade Trade) {
	verb, remarks := "bought", []string(nil)
	if trade.Quantity.IsNegative() {
		verb = "sold"
	}
	e := of(h, "trade", "trade", h.unit(), trade.Quantity.Abs())
	if e.End, e.Text = trade.Date.String(), verb; trade.Date != 0 {
		e.Text += " on " + e.End
	}
	if trade.Price.Valid && h.Currency != "" {
		price := of(h, "trade_price", "price when "+e.Text, h.Currency+"/share", trade.Price.Decimal)
		price.End = e.End
		remarks = append(remarks, "at "+livefinance.Cited(w.Input(price)))
	}
	w.Add(e, remarks...)
}
