package figures

import (
	"errors"
	"strings"
	"testing"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
)

func annual(s *shelf) *draft { return s.file("Acme", "10-K", "2024-12-31").over(y2024, y2023) }

func TestCostsHaveOneSignHoweverTheyArePrinted(t *testing.T) {
	plain, bracketed, losses := &shelf{}, &shelf{}, &shelf{}
	annual(plain).row(income, "Cost of sales", 60, 50).row(income, "Income before income taxes", 20, 10).
		row(income, "Provision for (benefit from) income taxes", 4, -3).row(income, "Net income", 16, 13)
	annual(bracketed).row(income, "Cost of sales", -60, -50).row(income, "Income before income taxes", 20, 10).
		row(income, "Benefit (provision) for income taxes", -4, 3).row(income, "Equity-method activity", 1, -1).row(income, "Net income", 17, 12)
	for _, s := range []*shelf{plain, bracketed} {
		s.want(t, "cogs", "FY2024", "60")
		s.want(t, "income_tax", "FY2024", "4")
		s.want(t, "income_tax", "FY2023", "-3")
	}
	annual(losses).row(income, "Net loss", 7, 9).row(income, "Net loss per share/Basic and diluted", 0.07, 0.09).row(cashFlow, "Cash used in operating activities", -5, 2)
	losses.want(t, "net_income", "FY2024", "-7")
	losses.want(t, "eps_diluted", "FY2024", "-0.07")
	losses.want(t, "operating_cash_flow", "FY2023", "2")
}

func TestNetIncomeAndEquityAreTheParentsShare(t *testing.T) {
	named, plainLast, groupOnly := &shelf{}, &shelf{}, &shelf{}
	annual(named).row(income, "Net income", 100).row(income, "Net income attributable to noncontrolling interests", 8).row(income, "Net income attributable to Acme", 92).
		over("2024-12-31").row(balance, "Total Acme shareholders’ equity", 500).row(balance, "Noncontrolling interests", 20).row(balance, "Total shareholders’ equity", 520)
	annual(plainLast).row(income, "Net income including noncontrolling interests", 100).row(income, "Less: noncontrolling interests", 8).row(income, "Net income", 92).
		row(income, "Net income attributable to common stockholders", 90)
	annual(groupOnly).tag("ProfitLoss", 100).tag("NetIncomeLossAttributableToNoncontrollingInterest", 8)
	named.want(t, "net_income", "FY2024", "92")
	named.want(t, "stockholders_equity", "FY2024", "500")
	plainLast.want(t, "net_income", "FY2024", "92")
	groupOnly.want(t, "net_income", "FY2024", "92", "ProfitLoss - us-gaap:NetIncomeLossAttributableToNoncontrollingInterest")
}

func TestARowsPlaceTellsCurrentFromLongTerm(t *testing.T) {
	s := &shelf{}
	annual(s).over("2024-12-31").row(balance, "Marketable securities", 35).row(balance, "Total current assets", 150).row(balance, "Marketable securities", 91).
		row(balance, "Total assets", 360).row(balance, "Commercial paper", 9).row(balance, "Term debt", 11).row(balance, "Total current liabilities", 170).row(balance, "Term debt", 85)
	s.want(t, "short_term_investments", "FY2024", "35")
	s.want(t, "total_debt", "FY2024", "105")
	if f := s.want(t, "goodwill", "FY2024", "", "page 7"); !f.Unreported() {
		t.Error("a line that the balance sheet lacks is not marked as unreported")
	}
}

func TestTwoRowsThatCouldBeItGiveAPointerAndNoValue(t *testing.T) {
	s := &shelf{}
	annual(s).row(income, "Class A earnings per share/Diluted", 1.5).row(income, "Class B earnings per share/Diluted", 15)
	s.want(t, "eps", "FY2024", "", "could each be it", "report1.pdf, page 7")
}

func TestAnUnreadStatementGivesAPointer(t *testing.T) {
	s := &shelf{}
	annual(s).Pages = []filings.Page{{Number: 44, Tables: []filings.Table{{Statement: income}}}}
	s.want(t, "revenue", "FY2024", "", "could not be read", "page 44")
}

func TestThePeriodsOwnPageIsCited(t *testing.T) {
	s := &shelf{}
	s.file("Acme", "10-K", "2023-12-31").over(y2023).tag("Revenues", 100).tag("NetIncomeLoss", 10)
	s.file("Acme", "10-K", "2023-12-31").over(y2023).row(income, "Net sales", 100).row(income, "Net income", 1)
	annual(s).row(income, "Net sales", 120, 100)
	if f := s.want(t, "revenue", "FY2023", "100"); f.Source.File != "report2.pdf" || f.Source.Page != 7 {
		t.Errorf("cited %s", f.Source)
	}
	s.want(t, "net_income", "FY2023", "10") // the same filing's tags overrule its printed copy
}

func TestNonCurrentItemsMayComeFirst(t *testing.T) {
	s := &shelf{}
	annual(s).over("2024-12-31").row(balance, "Total assets", 360).row(balance, "Borrowings", 85).row(balance, "Total non-current liabilities", 90).
		row(balance, "Borrowings", 11).row(balance, "Total current liabilities", 40)
	s.want(t, "long_term_debt", "FY2024", "85")
	s.want(t, "current_debt", "FY2024", "11")
}

func TestAPartIsNeverTakenForTheWhole(t *testing.T) {
	twoBusinesses, s := &shelf{}, &shelf{}
	annual(twoBusinesses).row(income, "Trucks/Sales", 900).row(income, "Leasing/Revenues", 170)
	twoBusinesses.want(t, "revenue", "FY2024", "", "could each be it")

	annual(s).row(income, "Net sales", 950).row(income, "Membership fees", 50).row(income, "Total revenues", 1000).
		row(income, "Cost of products sold", 500).row(income, "Cost of services sold", 120).row(income, "Research and development", 80).
		row(income, "Earnings per share/Diluted", 2).row(income, "Stock compensation included above/Research and development", 9).
		over("2024-12-31").row(balance, "Property and equipment", 508).row(balance, "Less accumulated depreciation", -370).row(balance, "Total assets", 900).
		row(balance, "Total current liabilities", 100).row(balance, "Long-term debt", 200).row(balance, "Securitization debt of trusts", 75)
	s.want(t, "revenue", "FY2024", "1000")
	s.want(t, "cost_of_revenue", "FY2024", "620", "Cost of products sold + Cost of services sold")
	s.want(t, "r&d", "FY2024", "80")
	s.want(t, "ppe", "FY2024", "")
	s.want(t, "total_debt", "FY2024", "", "Securitization debt of trusts")
}

func TestCompanyFactsThatMislead(t *testing.T) {
	twice, retagged, unlike := &shelf{}, &shelf{}, &shelf{}
	annual(twice).tag("DepreciationDepletionAndAmortization", 82).tag("DepreciationAmortizationAndAccretionNet", 101).
		over("2024-12-31").tag("Assets", 9000).tag("LongTermDebtNoncurrent", 3970).tag("ShortTermBorrowings", 499).tag("LongTermDebtCurrent", 499)
	twice.want(t, "total_debt", "FY2024", "4469")
	twice.want(t, "d&a", "FY2024", "101")

	for _, end := range []string{"2024-06-30", "2024-09-30"} {
		retagged.file("Acme", "10-Q", end).over(end).tag("Assets", 900).tag("Cash", 10).tag("MarketableSecuritiesCurrent", 49)
	}
	annual(retagged).over("2024-12-31").tag("Assets", 900).tag("Cash", 10)
	retagged.want(t, "cash_and_investments", "FY2024", "", "Short-term investments")

	unlike.file("Acme", "10-Q", "2024-09-30").over(nine2024).tag("DepreciationAndAmortization", 22).tag("AmortizationOfIntangibleAssets", 81).tag("CostOfRevenue", 70)
	annual(unlike).tag("DepreciationAndAmortization", 130).tag("CostOfRevenue", 12)
	unlike.want(t, "d&a", "FY2024Q4", "")
	unlike.want(t, "cogs", "FY2024Q4", "", "not on one basis")
}

func TestFormulas(t *testing.T) {
	s := &shelf{}
	annual(s).over(y2024, y2023, y2022).tag("Revenues", 1210, 1100, 1000).tag("CostOfRevenue", 700, 660, 650).tag("NetIncomeLoss", 121, -55, 100).tag("OperatingIncomeLoss", 200).
		row(cashFlow, "Depreciation and amortization", 30).row(cashFlow, "Amortization of acquired intangible assets", 12).row(cashFlow, "Net cash from operating activities", 190).
		over("2024-12-31", "2023-12-31").tag("Assets", 1300, 1120).tag("InventoryNet", 85, 55).tag("AccountsPayableCurrent", 100, 80).tag("AccountsReceivableNetCurrent", 130, 112).
		tag("StockholdersEquity", -10, -20).tag("AccruedLiabilitiesCurrent", 44).
		over("2025-01-20").part("dei:EntityCommonStockSharesOutstanding", "us-gaap:StatementClassOfStockAxis", "us-gaap:CommonClassAMember", 60).
		part("dei:EntityCommonStockSharesOutstanding", "us-gaap:StatementClassOfStockAxis", "us-gaap:CommonClassBMember", 9)
	s.want(t, "gross_profit", "FY2024", "510", "Revenue - Cost of revenue")
	s.want(t, "gross margin", "FY2023", "40")
	s.want(t, "ebitda", "FY2024", "242")
	s.want(t, "roa", "FY2024", "10", "Net income / ((Total assets FY2023 + Total assets) / 2) * 100")
	s.want(t, "roe", "FY2024", "", "not meaningful")
	s.want(t, "net_income_growth", "FY2024", "", "not meaningful")
	s.want(t, "revenue_cagr_2y", "FY2024", "10")
	s.want(t, "net_margin_avg_3y", "FY2024", "5")
	s.want(t, "cash_conversion_cycle", "FY2024", "28")
	s.want(t, "AccruedLiabilitiesCurrent", "FY2024", "44")
	s.want(t, "cover_shares_outstanding", "latest", "69", "Common Class A + Common Class B")
	if f := s.want(t, "net_margin_change", "FY2024", "15"); f.Unit != "percentage points" {
		t.Errorf("a change in a margin is in %s", f.Unit)
	}
	for _, m := range metrics.All() {
		for _, cell := range s.ask(t, m.Name, "FY2024", "FY2024Q2", "FY1995") {
			if !cell.Missing() && cell.Unit == "" {
				t.Errorf("%s has no unit", m.Name)
			}
		}
	}
}

func TestFinanceLeasesCountOnce(t *testing.T) {
	within, apart := &shelf{}, &shelf{}
	annual(within).over("2024-12-31").tag("Assets", 900).tag("FinanceLeaseLiability", 12).row(balance, "Debt and finance leases, net of current portion", 200)
	annual(apart).over("2024-12-31").tag("Assets", 900).tag("FinanceLeaseLiability", 12).row(balance, "Long-term debt", 200)
	within.want(t, "finance_leases_outside_debt", "FY2024", "", "already within debt")
	apart.want(t, "finance_leases_outside_debt", "FY2024", "12")
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := &shelf{}
	annual(s).tag("Revenues", 1)
	acme, revenue := []string{"Acme"}, []string{"revenue"}
	for cause, request := range map[string]Request{
		"company":   {Metrics: revenue},
		"flibber":   {Companies: acme, Unsorted: []string{"flibber"}},
		"revnue":    {Companies: acme, Metrics: []string{"revnue"}},
		"someday":   {Companies: acme, Metrics: revenue, Periods: []string{"someday"}},
		"yesteryea": {Companies: acme, Metrics: revenue, AsOf: "yesteryear"},
		"the most":  {Companies: acme, Metrics: make([]string, MaxCells+1)},
	} {
		if _, err := engineOver(s).Table(t.Context(), request); !errors.Is(err, ErrRequest) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func TestListsMayBeWrittenAnyWay(t *testing.T) {
	s := &shelf{}
	annual(s).tag("Revenues", 120, 100).tag("NetIncomeLoss", 12, 10)
	s.file("Bolt, Inc.", "10-K", "2024-12-31").over(y2024, y2023).tag("Revenues", 60, 50).tag("NetIncomeLoss", 6, 5)
	for _, request := range []Request{
		{Companies: []string{"Acme", "Bolt, Inc."}, Metrics: []string{"revenue, net_income"}, Periods: []string{"FY2023,FY2024"}},
		{Companies: []string{"Acme,Bolt"}, Metrics: []string{"revenue"}, Unsorted: []string{"net income", "FY2023", "FY2024"}},
		{Unsorted: []string{"Acme", "Bolt", "sales", "net_income", "FY2023 to FY2024"}},
	} {
		rows, err := engineOver(s).Table(t.Context(), request)
		var values []string
		for _, record := range Records(rows) {
			values = append(values, *record.Value)
		}
		if got := strings.Join(values, " "); err != nil || got != "100 120 10 12 50 60 5 6" {
			t.Errorf("%+v gives %s, %v", request, got, err)
		}
	}
}

func TestAStatementKeepsItsPrintedSigns(t *testing.T) {
	s := &shelf{}
	annual(s).add(filings.Fact{Concept: "us-gaap:NetCashProvidedByUsedInOperatingActivities", Label: "Cash from operations", Statement: cashFlow}, []float64{90}).
		add(filings.Fact{Concept: "us-gaap:PaymentsToAcquirePropertyPlantAndEquipment", Label: "Capital expenditures", Statement: cashFlow, Negated: true}, []float64{37})
	rows, err := engineOver(s).Statement(t.Context(), Request{Companies: []string{"Acme"}}, "cash flow")
	if err != nil || len(rows) != 2 {
		t.Fatal(rows, err)
	}
	check(t, rows[1].Cells[0].Figure, "-37")
	s.want(t, "capex", "FY2024", "37")
}

func TestCSVKeepsTextAsText(t *testing.T) {
	s := &shelf{}
	annual(s).row(income, "Net loss", -7)
	s.documents[0].Company.Name, s.companies[0].Name = "=Acme", "=Acme"
	var out strings.Builder
	if err := WriteCSV(&out, Records([]Row{{Cells: s.ask(t, "net_income", "FY2024")}})); err != nil {
		t.Fatal(err)
	}
	if want := "\n'=Acme,net_income,FY2024,2024-01-01,2024-12-31,-7,USD,false,\"'=Acme 10-K"; !strings.Contains(out.String(), want) {
		t.Errorf("got %s", out.String())
	}
}

func TestTheStatementsTotalOfCostsWinsOverASum(t *testing.T) {
	closed, everything := &shelf{}, &shelf{}
	annual(closed).row(income, "Total revenues", 100).row(income, "Cost of products", -60).row(income, "Cost of services", -10).
		row(income, "Financing interest expense", -2).row(income, "Total costs and expenses", -72).row(income, "General and administrative expense", -9)
	closed.want(t, "gross_profit", "FY2024", "28")
	annual(everything).row(income, "Cost of products", 60).row(income, "Cost of services", 10).
		row(income, "General and administrative expense", 9).row(income, "Total costs and expenses", 79)
	everything.want(t, "cost_of_revenue", "FY2024", "70")
}

func TestASegmentDoesNotAnswerForAProductOfItsName(t *testing.T) {
	s := &shelf{}
	annual(s).tag("Revenues", 100).segment("Automotive", 87).segment("AcmeInternational", 13).
		part("us-gaap:Revenues", "srt:ProductOrServiceAxis", "acme:AutomotiveRevenuesMember", 77)
	s.want(t, "automotive revenue", "FY2024", "77")
	if f := s.want(t, "automotive segment revenue", "FY2024", "87"); f.Label != "Automotive segment revenue" {
		t.Errorf("label %q", f.Label)
	}
	s.want(t, "International revenue", "FY2024", "13")
}

func TestATagOfWordsRunTogetherGivesWayToItsCaption(t *testing.T) {
	for _, c := range []struct{ tag, caption, want string }{
		{"Videogamehardwareaccessories", "Hardware and accessories", "Hardware and accessories"},
		{"Newvideogamesoftware", "Software", "Software"},
		{"Usedcarparts", "Parts, used", "Parts, used"},
		{"AsiaPacificAustraliaandNewZealandandChinaRegion", "APAC", "Asia Pacific Australia and New Zealand and China Region"},
		{"RetailandCommercialandHealthandHome", "Revenues", "Retail and Commercial and Health and Home"},
		{"NewZealandThailandIrelandBroadbandOnDemandBrandSales", "Revenues", "New Zealand Thailand Ireland Broadband On Demand Brand Sales"},
		{"Nonautomotive", "Automotive", "Nonautomotive"},
		{"Internationalretailsales", "Net sales", "Internationalretailsales"},
		{"VideoGameHardwareAccessories", "Hardware and accessories", "Video Game Hardware Accessories"},
	} {
		s := &shelf{}
		product := []filings.Dimension{{Axis: "srt:ProductOrServiceAxis", Member: "acme:" + c.tag + "Member"}}
		annual(s).tag("Revenues", 100).add(filings.Fact{Concept: "us-gaap:Revenues", Label: c.caption, Dimensions: product}, []float64{60})
		rows, err := engineOver(s).Breakdown(t.Context(), Request{Companies: []string{"Acme"}, Periods: []string{"FY2024"}}, "product")
		if err != nil {
			t.Fatal(err)
		}
		if got := rows[0].Cells[0].Label; got != c.want+" revenue" {
			t.Errorf("%s, printed as %q, is called %q", c.tag, c.caption, got)
		}
	}
}

func TestANoteOnOneOfSeveralCompaniesNamesIt(t *testing.T) {
	row := func(company string, notes ...string) Row {
		return Row{Company: company, Cells: []Cell{{Figure: &Figure{Company: filings.Company{Name: company}, Notes: notes}}}}
	}
	notes, _ := Footnotes([]Row{row("Acme", "Defined so.", "Leaves out a part."), row("Bolt", "Defined so.")})
	if got := strings.Join(notes, " "); got != "Defined so. Acme: Leaves out a part." {
		t.Error(got)
	}
}

func TestAFallIntoALossHasNoRate(t *testing.T) {
	s := &shelf{}
	annual(s).row(income, "Revenue", 0, 10).row(income, "Net income", -29, 3)
	s.want(t, "net_income_growth", "FY2024", "", "not meaningful", "FY2024: -$29")
	s.want(t, "revenue_growth", "FY2024", "-100")
}

func TestInterestIncludesTheLeasesOwnRow(t *testing.T) {
	s := &shelf{}
	annual(s).row(income, "Interest expense", 20).row(income, "Interest/Finance lease", 4)
	s.want(t, "interest_expense", "FY2024", "24")
}

func TestASegmentMayStartWithTheCompanysEverydayName(t *testing.T) {
	s := &shelf{}
	s.file("Alphabet Inc.", "10-K", "2024-12-31").over(y2024).tag("Revenues", 100).segment("GoogleCloud", 12).segment("OtherBets", 2)
	rows, err := engineOver(s).Table(t.Context(), Request{Companies: []string{"Alphabet"}, Metrics: []string{"Cloud revenue", "Bets revenue"}})
	if err != nil {
		t.Fatal(err)
	}
	check(t, rows[0].Cells[0].Figure, "12")
	check(t, rows[1].Cells[0].Figure, "")
}
