package fem_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// A wrong sign or order on a shared face would spoil the projection in one of its two elements.
func TestRotatedNeighbours(t *testing.T) {
	for seed := range devtest.Sized[uint64](24, 2) {
		dim, order := 2+int(seed%2), int(seed/2%4)
		straight, rotated := must(box(dim, 3).Warp(2, bend)), must(tumbled(t, seed, dim, 3).Warp(2, bend))
		if seed >= 16 {
			straight, rotated = straight.Refine(), rotated.Refine()
		}
		var results [2][4]float64
		for i, m := range []*fem.Mesh{straight, rotated} {
			V := fem.NewRT[float64](m, order)
			u := V.Field(V.Project(swirl))
			results[i] = [4]float64{float64(V.Dofs()), u.L2Error(swirl), u.Div().L2Error(nil), u.Flux()}
			random := V.Field(noise(V.Dofs()))
			near(t, "the divergence theorem", random.Div().Integral(), random.Flux(), 1e-12)
		}
		for k, what := range []string{"dofs", "error", "divergence", "flux"} {
			near(t, fmt.Sprint("seed ", seed, ": ", what), results[1][k], results[0][k], 1e-12)
		}
	}
}

func TestProjectionIsExactForPolynomials(t *testing.T) {
	for i := range devtest.Sized(2*(tensor.MaxOrder+1), 2) {
		dim, order := 2+i%2, i/2
		power := func(x float64) float64 { return math.Pow(x, float64(order)) }
		f := func(p fem.Vec) fem.Vec {
			return fem.Vec{X: p.X * power(p.X) * power(p.Y), Y: p.Y * power(p.X), Z: power(p.Y)}
		}
		div := func(p fem.Vec) float64 { return float64(order+1)*power(p.X)*power(p.Y) + power(p.X) }
		V := fem.NewRT[float64](tumbled(t, uint64(i), dim, 2), order)
		u, n := V.Field(V.Project(f)), float64(order+1)
		near(t, "error", u.L2Error(f), 0, 1e-14)
		near(t, "error of the divergence", u.Div().L2Error(div), 0, 1e-12)
		near(t, "integral", u.Integral().X, 1/(n*(n+1)), 1e-14)
		p := V.L2().Field(V.L2().Project(div))
		near(t, "scalar error", p.L2Error(div), 0, 1e-13)
		near(t, "scalar integral", p.Integral(), 2/n, 1e-14)
	}
}

func TestBoxBoundaries(t *testing.T) {
	for dim, fluxes := range map[int][]float64{2: {-2, 1, 2, -1}, 3: {-3, -2, 1, 2, -1, 3}} {
		m := fem.Box([]int{2, 3, 1}[:dim]...).Refine()
		V := fem.NewRT[float64](m, 1)
		u := V.Field(V.Project(func(fem.Vec) fem.Vec { return fem.Vec{X: 1, Y: 2, Z: 3} }))
		for i, a := range m.Boundaries() {
			near(t, fmt.Sprint("flux through ", a), u.Flux(a, a), fluxes[i], 1e-14)
		}
		devtest.Panics(t, func() { u.Flux(9) }, "attribute 9", "[1 2 3 4")
	}
}

func TestOperators(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, c := range [][2]int{{2, 2}, {3, 1}, {3, 0}} {
			V := fem.NewRT[float64](must(tumbled(t, 5, c[0], 2).Warp(2, bend)), c[1])
			P, x := V.L2(), noise(V.Dofs())
			u, q := V.Field(x), noise(P.Dofs())
			three := func(fem.Vec) float64 { return 3 }
			mass, div := math.Pow(u.L2Error(nil), 2), math.Pow(u.Div().L2Error(nil), 2)
			near(t, "mass", energy(V.Mass(three), x), 3*mass, 1e-13)
			near(t, "grad-div", energy(V.GradDiv(three, nil), x), mass+3*div, 1e-13)
			near(t, "scalar mass", energy(P.Mass(three), q), 3*math.Pow(P.Field(q).L2Error(nil), 2), 1e-13)
			near(t, "scalar load", inner(P.Load(three), q), 3*P.Field(q).Integral(), 1e-13)

			// (p, div u) + (grad p, u) = (p, u·n) for a p that the scalar space holds.
			p := func(p fem.Vec) float64 { return 1 + p.X + 2*p.Y }
			W := fem.NewRT[float64](V.Mesh(), 2)
			w, B := noise(W.Dofs()), W.Divergence()
			bw, btp := W.L2().Zeros(), W.Zeros()
			B.Apply(bw, w)
			B.ApplyT(btp, W.L2().Project(p))
			want := inner(W.BoundaryLoad(p), w) - inner(W.Load(func(fem.Vec) fem.Vec { return fem.Vec{X: 1, Y: 2} }), w)
			near(t, "B", inner(bw, W.L2().Project(p)), want, 1e-13)
			near(t, "Bᵀ", inner(btp, w), want, 1e-13)

			fixed, _ := V.GradDiv(p, p).Fix(x, x)
			for _, A := range []*fem.Operator[float64]{V.Mass(p), fixed, P.Mass(p)} {
				diagonal := A.Diagonal().Host()
				for i := 0; i < len(diagonal); i += devtest.Sized(1, 37) {
					unit := make([]float64, len(diagonal))
					unit[i] = 1
					near(t, "diagonal", diagonal[i], energy(A, ops.FromSlice(unit)), 1e-13)
				}
			}
		}
	})
}

func TestSinglePrecision(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		m := must(box(3, 3).Warp(2, bend))
		single, double := fem.NewRT[float32](m, 1), fem.NewRT[float64](m, 1)
		near(t, "energy", energy(single.GradDiv(nil, nil), single.Project(swirl)), energy(double.GradDiv(nil, nil), double.Project(swirl)), 1e-5)
	})
}

func TestArraysForQuad(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		V := fem.NewRT[float64](must(tumbled(t, 1, 3, 2).Warp(1, bend)), 2).WithPoints(5)
		x := V.Project(func(fem.Vec) fem.Vec { return fem.Vec{X: 1, Y: 2, Z: 3} })
		rt, local := quad.NewRT[float64](3, V.Order(), V.Points()), V.Restrict(nil, x)
		for _, u := range []*ops.Vector[float64]{
			rt.PhysValues(nil, local, V.Jacobians(), quad.ByVDim), rt.StraightPhysValues(nil, local, V.Corners(), quad.ByVDim),
		} {
			for i, v := range u.Host() {
				near(t, "a constant field", v, float64(i%3+1), 1e-13)
			}
		}
		other := noise(local.Len())
		near(t, "RestrictT", inner(V.RestrictT(nil, other), x), inner(other, local), 1e-13)
	})
}

func TestSameBits(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		V := fem.NewRT[float64](must(box(3, devtest.Sized(9, 3)).Warp(2, bend)), 1)
		A, x := V.GradDiv(nil, nil), noise(V.Dofs())
		results := func() []float64 {
			y, u := V.Zeros(), V.Field(x)
			A.Apply(y, x)
			return append(y.Host(), u.L2Error(nil), u.Div().Integral(), u.Flux(), V.Mesh().Volume(), inner(A.Diagonal(), x))
		}
		want := results()
		runtime.GOMAXPROCS(5)
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				if !slices.Equal(results(), want) {
					t.Error("the results differ")
				}
			})
		}
		all.Wait()
	})
}

func TestSample(t *testing.T) {
	V := fem.NewRT[float64](tumbled(t, 1, 2, 2), 0)
	u := V.Field(V.Project(func(p fem.Vec) fem.Vec { return p }))
	dim, points, values := u.Sample(3)
	if dim != 2 || len(points) != 4*9*2 || slices.Min(points) != 0 || slices.Max(points) != 1 {
		t.Fatalf("dimension %d, points %v", dim, points)
	}
	_, _, div := u.Div().Sample(3)
	for i, p := range points {
		near(t, "u", values[i], p, 1e-14)
		near(t, "div u", div[i/2], 2, 1e-14)
	}
}

func TestAt(t *testing.T) {
	for dim := 2; dim <= 3; dim++ {
		V := fem.NewRT[float64](must(tumbled(t, 2, dim, 3).Warp(2, bend)), 2)
		u := V.Field(noise(V.Dofs()))
		_, points, values := u.Sample(5)
		_, _, divergences := u.Div().Sample(5)
		property.Check(t, func(r *rapid.T) {
			i := rapid.IntRange(0, len(divergences)-1).Draw(r, "point")
			p := fem.Vec{X: points[dim*i], Y: points[dim*i+1], Z: points[dim*i+dim-1]}
			v, inside := u.At(p)
			if !inside {
				r.Fatalf("%v is not found", p)
			}
			if i%5%4 != 0 && i/5%5%4 != 0 && (dim == 2 || i/25%5%4 != 0) { // away from the jumps
				div, _ := u.Div().At(p)
				near(t, "value", v.Y, values[dim*i+1], 1e-9)
				near(t, "divergence", div, divergences[i], 1e-9)
			}
		})
		for _, p := range []fem.Vec{bend(fem.Vec{X: -1e-6, Y: 0.5, Z: 0.5 * float64(dim-2)}), {X: 9}, {X: math.NaN()}} {
			if v, inside := u.At(p); inside || !math.IsNaN(v.X) {
				t.Errorf("%v, outside the mesh, gives %v", p, v)
			}
		}
	}
}

func TestMisuse(t *testing.T) {
	V := fem.NewRT[float64](fem.Box(1, 1), 0)
	x := V.Zeros()
	devtest.Panics(t, func() { fem.Box(4) }, "[4]")
	devtest.Panics(t, func() { fem.Box(1<<40, 1<<40) }, "at most")
	devtest.Panics(t, func() { fem.NewRT[float64](V.Mesh(), 9) }, "order 9")
	devtest.Panics(t, func() { V.WithPoints(17) }, "17 points")
	devtest.Panics(t, func() { V.Field(ops.Zeros[float64](5)) }, "length 5", "4 is needed")
	devtest.Panics(t, func() { V.Mass(nil).Apply(x, x) }, "overlaps")
	devtest.Panics(t, func() { V.Load(nil) }, "RT.Load", "nil")
	devtest.Panics(t, func() { V.Mesh().Sample(0) }, "0 points")
	devtest.Panics(t, func() { V.Mesh().Boundary("inlet") }, `"inlet"`)
}

func TestAtTheCentreOfAPolarMesh(t *testing.T) {
	m := must(fem.Box(4, 4).Warp(4, func(p fem.Vec) fem.Vec { return fem.Vec{X: math.Cos(3 * p.Y), Y: math.Sin(3 * p.Y)}.Scale(p.X) }))
	P := fem.NewL2[float64](m, 1)
	value, _ := P.Field(P.Project(func(p fem.Vec) float64 { return 2 + p.Norm() })).At(fem.Vec{})
	near(t, "value", value, 2, 1e-4)
}

func TestSpaceNeedsAMesh(t *testing.T) {
	devtest.Panics(t, func() { fem.NewRT[float64](nil, 0) }, "the mesh is nil")
}

// The bend is quadratic, so every higher degree has the same geometry.
func TestGeometryOfAnyDegree(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		low := fem.NewRT[float64](must(box(3, 2).Warp(2, bend)), 1)
		high := fem.NewRT[float64](must(box(3, 2).Warp(5, bend)), 1)
		x := noise(low.Dofs())
		near(t, "grad-div", distance(times(high.GradDiv(wave, nil), x), times(low.GradDiv(wave, nil), x)), 0, 1e-12)
		near(t, "load", distance(high.Load(swirl), low.Load(swirl)), 0, 1e-12)
	})
}
