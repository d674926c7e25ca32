package portfolio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/jwt"
)

func (t Tables) tokens(ctx context.Context) (oauth2.TokenSource, error) {
	if t.Token != "" {
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: t.Token}), nil
	}
	if t.CredentialsFile == "" {
		return nil, errors.New("set GOOGLE_APPLICATION_CREDENTIALS to a credentials file, or RESEARCH_BIGQUERY_TOKEN to an access token")
	}
	encoded, err := os.ReadFile(t.CredentialsFile)
	if err != nil {
		return nil, fmt.Errorf("read GOOGLE_APPLICATION_CREDENTIALS: %w", err)
	}
	var file map[string]string
	_ = json.Unmarshal(encoded, &file) // its error could quote a key; a file that is no use has no type
	address := cmp.Or(file["token_uri"], "https://oauth2.googleapis.com/token")
	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Timeout: queryTimeout})
	switch file["type"] {
	case "service_account":
		config := jwt.Config{Email: file["client_email"], PrivateKey: []byte(file["private_key"]), PrivateKeyID: file["private_key_id"], Scopes: []string{readOnlyScope}, TokenURL: address}
		return config.TokenSource(ctx), nil
	case "authorized_user":
		config := oauth2.Config{ClientID: file["client_id"], ClientSecret: file["client_secret"], Endpoint: oauth2.Endpoint{TokenURL: address, AuthStyle: oauth2.AuthStyleInParams}}
		return config.TokenSource(ctx, &oauth2.Token{RefreshToken: file["refresh_token"]}), nil
	}
	return nil, errors.New("GOOGLE_APPLICATION_CREDENTIALS is neither a service account's key nor gcloud's user credentials")
}
