package trisolve

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
)

// levelled is both triangles on a GPU as one list of tasks: the rows of the
// lower one and then those of the upper one, each sorted into levels whose rows
// depend only on earlier levels.
type levelled[T kernels.Scalar] struct {
	grid   kernels.Grid
	width  int                  // of a typical level
	starts kernels.Array[int64] // of the levels among the tasks
	rows   kernels.Array[int32] // of the tasks
	ptr    kernels.Array[int64]
	col    kernels.Array[int32]
	val    kernels.Array[T]
}

func newLevelled[T kernels.Scalar](dev *kernels.Device, lower, upper triangle[T]) *levelled[T] {
	n := len(lower.ptr) - 1
	forward, starts := lower.order(func(k int) int { return k })
	backward, later := upper.order(func(k int) int { return n - 1 - k })
	for _, start := range later[1:] {
		starts = append(starts, int64(n)+start)
	}
	first, second := lower.permuted(forward), upper.permuted(backward)
	for _, end := range second.ptr[1:] {
		first.ptr = append(first.ptr, int64(len(first.col))+end)
	}
	return &levelled[T]{
		width:  4 * n / max(len(starts)-1, 1),
		starts: kernels.Upload(dev, starts),
		rows:   uploadBoth(dev, forward, backward),
		ptr:    kernels.Upload(dev, first.ptr),
		col:    uploadBoth(dev, first.col, second.col),
		val:    uploadBoth(dev, first.val, second.val),
	}
}

func uploadBoth[E any](dev *kernels.Device, first, second []E) kernels.Array[E] {
	a := kernels.Make[E](dev, len(first)+len(second))
	a.Slice(0, len(first)).Write(first)
	a.Slice(len(first), a.Len()).Write(second)
	return a
}

// order returns the rows sorted by level, and where each level starts and the
// last one ends. Each row depends only on those that visit gives before it.
func (t triangle[T]) order(visit func(k int) (row int)) (rows []int32, starts []int64) {
	level := make([]int32, len(t.ptr)-1)
	starts = []int64{0}
	for k := range level {
		i := visit(k)
		for _, j := range t.col[t.ptr[i]:t.ptr[i+1]] {
			level[i] = max(level[i], level[j]+1)
		}
		if int(level[i])+1 == len(starts) {
			starts = append(starts, 0)
		}
		starts[level[i]+1]++
	}
	for l := range starts[1:] {
		starts[l+1] += starts[l]
	}
	rows, next := make([]int32, len(level)), slices.Clone(starts)
	for i, l := range level {
		rows[next[l]] = int32(i)
		next[l]++
	}
	return rows, starts
}

func (t triangle[T]) permuted(rows []int32) triangle[T] {
	ptr := make([]int64, len(rows)+1)
	for k, i := range rows {
		ptr[k+1] = ptr[k] + t.ptr[i+1] - t.ptr[i]
	}
	return t.pick(ptr, func(k int) (int64, T) { return t.ptr[rows[k]], 1 })
}

func (l *levelled[T]) solve(z, r, inverse kernels.Array[T]) {
	dev, levels := z.Device(), l.starts.Len()-1
	kernel := dev.Kernel("trisolve/levels.cu", "solveLevels<"+kernels.CName[T]()+">")
	l.grid.Launch(dev, kernel, l.width, levels, z, r, inverse, z.Len(), levels, l.starts, l.rows, l.ptr, l.col, l.val)
}

func (l *levelled[T]) free() {
	l.grid.Free()
	l.starts.Free()
	l.rows.Free()
	l.ptr.Free()
	l.col.Free()
	l.val.Free()
}
