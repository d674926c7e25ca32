package providertest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

type object = map[string]any

func respond(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func encode[T any](value T) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func raw(value gjson.Result) json.RawMessage { return json.RawMessage(cmp.Or(value.Raw, "null")) }

func data(event object) string { return "data: " + encode(event) + "\n\n" }

// named returns an event that is named after its type.
func named(kind string, event object) string {
	event["type"] = kind
	return "event: " + kind + "\n" + data(event)
}

// halves splits text into the two pieces in which it is streamed.
func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

// sign returns a signature that only these fields yield.
func sign(fields ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(fields, "\x00")))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func texts(list gjson.Result) []string {
	var all []string
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}
