package jobs

import (
	"slices"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/plots"
)

func init() {
	add(Group{Area: "fem", Name: "order 2 on 2n² triangles", Dim: 2, CPU: [3]int{5, 25, 80}, GPU: [3]int{5, 60, 200},
		Jobs: formJobs})
}

// formJobs have no peer here: bench/poisson sets the whole job beside MFEM and scikit-fem.
func formJobs(n int) []Job {
	mesh := fem.SimplexBox(n, n)
	V, W, Q, R := fem.NewH1[float64](mesh, 2), fem.NewVectorH1[float64](mesh, 2), fem.NewH1[float64](mesh, 1),
		fem.NewRT[float64](mesh, 0)
	scalar := func(p fem.Vec) float64 { return 1 + p.X*p.Y }
	vector := func(p fem.Vec) fem.Vec { return p.Cross(fem.Vec{Z: 1}) }
	heat := func(_ fem.Point, u, v fem.Scalar) float64 { return u.Value*v.Value + u.Grad.Dot(v.Grad) }
	load := func(q fem.Point, v fem.Scalar) float64 { return q.X * v.Value }
	strain := func(_ fem.Point, u, v fem.Vector) float64 { return u.Strain().Dot(v.Strain()) }
	pressure := func(_ fem.Point, u fem.Vector, p fem.Scalar) float64 { return u.Div() * p.Value }
	x, y, w := femNoise[float64](V.Dofs()), V.Zeros(), femNoise[float64](W.Dofs())
	A, B, free, u, flux := V.Form(heat), W.Constraint(Q, pressure), V.Interior(), V.Field(x), R.Field(R.Project(vector))
	fixed, _ := A.Fix(y, x)
	wind := W.Field(w)
	reading := func(q fem.Point, v fem.Scalar) float64 {
		return u.Value(q)*wind.Value(q).Dot(v.Grad) + wind.Gradient(q).Apply(u.Gradient(q)).X*v.Value
	}
	stokes, vertices := fem.Saddle(W.Form(strain), B), mesh.Vertices().Host()
	triangles, left := slices.Collect(slices.Chunk(mesh.ElementVertices().Host(), 3)), func(p fem.Vec) bool {
		return p.X < 0.5
	}
	conditions := map[int]fem.Condition{1: fem.Dirichlet(1), 2: fem.Neumann(0), 3: fem.Robin(1, 0)}
	return []Job{
		{"SimplexBox", 0, "", func() { fem.SimplexBox(n, n) }},
		{"NewMesh", 0, "", func() { must(fem.NewMesh(vertices, triangles)) }},
		{"WithBoundary and WithRegion", 0, "", func() {
			mesh.WithBoundary("left", left).WithRegion("left", left).Interfaces()
		}},
		{"Cells and Sides", 0, "", func() { mesh.Cells().Free(); mesh.Sides().Free() }},
		{"NewH1", 0, "", func() { fem.NewH1[float64](mesh, 2).WithPoints(3) }},
		{"Project", 0, "", func() { V.Project(scalar).Free() }},
		{"Load", 0, "", func() { V.Load(scalar).Free() }},
		{"LoadForm", 0, "", func() { V.LoadForm(load).Free() }},
		{"on the boundary", 0, "", func() { V.BoundaryLoad(scalar); V.BoundaryLoadForm(load); V.BoundaryForm(heat); V.BoundaryDofs() }},
		{"Mass plus Stiffness", 0, "", func() { V.Mass(nil).Plus(V.Stiffness(scalar)) }},
		{"Form", 0, "", func() { V.Form(heat) }},
		{"Apply", 0, "", func() { A.Apply(y, x) }},
		{"Matrix", 0, "", func() { A.Matrix().Free() }},
		{"FixDofs and RHS", 0, "", func() { A.FixDofs(y, x, 0); fixed.RHS(y, x).Free() }},
		{"Interior", 0, "", func() { free.Matrix(A).Free(); free.Extend(free.Restrict(x)); free.Dofs() }},
		{"SolvePoisson", 0, "", func() {
			must(V.SolvePoisson(fem.Poisson{Source: scalar, Conditions: conditions}, solve.Options{}))
		}},
		{"Solve", 0, "", func() { must(fixed.Solve(x, ops.Fill(y, 0), solve.Options{})) }},
		{"a form that reads fields", 0, "", func() { V.LoadForm(reading).Free() }},
		{"Grad", 0, "", func() { u.Grad(); u.Dofs() }},
		{"vector Project and Field", 0, "", func() { W.WithPoints(3).Project(vector).Free(); W.Field(w) }},
		{"vector Load and Mass", 0, "", func() { W.Load(vector).Free(); W.Mass(nil) }},
		{"vector, on the boundary", 0, "", func() { W.BoundaryLoad(vector).Free(); W.BoundaryDofs(); W.Interior() }},
		{"RigidMotions", 0, "", func() { W.RigidMotions() }},
		{"Stokes' matrix", 0, "", func() { stokes.Matrix().Free(); B.Matrix().Free() }},
		{"SolveDarcy, order 0", 0, "", func() { must(R.SolveDarcy(fem.Darcy{Pressure: scalar}, solve.Options{})) }},
		{"SideFluxes", 0, "", func() { flux.SideFluxes().Free() }},
		{"FieldLines, not drawn", 0, "", func() { plots.FieldLines(flux) }},
		{"rules and small values", 0, "", func() {
			quad.Triangle(8)
			quad.Tetrahedron(8)
			smallValues(fem.Diag(1, 2, 3).Add(geom.Diag(1, 1, 1)), vertices[1])
		}},
	}
}

func smallValues(k fem.Mat, v fem.Vec) float64 {
	k = k.Add(k.T()).Scale(0.5)
	return k.Cofactors().Apply(v).Sub(v).Dot(v.Add(v.Scale(2))) + k.Det() + k.Trace() + v.Norm()
}
