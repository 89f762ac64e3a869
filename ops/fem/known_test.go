package fem_test

import (
	"math"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// The fields lie in their spaces, so a form that reads them must equal one that has their formulas.
func TestFormsReadFields(t *testing.T) {
	height := func(p fem.Vec) float64 { return 1 + p.X*p.Y - p.Z*p.Z }
	slope := func(p fem.Vec) fem.Vec { return fem.Vec{X: p.Y, Y: p.X, Z: -2 * p.Z} }
	wind := func(p fem.Vec) fem.Vec { return fem.Vec{X: 1 + 2*p.Y, Y: 3*p.X - p.Y, Z: p.Z} }
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for name, m := range everyShape(t, 11, 3) {
			V, W, R := fem.NewH1[float64](m, 2), fem.NewVectorH1[float64](m, 1), fem.NewRT[float64](m, 1)
			h, w, flow := V.Field(V.Project(height)), W.Field(W.Project(wind)), R.Field(R.Project(wind))
			div, odd, x := flow.Div(), m.Elements()/3, noise(V.Dofs())
			// Only one element reads the flow and the values of u and v, and no probe tries that one.
			kernel := translated206(func(q fem.Point, u, v fem.Scalar) float64 {
				sum := h.Value(q)*u.Grad.Dot(v.Grad) + w.Gradient(q).Apply(u.Grad).Dot(v.Grad)*h.Gradient(q).X
				if q.Element == odd {
					sum += (flow.Value(q).Add(w.Value(q)).Dot(u.Grad) + div.Value(q)*u.Value) * v.Value
				}
				return sum
			}, &h, &w, &odd, &flow, &div)
			if err := ops.IsKernel(kernel); err != nil {
				t.Fatal(err)
			}
			plain, dim := func(q fem.Point, u, v fem.Scalar) float64 { return kernel(q, u, v) }, float64(m.Dim())
			formulas := func(q fem.Point, u, v fem.Scalar) float64 {
				shear := fem.Mat{X: fem.Vec{Y: 2}, Y: fem.Vec{X: 3, Y: -1}, Z: fem.Vec{Z: dim - 2}}
				sum := height(q.Vec)*u.Grad.Dot(v.Grad) + shear.Apply(u.Grad).Dot(v.Grad)*slope(q.Vec).X
				if q.Element == odd {
					sum += (2*wind(q.Vec).Dot(u.Grad) + (dim-3)*u.Value) * v.Value
				}
				return sum
			}
			V = V.WithPoints(3)
			want, onBoundary := times(V.Form(formulas), x), times(V.BoundaryForm(formulas), x)
			near(t, name+", kernel", distance(times(V.Form(kernel), x), want), 0, 1e-12)
			near(t, name+", plain", distance(times(V.Form(plain), x), want), 0, 1e-12)
			near(t, name+", matrix", distance(times(V.Form(kernel).Matrix(), x), want), 0, 1e-12)
			near(t, name+", boundary", distance(times(V.BoundaryForm(kernel), x), onBoundary), 0, 1e-12)
		}
	})
}

func TestFormsRefuseWhatTheyCannotRead(t *testing.T) {
	m := fem.SimplexBox(2, 2)
	V, R, other := fem.NewH1[float64](m, 1), fem.NewRT[float64](m, 0), fem.NewH1[float64](m.Refine(), 1)
	own, flow, foreign := V.Field(V.Zeros()), R.Field(R.Zeros()), other.Field(other.Zeros())
	reading := func(f func(q fem.Point) float64) func() {
		return func() { V.LoadForm(func(q fem.Point, v fem.Scalar) float64 { return f(q) * v.Value }) }
	}
	devtest.Panics(t, reading(foreign.Value), "another mesh")
	devtest.Panics(t, reading(func(q fem.Point) float64 { return flow.Gradient(q).X.X }), "no Gradient of an RT field")
	devtest.Panics(t, func() { own.Value(fem.Point{}) }, "use At")
}

// Multigrid through order 1 needs few iterations on every shape. What it does not suit is solved all the same.
func TestOperatorsSolve(t *testing.T) {
	check := func(t *testing.T, name string, a *fem.Operator[float64], precond string, most int) {
		t.Helper()
		n, _ := a.Dims()
		want := noise(n)
		x := want.Clone()
		a, b := a.Fix(times(a, want), want)
		a, b = a.FixDofs(b, want, n/2)
		res, err := a.Solve(b, ops.Fill(x, 0), solve.Options{Tol: 1e-10})
		if err != nil || res.Precond != precond || res.Iterations > most {
			t.Errorf("%s: %v, %v; want at most %d iterations with %s", name, res, err, most, precond)
		}
		near(t, name, distance(x, want), 0, 1e-7)
	}
	each := devtest.Each
	if long.Wanted() {
		each = devtest.EachTranslated
	}
	each(t, func(t *testing.T, _ ops.Device) {
		for name, m := range everyShape(t, 12, 4) {
			V := fem.NewH1[float64](m, 3)
			if m.Dim() == 2 {
				V = fem.NewH1[float64](m.Refine(), 4)
			}
			check(t, name, V.Stiffness(nil).Plus(V.Mass(nil)), "multigrid", 40)
		}
		strain := func(_ fem.Point, u, v fem.Vector) float64 { return u.Strain().Dot(v.Strain()) + u.Div()*v.Div() }
		check(t, "elasticity", fem.NewVectorH1[float64](fem.SimplexBox(12, 8), 2).Form(strain), "multigrid", 45)
		check(t, "at order 1", fem.NewVectorH1[float64](fem.SimplexBox(24, 16), 1).Form(strain), "AMG", 30)
	})
	V := fem.NewH1[float64](fem.SimplexBox(12, 12), 2)
	check(t, "waves", V.Stiffness(nil).Plus(V.Mass(func(fem.Vec) float64 { return -300 })), "none", 10)
}

// A large mesh in random order is swept along a curve. The hub of a fan has a row of more than 256 entries.
func TestOrderOfElementsChangesNothing(t *testing.T) {
	exact := func(p fem.Vec) float64 { return p.X*p.X - p.Y*p.Y + p.X*p.Y }
	slope := func(p fem.Vec) float64 { return p.X - 2*p.Y }
	vertices, elements := arrays(fem.Box(80, 80))
	var scattered [][]int
	for i := range elements {
		if e := elements[i*1237%len(elements)]; i%2 == 0 {
			scattered = append(scattered, e)
		} else {
			scattered = append(scattered, e[:3], []int{e[0], e[2], e[3]})
		}
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		meshes := map[string]*fem.Mesh{"scattered": must(fem.NewMesh(vertices, scattered)), "fan": hub(300)}
		for name, m := range meshes {
			m = m.WithRegion("left", func(p fem.Vec) bool { return p.X < 0.3 })
			V := fem.NewH1[float64](m, 2)
			u := must(V.SolvePoisson(fem.Poisson{Value: exact}, solve.Options{Tol: 1e-13}))
			near(t, name, u.L2Error(exact), 0, 1e-9)
			linear := must(fem.NewH1[float64](m, 1).SolvePoisson(fem.Poisson{Value: slope}, solve.Options{Tol: 1e-13}))
			near(t, name+", order 1", linear.L2Error(slope), 0, 1e-9)
			left := m.Region("left")
			byRegion := V.LoadForm(func(q fem.Point, v fem.Scalar) float64 {
				if q.Attribute != m.Attribute(q.Element) || q.Attribute == left && q.X > 0.5 && m.Elements() > 300 {
					return math.NaN()
				}
				return (u.Value(q) - exact(q.Vec)) * v.Value
			})
			near(t, name+", read by a form", ops.Norm1(byRegion), 0, 1e-9)
		}
	})
}

// hub returns a polygon of n triangles around its centre.
func hub(n int) *fem.Mesh {
	vertices, elements := []fem.Vec{{}}, [][]int(nil)
	for i := range n {
		y, x := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		vertices, elements = append(vertices, fem.Vec{X: x, Y: y}), append(elements, []int{0, 1 + i, 1 + (i+1)%n})
	}
	return must(fem.NewMesh(vertices, elements))
}
