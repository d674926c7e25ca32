package approval

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

const maxNumberBytes = 1000

func parseNumber(text string) (*big.Rat, error) {
	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	if len(text) <= maxNumberBytes && len(strings.TrimLeft(exponent, "+-0")) <= 3 {
		if number, ok := new(big.Rat).SetString(text); ok {
			return number, nil
		}
	}
	return nil, fmt.Errorf("the number %.20s is out of range", text)
}

func asNumber(value any) (*big.Rat, error) {
	switch value := value.(type) {
	case *big.Rat:
		return value, nil
	case int:
		return big.NewRat(int64(value), 1), nil
	case float64:
		return parseNumber(strconv.FormatFloat(value, 'g', -1, 64))
	}
	return nil, fmt.Errorf("found %s where a number belongs", describe(value))
}

func asNumbers(left, right any) (a, b *big.Rat, err error) {
	if a, err = asNumber(left); err == nil {
		b, err = asNumber(right)
	}
	return a, b, err
}

func asText(value any) (string, error) {
	if text, ok := value.(string); ok {
		return text, nil
	}
	return "", fmt.Errorf("found %s where text belongs", describe(value))
}

func describe(value any) string {
	switch value.(type) {
	case nil:
		return "a missing value"
	case string:
		return "text"
	case bool:
		return "true or false"
	case *big.Rat, int, float64:
		return "a number"
	case []any:
		return "a list"
	}
	return "an object"
}

func compare(operator string, left, right any) (bool, error) {
	if operator == "in" {
		return isIn(left, right)
	}
	sign, err := order(left, right)
	equal := sign == 0 && operator != "!=" && strings.HasSuffix(operator, "=")
	unequal := sign != 0 && operator == "!="
	return equal || unequal || sign < 0 && operator[0] == '<' || sign > 0 && operator[0] == '>', err
}

func order(left, right any) (int, error) {
	if describe(left) != describe(right) {
		return 0, fmt.Errorf("cannot compare %s with %s", describe(left), describe(right))
	}
	switch left := left.(type) {
	case string:
		return strings.Compare(left, right.(string)), nil
	case bool:
		return strings.Compare(strconv.FormatBool(left), strconv.FormatBool(right.(bool))), nil
	}
	a, b, err := asNumbers(left, right)
	if err != nil {
		return 0, err
	}
	return a.Cmp(b), nil
}

func isIn(value, collection any) (bool, error) {
	switch collection := collection.(type) {
	case map[string]any:
		key, err := asText(value)
		_, found := collection[key]
		return found, err
	case []string:
		text, err := asText(value)
		return slices.Contains(collection, text), err
	case []any:
		for _, member := range collection {
			if sign, err := order(value, member); err != nil || sign == 0 {
				return err == nil, err
			}
		}
		return false, nil
	}
	return false, fmt.Errorf(`"in" needs a list, not %s`, describe(collection))
}

func calculate(operator string, left, right any) (any, error) {
	if start, ok := left.(string); ok && operator == "+" {
		end, err := asText(right)
		return start + end, err
	}
	a, b, err := asNumbers(left, right)
	if err != nil {
		return nil, err
	}
	result := new(big.Rat)
	switch {
	case operator == "+":
		return result.Add(a, b), nil
	case operator == "-":
		return result.Sub(a, b), nil
	case operator == "*":
		return result.Mul(a, b), nil
	case b.Sign() == 0:
		return nil, errors.New("division by zero")
	case operator == "/":
		return result.Quo(a, b), nil
	}
	result.Quo(a, b)
	result.SetInt(new(big.Int).Quo(result.Num(), result.Denom()))
	return result.Sub(a, result.Mul(result, b)), nil
}

// fold applies sum, min, max or abs to numbers, or to one list of them.
func fold(function string, values []any) (any, error) {
	if len(values) == 1 {
		if list, ok := values[0].([]any); ok {
			values = list
		}
	}
	numbers, sum := make([]*big.Rat, len(values)), new(big.Rat)
	for i, value := range values {
		number, err := asNumber(value)
		if err != nil {
			return nil, err
		}
		numbers[i] = number
		sum.Add(sum, number)
	}
	switch {
	case function == "sum":
		return sum, nil
	case function == "abs" && len(numbers) == 1:
		return sum.Abs(sum), nil
	case function == "min" && len(numbers) > 0:
		return slices.MinFunc(numbers, (*big.Rat).Cmp), nil
	case function == "max" && len(numbers) > 0:
		return slices.MaxFunc(numbers, (*big.Rat).Cmp), nil
	}
	return nil, fmt.Errorf("%s cannot take %d numbers", function, len(numbers))
}
