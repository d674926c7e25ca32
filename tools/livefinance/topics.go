package livefinance

import (
	"cmp"
	"context"
	"errors"

	"example.com/tickmark/filings"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/livefinance/market"
)

// A section writes what was fetched. Fetching is concurrent; writing keeps the order asked, and so do evidence ids.
type section func(*Report)

type topic struct {
	name, description string
	// cues are the words of a plain query that ask for it.
	cues  string
	fetch func(*Desk, context.Context, quoted, question) section
}

var topics = []topic{
	{"price", "Latest price, day's change, market value and 52-week range.",
		`prices?|quotes?|trading|trades|worth|market (?:cap\w*|value)|52.week`, (*Desk).price},
	{"performance", "Price and total return over a period, optionally against a benchmark.",
		`perform\w*|(?:out|under)perform\w*|returns?|returned|gain\w*|done|doing|moved?|trend`, (*Desk).performance},
	{"history", "Highest and lowest close, dividends and splits over a period.",
		`histor\w+|dividends?|splits?|highest|lowest|all.time (?:high|low)`, (*Desk).history},
	{"statistics", "Key statistics: P/E, EPS, dividend yield, beta, short interest and more.",
		`stat(?:istic)?s|p/?e|p/b|beta|yield|multiples?|valuation|ratios?|short interest|moving average|\d+.day average|volume|shares outstanding|fundamentals`, sheetOn(market.Statistics, "pe_trailing")},
	{"estimates", "Consensus EPS and revenue, past surprises and the next earnings date.",
		`estimates?|consensus|forecasts?|surprises?|beat estimates|miss(?:ed)?|expect\w+|(?:next|upcoming) (?:earnings|results|report)|earnings date|when\b.*\b(?:reports?|earnings)`, sheetOn(market.Estimates, "eps_estimate")},
	{"recommendations", "Analysts' ratings and price targets.",
		`analysts?|recommend\w+|ratings?|targets?\b.*\bprices?|price targets?|upgrades?|downgrades?`, sheetOn(market.Recommendations, "analyst_rating")},
	{"news", "Recent headlines about the company.", `news|headlines?|sentiment|happening|why`, (*Desk).news},
	{"holders", "Largest institutional holders, and the share held by institutions and insiders.",
		`(?:share|stock)?holders?|ownership|owns|institution\w+|insiders?`, sheetOn(market.Holders, "holder")},
	{"options", "The option chain around the current price, for the nearest expiry or a given date.",
		`options?|calls and puts|puts|strikes?|implied volatility`, sheetOn(market.Options, "option_expiries")},
}

func gap(measure, label string, reason error) section {
	return func(r *Report) { r.Gap(measure, label, reason) }
}

func (d *Desk) price(_ context.Context, security quoted, _ question) section {
	if security.quote.Err != nil {
		return gap("price", "price", security.quote.Err)
	}
	quote := security.quote.Quote
	return func(r *Report) {
		r.Price(quote)
		if change := quote.ChangePercent(); change.Valid {
			r.Add(fromQuote(quote, "change_percent", "change on the day", change.Decimal, "percent"))
		}
		if quote.MarketCap.Valid {
			r.Add(fromQuote(quote, "market_cap", "market value", quote.MarketCap.Decimal, quote.Currency))
		}
		if quote.High52.Valid && quote.Low52.Valid {
			r.Add(fromQuote(quote, "high_52w", "52-week high", quote.High52.Decimal, quote.Unit()))
			r.Add(fromQuote(quote, "low_52w", "52-week low", quote.Low52.Decimal, quote.Unit()))
		}
	}
}

func sheetOn(subject market.Topic, mainMeasure string) func(*Desk, context.Context, quoted, question) section {
	return func(d *Desk, ctx context.Context, security quoted, asked question) section {
		wanted := subject
		if subject == market.Options && asked.period.day != 0 {
			wanted = market.OptionsExpiring(asked.period.day)
		}
		sheet, err := d.Market.Sheet(ctx, security.Symbol, wanted)
		if err != nil {
			return gap(mainMeasure, string(subject), err)
		}
		return func(r *Report) {
			day := filings.DateOf(sheet.Time)
			r.line("%s from %s, %s:", subject, sheet.Source, day)
			for _, figure := range sheet.Figures {
				e := runtime.Evidence{
					Measure: figure.Measure, Label: figure.Label, Unit: figure.Unit, Text: figure.Text,
					End: cmp.Or(figure.Date, day).String(), AsOf: sheet.Time, Source: sourceOf(sheet.Origin), Notes: sheet.Notes,
				}
				var remarks []string
				if figure.Value.Valid {
					if e.Value = figure.Value.Decimal.String(); figure.Date != 0 {
						remarks = []string{e.End}
					}
				}
				if figure.Forecast {
					e.Standing = runtime.Estimate
				}
				r.Add(e, remarks...)
			}
		}
	}
}

func (d *Desk) news(ctx context.Context, security quoted, _ question) section {
	const mostStories = 5
	stories, err := d.Market.News(ctx, market.Listing{Symbol: security.Symbol, Name: security.Name()})
	if len(stories) == 0 {
		return gap("news", "news", cmp.Or(err, errors.New("no recent story is about this company")))
	}
	return func(r *Report) {
		for _, story := range stories[:min(len(stories), mostStories)] {
			day := filings.DateOf(story.Time).String()
			r.Add(runtime.Evidence{
				Kind: runtime.KindPassage, Measure: "news", Label: "headline", Text: story.Headline, End: day, AsOf: story.Time,
				Source: runtime.Source{Title: story.Publisher, URL: story.URL}, Standing: runtime.Reported,
			}, story.Publisher, day)
		}
	}
}
