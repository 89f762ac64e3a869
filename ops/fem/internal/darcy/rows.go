package darcy

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A row holds entries by rising column.
type row struct {
	columns []int32
	values  []float64
}

func (r *row) add(column int32, value float64) {
	i := len(r.columns)
	for i > 0 && r.columns[i-1] > column {
		i--
	}
	if i > 0 && r.columns[i-1] == column {
		r.values[i-1] += value
		return
	}
	r.columns, r.values = append(r.columns, 0), append(r.values, 0)
	for k := len(r.columns) - 1; k > i; k-- {
		r.columns[k], r.values[k] = r.columns[k-1], r.values[k-1]
	}
	r.columns[i], r.values[i] = column, value
}

// tie doubles the diagonal entry of row i and returns what it adds. That ties a pocket's pressure down, or the
// matrix would be singular.
func (r *row) tie(i int) (added float64) {
	for k, column := range r.columns {
		if int(column) == i {
			added = r.values[k]
		}
	}
	if added == 0 { // a single node between walls
		added = 1
	}
	r.add(int32(i), added)
	return added
}

// assemble returns the square matrix to whose empty rows fill adds, on all cores.
func assemble[T ops.Real](dev ops.Device, n int, fill func(i int, r *row)) *sparse.Matrix[T] {
	const grain = 1 << 11
	starts, runs := hostmem.Make[int64](n+1), make([]row, (n+grain-1)/grain)
	mesh.InRuns(n, grain, func(lo, hi int) {
		var r row
		run := row{make([]int32, 0, 7*(hi-lo)), make([]float64, 0, 7*(hi-lo))}
		for i := lo; i < hi; i++ {
			r = row{r.columns[:0], r.values[:0]}
			fill(i, &r)
			starts[i+1], run = int64(len(r.columns)),
				row{append(run.columns, r.columns...), append(run.values, r.values...)}
		}
		runs[lo/grain] = run
	})
	for i := range n {
		starts[i+1] += starts[i]
	}
	columns, values := hostmem.Undefined[int32](int(starts[n])), hostmem.Undefined[T](int(starts[n]))
	parallel.For(len(runs), 1, func(k, _ int) {
		first := int(starts[k*grain])
		copy(columns[first:], runs[k].columns)
		for j, v := range runs[k].values {
			values[first+j] = T(v)
		}
	})
	return newmat.Over(spmv.CSR[T]{Rows: n, Cols: n, RowPtr: device.Place(dev, starts),
		Col: device.Place(dev, columns), Val: device.Place(dev, values)})
}
