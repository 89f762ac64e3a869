package quad_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

func vector[T ops.Real](values []float64) *ops.Vector[T] {
	narrow := make([]T, len(values))
	for i, v := range values {
		narrow[i] = T(v)
	}
	return ops.FromSlice(narrow)
}

// near checks got against want, relative to the largest entry of want.
func near[T ops.Real](t *testing.T, what string, got []T, want []float64, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s: %d entries, want %d", what, len(got), len(want))
		return
	}
	worst, size := 0.0, 0.0
	for i, w := range want {
		worst, size = max(worst, math.Abs(float64(got[i])-w)), max(size, math.Abs(w))
	}
	if !(worst <= tol*size) {
		t.Errorf("%s: error %g in entries of up to %g", what, worst, size)
	}
}

func TestAgainstMFEM(t *testing.T) {
	paths, _ := filepath.Glob(devtest.RefData(t, "hdiv", "rt*.json"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		var running sync.WaitGroup // so that a GPU's kernels compile side by side
		for _, path := range devtest.Sized(paths, paths[:1]) {
			running.Go(func() { againstMFEM[float64](t, path, 1e-13) })
			running.Go(func() { againstMFEM[float32](t, path, 1e-5) })
		}
		running.Wait()
	})
}

func againstMFEM[T ops.Real](t *testing.T, path string, tol float64) {
	var c struct {
		Dim, Order, Q1d                         int
		QPoints, QWeights, Bo, Bc, J, X, Values []float64
		ByNodes                                 []float64 `json:"phys_values_bynodes"`
		ByVDim                                  []float64 `json:"phys_values_byvdim"`
		Magnitudes                              []float64 `json:"phys_magnitudes"`
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		t.Error(err)
		return
	}
	rt, x, J := quad.NewRT[T](c.Dim, c.Order, c.Q1d), vector[T](c.X), vector[T](c.J)
	near(t, path+" points", quad.GaussLegendre(c.Q1d).Points, c.QPoints, 1e-15)
	near(t, path+" weights", quad.GaussLegendre(c.Q1d).Weights, c.QWeights, 2e-15)
	closed, _ := lagrange(quad.GaussLobatto(c.Order+2).Points, c.QPoints)
	open, _ := lagrange(quad.GaussLegendre(c.Order+1).Points, c.QPoints)
	near(t, path+" Bc", closed, c.Bc, 1e-14)
	near(t, path+" Bo", open, c.Bo, 1e-14)
	near(t, path+" values", rt.Values(nil, x, quad.ByNodes).Host(), c.Values, tol)
	near(t, path+" by nodes", rt.PhysValues(nil, x, J, quad.ByNodes).Host(), c.ByNodes, tol)
	near(t, path+" by vdim", rt.PhysValues(nil, x, J, quad.ByVDim).Host(), c.ByVDim, tol)
	near(t, path+" magnitudes", rt.PhysMagnitudes(nil, x, J).Host(), c.Magnitudes, tol)
}

// A problem is random data on random straight-sided elements, with results from the definitions.
type problem struct {
	dim, order, q1d, elements        int
	x, l2, corners, j                []float64
	values, phys                     [2][]float64 // by layout
	magnitudes, div, physDiv, scalar []float64
}

func random(r *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = 2*r.Float64() - 1
	}
	return values
}

// sumOfProducts evaluates a polynomial with one table for each axis at point q, term by term.
func sumOfProducts(x []float64, tables [3][]float64, q1d int, q [3]int) (sum float64) {
	for k := range len(tables[2]) / q1d {
		for j := range len(tables[1]) / q1d {
			for i := range len(tables[0]) / q1d {
				sum += x[0] * tables[0][q[0]+q1d*i] * tables[1][q[1]+q1d*j] * tables[2][q[2]+q1d*k]
				x = x[1:]
			}
		}
	}
	return sum
}

func newProblem(r *rand.Rand, dim, order, q1d, elements int) *problem {
	rt, l2 := quad.NewRT[float64](dim, order, q1d), quad.NewL2[float64](dim, order, q1d)
	points, at := rt.Points(), quad.GaussLegendre(q1d).Points
	closed, slopes := lagrange(quad.GaussLobatto(order+2).Points, at)
	open, _ := lagrange(quad.GaussLegendre(order+1).Points, at)
	linear, linearSlopes := lagrange([]float64{0, 1}, at)
	ones := slices.Repeat([]float64{1}, q1d)
	eval := func(x, others []float64, axis int, own []float64, q int) float64 {
		tables := [3][]float64{others, others, ones}
		tables[dim-1], tables[axis] = others, own
		return sumOfProducts(x, tables, q1d, [3]int{q % q1d, q / q1d % q1d, q / q1d / q1d})
	}
	p := &problem{dim: dim, order: order, q1d: q1d, elements: elements}
	p.x, p.l2, p.corners = random(r, elements*rt.Dofs()), random(r, elements*l2.Dofs()), random(r, elements*dim<<dim)
	for i := range p.corners {
		p.corners[i] = 0.1*p.corners[i] + float64(i>>(i>>dim%dim)&1)
	}
	p.j = make([]float64, elements*points*dim*dim)
	for layout := range 2 {
		p.values[layout], p.phys[layout] = make([]float64, elements*points*dim), make([]float64, elements*points*dim)
	}
	for i := range elements * points {
		e, q := i/points, i%points
		u, j, div, squares := [3]float64{}, [3][3]float64{2: {2: 1}}, 0.0, 0.0
		for c := range dim {
			x := p.x[(e*dim+c)*rt.Dofs()/dim:]
			u[c], div = eval(x, open, c, closed, q), div+eval(x, open, c, slopes, q)
			for r := range dim {
				j[r][c] = eval(p.corners[(e*dim+r)<<dim:], linear, c, linearSlopes, q)
				p.j[q+points*(r+dim*(c+dim*e))] = j[r][c]
			}
		}
		det := 0.0
		for c := range 3 {
			det += j[0][c] * (j[1][(c+1)%3]*j[2][(c+2)%3] - j[1][(c+2)%3]*j[2][(c+1)%3])
		}
		for c := range dim {
			v := (j[c][0]*u[0] + j[c][1]*u[1] + j[c][2]*u[2]) / det
			for layout, k := range [2]int{quad.ByNodes: q + points*(c+dim*e), quad.ByVDim: c + dim*i} {
				p.values[layout][k], p.phys[layout][k] = u[c], v
			}
			squares += v * v
		}
		p.magnitudes, p.div, p.physDiv = append(p.magnitudes, math.Sqrt(squares)), append(p.div, div), append(p.physDiv, div/det)
		p.scalar = append(p.scalar, eval(p.l2[e*l2.Dofs():], open, 0, open, q))
	}
	return p
}

func poisoned[T ops.Real](n int) *ops.Vector[T] {
	return vector[T](slices.Repeat([]float64{math.NaN()}, n))
}

// adjoint checks that (A x, y) = (x, Aᵀ y) for a random y.
func adjoint[T ops.Real](t *testing.T, what string, x, ax []float64, tol float64, transpose func(dst, y *ops.Vector[T]) *ops.Vector[T]) {
	t.Helper()
	y := random(rand.New(rand.NewPCG(3, 4)), len(ax))
	difference, size := 0.0, 0.0
	for i, v := range transpose(poisoned[T](len(x)), vector[T](y)).Host() {
		difference += x[i] * float64(v)
	}
	for i, v := range ax {
		difference, size = difference-v*y[i], size+v*v
	}
	if !(math.Abs(difference) <= tol*math.Sqrt(size)) {
		t.Errorf("%s: the products differ by %g", what, difference)
	}
}

func check[T ops.Real](t *testing.T, p *problem, tol float64, layouts ...quad.Layout) {
	type vec = *ops.Vector[T]
	rt, l2 := quad.NewRT[T](p.dim, p.order, p.q1d), quad.NewL2[T](p.dim, p.order, p.q1d)
	x, J := vector[T](p.x), vector[T](p.j)
	var running sync.WaitGroup // so that a GPU's kernels compile side by side
	defer running.Wait()
	forward := func(what string, want []float64, method func(dst vec) vec) {
		running.Go(func() { near(t, what, method(poisoned[T](len(want))).Host(), want, tol) })
	}
	backward := func(what string, x, ax []float64, method func(dst, y vec) vec) {
		running.Go(func() { adjoint(t, what, x, ax, tol, method) })
	}
	for _, l := range layouts {
		forward("Values", p.values[l], func(dst vec) vec { return rt.Values(dst, x, l) })
		forward("PhysValues", p.phys[l], func(dst vec) vec { return rt.PhysValues(dst, x, J, l) })
		forward("StraightPhysValues", p.phys[l], func(dst vec) vec { return rt.StraightPhysValues(dst, x, vector[T](p.corners), l) })
		backward("ValuesT", p.x, p.values[l], func(dst, y vec) vec { return rt.ValuesT(dst, y, l) })
		backward("PhysValuesT", p.x, p.phys[l], func(dst, y vec) vec { return rt.PhysValuesT(dst, y, J, l) })
	}
	forward("PhysMagnitudes", p.magnitudes, func(dst vec) vec { return rt.PhysMagnitudes(dst, x, J) })
	forward("Divergence", p.div, func(dst vec) vec { return rt.Divergence(dst, x) })
	forward("PhysDivergence", p.physDiv, func(dst vec) vec { return rt.PhysDivergence(dst, x, J) })
	forward("L2.Values", p.scalar, func(dst vec) vec { return l2.Values(dst, vector[T](p.l2)) })
	backward("DivergenceT", p.x, p.div, rt.DivergenceT)
	backward("PhysDivergenceT", p.x, p.physDiv, func(dst, y vec) vec { return rt.PhysDivergenceT(dst, y, J) })
	backward("L2.ValuesT", p.l2, p.scalar, l2.ValuesT)
}

// The CPU takes every order and number of points in 2D, and a sample in 3D. A GPU, which compiles
// each case, takes the extremes and some between.
func TestAgainstDefinition(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		cases := [][4]int{{2, 0, 1, 1031}, {2, 3, 2, 83}, {2, 8, 16, 11}, {3, 0, 3, 77}, {3, 2, 6, 19}, {3, 5, 4, 9}, {3, 8, 16, 2}}
		cases = devtest.Sized(cases, [][4]int{cases[1], cases[3]})
		for i := 0; i < (tensor.MaxOrder+1)*tensor.MaxPoints && !dev.IsGPU() && !testing.Short(); i++ {
			order, q1d := i/tensor.MaxPoints, i%tensor.MaxPoints+1
			if cases = append(cases, [4]int{2, order, q1d, 9}); (order+2)*q1d <= 24 {
				cases = append(cases, [4]int{3, order, q1d, 9})
			}
		}
		for i, c := range cases {
			t.Run(fmt.Sprint(c), func(t *testing.T) {
				p := newProblem(rand.New(rand.NewPCG(1, uint64(i))), c[0], c[1], c[2], c[3])
				if dev.IsGPU() {
					check[float64](t, p, 1e-13, quad.Layout(i%2))
					return
				}
				check[float64](t, p, 1e-13, quad.ByNodes, quad.ByVDim)
				check[float32](t, p, 2e-5, quad.ByNodes, quad.ByVDim)
			})
		}
	})
}

func TestOtherPoints(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		// u = (1 + x, 3 + 2y) at the corners.
		got := quad.NewRTAt[float64](2, 0, quad.GaussLobatto(2).Points).Values(nil, ops.FromSlice([]float64{1, 2, 3, 5}), quad.ByVDim)
		near(t, "corners", got.Host(), []float64{1, 3, 2, 3, 1, 5, 2, 5}, 0)
		if n := quad.NewRT[float64](2, 0, 2).Values(nil, ops.Zeros[float64](0), quad.ByNodes).Len(); n != 0 {
			t.Errorf("no elements give %d values", n)
		}
	})
}

func TestMisuse(t *testing.T) {
	rt, zeros := quad.NewRT[float64](2, 0, 2), ops.Zeros[float64]
	x, freed := zeros(8), zeros(8)
	freed.Free()
	devtest.Panics(t, func() { quad.NewRT[float64](1, 0, 2) }, "dimension 1")
	devtest.Panics(t, func() { quad.NewRT[float64](2, 9, 2) }, "order 9")
	devtest.Panics(t, func() { quad.NewL2[float64](2, 0, 17) }, "NewL2", "17 points")
	devtest.Panics(t, func() { quad.NewRTAt[float64](2, 0, []float64{math.Inf(1)}) }, "finite")
	devtest.Panics(t, func() { rt.Values(nil, zeros(7), quad.ByNodes) }, "RT.Values", "7", "4")
	devtest.Panics(t, func() { rt.Values(zeros(15), x, quad.ByNodes) }, "destination", "15", "16")
	devtest.Panics(t, func() { rt.PhysValues(nil, x, zeros(31), quad.ByNodes) }, "geometry", "31", "32")
	devtest.Panics(t, func() { rt.PhysMagnitudes(nil, x, nil) }, "nil")
	devtest.Panics(t, func() { rt.Values(nil, x, 2) }, "layout 2")
	devtest.Panics(t, func() { rt.Divergence(x, x) }, "overlaps")
	devtest.Panics(t, func() { rt.Divergence(nil, freed) }, "freed")
}
