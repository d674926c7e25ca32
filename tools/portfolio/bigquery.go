package portfolio

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/oauth2"

	"example.com/tickmark/internal/lazy"
)

const (
	// DefaultMaxBytes caps what one query may bill. BigQuery bills at least 10 MB.
	DefaultMaxBytes = 100 << 20
	readOnlyScope   = "https://www.googleapis.com/auth/cloud-platform.read-only"
	queryTimeout    = time.Minute
)

// Tables reads holdings from BigQuery with one fixed, read-only query.
// It uses only the credentials that it is given, and looks for no others.
type Tables struct {
	// URL replaces BigQuery's host.
	URL string
	// Token is an OAuth access token. Without one, CredentialsFile is a service account's key or gcloud's user credentials.
	Token, CredentialsFile string
	// Project is billed for the query. The default is the table's own.
	Project  string
	MaxBytes int64
	Offline  bool
}

// A table's name cannot be a query parameter, so it is held to the characters of a name.
var tableName = lazy.Regexp(`^((?:[a-z0-9.-]+:)?[a-z][a-z0-9-]*)[.:](\w+)\.([\w-]+)$`)

// Read returns a table's rows as one account. Its columns are named as a plain sheet's are.
func (t Tables) Read(ctx context.Context, name string, options Options) (Account, error) {
	parts := tableName().FindStringSubmatch(strings.Trim(name, "` "))
	switch {
	case parts == nil:
		return Account{}, fmt.Errorf("%q is not a table name in the form project.dataset.table", name)
	case t.Offline:
		return Account{}, errors.New("BigQuery is not called while offline")
	}
	name = strings.Join(parts[1:], ".")
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	rows, err := t.query(ctx, cmp.Or(t.Project, parts[1]), name)
	if err != nil {
		return Account{}, fmt.Errorf("read %s: %w", name, err)
	}
	if !rows.hasHeader() {
		return Account{}, fmt.Errorf("read %s: it needs columns called symbol and quantity", name)
	}
	accounts, err := readAccounts(rows, Options{Cost: options.Cost, Decimal: options.Decimal, Dates: options.Dates}, BigQuery)
	if err != nil {
		return Account{}, fmt.Errorf("read %s: %w", name, err)
	}
	// The table is replaced as a whole, so that an account which has left it leaves the portfolio too.
	account := Account{
		Key: keyOf(name), Layout: BigQuery, Name: withoutNumbers(cmp.Or(options.Account, "BigQuery "+parts[3])), Named: options.Account != "",
		Imported: time.Now(), Table: name, Options: options, Cash: map[string]decimal.Decimal{},
	}
	for _, part := range accounts {
		account.Positions, account.CostColumn = append(account.Positions, part.Positions...), cmp.Or(account.CostColumn, part.CostColumn)
		for currency, cash := range part.Cash {
			account.Cash[currency] = account.Cash[currency].Add(cash)
		}
	}
	return account, nil
}

type queryReply struct {
	JobComplete  bool
	JobReference struct{ ProjectID, JobID, Location string }
	PageToken    string
	Schema       struct{ Fields []struct{ Name, Type string } }
	Rows         []struct{ F []struct{ V json.RawMessage } }
	Error        struct{ Message string }
}

type queryRequest struct {
	Query              string          `json:"query"`
	UseLegacySQL       bool            `json:"useLegacySql"`
	MaximumBytesBilled int64           `json:"maximumBytesBilled,string"`
	ParameterMode      string          `json:"parameterMode"`
	QueryParameters    json.RawMessage `json:"queryParameters"`
}

func (t Tables) query(ctx context.Context, project, name string) (table, error) {
	tokens, err := t.tokens(ctx)
	if err != nil {
		return table{}, err
	}
	body, err := json.Marshal(queryRequest{
		Query: "SELECT * FROM `" + name + "` LIMIT @row_limit", MaximumBytesBilled: cmp.Or(t.MaxBytes, DefaultMaxBytes), ParameterMode: "NAMED",
		QueryParameters: fmt.Appendf(nil, `[{"name":"row_limit","parameterType":{"type":"INT64"},"parameterValue":{"value":"%d"}}]`, maxRows+1),
	})
	if err != nil {
		return table{}, err
	}
	queries := cmp.Or(strings.TrimRight(t.URL, "/"), "https://bigquery.googleapis.com") + "/bigquery/v2/projects/" + url.PathEscape(project) + "/queries"
	var found table
	page, err := send(ctx, tokens, http.MethodPost, queries, body)
	for ; err == nil; page, err = send(ctx, tokens, http.MethodGet, page.next(queries), nil) {
		if page.JobComplete {
			page.addTo(&found)
		}
		switch {
		case len(found.rows) > maxRows+1:
			return table{}, errTooLong
		case page.JobComplete && page.PageToken == "":
			return found, nil
		case page.JobReference.JobID == "":
			return table{}, errors.New("BigQuery sent neither rows nor a job to wait for")
		}
	}
	return table{}, err
}

// next returns the address of the job's next page. BigQuery holds that request while the job runs.
func (r queryReply) next(queries string) string {
	query := url.Values{"location": {r.JobReference.Location}}
	if r.PageToken != "" {
		query.Set("pageToken", r.PageToken)
	}
	return queries + "/" + url.PathEscape(r.JobReference.JobID) + "?" + query.Encode()
}

func (r queryReply) addTo(found *table) {
	fields := r.Schema.Fields
	if len(found.rows) == 0 {
		names := make([]cell, len(fields))
		for i, field := range fields {
			names[i].text = field.Name
		}
		found.add("the schema", names)
	}
	for _, values := range r.Rows {
		cells := make([]cell, min(len(fields), len(values.F)))
		for i := range cells {
			_ = json.Unmarshal(values.F[i].V, &cells[i].text) // nulls, records and arrays stay empty
			cells[i].typed = slices.Contains([]string{"INTEGER", "INT64", "FLOAT", "FLOAT64", "NUMERIC", "BIGNUMERIC"}, fields[i].Type)
			if seconds, err := strconv.ParseFloat(cells[i].text, 64); err == nil && fields[i].Type == "TIMESTAMP" {
				cells[i].text = time.Unix(int64(seconds), 0).UTC().Format(time.DateOnly)
			}
		}
		found.add("row "+strconv.Itoa(len(found.rows)), cells)
	}
}

func send(ctx context.Context, tokens oauth2.TokenSource, method, address string, body []byte) (reply queryReply, err error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	token, err := tokens.Token()
	if err != nil {
		return reply, fmt.Errorf("sign in to Google Cloud: %w", err)
	}
	token.SetAuthHeader(request)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, 2*MaxSize)).Decode(&reply)
	if response.StatusCode != http.StatusOK {
		return reply, fmt.Errorf("BigQuery refused the query (HTTP %d): %.300s", response.StatusCode, cmp.Or(reply.Error.Message, "no reason given"))
	}
	if err != nil {
		return reply, fmt.Errorf("BigQuery's reply cannot be read: %w", err)
	}
	return reply, nil
}
