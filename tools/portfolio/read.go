package portfolio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Options settle what a file leaves open. The zero value suits brokers' own exports.
type Options struct {
	// Account names the account of a file that holds one.
	Account string `json:"account,omitempty"`
	// Cost says what a sheet's only column of costs holds: "per-share" or "total".
	Cost string `json:"cost,omitempty"`
	// Decimal is "point" or "comma", and Dates "mdy" or "dmy".
	Decimal string `json:"decimal,omitempty"`
	Dates   string `json:"dates,omitempty"`
}

// Check returns an error that names an option with a value it cannot have.
func (o Options) Check() error {
	for _, option := range [][4]string{{"cost", o.Cost, "per-share", "total"}, {"decimal", o.Decimal, "point", "comma"}, {"dates", o.Dates, "mdy", "dmy"}} {
		if option[1] != "" && !slices.Contains(option[2:], option[1]) {
			return fmt.Errorf("--%s is %s or %s, not %q", option[0], option[2], option[3], option[1])
		}
	}
	if o.Account != "" && withoutNumbers(o.Account) == "" {
		return errors.New("--account needs a name in words; numbers are left out of it, since models see the name")
	}
	return nil
}

// Read returns the accounts in a CSV or xlsx export. If any row cannot be read
// for certain, the error names it and there are no accounts.
func Read(data []byte, options Options) ([]Account, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	found, err := readTable(data)
	if err != nil {
		return nil, err
	}
	return readAccounts(found, options, "")
}

// readAccounts tells the layout from the table, unless one is given.
func readAccounts(t table, options Options, layout Layout) ([]Account, error) {
	r := &reading{spelling: spellingOf(t, options), options: options, layout: layout, commas: t.commas, places: map[positionKey]int{}}
	if slices.ContainsFunc(t.rows, isStatementRow) {
		r.readStatement(t.rows)
	} else {
		r.readTables(t.rows)
	}
	switch {
	case r.err != nil:
		return nil, r.err
	case len(r.accounts) == 0:
		return nil, errors.New("it lists no positions")
	case options.Account != "" && len(r.accounts) > 1:
		return nil, fmt.Errorf("it holds %d accounts, so --account cannot name one", len(r.accounts))
	}
	accounts := make([]Account, len(r.accounts))
	for i, account := range r.accounts {
		account.AsOf, account.Imported = r.asOf, time.Now()
		if options.Account != "" {
			account.Name, account.Named = withoutNumbers(options.Account), true
			account.Key = cmp.Or(account.Key, keyOf("named "+options.Account))
		}
		accounts[i] = *account
	}
	return accounts, nil
}
