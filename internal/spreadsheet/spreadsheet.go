// Package spreadsheet keeps text in a CSV file from being taken for a formula.
package spreadsheet

import (
	"strconv"
	"strings"
)

// Inert puts a ' before a field that a spreadsheet would evaluate, or that [Plain] would otherwise change.
func Inert(field string) string {
	if isFormula(strings.TrimLeft(field, "'")) {
		return "'" + field
	}
	return field
}

// Plain undoes [Inert].
func Plain(field string) string {
	if strings.HasPrefix(field, "'") && isFormula(strings.TrimLeft(field, "'")) {
		return field[1:]
	}
	return field
}

func isFormula(field string) bool {
	if strings.IndexAny(strings.TrimLeft(field, " "), "=+-@\t\r\n") != 0 {
		return false
	}
	_, err := strconv.ParseComplex(field, 128)
	return err != nil
}
