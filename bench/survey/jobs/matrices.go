package jobs

import (
	"math/rand/v2"
	"slices"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// matrixPeer makes stencils from their diagonals, and ten random entries a row.
const matrixPeer = `
import scipy.io, scipy.sparse
def stencil(n, dim, k=None, v=None):
    i = xp.arange(n**dim, dtype=np.int32)
    at = [(i // n**d % n + 1) / (n + 1) for d in range(dim)] if k or v else []
    c, w = k(at) if k else xp.ones(i.size), v(at) if v else None
    bands = {0: 2 * dim * c}
    for d in range(dim):
        s = n**d
        face = xp.where(i[:-s] // s % n < n - 1, -2 / (1 / c[s:] + 1 / c[:-s]) if k else -1.0, 0)
        bands[s] = bands[-s] = face
        if v:
            bands[0] += abs(w[d]) / (n + 1)
            bands[s], bands[-s] = face * (1 + xp.maximum(-w[d][:-s], 0) / (n + 1)), face * (1 + xp.maximum(w[d][s:], 0) / (n + 1))
    return sp.diags(list(bands.values()), list(bands), format="csr")
def scattered(n, power=1):
    r = np.random.default_rng(1)
    row, col = (r.random((2, 10 * n)) ** [[power], [1]] * n).astype(int)
    return row, col, r.normal(size=10 * n)
def assemble(n, row, col, val):
    return sp.coo_matrix((xp.asarray(val), (xp.asarray(row), xp.asarray(col))), shape=(n, n)).tocsr()
def host(a):
    return a.get() if gpu else a
`

func init() {
	add(Group{
		Area: "matrices", Name: "seven-point stencil", Dim: 3, CPU: [3]int{11, 33, 71}, GPU: [3]int{11, 59, 127},
		Peer: matrixPeer + `
A, I, d = stencil(n, 3), sp.identity(n**3, format="csr"), xp.ones(n**3)
B, side, H = 2 * A, round(n**1.5), host(A)
k, v = lambda at: 1 + at[0], lambda at: at
ptr, col, U = H.indptr.astype(int), H.indices.astype(int), scipy.sparse.triu(H, 1, format="coo")
l, u, cells = U.row.astype(int), U.col.astype(int), np.arange(n**3)
diagonal = H.diagonal()`,
		Jobs: matrixStencilJobs,
	}, Group{
		Area: "matrices", Name: "ten random entries a row", Dim: 1, CPU: [3]int{310, 11_000, 110_000}, GPU: [3]int{310, 51_000, 510_000},
		Peer: matrixPeer + `
triplets = scattered(n)
A, Hubs, x = assemble(n, *triplets), assemble(n, *scattered(n, 3)), xp.ones(n)
B, Thin = A.T.tocsr(), assemble(n, *(t[:n] for t in triplets))`,
		Jobs: matrixRandomJobs,
	}, Group{
		Area: "matrices", Name: "files", Dim: 1, CPU: [3]int{110, 3100, 31_000}, GPU: [3]int{110, 3100, 31_000},
		Peer: matrixPeer + `
import gzip
A, x = assemble(n, *scattered(n)), xp.random.rand(10 * n)
def market(file, a): scipy.io.mmwrite(file, host(a), symmetry="general")
def zipped(file, a):
    with gzip.open(file, "wb", 3) as z: market(z, a)`,
		Jobs: matrixFileJobs,
	}, Group{
		Area: "matrices", Name: "dense, one entry in ten", Dim: 2, CPU: [3]int{31, 310, 980}, GPU: [3]int{31, 980, 3100},
		Peer: matrixPeer + `
D = (np.arange(n * n).reshape(n, n) % 10 == 0).astype(float)
A = sp.csr_matrix(xp.asarray(D))`,
		Jobs: matrixDenseJobs,
	})
}

type matrix64 = *sparse.Matrix[float64]

// matrixBytes returns the size of some matrices in compressed rows.
func matrixBytes(matrices ...matrix64) (bytes int) {
	for _, a := range matrices {
		rows, _ := a.Dims()
		bytes += 8*rows + 12*a.NNZ()
	}
	return bytes
}

// matrixJob returns the job that makes a matrix and frees it.
func matrixJob(name string, bytes int, peer string, build func() matrix64) Job {
	return Job{name, bytes, peer, func() { build().Free() }}
}

func matrixStencilJobs(n int) []Job {
	rows, side := n*n*n, 1
	for side*side+side < rows {
		side++
	}
	a, unit, d := sparse.Poisson3D[float64](n), sparse.Identity[float64](rows), ops.Zeros[float64](rows)
	b, size := a.To(a.Device()), matrixBytes(a)
	ptr, col, val := a.CSR()
	var owner, neighbour []int
	for i := range rows {
		for _, j := range col[ptr[i]:ptr[i+1]] {
			if j > i {
				owner, neighbour = append(owner, i), append(neighbour, j)
			}
		}
	}
	diagonal, faces := a.Diagonal().Host(), slices.Repeat([]float64{-1}, len(owner))
	return []Job{
		matrixJob("Poisson2D", 68*rows, "stencil(side, 2)", func() matrix64 { return sparse.Poisson2D[float64](side) }),
		matrixJob("Poisson3D", size, "stencil(n, 3)", func() matrix64 { return sparse.Poisson3D[float64](n) }),
		matrixJob("Diffusion2D", 0, "stencil(side, 2, k)", func() matrix64 {
			return sparse.Diffusion2D[float64](side, func(x, _ float64) float64 { return 1 + x })
		}),
		matrixJob("Diffusion3D", 0, "stencil(n, 3, k)", func() matrix64 {
			return sparse.Diffusion3D[float64](n, func(x, _, _ float64) float64 { return 1 + x })
		}),
		matrixJob("ConvectionDiffusion2D", 0, "stencil(side, 2, v=v)", func() matrix64 {
			return sparse.ConvectionDiffusion2D[float64](side, 1, func(x, y float64) (vx, vy float64) { return x, y })
		}),
		matrixJob("ConvectionDiffusion3D", 0, "stencil(n, 3, v=v)", func() matrix64 {
			return sparse.ConvectionDiffusion3D[float64](n, 1, func(x, y, z float64) (vx, vy, vz float64) { return x, y, z })
		}),
		matrixJob("Identity", 20*rows, `sp.identity(n**3, format="csr")`, func() matrix64 { return sparse.Identity[float64](rows) }),
		matrixJob("Diag", 28*rows, `sp.diags(d, format="csr")`, func() matrix64 { return sparse.Diag(d) }),
		matrixJob("Axpby, I + c·A", matrixBytes(unit, a, a), "I + 0.1 * A", func() matrix64 { return sparse.Axpby(1, unit, 0.1, a) }),
		matrixJob("Axpby, one pattern", 3*size, "B + 0.1 * A", func() matrix64 { return sparse.Axpby(1, b, 0.1, a) }),
		matrixJob("Mul", 0, "(A @ A).sort_indices()", func() matrix64 { return sparse.Mul(a, a) }),
		matrixJob("Adjoint", 2*size, "A.T.tocsr()", a.Adjoint),
		matrixJob("To", 2*size, "A.copy()", func() matrix64 { return a.To(a.Device()) }),
		{"Diagonal", 0, "A.diagonal()", func() { a.Diagonal().Free() }},
		{"To + IsSymmetric + Storage", 0, "(A != A.T.tocsr()).nnz", func() {
			fresh := a.To(a.Device())
			_, _ = fresh.IsSymmetric(), fresh.Storage()
			fresh.Free()
		}},
		matrixJob("FromCSR", 0, `C = scipy.sparse.csr_matrix((H.data, col, ptr), H.shape, copy=True); C.check_format(); C.sum_duplicates(); sp.csr_matrix(C)`,
			func() matrix64 { return must(sparse.FromCSR(rows, rows, ptr, col, val)) }),
		matrixJob("FromLDU", 0, "assemble(n**3, np.r_[u, cells, l], np.r_[l, cells, u], np.r_[U.data, diagonal, U.data])",
			func() matrix64 { return must(sparse.FromLDU(owner, neighbour, nil, diagonal, faces)) }),
		{"CSR", 0, "host(A.indptr).astype(int), host(A.indices).astype(int), A.data.get() if gpu else A.data.copy()", func() { a.CSR() }},
		{"accessors", 0, "repr(A)", func() { _, _ = a.String(), a.NNZ() }},
	}
}

// matrixTriplets returns ten random entries a row. With hubs, the first rows get most of them.
func matrixTriplets(n int, hubs bool) (row, col []int, val []float64) {
	r := rand.New(rand.NewPCG(1, 2))
	row, col, val = make([]int, 10*n), make([]int, 10*n), make([]float64, 10*n)
	for k := range val {
		u := r.Float64()
		if hubs {
			u *= u * u
		}
		row[k], col[k], val[k] = int(u*float64(n)), r.IntN(n), r.NormFloat64()
	}
	return row, col, val
}

func matrixRandomJobs(n int) []Job {
	square := func(row, col []int, val []float64) matrix64 { return must(sparse.FromTriplets(n, n, row, col, val)) }
	row, col, val := matrixTriplets(n, false)
	a, hubs, thin := square(row, col, val), square(matrixTriplets(n, true)), square(row[:n], col[:n], val[:n])
	b, x, y, size := a.Adjoint(), ops.Zeros[float64](n), ops.Zeros[float64](n), matrixBytes(a)
	ops.Fill(x, 1)
	return []Job{
		matrixJob("FromTriplets", 0, "assemble(n, *triplets)", func() matrix64 { return square(row, col, val) }),
		matrixJob("Axpby", 4*size, "B + 0.1 * A", func() matrix64 { return sparse.Axpby(1, b, 0.1, a) }),
		matrixJob("Axpby, hubs", 4*size, "B + 0.1 * Hubs", func() matrix64 { return sparse.Axpby(1, b, 0.1, hubs) }),
		matrixJob("Mul", 0, "(A @ Thin).sort_indices()", func() matrix64 { return sparse.Mul(a, thin) }),
		matrixJob("Mul, hubs", 0, "(Hubs @ Thin).sort_indices()", func() matrix64 { return sparse.Mul(hubs, thin) }),
		matrixJob("Adjoint", 2*size, "A.T.tocsr()", a.Adjoint),
		matrixJob("Adjoint, hubs", 2*size, "Hubs.T.tocsr()", hubs.Adjoint),
		{"Apply", size + 16*n, "A @ x", func() { a.Apply(y, x) }},
		{"Times", size + 16*n, "A @ x", func() { a.Times(x).Free() }},
	}
}

func matrixFileJobs(n int) (list []Job) {
	row, col, val := matrixTriplets(n, false)
	a, x := must(sparse.FromTriplets(n, n, row, col, val)), ops.FromSlice(val)
	for _, f := range [][3]string{
		{"A.mtx", "market(f, A)", "scipy.io.mmread('BA.mtx').tocsr()"},
		{"A.mtx.gz", "zipped(f, A)", "scipy.io.mmread('BA.mtx.gz').tocsr()"},
		{"A.npz", "scipy.sparse.save_npz(f, host(A), False)", "scipy.sparse.load_npz('BA.npz')"},
	} {
		list = append(list,
			Job{"WriteMatrix " + f[0], 0, "save('B" + f[0] + "', lambda f: " + f[1] + ")", func() { check(sparse.WriteMatrix(f[0], a)) }},
			matrixJob("ReadMatrix "+f[0], 0, "sp.csr_matrix("+f[2]+")", func() matrix64 { return must(sparse.ReadMatrix[float64](f[0])) }))
	}
	for _, f := range [][3]string{
		{"x.mtx", "market(f, x[:, None])", "scipy.io.mmread('Bx.mtx')"},
		{"x.npy", "np.save(f, host(x))", "np.load('Bx.npy')"},
	} {
		list = append(list,
			Job{"WriteVector " + f[0], 0, "save('B" + f[0] + "', lambda f: " + f[1] + ")", func() { check(sparse.WriteVector(f[0], x)) }},
			Job{"ReadVector " + f[0], 0, "xp.asarray(" + f[2] + ")", func() { must(sparse.ReadVector[float64](f[0])).Free() }})
	}
	return list
}

// A matrixTable is a square matrix, row by row, with the methods of gonum's.
type matrixTable struct {
	n       int
	entries []float64
}

func (m *matrixTable) Dims() (r, c int)           { return m.n, m.n }
func (m *matrixTable) At(i, j int) float64        { return m.entries[i*m.n+j] }
func (m *matrixTable) RawRowView(i int) []float64 { return m.entries[i*m.n:][:m.n] }

func matrixDenseJobs(n int) []Job {
	table := &matrixTable{n, make([]float64, n*n)}
	for k := 0; k < n*n; k += 10 {
		table.entries[k] = 1
	}
	a := must(sparse.FromGonum(table))
	return []Job{
		matrixJob("FromGonum", 0, "sp.csr_matrix(xp.asarray(D))", func() matrix64 { return must(sparse.FromGonum(table)) }),
		{"Dense", 0, "host(A.toarray())", func() { a.Dense() }},
	}
}
