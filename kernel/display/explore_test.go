package display

import (
	"math"
	"testing"

	"github.com/gopherlab/gopherlab/internal/drawing"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/plots"
)

func TestEachGestureCountsOnce(t *testing.T) {
	f := plots.Series([]int{0, 1}).XRange(0, 8)
	e := &explorer{figure: f, Pointer: drawing.PointerOf(f)}
	var gestures []float64
	for i, step := range []struct {
		kind, width float64
		shown       int
	}{{wire.Zoom, 4, 2}, {wire.Hover, 4, 1}, {wire.Zoom, 2, 2}, {wire.Drag, 2, 2}, {wire.Reset, 8, 2}} {
		gestures = append(gestures, float64(i+1), step.kind, 0.5, 0.5, 2, 0)
		shown := e.follow(gestures)
		x := f.Plot().X
		if math.Abs(x.Max-x.Min-step.width) > 1e-9 || len(shown) != step.shown || shown[len(shown)-1] == "" {
			t.Errorf("after gesture %d the axis is from %g to %g, and %v is shown", i+1, x.Min, x.Max, shown)
		}
	}
	e.follow([]float64{6, wire.Zoom, 0.5, 0.5, 2, 0, 7, wire.Zoom, 0.5, 0.5, 4, 0})
	if x := f.Plot().X; math.Abs(x.Max-x.Min-1) > 1e-9 {
		t.Errorf("after two zooms at once the axis is from %g to %g", x.Min, x.Max)
	}
	if shown := e.follow([]float64{9, wire.Zoom}); len(shown) != 1 {
		t.Errorf("half a gesture shows %v", shown)
	}
}
