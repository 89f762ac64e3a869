package trisolve

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
)

// With a level for each task, a GPU's list of tasks can be made and worked through on the CPU.
func TestTasksAreTheSweeps(t *testing.T) {
	const n = 50
	rows := matrixtest.Random(rand.New(rand.NewPCG(1, 1)), n, n, func(i int) int { return i % 7 })
	r, want := make([]complex128, n), device.Make[complex128](device.CPU, n)
	for i := range rows {
		rows[i][i], r[i] = 9, complex(float64(i), 1)
	}
	a := matrixtest.Place[complex128](device.CPU, rows, n)
	f := newSweeps(a)
	f.Solve(want, device.Wrap(r))

	level, starts := make([]uint32, 2*n), make([]int64, 2*n)
	for task := range level {
		level[task], starts[task] = uint32(task), int64(task)
	}
	l := emptyTasks(a)
	l.arrange(a, device.Wrap(f.inverse), device.Wrap(level), device.Zeros[uint32](device.CPU, 2*n), device.Wrap(starts))
	results := make([]complex128, 2*n)
	for task, row := range l.row.Data() {
		if task < n {
			results[task] = l.scale.At(task) * r[row]
		}
		for k := l.ptr.At(task); k < l.ptr.At(task+1); k++ {
			results[task] -= l.val.Data()[k] * results[l.from.Data()[k]]
		}
		if task >= n && cmplx.Abs(results[task]-want.At(int(row))) > 1e-13 {
			t.Errorf("row %d is %v, want %v", row, results[task], want.At(int(row)))
		}
	}
}
