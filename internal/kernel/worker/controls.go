package worker

import (
	"errors"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
)

// move calls the function of a panel, as a cell of its own.
func move(m *wire.Move) {
	show, ok := wire.Panels.Load(m.Panel)
	if !ok {
		cellrt.Fail(wire.CommandError, errors.New("the notebook's values are gone; run this cell again"))
	}
	show.(func([]float64))(m.Values)
}
