package coarsen

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// TwoSweeps returns the matrix that takes b to the x of two Jacobi sweeps from zero, with the
// weights times first and then times second. It has the pattern of a, which includes the diagonal.
func TwoSweeps[T scalar.Type](a spmv.CSR[T], weights device.Array[T], first, second float64) spmv.CSR[T] {
	m := a.To(a.Device())
	sum, product := scalar.Narrow[T](complex(first+second, 0)), scalar.Narrow[T](complex(first*second, 0))
	each.Range(a.Device(), a.Val.Len(), 1<<14, translated4(func(lo, hi int) {
		rows, w := m.Data(), weights.Data()
		for k := lo; k < hi; k++ {
			i, j := spmv.RowOf(rows.RowPtr, int64(k)), int(rows.Col[k])
			v := -product * (w[i] * rows.Val[k])
			if i == j {
				v += sum
			}
			rows.Val[k] = v * w[j]
		}
	}, (*T)(nil), &m, &weights, &product, &sum))
	return m
}
