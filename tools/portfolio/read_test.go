package portfolio

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func export(name string) string { return string(must(os.ReadFile("testdata/" + name + ".csv"))) }

// held writes what accounts hold as "SYMBOL QUANTITY COST CURRENCY; …", in order of symbol.
func held(accounts []Account) string {
	var lines []string
	for _, account := range accounts {
		for _, position := range account.Positions {
			if lots := must(position.openLots()); len(lots) > 0 {
				cost := "?"
				if total := costOf(lots); total.Valid {
					cost = total.Decimal.String()
				}
				lines = append(lines, strings.TrimSpace(fmt.Sprintln(position.Symbol, quantityOf(lots), cost, position.Currency)))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func records(text string) [][]string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1
	return must(reader.ReadAll())
}

func resave(text string, separator rune, change func(string) string) string {
	var out strings.Builder
	writer := csv.NewWriter(&out)
	writer.Comma = separator
	for _, record := range records(text) {
		for i := range record {
			record[i] = change(record[i])
		}
		_ = writer.Write(record)
	}
	writer.Flush()
	return out.String()
}

var amountCell = regexp.MustCompile(`^[-+$]*[\d,.]+%?$`)

func inEuropeanSpelling(text string) string {
	if !amountCell.MatchString(text) {
		return text
	}
	return strings.NewReplacer(",", ".", ".", ",").Replace(text)
}

// asWorkbook stores numbers and dates as a spreadsheet does, behind a sheet of notes.
func asWorkbook(text string) string {
	book := excelize.NewFile()
	_ = book.SetCellValue("Sheet1", "A1", "Notes")
	must(book.NewSheet("Positions"))
	for i, record := range records(text) {
		for j, field := range record {
			var value any = field
			if number, err := strconv.ParseFloat(strings.NewReplacer("$", "", ",", "").Replace(field), 64); err == nil {
				value = number
			} else if day, err := time.Parse(time.DateOnly, field); err == nil {
				value = day
			}
			_ = book.SetCellValue("Positions", must(excelize.CoordinatesToCellName(j+2, i+3)), value)
		}
	}
	return must(book.WriteToBuffer()).String()
}

func TestEveryLayoutAndVariantGivesTheSameHoldings(t *testing.T) {
	same := func(text string) string { return text }
	variants := map[string]func(string) string{
		"as exported":    same,
		"Windows":        func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"semicolons":     func(text string) string { return "sep=;\n" + resave(text, ';', same) },
		"decimal commas": func(text string) string { return resave(text, ';', inEuropeanSpelling) },
		"Unicode text": func(text string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(resave(text, '\t', same)))
		},
		"title row":  func(text string) string { return "My holdings, June\n\n" + text },
		"lower case": strings.ToLower,
		"upper case": strings.ToUpper,
		"empty rows": func(text string) string { return strings.ReplaceAll(text, "\n", "\n\n,,,\n") },
		"padded": func(text string) string {
			return resave(text, ',', func(field string) string { return " " + field + " " })
		},
		"xlsx": asWorkbook,
	}
	for file, layout := range map[string]Layout{"fidelity": Fidelity, "schwab": Schwab, "vanguard": Vanguard, "ibkr": InteractiveBrokers, "yahoo": Yahoo, "sheet": Sheet} {
		want := "BRK-B 2.125 850 USD; MSFT 1200 480000 USD; TSLA 40 10450 USD"
		if layout == Vanguard {
			want = "BRK-B 2.125 ? USD; MSFT 1200 ? USD; TSLA 40 ? USD"
		}
		clean := must(Read([]byte(export(file)), Options{}))[0]
		for name, vary := range variants {
			accounts, err := Read([]byte(vary(export(file))), Options{})
			if err != nil || len(accounts) != 1 || held(accounts) != want {
				t.Errorf("%s, %s: %q, %v", file, name, held(accounts), err)
				continue
			}
			got := accounts[0]
			dealings := func(a Account) string { return fmt.Sprint(a.AsOf, a.Cash, a.Positions[0].Trades, a.Positions[0].Lots) }
			if got.Layout != layout || got.Key != clean.Key || dealings(got) != dealings(clean) {
				t.Errorf("%s, %s: %s %s\nwant %s %s", file, name, got.Layout, dealings(got), layout, dealings(clean))
			}
			if stored := string(must(json.Marshal(got))); strings.Contains(stored, "98765432") || strings.Contains(got.Name, "432") {
				t.Errorf("%s, %s keeps the account number: %s", file, name, stored)
			}
		}
	}
}

func TestAStatementsColumnsMayStandInAnyOrder(t *testing.T) {
	describe := func(text string) string {
		accounts, err := Read([]byte(text), Options{})
		if err != nil {
			return err.Error()
		}
		accounts[0].Imported = time.Time{}
		return string(must(json.Marshal(accounts)))
	}
	want := describe(export("ibkr"))
	for name, reorder := range map[string]func([]string){
		"reversed":                 slices.Reverse[[]string],
		"reversed after the first": func(fields []string) { slices.Reverse(fields[2:]) },
		"section third":            func(fields []string) { fields[0], fields[2] = fields[2], fields[0] },
	} {
		rows := records(export("ibkr"))
		for _, fields := range rows {
			reorder(fields)
		}
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got := describe(text.String()); got != want {
			t.Errorf("%s: %s\nwant %s", name, got, want)
		}
	}
	if got := describe(strings.Replace(export("ibkr"), ",Total,Securities", ",Sum,Securities", 1)); !strings.Contains(got, "row 9: the Cash Report needs") {
		t.Errorf("without a column of totals: %s", got)
	}
}

func TestExportsGiveTheirDateCashAndTrades(t *testing.T) {
	for file, want := range map[string]string{
		"fidelity": "Fidelity Individual 2025-06-12 map[USD:1500.25] []",
		"schwab":   "Schwab Individual 2025-06-12 map[USD:1500.25] []",
		"ibkr":     "Interactive Brokers 2025-06-12 map[USD:1500.25] [2025-02-14 10]",
		"vanguard": "Vanguard  map[] [2025-02-14 10]",
		"yahoo":    "Yahoo 2025-06-12 map[] [2025-02-14 10 2024-11-20 -20 2024-09-13 50]",
	} {
		account := must(Read([]byte(export(file)), Options{}))[0]
		var trades []string
		for _, trade := range account.Positions[0].Trades {
			trades = append(trades, trade.Date.String(), trade.Quantity.String())
		}
		if got := fmt.Sprintf("%s %s %v %v", account.Name, account.AsOf, account.Cash, trades); got != want {
			t.Errorf("%s = %q, want %q", file, got, want)
		}
	}
}

func TestSheetsAsPeopleTypeThem(t *testing.T) {
	const fidelity = "Account Number,Symbol,Description,Quantity,Last Price,Current Value,Cost Basis Total,Average Cost Basis\n"
	for _, c := range []struct {
		text, want string
		options    Options
	}{
		{text: "symbol,quantity,cost\ntsla,10,250\nAAPL,5,\nTotal,15,", want: "AAPL 5 ? USD; TSLA 10 2500 USD"},
		{text: "symbol,quantity,cost\nTSLA,10,2500", options: Options{Cost: "total"}, want: "TSLA 10 2500 USD"},
		{text: "Ticker,Shares,Avg. Cost,Cost\nTSLA,10,250,2501", want: "TSLA 10 2501 USD"},
		{text: "Ticker|Qty|Cost basis ($)\nTSLA|-10|(2,500.00)\nNA|1|0", want: "NA 1 0 USD; TSLA -10 -2500 USD"},
		{text: "Symbol;Quantity;Total cost (EUR)\nSAP.DE;1.200;240.000,50", want: "SAP.DE 1200 240000.5 EUR"},
		{text: "Symbol;Quantity;Cost per share\nSAP.DE;3;120,50 €\nOCDO.L;100;£3", want: "OCDO.L 100 300 GBP; SAP.DE 3 361.5 EUR"},
		{text: "Symbol,Quantity,Cost per share,Currency\nOCDO.L,100,350,GBp\nVOD.L,100,0.70,gbp", want: "OCDO.L 100 350 GBP; VOD.L 100 70 GBP"},
		{text: "Symbol;Quantity\nTSLA;1.250", options: Options{Decimal: "comma"}, want: "TSLA 1250 ? USD"},
		{text: "Date,Action,Symbol,Quantity,Price,Fee\n1/2/24,Buy,TSLA,10,200,5\n3/25/24,Buy,TSLA,10,100,0\n\"May 1, 2024\",Sold,TSLA,15,180,1", want: "TSLA 5 500 USD"},
		{text: "Type,Symbol,Quantity,Price\nBuy,TSLA,10,250\nSell,TSLA,4,280", want: "TSLA 6 1500 USD"},
		{text: "Type,Ticker,# of Shares,Avg. Buy Price,Date Sold\nStock,TSLA,10,250,\nETF,VTI,4,200,-", want: "TSLA 10 2500 USD; VTI 4 800 USD"},
		{text: strings.ReplaceAll(fidelity, ",", ";") + "X1;91282CJL6;T-NOTE;5.000;$98.50;$4925.00;$4900.00;--", want: "91282CJL6 5000 4900 USD"},
		{text: fidelity + "X1,BRKB,BERKSHIRE,2,$480.00,$960.00,$800.00,$400.00", want: "BRK-B 2 800 USD"},
		{text: "Symbol,Quantity,Price\nTSLA,10,300", want: "TSLA 10 ? USD"},
		{text: "Symbol,Quantity,Cost per share\nCash,5000,\nCASH,10,75\nSUM,2,40", want: "CASH 10 750 USD; SUM 2 80 USD"},
		{text: "Account,Symbol,Quantity\nIRA,TSLA,1\n,AAPL,2\nJoint,TSLA,3", want: "AAPL 2 ? USD; TSLA 1 ? USD; TSLA 3 ? USD"},
		{text: fidelity + "X1,91282CJL6,T-NOTE,10000,$99.50,$9950.00,$9900.00,--\nX1, -TSLA250620C300,CALL,2,$5.00,$1000.00,--,$4.00", want: "91282CJL6 10000 9900 USD; TSLA250620C300 2 ? USD"},
		{text: strings.ReplaceAll(fidelity, ",", ";") + "X1;BRK.B;B;2,125;$480.00;$1020.00;$850.00;$400.00", want: "BRK-B 2.125 850 USD"},
		{
			text: "\"Positions for All-Accounts as of 09:00 AM ET, 06/12/2025\"\n\nRoth_IRA ...111\nSymbol,Qty (Quantity),Cost Basis\nTSLA,1,200\nAccount Total,--,200\n\n" +
				"Joint ...222\nSymbol,Qty (Quantity),Cost Basis\nTSLA,2,N/A\n",
			want: "TSLA 1 200 USD; TSLA 2 ? USD",
		},
	} {
		if accounts, err := Read([]byte(c.text), c.options); err != nil || held(accounts) != c.want {
			t.Errorf("%q = %q, %v; want %q", c.text, held(accounts), err, c.want)
		}
	}
}

func TestDayAndMonthAreNeverGuessed(t *testing.T) {
	const vanguard = "Account Number,Trade Date,Settlement Date,Transaction Type,Investment Name,Symbol,Shares,Share Price\n"
	const ambiguous = "could be month first or day first"
	for text, want := range map[string]string{
		vanguard + "1,03/04/2025,04/04/2025,Buy,TESLA,TSLA,1,250":                  "2025-04-03",
		vanguard + "1,03/04/2025,03/05/2025,Buy,TESLA,TSLA,1,250":                  "2025-03-04",
		vanguard + "1,03/04/2025,03/04/2025,Buy,TESLA,TSLA,1,250":                  ambiguous,
		"Symbol,Quantity,Trade date\nTSLA,1,\"20,250,403\"":                        "2025-04-03",
		"As of 03/04/2025\nSymbol,Quantity\nTSLA,1":                                ambiguous,
		"As of 03/04/2025\nSymbol,Quantity,Purchase date\nTSLA,1,25/01/2025":       "2025-04-03",
		"Positions for account Main ...111 as of 03/04/2025\nSymbol,Quantity\nF,1": "2025-03-04",
	} {
		accounts, err := Read([]byte(text), Options{})
		if got := fmt.Sprint(accounts, err); !strings.Contains(got, want) {
			t.Errorf("%q = %s, want %s", text, got, want)
		}
	}
}

func TestFaultsNameTheRowAndCause(t *testing.T) {
	const head = "Symbol,Quantity,Cost per share,Purchase date\n"
	for text, want := range map[string]string{
		head + "TSLA,10,250\n\nAAPL,ten,200":                       `row 4: Quantity "ten" is not a number`,
		head + "TSLA,10,12,34,56":                                  "row 2: it has more cells than the header",
		head + "TSLA,10,\"1,23,4\"":                                `row 2: Cost per share "1,23,4" is not a number`,
		head + "TSLA,,250":                                         "row 2: TSLA has no quantity",
		head + "TSLA":                                              "row 2: TSLA has no quantity",
		head + ",10,250":                                           "row 2: it has a quantity but no symbol",
		head + "Tesla Inc,10,250":                                  `row 2: "Tesla Inc" is not a ticker`,
		head + "TSLA,10,-250":                                      "row 2: the cost of a share is negative",
		head + "TSLA,10,250,03/04/2024":                            "month first or day first",
		head + "TSLA,10,250,2024-02-30":                            `row 2: Purchase date "2024-02-30" is not a date`,
		head + "TSLA,10,250,2999-01-01":                            "is in the future",
		head + "TSLA,10,\"250\nAAPL,5,200\n":                       "row 2: a quotation mark is not closed",
		"Symbol;Quantity\nTSLA;1.250":                              "--decimal point or --decimal comma",
		"Symbol,Quantity,Quantity\nTSLA,1,2":                       `two columns are called "Quantity"`,
		"Type,Symbol,Quantity\nDividend,F,1\nBuy,F,1":              `row 2: Type "Dividend" is neither buy nor sell`,
		"Symbol,Quantity,Sale date\nF,1,2025-01-10":                `row 2: Sale date "2025-01-10" records a sale`,
		"Symbol,Quantity,Cost,Notes\nF,1,000,12.50":                `row 2: Cost "000" looks like the end of another number`,
		"Symbol,Quantity,Cost (\xa3)\nF,1,5":                       "save the file as CSV UTF-8",
		"Symbol,Quantity,Cost\nF,1,\xa35":                          "save the file as CSV UTF-8",
		"Symbol,Quantity,Action\nTSLA,1,Gift":                      `Action "Gift" is neither buy nor sell`,
		"Symbol,Quantity,Currency\nTSLA,1,dollars":                 "is not a currency code",
		"Symbol,Quantity,Cost,Currency\nTSLA,1,€5,USD":             "in both USD and EUR",
		"Company,Shares\nTesla,1":                                  "no column is called Symbol",
		"Statement,Header,Field Name\nStatement,Data,Title,Report": "lists no Open Positions",
		head:                           "lists no positions",
		"TSLA,10,250":                  "no row names the columns",
		" \n":                          "it is empty",
		"PK\x03\x04 cut short":         "xlsx workbook",
		strings.Repeat("x", MaxSize+1): "larger than 20 MB",
		head + strings.Repeat("A,1\n", maxRows+1): "more than 100000 rows",
	} {
		if accounts, err := Read([]byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) || accounts != nil {
			t.Errorf("%.80q: %v, want %q", text, err, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	var sheet strings.Builder
	sheet.WriteString("Symbol,Quantity,Cost per share,Purchase date\n")
	for i := range 10_000 {
		fmt.Fprintf(&sheet, "S%d,%d,%d.25,2024-03-%02d\n", i%500, i%90+1, i%400+1, i%28+1)
	}
	for format, data := range map[string]string{"csv": sheet.String(), "xlsx": asWorkbook(sheet.String())} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				must(Read([]byte(data), Options{}))
			}
		})
	}
}
