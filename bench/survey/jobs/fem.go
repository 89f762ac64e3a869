package jobs

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// quadPeer is sum factorisation by matrix products, for order 2 and 5 points in 3D. Its arrays have the element first.
const quadPeer = `
def random(*shape): return xp.random.rand(*shape).astype(dtype)
closed, opened, slope = random(5, 4), random(5, 3), random(5, 4)
x, p = random(n, 3, 36), random(n, 27)
u, s, J, X = random(n, 3, 125), random(n, 125), random(n, 3, 3, 125), random(n * 3, 8)
def product(v, tables):
    for t in tables:
        v = (v.reshape(-1, t.shape[1]) @ t.T).reshape(len(v), -1, t.shape[0]).swapaxes(1, 2)
    return v.reshape(len(v), -1)
def along(c, own): return [own if axis == c else opened for axis in range(3)]
def values(): return xp.stack([product(x[:, c], along(c, closed)) for c in range(3)], 1)
def div(): return sum(product(x[:, c], along(c, slope)) for c in range(3))
def back(parts, own): return xp.stack([product(parts[c], [t.T for t in along(c, own)]) for c in range(3)], 1)
def det(J): return sum(J[:, 0, r] * (J[:, 1, r - 2] * J[:, 2, r - 1] - J[:, 1, r - 1] * J[:, 2, r - 2]) for r in range(3))
def piola(J, v): return (J * v[:, :, None]).sum(1) / det(J)[:, None]
def straight(): return xp.stack([product(X, [t[:, :2] for t in along(c, slope)]).reshape(n, 3, 125) for c in range(3)], 1)`

func init() {
	cpu, gpu := [3]int{21, 301, 3001}, [3]int{21, 10001, 100001}
	add(
		Group{Area: "fem", Name: "interpolation on n hexahedra, float64", Dim: 1, CPU: cpu, GPU: gpu, Peer: "dtype = np.float64" + quadPeer, Jobs: quadJobs[float64]},
		Group{Area: "fem", Name: "interpolation on n hexahedra, float32", Dim: 1, CPU: cpu, GPU: gpu, Peer: "dtype = np.float32" + quadPeer, Jobs: quadJobs[float32]},
		Group{Area: "fem", Name: "rules of n points", Dim: 2, CPU: [3]int{3, 15, 47}, GPU: [3]int{3, 15, 47}, Jobs: ruleJobs,
			Peer: "from numpy.polynomial import legendre\nx, w = legendre.leggauss(n)"},
		Group{Area: "fem", Name: "order 2 on n³ curved hexahedra", Dim: 3, CPU: [3]int{3, 7, 15}, GPU: [3]int{3, 13, 28},
			Jobs: func(n int) []Job { return spaceJobs(fem.Box(n, n, n), 2) }},
		Group{Area: "fem", Name: "order 0 on n² curved quadrilaterals", Dim: 2, CPU: [3]int{9, 55, 175}, GPU: [3]int{9, 151, 477},
			Jobs: func(n int) []Job { return spaceJobs(fem.Box(n, n), 0) }})
}

func femNoise[T ops.Real](n int) *ops.Vector[T] {
	x := ops.Zeros[T](n)
	rng.Uniform(rng.New(1), x, 0, 1)
	return x
}

func quadJobs[T ops.Real](n int) []Job {
	rt, l2 := quad.NewRT[T](3, 2, 5), quad.NewL2[T](3, 2, 5)
	x, p, X := femNoise[T](n*rt.Dofs()), femNoise[T](n*l2.Dofs()), femNoise[T](n*24)
	s, u, J := femNoise[T](n*rt.Points()), femNoise[T](3*n*rt.Points()), femNoise[T](9*n*rt.Points())
	y, q, t, v := x.Clone(), p.Clone(), s.Clone(), u.Clone()
	bytes := func(moved ...*ops.Vector[T]) (sum int) {
		word := 8
		if _, single := any(T(0)).(float32); single {
			word = 4
		}
		for _, vector := range moved {
			sum += word * vector.Len()
		}
		return sum
	}
	return []Job{
		{"Values", bytes(v, x), "values()", func() { rt.Values(v, x, quad.ByNodes) }},
		{"Values, ByVDim", bytes(v, x), "values().swapaxes(1, 2).copy()", func() { rt.Values(v, x, quad.ByVDim) }},
		{"PhysValues", bytes(v, x, J), "piola(J, values())", func() { rt.PhysValues(v, x, J, quad.ByNodes) }},
		{"StraightPhysValues", bytes(v, x, X), "piola(straight(), values())", func() { rt.StraightPhysValues(v, x, X, quad.ByNodes) }},
		{"PhysMagnitudes", bytes(t, x, J), "xp.linalg.norm(piola(J, values()), axis=1)", func() { rt.PhysMagnitudes(t, x, J) }},
		{"Divergence", bytes(t, x), "div()", func() { rt.Divergence(t, x) }},
		{"PhysDivergence", bytes(t, x, J), "div() / det(J)", func() { rt.PhysDivergence(t, x, J) }},
		{"ValuesT", bytes(y, u), "back(u.swapaxes(0, 1), closed)", func() { rt.ValuesT(y, u, quad.ByNodes) }},
		{"PhysValuesT", bytes(y, u, J), "back(piola(J.swapaxes(1, 2), u).swapaxes(0, 1), closed)", func() { rt.PhysValuesT(y, u, J, quad.ByNodes) }},
		{"DivergenceT", bytes(y, s), "back([s] * 3, slope)", func() { rt.DivergenceT(y, s) }},
		{"PhysDivergenceT", bytes(y, s, J), "back([s / det(J)] * 3, slope)", func() { rt.PhysDivergenceT(y, s, J) }},
		{"L2 Values", bytes(t, p), "product(p, [opened] * 3)", func() { l2.Values(t, p) }},
		{"L2 ValuesT", bytes(q, s), "product(s, [opened.T] * 3)", func() { l2.ValuesT(q, s) }},
	}
}

func ruleJobs(n int) []Job {
	rule := quad.GaussLegendre(n)
	few := rule.Points[:min(n, tensor.MaxPoints)]
	return []Job{
		{"GaussLegendre", 0, "legendre.leggauss(n)", func() { quad.GaussLegendre(n) }},
		{"GaussLobatto", 0, "legendre.Legendre.basis(n - 1).deriv().roots()", func() { quad.GaussLobatto(n) }},
		{"Integrate", 0, "w @ np.sin(x)", func() { rule.Integrate(math.Sin, -1, 1) }},
		{"NewRTAt and NewL2At", 0, "", func() { quad.NewRTAt[float64](3, 2, few); quad.NewL2At[float64](3, 2, few) }},
	}
}

// spaceJobs have no peer in Python: bench/quad sets the main ones beside MFEM.
func spaceJobs(box *fem.Mesh, order int) []Job {
	bend := func(p fem.Vec) fem.Vec { return p.Add(fem.Vec{X: 0.3 * p.Y * p.Y}) }
	scalar := func(p fem.Vec) float64 { return 1 + p.X*p.Y }
	mesh := must(box.Warp(2, bend))
	V, straight := fem.NewRT[float64](mesh, order), fem.NewRT[float64](box, order)
	P := V.L2()
	x, y, p, q := femNoise[float64](V.Dofs()), V.Zeros(), femNoise[float64](P.Dofs()), P.Zeros()
	local, A, M, B := V.Restrict(nil, x), V.GradDiv(nil, nil), P.Mass(nil), V.Divergence()
	u, f := V.Field(x), P.Field(p)
	points, dim := mesh.Elements()*int(math.Pow(float64(V.Points()), float64(mesh.Dim()))), mesh.Dim()
	weights := points * (dim*(dim+1)/2 + 1) // of the grad-div operator
	if order == 0 {
		weights = mesh.Elements() * (4*dim*dim + 1)
	}
	where := fem.Vec{X: 0.61, Y: 0.43, Z: 0.27}
	return []Job{
		{"NewRT", 0, "", func() { fem.NewRT[float64](mesh, order) }},
		{"Project", 0, "", func() { V.Project(bend).Free() }},
		{"Load", 0, "", func() { V.Load(bend).Free() }},
		{"BoundaryLoad", 0, "", func() { V.BoundaryLoad(scalar).Free() }},
		{"BoundaryDofs", 0, "", func() { V.BoundaryDofs() }},
		{"Mass, with a function", 0, "", func() { V.Mass(scalar) }},
		{"GradDiv", 8 * weights, "", func() { V.GradDiv(nil, nil) }},
		{"Divergence", 0, "", func() { V.Divergence() }},
		{"Jacobians", 8 * points * dim * dim, "", func() { V.Jacobians().Free() }},
		{"Corners", 0, "", func() { straight.Corners().Free() }},
		{"Restrict", 8*x.Len() + 12*local.Len(), "", func() { V.Restrict(local, x) }},
		{"RestrictT", 16*x.Len() + 8*local.Len(), "", func() { V.RestrictT(y, local) }},
		{"GradDiv Apply", 8*weights + 16*x.Len(), "", func() { A.Apply(y, x) }},
		{"GradDiv Diagonal", 0, "", func() { A.Diagonal().Free() }},
		{"Fix", 0, "", func() { A.Fix(y, x) }},
		{"Divergence Apply", 8*(x.Len()+q.Len()) + 4*local.Len(), "", func() { B.Apply(q, x) }},
		{"Divergence ApplyT", 16*x.Len() + 8*p.Len(), "", func() { B.ApplyT(y, p) }},
		{"L2 Project", 0, "", func() { P.Project(scalar).Free() }},
		{"L2 Load", 0, "", func() { P.Load(scalar).Free() }},
		{"L2 Mass", 8 * points, "", func() { P.Mass(nil) }},
		{"L2 Mass Apply", 8*points + 16*p.Len(), "", func() { M.Apply(q, p) }},
		{"Field", 0, "", func() { V.Field(x) }},
		{"L2 Field", 0, "", func() { P.Field(p) }},
		{"L2Error", 0, "", func() { u.L2Error(bend) }},
		{"Integral", 0, "", func() { u.Integral() }},
		{"Flux", 0, "", func() { u.Flux() }},
		{"Div", 0, "", func() { u.Div() }},
		{"Sample", 0, "", func() { u.Sample(3) }},
		{"At", 0, "", func() { u.At(where) }},
		{"scalar L2Error", 0, "", func() { f.L2Error(scalar) }},
		{"scalar Integral", 0, "", func() { f.Integral() }},
		{"scalar Sample", 0, "", func() { f.Sample(3) }},
		{"scalar At", 0, "", func() { f.At(where) }},
		{"SolveDarcy", 0, "", func() { must(V.SolveDarcy(fem.Darcy{Pressure: scalar, Walls: []int{1, 3}}, solve.Options{})) }},
		{"accessors", 0, "", func() {
			A.Dims()
			B.Dims()
			_ = fmt.Sprint(V.WithPoints(4).Order(), fem.NewL2[float64](mesh, order).WithPoints(4).Points())
		}},
	}
}
