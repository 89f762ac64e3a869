package amg

import (
	"math"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A System says how the unknowns of a matrix belong together. The zero one is a single field.
type System[T scalar.Type] struct {
	// Size is the rows of a node, which are smoothed and aggregated together.
	Size int
	// Near has, row by row, Count vectors that the matrix takes nearly to zero.
	// If there are none, they are a constant in each field.
	Near  []T
	Count int
}

func (s System[T]) isScalar() bool { return s.Size <= 1 && s.Count == 0 }

func (s System[T]) withConstants(rows int) System[T] {
	if s.Count == 0 {
		s.Near, s.Count = make([]T, rows*s.Size), s.Size
		for i := range rows {
			s.Near[i*s.Size+i%s.Size] = 1
		}
	}
	return s
}

// weighNodes sets the smoother of a level that has nodes, and raises the mass.
func (l *level[T]) weighNodes(host *buildcsr.CSR[T], mass device.Array[float64]) {
	dev := l.a.Device()
	l.blocks = spmv.NewMatrix(spmv.Place(dev, blockInverses(host, l.size, mass.Data(), noise[T]())))

	// The power method, from a vector that is rough like the one that it seeks.
	const steps, safety = 10, 1.1
	start := make([]T, l.a.Rows)
	for i := range start {
		start[i] = scalar.Narrow[T](complex(float64(int32(uint32(i)*uint32(i)*2654435761))/(1<<31), 0))
	}
	v, product, radius := device.Place(dev, start), device.Make[T](dev, l.a.Rows), 1.0
	defer device.FreeAll(v, product)
	for range steps {
		l.a.Product(product, v)
		before := vec.Dot(v, product)
		l.blocks.Product(v, product)
		radius = cmplx.Abs(vec.Dot(product, v) / before)
		vec.Scale(v, scalar.Narrow[T](complex(1/vec.Norm2(v), 0)), v)
	}
	if l.radius = safety * radius; !(radius >= 1) || math.IsInf(radius, 0) {
		l.radius = safety // the eigenvalues have the mean 1
	}
}

// coarsenNodes sets the ways to the next level, unless that would not help, and returns its system.
func (l *level[T]) coarsenNodes(host *buildcsr.CSR[T], s System[T], hermitian bool) (next System[T]) {
	groups, dev := polled(aggregateNodes(host, s.Size)), l.a.Device()
	if groups.Cols == 0 || groups.Cols*s.Count > host.Rows/10*9 {
		return next
	}
	plain, near := tentative(groups, s.Size, s.Near, s.Count)
	l.shares = sharesOf(&plain)
	p := spmv.Place(dev, plain)
	left := p
	at := product(l.a.CSR, p)
	defer at.Free()
	// As on a single field, smoothing must not make the next level dense.
	if at.Val.Len() <= widestSpread*s.Count*host.Rows &&
		spalg.Terms(l.a.CSR, at) <= 2*widestSpread*s.Count*len(host.Val) {
		step := product(l.blocks.CSR, at)
		defer device.FreeAll(step, left)
		if p = spalg.Axpby(1, p, scalar.Narrow[T](complex(-1.5/l.radius, 0)), step); hermitian {
			left = p
		}
	}
	l.prolong, l.restrict = spmv.NewMatrix(p), spmv.NewMatrix(polled(spalg.Adjoint(left)))
	return System[T]{Size: s.Count, Near: near, Count: s.Count}
}

// sharesOf returns the matrix that averages over each column of a tentative prolongator.
func sharesOf[T scalar.Type](p *buildcsr.CSR[T]) *spmv.Matrix[float64] {
	squares := buildcsr.CSR[float64]{Rows: p.Rows, Cols: p.Cols, RowPtr: p.RowPtr, Col: p.Col,
		Val: make([]float64, len(p.Val))}
	for k, v := range p.Val {
		squares.Val[k] = square(v)
	}
	return spmv.NewMatrix(spalg.Adjoint(spmv.Place(device.CPU, squares)))
}
