package plots

import (
	"math"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops/fem"
)

// rings returns meshes of each 2D kind on three quarters of a ring, between the radii 0.4 and 1.
func rings(t *testing.T) map[string]*fem.Mesh {
	mixed, err := fem.NewMesh(
		[]fem.Vec{{}, {X: 1}, {Y: 0.5}, {X: 1, Y: 0.5}, {Y: 1}, {X: 1, Y: 1}},
		[][]int{{0, 1, 3, 2}, {2, 3, 5}, {2, 5, 4}})
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]*fem.Mesh{"triangles": fem.SimplexBox(2, 8), "quadrilaterals": fem.Box(2, 8),
		"mixed": mixed.Refine().Refine()}
	for name, m := range all {
		all[name], err = m.Warp(3, func(p fem.Vec) fem.Vec {
			sin, cos := math.Sincos(1.5 * math.Pi * p.Y)
			return fem.Vec{X: cos, Y: sin}.Scale(0.4 + 0.6*p.X)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// linesOf returns the lines of a width that a figure draws, in the coordinates of the square from -1 to 1.
func linesOf(f *Figure, width vg.Length) (lines [][]fem.Vec) {
	canvas := new(recorder.Canvas)
	f.plot.X.Min, f.plot.X.Max, f.plot.Y.Min, f.plot.Y.Max = -1, 1, -1, 1
	f.layers[0].draw(f.view(draw.NewCanvas(canvas, 200, 200), f.plot), f.pens()[0])
	var now vg.Length
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.SetLineWidth:
			now = a.Width
		case *recorder.Stroke:
			var line []fem.Vec
			for _, step := range a.Path {
				line = append(line, fem.Vec{X: float64(step.Pos.X)/100 - 1, Y: float64(step.Pos.Y)/100 - 1})
			}
			if now == width {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func inRing(p fem.Vec) bool {
	const pixel = 0.01
	return p.Norm() > 0.4-pixel && p.Norm() < 1+pixel && (p.X < pixel || p.Y > -pixel)
}

func TestContoursOnAMeshFollowTheFieldAndEndAtItsEdge(t *testing.T) {
	for name, m := range rings(t) {
		V := fem.NewH1[float64](m, 3)
		for level, c := range map[float64]struct {
			f      func(fem.Vec) float64
			length float64
		}{
			0.7: {fem.Vec.Norm, 0.7 * 1.5 * math.Pi},
			0.2: {func(p fem.Vec) float64 { return p.Y }, 2 * (math.Sqrt(1-0.04) - math.Sqrt(0.16-0.04))},
		} {
			length := 0.0
			for _, line := range linesOf(Contours(V.Field(V.Project(c.f)), level), 1.1) {
				for i, p := range line {
					if length += p.Sub(line[max(i-1, 0)]).Norm(); math.Abs(c.f(p)-level) > 0.005 || !inRing(p) {
						t.Fatalf("%s: the line of level %g passes through %v", name, level, p)
					}
				}
			}
			if math.Abs(length/c.length-1) > 0.04 {
				t.Errorf("%s: the lines of level %g are %.3f long, want %.3f", name, level, length, c.length)
			}
		}
	}
}

func TestFieldLinesOfARotationAreArcsThatFillTheMesh(t *testing.T) {
	rotation := func(p fem.Vec) fem.Vec { return fem.Vec{X: -p.Y, Y: p.X} }
	for name, m := range rings(t) {
		W, R := fem.NewVectorH1[float64](m, 3), fem.NewRT[float64](m, 2)
		for _, u := range []*fem.VectorField{W.Field(W.Project(rotation)), R.Field(R.Project(rotation))} {
			reached := map[[2]int]bool{} // by quadrant and band
			for _, line := range linesOf(FieldLines(u), 0.9) {
				for i, p := range line {
					if math.Abs(p.Norm()-line[0].Norm()) > 0.002 || !inRing(p) || i > 0 && line[i-1].Cross(p).Z <= 0 {
						t.Fatalf("%s: a line of a %v goes from %v to %v", name, u, line[0], p)
					}
					reached[[2]int{int(math.Floor(math.Atan2(p.Y, p.X) * 2 / math.Pi)), int(p.Norm() / 0.2)}] = true
				}
			}
			for _, quadrant := range []int{0, 1, -2} {
				for band := 2; band < 5; band++ {
					if !reached[[2]int{quadrant, band}] {
						t.Errorf("%s: a %v has no line in band %d of quadrant %d", name, u, band, quadrant)
					}
				}
			}
		}
	}
}

func TestLinesOnSolids(t *testing.T) {
	for _, m := range []*fem.Mesh{fem.Box(2, 2, 2), fem.SimplexBox(2, 2, 2)} {
		V := fem.NewH1[float64](m, 1)
		u := V.Field(V.Project(func(p fem.Vec) float64 { return p.Z }))
		if lines := linesOf(Contours(u, 0.3), 1.1); len(lines) == 0 || len(linesOf(Contours(u, 2), 1.1)) > 0 {
			t.Errorf("a %v has %d lines at a level within the field, or some at one outside", m, len(lines))
		}
		devtest.Panics(t, func() { FieldLines(u) }, "need a vector field in 2D")
		devtest.Panics(t, func() { FieldLines(u.Grad()) }, "in 3D")
	}
}
