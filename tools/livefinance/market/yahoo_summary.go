package market

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

// A yahooSummary is the reply of quoteSummary. Its percentages are fractions, unlike the quote endpoint's.
type yahooSummary struct {
	Price, SummaryDetail, DefaultKeyStatistics, FinancialData yahooQuote

	MajorHoldersBreakdown numbers
	InstitutionOwnership  struct {
		OwnershipList []struct {
			Organization        string
			ReportDate, PctHeld number
		}
	}
	RecommendationTrend struct{ Trend []votes }
	CalendarEvents      struct {
		Earnings struct {
			EarningsDate           []number
			IsEarningsDateEstimate bool
		}
	}
	EarningsTrend struct {
		Trend []struct {
			Period                            string
			EndDate                           filings.Date
			EarningsEstimate, RevenueEstimate yahooConsensus
		}
	}
	EarningsHistory struct {
		History []struct {
			Currency                                         string
			Quarter, EpsActual, EpsEstimate, SurprisePercent number
		}
	}
}

type yahooConsensus struct {
	Avg, NumberOfAnalysts             number
	EarningsCurrency, RevenueCurrency string
}

// summaryModules is asked for whole, so that one reply serves every sheet.
const summaryModules = "price,summaryDetail,defaultKeyStatistics,financialData,calendarEvents,earningsTrend," +
	"earningsHistory,recommendationTrend,majorHoldersBreakdown,institutionOwnership"

func (y *yahoo) summary(ctx context.Context, symbol string) (yahooSummary, error) {
	return y.summaries.get(ctx, symbol, quoteLife, func() (yahooSummary, error) {
		got, err := y.getWithCrumb(ctx, "/v10/finance/quoteSummary/"+url.PathEscape(symbol), url.Values{"modules": {summaryModules}, "formatted": {"false"}})
		if err != nil {
			return yahooSummary{}, err
		}
		found, err := results[yahooSummary](y, got)
		switch {
		case errors.Is(err, errNotFound): // also said of a live symbol to which no module applies
			return yahooSummary{}, nil
		case err != nil || len(found) == 0:
			return yahooSummary{}, err
		case found[0].Price.Symbol != "" && found[0].Price.Symbol != symbol:
			return yahooSummary{}, fmt.Errorf("%s sent the figures of %.24s when asked for %s", yahooName, found[0].Price.Symbol, symbol)
		}
		return found[0], nil
	})
}

// asSummary puts a quote row's figures where, and in the units that, a summary has them.
func (q yahooQuote) asSummary() (summary yahooSummary) {
	fields := numbers{
		"dividendYield": number(q.numbers["dividendYield"].shift(-2)),
		"trailingEps":   q.numbers["epsTrailingTwelveMonths"],
		"averageVolume": q.numbers["averageDailyVolume3Month"],
	}
	for _, same := range []string{"trailingPE", "forwardPE", "bookValue", "regularMarketPrice", "dividendRate", "sharesOutstanding", "fiftyDayAverage", "twoHundredDayAverage"} {
		fields[same] = q.numbers[same]
	}
	mean, _, _ := strings.Cut(q.AverageAnalystRating, " ")
	if rating, err := decimal.NewFromString(mean); err == nil {
		fields["recommendationMean"] = number(decimal.NewNullDecimal(rating))
	}
	summary.FinancialData = yahooQuote{yahooNames: q.yahooNames, numbers: fields}
	summary.CalendarEvents.Earnings.EarningsDate = []number{q.numbers["earningsTimestampStart"], q.numbers["earningsTimestampEnd"]}
	summary.CalendarEvents.Earnings.IsEarningsDateEstimate = q.IsEarningsDateEstimate
	return summary
}
