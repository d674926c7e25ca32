package market

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

func (y *yahoo) Sheet(ctx context.Context, symbol string, topic Topic) (Sheet, error) {
	if strings.HasPrefix(string(topic), string(Options)) {
		return y.options(ctx, symbol, topic)
	}
	summary, err := y.summary(ctx, symbol)
	// The quote endpoint has the exchange's zone and, failing the summary, a few of its figures.
	rows, _ := y.rows.get(ctx, symbol, quoteLife, func() (map[string]yahooQuote, error) { return y.quoteRows(ctx, []string{symbol}) })
	row := rows[symbol]
	if _, dead := row.quote(); dead != nil {
		row = yahooQuote{}
	}
	sheet := yahooSheet{Origin: yahooOrigin(symbol), Time: time.Now().UTC(), zone: row.zone()}
	if stamp := summary.Price.numbers["regularMarketTime"]; stamp.Valid {
		sheet.Time = stamp.time(sheet.zone)
	} else if row.Symbol != "" {
		sheet.Time = row.time()
	}
	sheet.read(topic, summary, row)
	if len(sheet.Figures) == 0 {
		sheet.read(topic, row.asSummary(), row)
	}
	switch {
	case len(sheet.Figures) > 0:
		return sheet.Sheet, nil
	case err != nil:
		return Sheet{}, err
	}
	return Sheet{}, fmt.Errorf("%s has no %s for %s", yahooName, topic, symbol)
}

// A yahooSheet is a sheet being filled from a summary.
type yahooSheet struct {
	Sheet
	zone *time.Location
	// currency is the price's; power converts what is quoted in pence or cents.
	currency string
	power    int32
}

func (s *yahooSheet) read(topic Topic, summary yahooSummary, row yahooQuote) {
	s.currency, s.power = MajorUnit(cmp.Or(summary.Price.Currency, row.Currency))
	switch topic {
	case Statistics:
		s.statistics(summary)
	case Estimates:
		s.estimates(summary)
	case Recommendations:
		s.recommendations(summary)
	case Holders:
		s.holders(summary)
	}
}

func (s *yahooSheet) statistics(summary yahooSummary) {
	if s.currency == "" {
		return
	}
	// Where modules disagree the later wins: an ADR's forward P/E in the key statistics divides dollars by yuan.
	fields := numbers{}
	for _, module := range []yahooQuote{summary.DefaultKeyStatistics, summary.FinancialData, summary.Price, summary.SummaryDetail} {
		maps.Copy(fields, module.numbers)
	}
	if summary.SummaryDetail.numbers != nil {
		fields["forwardPE"] = summary.SummaryDetail.numbers["forwardPE"]
	}
	s.add(fields["trailingPE"].positive().value(), trailingPE)
	s.add(fields["forwardPE"].positive().value(), forwardPE)
	s.againstAccounts(fields, summary.FinancialData.FinancialCurrency)
	s.add(fields["trailingEps"].value(), trailingEPS.perShare(s.currency))
	s.add(fields["dividendRate"].positive().value(), annualDividend.perShare(s.currency))
	s.add(fields["dividendYield"].positive().shift(2), dividendYield)
	s.add(fields["beta"].value(), beta)
	s.add(fields["sharesOutstanding"].positive().value(), Figure{Measure: "shares_outstanding", Label: "shares outstanding of this class", Unit: "shares"})
	s.add(fields["shortPercentOfFloat"].shift(2), Figure{Measure: "short_percent", Label: "short interest as a share of the float", Unit: "percent"})
	s.add(fields["averageVolume"].positive().value(), averageVolume)
	s.add(fields["fiftyDayAverage"].positive().shift(s.power), Figure{Measure: "average_50d", Label: "50-day average price"}.perShare(s.currency))
	s.add(fields["twoHundredDayAverage"].positive().shift(s.power), Figure{Measure: "average_200d", Label: "200-day average price"}.perShare(s.currency))
	s.add(fields["profitMargins"].shift(2), netMargin)
	s.add(fields["returnOnEquity"].shift(2), returnOnEquity)
	s.add(fields["debtToEquity"].shift(-2), debtToEquity) // the one percentage among fractions
}

// againstAccounts adds the price's ratios to book value and sales, where the accounts are in its currency.
// Yahoo's own price to book divides pence by pounds, and an ADR's dollars by its home currency.
func (s *yahooSheet) againstAccounts(fields numbers, reportsIn string) {
	switch reporting, _ := MajorUnit(reportsIn); reporting {
	case "":
	case s.currency:
		if price, book := fields["regularMarketPrice"].positive().shift(s.power), fields["bookValue"].positive(); price.Valid && book.Valid {
			s.add(decimal.NewNullDecimal(price.Decimal.DivRound(book.Decimal, 4)), priceToBook)
		}
		s.add(fields["priceToSalesTrailing12Months"].positive().value(), priceToSales)
	default:
		s.Figures = append(s.Figures, Figure{Measure: priceToBook.Measure, Label: "price to book and to sales",
			Text: fmt.Sprintf("not given: the shares trade in %s and the company reports in %s", s.currency, reporting)})
	}
}

func (s *yahooSheet) estimates(summary yahooSummary) {
	s.nextEarnings(summary.CalendarEvents.Earnings.EarningsDate, summary.CalendarEvents.Earnings.IsEarningsDateEstimate)
	currencyOf := func(stated string) (string, int32) {
		return MajorUnit(cmp.Or(stated, summary.FinancialData.FinancialCurrency))
	}
	for _, trend := range summary.EarningsTrend.Trend {
		span, known := map[string]string{"0q": "quarter", "+1q": "quarter", "0y": "fiscal year", "+1y": "fiscal year"}[trend.Period]
		add := func(consensus yahooConsensus, measure, name, stated, per string) {
			currency, power := currencyOf(stated)
			if known && trend.EndDate != 0 && currency != "" && consensus.NumberOfAnalysts.positive().Valid {
				s.add(consensus.Avg.shift(power), Figure{
					Measure: measure, Label: fmt.Sprintf("consensus %s for the %s ending %s", name, span, monthOf(trend.EndDate)),
					Unit: currency + per, Forecast: true, Text: fmt.Sprintf("mean of %s analysts", consensus.NumberOfAnalysts.Decimal),
				})
			}
		}
		add(trend.EarningsEstimate, "eps_estimate", "EPS", trend.EarningsEstimate.EarningsCurrency, "/share")
		add(trend.RevenueEstimate, "revenue_estimate", "revenue", trend.RevenueEstimate.RevenueCurrency, "")
	}
	for _, past := range slices.Backward(summary.EarningsHistory.History) {
		if currency, power := currencyOf(past.Currency); currency != "" && past.Quarter.Valid && past.EpsActual.Valid {
			s.addSurprise(past.Quarter.day(time.UTC), currency, past.EpsActual.shift(power), past.EpsEstimate.shift(power), past.SurprisePercent.shift(2))
		}
	}
}

// nextEarnings leaves out a date that has passed, which Yahoo keeps until the next is set.
func (s *yahooSheet) nextEarnings(dates []number, estimated bool) {
	if len(dates) == 0 {
		return
	}
	first, last := dates[0].day(s.zone), dates[len(dates)-1].day(s.zone)
	if first == 0 || max(first, last) < filings.DateOf(s.Time) {
		return
	}
	text := first.String()
	if last > first {
		text = fmt.Sprintf("between %s and %s", first, last)
	}
	if estimated {
		text += ", not yet confirmed"
	}
	s.Figures = append(s.Figures, Figure{Measure: "next_earnings_date", Label: "next earnings date", Date: first, Text: text, Forecast: estimated})
}

func (s *yahooSheet) recommendations(summary yahooSummary) {
	data := summary.FinancialData.numbers
	s.addRating(data["recommendationMean"].positive().value())
	if trend := summary.RecommendationTrend.Trend; len(trend) > 0 {
		s.addVotes(trend[0], 0)
	}
	if s.currency == "" {
		return
	}
	for _, target := range []struct{ field, measure, word string }{
		{"targetMeanPrice", "price_target_mean", "mean"}, {"targetLowPrice", "price_target_low", "lowest"}, {"targetHighPrice", "price_target_high", "highest"},
	} {
		s.add(data[target.field].positive().shift(s.power), Figure{
			Measure: target.measure, Label: "analysts' " + target.word + " price target", Unit: s.currency + "/share", Forecast: true,
		})
	}
}

func (s *yahooSheet) holders(summary yahooSummary) {
	s.add(summary.MajorHoldersBreakdown["institutionsPercentHeld"].shift(2), Figure{Measure: "held_by_institutions", Label: "share held by institutions", Unit: "percent"})
	s.add(summary.MajorHoldersBreakdown["insidersPercentHeld"].shift(2), Figure{Measure: "held_by_insiders", Label: "share held by insiders", Unit: "percent"})
	for _, holder := range summary.InstitutionOwnership.OwnershipList {
		s.add(holder.PctHeld.shift(2), Figure{Measure: "holder", Label: "share held by " + holder.Organization, Unit: "percent", Date: holder.ReportDate.day(time.UTC)})
	}
}
