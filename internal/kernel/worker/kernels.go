package worker

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// places holds a wire.Place for each name that generated code has for a part of a cell.
var places sync.Map

// locate returns the cell and line for a position in a kernel's translation.
func locate(position string) string {
	name, number, _ := strings.Cut(strings.TrimPrefix(position, wire.CellDir), ":")
	known, ok := places.Load(name)
	line, err := strconv.Atoi(number)
	if !ok || err != nil {
		return position
	}
	return fmt.Sprintf("cell %d, line %d", known.(wire.Place).Cell, known.(wire.Place).Above+line)
}
