package amg

import (
	"math"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// plane is diffusion on side² points with some coupled fields at each, and a wind that makes it unsymmetric.
func plane[T scalar.Type](dev *device.Device, side, fields int, wind complex128) *spmv.Matrix[T] {
	rows := make(matrixtest.Rows, side*side*fields)
	for i := range rows {
		rows[i] = map[int]complex128{}
		point := i / fields
		stencil := map[int]complex128{0: 4 + wind, -1: -1 - wind, 1: -1, -side: -1 - 0.1i, side: -1 + 0.1i}
		for offset, v := range stencil {
			other := point + offset
			if other < 0 || other >= side*side || other/side != point/side && other%side != point%side {
				continue
			}
			for f := range fields {
				rows[i][other*fields+f] = v / complex(1+math.Abs(float64(f-i%fields)), 0)
			}
			rows[i][i] += 0.005
		}
	}
	return spmv.NewMatrix(matrixtest.Place[T](dev, rows, len(rows)))
}

func cycleOf[T scalar.Type](h *Hierarchy[T], b device.Array[T]) device.Array[T] {
	m, x := fuse.New[T](b.Device()), device.Make[T](b.Device(), b.Len())
	defer m.Free()
	m.Record(h.Cycle(m, m.Bind(x), m.Bind(b))).Run()
	return x
}

func chainIsTheCycle[T scalar.Type](t *testing.T, dev *device.Device, side, fields int, wind complex128) {
	a := plane[T](dev, side, fields, wind)
	host := make([]T, a.Rows)
	for i := range host {
		host[i] = scalar.Narrow[T](complex(math.Sin(float64(i*i)), math.Cos(float64(i))))
	}
	b := device.Place(dev, host)
	for _, fold := range []bool{false, true} {
		h := Build(a, System[T]{Size: fields})
		want := cycleOf(h, b)
		if h.Chain(fold); h.chain == nil || h.chainFrom != 0 {
			t.Fatalf("%d² points of %d fields: the chain begins at level %d", side, fields, h.chainFrom)
		}
		if folded := h.levels[0].up.Rows > 0; folded != (fold && fields == 1 && len(h.levels) > 1) {
			t.Errorf("%d² points of %d fields: folded is %v", side, fields, folded)
		}
		got := cycleOf(h, b)
		if fold && fields == 1 && h.hermitian && len(h.levels) > 1 { // both ways of folding at once
			h.chain, h.chainFrom = nil, 0
			h.foldOneSweep(&h.levels[0])
			vec.Axpby(got, 0.5, got, 0.5, cycleOf(h, b))
		}
		vec.Axpy(got, -1, want, got)
		if off := vec.Norm2(got) / vec.Norm2(want); !(off < max(1e3*scalar.Epsilon[T](), 1e-6*float64(fields-1))) {
			t.Errorf("%T, %d² points of %d fields, wind %v, fold %v: off by %g", T(0), side, fields, wind, fold, off)
		}
		h.Free()
	}
}

func TestAChainIsTheSameCycle(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		chainIsTheCycle[float64](t, dev, 5, 1, 0)
		chainIsTheCycle[float64](t, dev, devtest.Sized(90, 20), 1, 0)
		chainIsTheCycle[float32](t, dev, 41, 1, 2)
		chainIsTheCycle[complex128](t, dev, 41, 1, 0)
		chainIsTheCycle[complex64](t, dev, 30, 1, 0.5)
		chainIsTheCycle[float64](t, dev, 30, 2, 0)
	})
}
