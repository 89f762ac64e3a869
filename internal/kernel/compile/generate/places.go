package generate

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A place is where the lines of some generated code come from.
type place struct {
	from  *check.Origin
	above int // lines in the cell
	usage
}

// forwarderLine marks code that only passes a call on, and that no traceback shows.
const forwarderLine = "/*line " + wire.ForwarderFile + ":1*/"

// lineDirective names a place by its ID and not by its cell's number, so that a
// cell's code, and with it its entry in the cache, is the same each time.
func lineDirective(place string, line int) string {
	return fmt.Sprintf("/*line %s%s:%d*/", wire.CellDir, place, line)
}

// Line implements [emit.Target].
func (w *writer) Line(pos token.Pos) string {
	if !pos.IsValid() {
		return forwarderLine
	}
	return lineDirective(w.place, w.Source.File.PositionFor(pos, false).Line)
}

// Locate returns the line of a cell that a line of generated code stands for.
func (s *State) Locate(file string, line int) (check.Position, bool) {
	p, ok := s.places[strings.TrimPrefix(file, wire.CellDir)]
	if !ok {
		return check.Position{}, false
	}
	lines := strings.Split(cmp.Or(p.from.StandsFor, p.from.Text), "\n")
	line = min(max(line+p.above, 1), len(lines))
	return check.Position{Cell: p.from.Count, Line: line, Source: lines[line-1], Offset: -1}, true
}
