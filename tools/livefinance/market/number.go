package market

import (
	"bytes"
	"encoding/json"
	"time"
	_ "time/tzdata" // exchanges' zones, on machines that have none

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

// A number is a JSON number, bare or as {"raw": …}. Anything else is missing, never zero.
type number decimal.NullDecimal

func (n *number) UnmarshalJSON(data []byte) error {
	*n = number{}
	if bytes.HasPrefix(data, []byte("{")) {
		var wrapped struct{ Raw number }
		err := json.Unmarshal(data, &wrapped)
		*n = wrapped.Raw
		return err
	}
	const widestExponent = 40
	if value, err := decimal.NewFromString(string(data)); err == nil && max(value.Exponent(), -value.Exponent()) <= widestExponent {
		*n = number{Decimal: value, Valid: true}
	}
	return nil
}

// numbers holds the numeric fields of an object.
type numbers map[string]number

// shift returns the number times a power of ten.
func (n number) shift(power int32) decimal.NullDecimal {
	if !n.Valid {
		return decimal.NullDecimal{}
	}
	return decimal.NewNullDecimal(n.Decimal.Shift(power))
}

func (n number) value() decimal.NullDecimal { return n.shift(0) }

// positive treats zero as missing, for fields that services fill with 0 when they don't know.
func (n number) positive() number {
	if !n.Decimal.IsPositive() {
		return number{}
	}
	return n
}

// time reads the number as seconds since 1970.
func (n number) time(zone *time.Location) time.Time {
	return time.Unix(n.Decimal.IntPart(), 0).In(zone)
}

// day returns the date of that time in a zone, or none for a missing number.
func (n number) day(zone *time.Location) filings.Date {
	if !n.Valid {
		return 0
	}
	return filings.DateOf(n.time(zone))
}

// zoneOf returns a named zone, or the fixed offset where the name is unknown.
func zoneOf(name string, offsetSeconds int) *time.Location {
	if zone, err := time.LoadLocation(name); err == nil && name != "" {
		return zone
	}
	return time.FixedZone("", offsetSeconds)
}
