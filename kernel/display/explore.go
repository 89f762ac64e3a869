package display

import (
	"crypto/rand"
	"slices"

	"github.com/gopherlab/gopherlab/internal/drawing"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Explore shows a figure of package plots that the mouse can move. The wheel zooms,
// dragging shifts it or turns a 3D one, and a double click goes back. A line under
// it tells the data at the pointer. The figure itself changes, so saving it saves what is seen.
func Explore(figure drawing.Figure) {
	if !wire.Connected() {
		Show(figure)
		return
	}
	e := &explorer{figure: figure, Pointer: drawing.PointerOf(figure)}
	still := Render(figure)
	picture, err := bundle(still)
	must(err)
	panel := &wire.Panel{ID: rand.Text(), Still: true, Picture: picture}
	wire.Panels.Store(panel.ID, func(gestures []float64) { Show(e.follow(gestures)...) })
	wire.Post(wire.Event{Display: &wire.Bundle{Data: MIMEMap{MIMETypeText: ""}, Panel: panel}})
	Show(still)
}

type explorer struct {
	figure any
	drawing.Pointer
	latest float64 // the number of the last gesture that has been followed
}

// follow makes the gestures that are new. It returns the figure if that has moved, and then the read-out.
func (e *explorer) follow(gestures []float64) (shown []any) {
	var x, y float64
	for _, g := range e.merged(gestures) {
		x, y = g.x, g.y
		switch g.kind {
		case wire.Zoom:
			e.Zoom(x, y, g.a)
		case wire.Drag:
			e.Drag(x, y, g.a, g.b)
		case wire.Reset:
			e.Reset()
		default:
			continue
		}
		shown = []any{e.figure}
	}
	return append(shown, e.ReadOut(x, y))
}

type gesture struct{ kind, x, y, a, b float64 }

// merged returns the gestures that are new, with each run of like ones as one,
// since each lays the figure out anew.
func (e *explorer) merged(values []float64) (all []gesture) {
	for v := range slices.Chunk(values, wire.GestureLength) {
		if len(v) < wire.GestureLength || v[0] <= e.latest {
			continue
		}
		e.latest = v[0]
		g := gesture{v[1], v[2], v[3], v[4], v[5]}
		if n := len(all) - 1; n < 0 || all[n].kind != g.kind || all[n].x != g.x || all[n].y != g.y {
			all = append(all, g)
		} else if g.kind == wire.Zoom {
			all[n].a *= g.a
		} else {
			all[n].a, all[n].b = all[n].a+g.a, all[n].b+g.b
		}
	}
	return all
}
