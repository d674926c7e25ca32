package main

import (
	"bytes"
	"encoding/json"
	"strings"
)

// A field is one of a call's arguments.
type field struct {
	name  string
	value json.RawMessage
}

// readable undoes the escapes that Go's JSON encoder adds for HTML. The value stays the same.
func readable(encoded string) string {
	return strings.NewReplacer(`\\`, `\\`, `\u0026`, "&", `\u003c`, "<", `\u003e`, ">").Replace(encoded)
}

// fieldsOf returns the members of a JSON object in the order written.
func fieldsOf(object string) []field {
	decoder := json.NewDecoder(strings.NewReader(readable(object)))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	var fields []field
	for decoder.More() {
		var f field
		name, err := decoder.Token()
		if f.name, _ = name.(string); err != nil || decoder.Decode(&f.value) != nil {
			break
		}
		fields = append(fields, f)
	}
	return fields
}

// text returns a string's own text, and any other value as compact JSON.
func (f field) text() string {
	var text string
	if f.value[0] == '"' && json.Unmarshal(f.value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, f.value) // the decoder has accepted it
	return compact.String()
}

// brief returns a value without the JSON around it, at any depth. A switch that is on stands for itself by its name.
func (f field) brief() string {
	var items []json.RawMessage
	switch {
	case string(f.value) == "true":
		return f.name
	case f.value[0] == '{':
		return briefArguments(string(f.value))
	case json.Unmarshal(f.value, &items) != nil:
		return f.text()
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, field{f.name, item}.brief())
	}
	return strings.Join(texts, ", ")
}

// whole is text, except that a long list or object takes several lines.
func (f field) whole() string {
	var indented bytes.Buffer
	if f.value[0] == '"' || len(f.value) < 72 || json.Indent(&indented, f.value, "", "  ") != nil {
		return f.text()
	}
	return indented.String()
}

// briefArguments returns a call's values without the JSON around them.
func briefArguments(arguments string) string {
	var values []string
	for _, field := range fieldsOf(arguments) {
		if brief := field.brief(); brief != "" {
			values = append(values, brief)
		}
	}
	return strings.Join(values, " · ")
}
