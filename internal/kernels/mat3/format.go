package mat3

import (
	"fmt"
	"strings"
)

// String prints a in three aligned rows, with six digits.
func (a Mat[T]) String() string { return table(a[0][:], a[1][:], a[2][:]) }

// String prints a in two aligned rows, with six digits.
func (a Mat2[T]) String() string { return table(a[0][:], a[1][:]) }

// String prints a on one line, with six digits.
func (a Vec[T]) String() string { return table(a[:]) }

func table[T Complex](rows ...[]T) string {
	// Adding zero turns -0 into 0.
	cell := func(z T) string { return strings.Trim(fmt.Sprintf("%.6g", z+0), "()") }
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for j, z := range row {
			widths[j] = max(widths[j], len(cell(z)))
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, z := range row {
			cells[j] = fmt.Sprintf("%*s", widths[j], cell(z))
		}
		lines[i] = "[" + strings.Join(cells, "  ") + "]"
	}
	return strings.Join(lines, "\n")
}
