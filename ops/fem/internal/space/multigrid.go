package space

import (
	"math"
	"slices"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A Multigrid is one cycle for a symmetric definite matrix on a continuous space of order 2 or more. It smooths on
// that space and corrects on the functions of order 1, where algebraic multigrid takes over. That is a better first
// coarse level than AMG finds, and costs far less to find.
type Multigrid[T ops.Real] struct {
	machine *fuse.Machine[T]
	program *fuse.Program[T]
	z, r    fuse.Vec
	owned   []interface{ Free() }
}

// NewMultigrid returns the cycle for a, and takes over linear, the same form's matrix on [Space.Linear]. below says
// how to coarsen that. numbers has the row of each dof in both, or -1 if it is held.
func NewMultigrid[T ops.Real](s *Space, a, linear *sparse.Matrix[T], numbers []int32,
	below solve.Multigrid) (*Multigrid[T], error) {
	amg, err := solve.Build(below, linear)
	if err != nil {
		return nil, err
	}
	fine, cols := spmv.Of(a), spmv.Of(linear).Rows
	prolong := spmv.NewMatrix(spmv.Place(s.Dev, prolongation[T](s, numbers, fine.Rows, cols)))
	restrict := spmv.NewMatrix(spalg.Adjoint(prolong.CSR))
	weights, coarseR, coarseZ := smoothingWeights(fine.CSR), newvec.Make[T](s.Dev, cols), newvec.Make[T](s.Dev, cols)
	m := fuse.New[T](s.Dev)
	g := &Multigrid[T]{machine: m, z: m.Bind(weights), r: m.Bind(weights), // until there are vectors to bind
		owned: []interface{ Free() }{m, amg, linear, prolong, restrict, weights, coarseR, coarseZ}}
	w, x, miss := m.Bind(weights), m.Temp(fine.Rows), m.Temp(fine.Rows)
	down, up := m.Bind(coarseR), m.Bind(coarseZ)
	residual := func(of fuse.Vec) {
		m.Product(miss, fine, of)
		m.Combine(miss, g.r.Plain(), miss.By(fuse.Const(-1)))
	}
	sweeps := func(on fuse.Vec, factors []*fuse.Scalar) {
		for _, factor := range factors {
			residual(on)
			m.Combine(on, on.Plain(), fuse.Times(w, miss).By(factor))
		}
	}
	factors := chebyshev(s.Order - 1)
	g.program = m.Record(func() {
		m.Combine(x, fuse.Times(w, g.r).By(factors[0]))
		sweeps(x, factors[1:])
		residual(x)
		m.Product(down, restrict, miss)
		m.Call(func() { amg.Apply(coarseZ, coarseR) })
		m.Product(g.z, prolong, up)
		m.Combine(g.z, g.z.Plain(), x.Plain())
		sweeps(g.z, factors)
	})
	return g, nil
}

// smoothingWeights returns one over the sum of the magnitudes in each row. If a is definite, then these times a
// have their eigenvalues between 0 and 1.
func smoothingWeights[T ops.Real](a spmv.CSR[T]) device.Array[T] {
	weights := device.Make[T](a.Device(), a.Rows)
	each.Range(a.Device(), a.Rows, a.Grain(), translated16(func(lo, hi int) {
		starts, values, weights := a.RowPtr.Data(), a.Val.Data(), weights.Data()
		for i := lo; i < hi; i++ {
			sum := 0.0
			for _, v := range values[starts[i]:starts[i+1]] {
				sum += math.Abs(float64(v))
			}
			weights[i] = T(1 / sum)
		}
	}, &a, (*T)(nil), &weights))
	return weights
}

// chebyshev returns the factors of so many sweeps that together damp the upper eigenvalues most.
func chebyshev(sweeps int) (factors []*fuse.Scalar) {
	lowest := 0.25 / float64(sweeps)
	for k := range sweeps {
		root := (1 + lowest + (1-lowest)*math.Cos(math.Pi*(float64(k)+0.5)/float64(sweeps))) / 2
		factors = append(factors, fuse.Const(1/root))
	}
	return factors
}

// Apply sets z to the cycle's answer for r.
func (g *Multigrid[T]) Apply(z, r *ops.Vector[T]) {
	g.machine.Rebind(g.z, z)
	g.machine.Rebind(g.r, r)
	g.program.Run()
}

// Free releases all but the two matrices.
func (g *Multigrid[T]) Free() { device.FreeAll(g.owned...) }

// prolongation returns the matrix that takes a function of order 1 to its dofs in s, less those that are held.
func prolongation[T ops.Real](s *Space, numbers []int32, rows, cols int) buildcsr.CSR[T] {
	linear, owner, components := s.Linear(), s.owners(), s.Components
	values, corners := make([][]ref.Jet, len(s.Elements)), linear.Numbers()
	for k, el := range s.Elements {
		values[k] = linear.Elements[k].Jets(el.Nodes)
	}
	p := buildcsr.CSR[T]{Rows: rows, Cols: cols, RowPtr: make([]int64, rows+1), Col: make([]int32, 0, 2*rows),
		Val: make([]T, 0, 2*rows)}
	for dof, row := range numbers {
		if mesh.PollEvery(dof); row < 0 {
			continue
		}
		local, first := owner(dof/components), len(p.Col)
		e := local / s.Stride
		block, _ := s.Mesh.Place(e)
		n := linear.Elements[block].Dofs()
		for k, jet := range values[block][(local-e*s.Stride)*n:][:n] {
			column := numbers[int(corners[e*linear.Stride+k]-1)*components+dof%components]
			if column < 0 || jet[0] < 1e-12 {
				continue
			}
			if at, twice := slices.BinarySearch(p.Col[first:], column); twice { // in a periodic mesh
				p.Val[first+at] += T(jet[0])
			} else {
				p.Col, p.Val = slices.Insert(p.Col, first+at, column), slices.Insert(p.Val, first+at, T(jet[0]))
			}
		}
		p.RowPtr[row+1] = int64(len(p.Col) - first)
	}
	for row := range rows {
		p.RowPtr[row+1] += p.RowPtr[row]
	}
	return p
}

// CG solves with the cycle as its preconditioner, and frees it. The result counts the time from started on.
func (g *Multigrid[T]) CG(a *sparse.Matrix[T], b, x *ops.Vector[T], opt solve.Options,
	started time.Time) (*solve.Result, error) {
	defer g.Free()
	opt.Precond = solve.Custom(g.Apply)
	result, err := solve.CG(a, b, x, opt)
	result.Precond, result.SetupTime = "multigrid", time.Since(started)-result.SolveTime
	return result, err
}
