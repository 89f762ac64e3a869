package bench

import (
	"fmt"
	"math"
	"strings"
)

// Table prints the head of a Markdown table, to which [Row] adds.
func Table(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// Row prints a row of a table. A float64 gets three digits or all of its whole
// part, and a dash if it is zero or not finite, as a missing measurement gives.
func Row(cells ...any) {
	for _, cell := range cells {
		if x, ok := cell.(float64); ok {
			cell = Number(x)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

// Number formats x as [Row] does.
func Number(x float64) string {
	switch {
	case x == 0 || math.IsNaN(x) || math.IsInf(x, 0):
		return "–"
	case math.Abs(x) >= 100:
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}
