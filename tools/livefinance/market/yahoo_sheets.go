package market

import (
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
		sheet.Time = time.Unix(stamp.Decimal.IntPart(), 0).In(sheet.zone)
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

type yahooSheet struct {
	Sheet
	zone *time.Location
	// currency is the price's; power converts what is quoted in pence or cents.
	currency string
	power    int32
}

func (s *yahooSheet) read(topic Topic, summary yahooSummary, row yahooQuote) {
	quoted := summary.Price.Currency
	if quoted == "" {
		quoted = row.Currency
	}
	s.currency, s.power = MajorUnit(quoted)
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
	perShare := s.currency + "/share"
	add := func(value decimal.NullDecimal, measure, label, unit string) {
		s.add(value, Figure{Measure: measure, Label: label, Unit: unit})
	}
	add(fields["trailingPE"].positive().value(), "pe_trailing", "trailing P/E", "ratio")
	s.add(fields["forwardPE"].positive().value(), Figure{Measure: "pe_forward", Label: "forward P/E", Unit: "ratio", Forecast: true})

	// Yahoo's own price to book divides pence by pounds, and an ADR's dollars by its home currency.
	reporting, _ := MajorUnit(summary.FinancialData.FinancialCurrency)
	price, book := fields["regularMarketPrice"].positive().shift(s.power), fields["bookValue"].positive()
	switch {
	case reporting == s.currency && price.Valid && book.Valid:
		add(decimal.NewNullDecimal(price.Decimal.DivRound(book.Decimal, 4)), "price_to_book", "price to book", "ratio")
	case reporting != s.currency && reporting != "":
		s.Figures = append(s.Figures, Figure{Measure: "price_to_book", Label: "price to book and to sales",
			Text: fmt.Sprintf("not given: the shares trade in %s and the company reports in %s", s.currency, reporting)})
	}
	if reporting == s.currency {
		add(fields["priceToSalesTrailing12Months"].positive().value(), "ps_trailing", "trailing price to sales", "ratio")
	}
	add(fields["trailingEps"].value(), "eps_ttm", "trailing 12-month EPS", perShare)
	add(fields["dividendRate"].positive().value(), "dividend_rate", "annual dividend", perShare)
	add(fields["dividendYield"].positive().shift(2), "dividend_yield", "dividend yield", "percent")
	add(fields["beta"].value(), "beta", "beta", "ratio")
	add(fields["sharesOutstanding"].positive().value(), "shares_outstanding", "shares outstanding of this class", "shares")
	add(fields["shortPercentOfFloat"].shift(2), "short_percent", "short interest as a share of the float", "percent")
	add(fields["averageVolume"].positive().value(), "average_volume", "average daily volume over 3 months", "shares")
	add(fields["fiftyDayAverage"].positive().shift(s.power), "average_50d", "50-day average price", perShare)
	add(fields["twoHundredDayAverage"].positive().shift(s.power), "average_200d", "200-day average price", perShare)
	add(fields["profitMargins"].shift(2), "net_margin_ttm", "trailing 12-month net margin", "percent")
	add(fields["returnOnEquity"].shift(2), "return_on_equity_ttm", "trailing 12-month return on equity", "percent")
	add(fields["debtToEquity"].shift(-2), "debt_to_equity", "debt to equity", "ratio") // the one percentage among fractions
}

func (s *yahooSheet) estimates(summary yahooSummary) {
	s.nextEarnings(summary.CalendarEvents.Earnings.EarningsDate, summary.CalendarEvents.Earnings.IsEarningsDateEstimate)
	currencyOf := func(stated string) (string, int32) {
		if stated == "" {
			stated = summary.FinancialData.FinancialCurrency
		}
		return MajorUnit(stated)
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
	for _, target := range [][3]string{{"targetMeanPrice", "mean", "mean"}, {"targetLowPrice", "low", "lowest"}, {"targetHighPrice", "high", "highest"}} {
		s.add(data[target[0]].positive().shift(s.power), Figure{
			Measure: "price_target_" + target[1], Label: "analysts' " + target[2] + " price target", Unit: s.currency + "/share", Forecast: true,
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
