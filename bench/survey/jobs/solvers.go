package jobs

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func init() {
	add(Group{
		Area: "solvers", Name: "Poisson's equation, 30 iterations", Dim: 3,
		CPU: [3]int{11, 33, 71}, GPU: [3]int{11, 71, 153},
		Peer: `
import importlib, scipy.sparse
linalg = importlib.import_module(sp.__name__ + ".linalg")
line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(n, n))
A = sp.csr_matrix(scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line, format="csr"))
b, d = xp.random.rand(n**3), 1 / A.diagonal()
M = linalg.LinearOperator(A.shape, lambda r: d * r, dtype=A.dtype)
F = linalg.LinearOperator(A.shape, lambda x: A @ x, dtype=A.dtype)
lower, upper = sp.tril(A, format="csr"), sp.triu(A, format="csr")
limits = dict(rtol=1e-300, maxiter=30)
cycle = dict(rtol=1e-300, restart=30, maxiter=30 if gpu else 1)`,
		Jobs: solverJobs,
	})
}

func solverJobs(n int) []Job {
	type vector = *ops.Vector[float64]
	type method = func(solve.Operator[float64], vector, vector, solve.Options) (*solve.Result, error)
	a := sparse.Poisson3D[float64](n)
	rows, _ := a.Dims()
	b, x := ops.Zeros[float64](rows), ops.Zeros[float64](rows)
	rng.Uniform(rng.New(1), b, 0, 1)
	iterate := func(m method, a solve.Operator[float64], p solve.Preconditioner) func() {
		return func() {
			ops.Fill(x, 0)
			_, err := m(a, b, x, solve.Options{Precond: p, Tol: 1e-300, MaxIter: 30})
			if !errors.Is(err, solve.ErrMaxIter) && !errors.Is(err, solve.ErrStalled) {
				check(err)
			}
		}
	}
	jacobi := must(solve.Build(solve.Jacobi, a))
	list := []Job{
		{"CG", 0, "linalg.cg(A, b, **limits)", iterate(solve.CG, a, solve.None)},
		{"CG + Jacobi", 0, "linalg.cg(A, b, M=M, **limits)", iterate(solve.CG, a, solve.Jacobi)},
		{"CG, Func + Custom", 0, "linalg.cg(F, b, M=M, **limits)", iterate(solve.CG, solve.Func(rows, a.Apply), solve.Custom(jacobi.Apply))},
		{"CG, Rows + FromOperator", 0, "", iterate(solve.CG, ring(rows), solve.FromOperator(ring(rows)))},
		{"a method of one's own", 0, "", iterate(descent, a, solve.Jacobi)},
		{"BiCGStab + Jacobi", 0, "linalg.bicgstab(A, b, M=M, **limits)", iterate(solve.BiCGStab, a, solve.Jacobi)},
		{"GMRES + Jacobi", 0, "linalg.gmres(A, b, M=M, **cycle)", iterate(solve.GMRES, a, solve.Jacobi)},
	}
	const sweeps = "linalg.spsolve_triangular(upper, linalg.spsolve_triangular(lower, b), lower=False)"
	peers := map[solve.Kind][2]string{solve.Jacobi: {"1 / A.diagonal()", "d * b"}, solve.DIC: {"", sweeps}, solve.DILU: {"", sweeps}}
	for kind := solve.Jacobi; kind <= solve.AMG; kind++ {
		built := must(solve.Build(kind, a))
		list = append(list,
			Job{fmt.Sprint("Build ", kind), 0, peers[kind][0], func() { must(solve.Build(kind, a)).Free() }},
			Job{fmt.Sprint("Apply ", kind), 0, peers[kind][1], func() { built.Apply(x, b) }})
	}
	return list
}
