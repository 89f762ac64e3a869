package jobs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/foam"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func init() {
	const peer = `
import importlib, scipy.sparse
linalg = importlib.import_module(sp.__name__ + ".linalg")
line = sp.csr_matrix(scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(n, n)))
A = sp.csr_matrix(sp.kron(line, sp.identity(n)) + sp.kron(sp.identity(n), line))
b, half = xp.ones(n * n), xp.arange(0, n * n, 2)`
	add(
		Group{Area: "solvers", Name: "whole solves on a plane", Dim: 2, CPU: [3]int{10, 50, 158},
			GPU: [3]int{10, 100, 316}, Peer: peer, Jobs: wholeSolveJobs},
		Group{Area: "matrices", Name: "from parts", Dim: 2, CPU: [3]int{10, 200, 632}, GPU: [3]int{10, 300, 948},
			Peer: peer, Jobs: partJobs},
		Group{Area: "matrices", Name: "an OpenFOAM case", Dim: 1, CPU: [3]int{10, 3000, 30000},
			GPU: [3]int{10, 3000, 30000}, Jobs: foamJobs},
	)
}

func wholeSolveJobs(n int) []Job {
	type vector = *ops.Vector[float64]
	a, unit := sparse.Poisson2D[float64](n), sparse.Identity[float64](n*n)
	b, x := ops.Fill(ops.Zeros[float64](n*n), 1), ops.Zeros[float64](n*n)
	factors, multigrid, jacobi := must(solve.Build(solve.LU, a)), must(solve.Build(solve.AMG,
		a)), must(solve.Build(solve.Jacobi, unit))
	diagonal, triangle := solve.BlockDiagonal(multigrid, jacobi), solve.BlockTriangular(multigrid, unit, jacobi)
	long, longer := ops.Fill(ops.Zeros[float64](2*n*n), 1), ops.Zeros[float64](2*n*n)
	cubic := func(r, x vector) {
		a.Apply(r, x)
		ops.Add(r, r, ops.Sub(nil, ops.Mul(nil, x, ops.Mul(nil, x, x)), b))
	}
	slope := func(x vector) *sparse.Matrix[float64] { return sparse.Axpby(1, a, 3, sparse.Diag(ops.Mul(nil, x, x))) }
	return []Job{
		{"Solve", 0, "linalg.spsolve(A, b)", func() { must(solve.Solve(a, b, ops.Fill(x, 0), solve.Options{})) }},
		{"MINRES", 0, "linalg.minres(A, b)", func() {
			must(solve.MINRES(a, b, ops.Fill(x, 0),
				solve.Options{Tol: 1e-5}))
		}},
		{"Refresh of LU", 0, "linalg.splu(A.tocsc())", func() { check(factors.Refresh(a)) }},
		{"Multigrid with a Span", 0, "", func() {
			must(solve.Build(solve.Multigrid{NearNull: solve.Span(b)},
				a)).Free()
		}},
		{"BlockDiagonal", 0, "", func() { diagonal.Apply(longer, long) }},
		{"BlockTriangular", 0, "", func() { triangle.Apply(longer, long) }},
		{"Cond", 0, "", func() { must(solve.Cond(a)) }},
		{"Newton", 0, "", func() { must(solve.Newton(cubic, slope, ops.Fill(x, 0), solve.Options{})) }},
		{"Eigen", 0, "linalg.eigsh(A, 4, **(dict(which='SA') if gpu else dict(sigma=0)))", func() {
			_, _, err := solve.Eigen(a, 4, solve.EigenOptions{})
			check(err)
		}},
	}
}

func partJobs(n int) []Job {
	axis, half := sparse.Axis{N: n}, make([]int, n*n/2)
	for i := range half {
		half[i] = 2 * i
	}
	a, line := sparse.Laplacian[float64](axis, axis), sparse.Laplacian[float64](axis)
	b, values := ops.Zeros[float64](n*n), ops.Zeros[float64](a.NNZ())
	return []Job{
		{"Builder", 0, "", func() {
			builder := sparse.NewBuilder[float64](n*n, n*n)
			for i := range n * n {
				builder.Add(i, i/2, 1)
			}
			builder.Matrix().Free()
		}},
		{"Diags", 0, "sp.diags([1.0, 2.0], [0, 1], shape=(n * n, n * n), format='csr')", func() {
			sparse.Diags(n*n, []int{0, 1}, []float64{1}, []float64{2}).Free()
		}},
		{"Stencil", 0, "", func() { sparse.Stencil(map[[3]int]float64{{-1}: -1, {0, 1}: 1}, axis, axis).Free() }},
		{"Kron", 0, "sp.kron(line, line, format='csr')", func() { sparse.Kron(line, line).Free() }},
		{"Blocks", 0, "sp.bmat([[A, A], [A, None]], format='csr')",
			func() { sparse.Blocks([][]*sparse.Matrix[float64]{{a, a}, {a, nil}}).Free() }},
		{"Sub", 0, "A[half][:, half]", func() { a.Sub(half, half).Free() }},
		{"At", 0, "A[3, 4]", func() { a.At(3, 4) }},
		{"Fix", 0, "", func() { a.Fix(b, half[:n/2], 1) }},
		{"WithValues", 0, "A.copy()", func() { a.WithValues(values).Free() }},
		{"Map", 0, "A * 2", func() { a.Map(func(_, _ int, v float64) float64 { return 2 * v }).Free() }},
	}
}

// foamJobs works on a row of n cubes, all of whose outer faces are one empty patch.
func foamJobs(n int) []Job {
	var points, inner, outer, owners, outerOwners, neighbours strings.Builder
	for i := range n + 1 {
		fmt.Fprintf(&points, "(%[1]d 0 0) (%[1]d 1 0) (%[1]d 1 1) (%[1]d 0 1)\n", i)
		for k := 0; k < 4 && i < n; k++ {
			fmt.Fprintf(&outer, "4(%d %d %d %d)\n", 4*i+k, 4*i+(k+1)%4, 4*i+4+(k+1)%4, 4*i+4+k)
			fmt.Fprintln(&outerOwners, i)
		}
		if i > 0 && i < n {
			fmt.Fprintf(&inner, "4(%d %d %d %d)\n", 4*i, 4*i+1, 4*i+2, 4*i+3)
			fmt.Fprintln(&owners, i-1)
			fmt.Fprintln(&neighbours, i)
		}
	}
	check(os.MkdirAll("polyMesh", 0o777))
	for name, body := range map[string]string{
		"points":    fmt.Sprintf("(%s)", &points),
		"faces":     fmt.Sprintf("(%s%s4(3 2 1 0) 4(%d %d %d %d))", &inner, &outer, 4*n, 4*n+1, 4*n+2, 4*n+3),
		"owner":     fmt.Sprintf("(%s%s0 %d)", &owners, &outerOwners, n-1),
		"neighbour": fmt.Sprintf("(%s)", &neighbours),
		"boundary":  fmt.Sprintf("(all {type empty; startFace %d; nFaces %d;})", n-1, 4*n+2),
		"p":         "internalField uniform 0; boundaryField {}",
	} {
		check(safefile.Write(filepath.Join("polyMesh", name), []byte("FoamFile {class volScalarField;} "+body), 0o666))
	}
	mesh := must(foam.ReadMesh("polyMesh"))
	p := must(mesh.ReadField("polyMesh/p"))
	return []Job{
		{"ReadMesh", 0, "", func() { must(foam.ReadMesh("polyMesh")) }},
		{"Laplacian", 0, "", func() {
			_, _, err := foam.Laplacian[float64](p, nil)
			check(err)
		}},
		{"Sample", 0, "", func() { mesh.Field(p.Values).Sample(2) }},
		{"Elements", 0, "", func() { p.Elements() }},
	}
}
