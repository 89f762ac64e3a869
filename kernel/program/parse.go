package program

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// parse sets v to a value as it is typed on a command line.
func parse(text string, v reflect.Value) error {
	trimmed := strings.TrimSpace(text)
	var value any
	var err error
	switch kind := v.Kind(); {
	case kind == reflect.String:
		value = text
	case v.Type() == reflect.TypeFor[time.Duration]():
		value, err = time.ParseDuration(trimmed)
	case kind == reflect.Bool:
		value, err = strconv.ParseBool(strings.ToLower(trimmed))
	case v.CanFloat():
		value, err = strconv.ParseFloat(trimmed, v.Type().Bits())
	case v.CanComplex():
		value, err = strconv.ParseComplex(trimmed, v.Type().Bits())
	case v.CanInt() || v.CanUint():
		return parseInteger(trimmed, v)
	case kind == reflect.Slice || kind == reflect.Array:
		return parseList(trimmed, v)
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		return fmt.Errorf("%q is no %v", text, v.Type())
	}
	v.Set(reflect.ValueOf(value).Convert(v.Type()))
	return nil
}

// parseInteger also takes 1e6 and 1<<20. A leading zero does not make a number octal.
func parseInteger(text string, v reflect.Value) error {
	number, shift, isShifted := strings.Cut(text, "<<")
	const precision = 256 // bits, so that no digit of a number that fits is lost
	x, _, err := big.ParseFloat(strings.TrimSpace(number), 0, precision, big.ToZero)
	if err == nil && isShifted {
		var bits uint64
		bits, err = strconv.ParseUint(strings.TrimSpace(shift), 10, 8)
		x.SetMantExp(x, int(bits))
	}
	if err == nil && x.IsInt() {
		if n, accuracy := x.Int64(); v.CanInt() && accuracy == big.Exact && !v.OverflowInt(n) {
			v.SetInt(n)
			return nil
		}
		if n, accuracy := x.Uint64(); v.CanUint() && accuracy == big.Exact && !v.OverflowUint(n) {
			v.SetUint(n)
			return nil
		}
	}
	return fmt.Errorf("%q is no %v", text, v.Type())
}

// parseList takes entries with commas between them, in brackets or not.
func parseList(text string, v reflect.Value) error {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	entries := strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(entries), len(entries)))
	} else if v.Len() != len(entries) {
		return fmt.Errorf("it needs %d entries", v.Len())
	}
	for i, entry := range entries {
		if err := parse(strings.TrimSpace(entry), v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}
