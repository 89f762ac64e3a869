package trisolve

import (
	"runtime"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

const threads = 128

// levelsInFlight is how many levels have threads at a time. Those ahead load their
// terms while they wait, but too many of them would crowd the cache with polls.
const levelsInFlight = 8

// levelled is the factors on a GPU as one list of tasks: the rows of the lower
// triangle and then those of the upper one, each sorted into levels whose rows
// depend only on earlier levels. The order within a level does not affect any sum.
type levelled[T scalar.Type] struct {
	width   int // of the mean level
	row     device.Array[int32]
	scale   device.Array[T]
	ptr     device.Array[int64]
	from    device.Array[uint32]
	val     device.Array[T]
	results device.Array[T]
}

func newLevelled[T scalar.Type](a spmv.CSR[T]) *levelled[T] {
	dev, tasks := a.Device(), 2*a.Rows
	inverse, level, place := device.Zeros[T](dev, a.Rows), device.Zeros[uint32](dev, tasks),
		device.Make[uint32](dev, tasks)
	starts, levels := device.Zeros[int64](dev, tasks+1), device.Zeros[uint32](dev, 1)
	scales, ownLevel := device.Make[T](dev, a.Rows), device.Make[uint32](dev, tasks)
	defer device.FreeAll(inverse, level, place, starts, levels, scales, ownLevel)
	l := emptyTasks(a)
	inOrder(kernel[T](dev, "analyse"), tasks, a.Argument(), cancelled[T](), inverse, level, scales, ownLevel,
		place, starts, levels)
	spalg.Offsets(starts)
	l.arrange(a, scales, ownLevel, place, starts)
	l.width = tasks / max(int(levels.At(0)), 1)
	runtime.KeepAlive(a)
	return l
}

func emptyTasks[T scalar.Type](a spmv.CSR[T]) *levelled[T] {
	dev, tasks, terms := a.Device(), 2*a.Rows, a.Val.Len()
	return &levelled[T]{
		row: device.Make[int32](dev, tasks), scale: device.Make[T](dev, a.Rows), ptr: device.Make[int64](dev, tasks+1),
		from: device.Make[uint32](dev, terms), val: device.Make[T](dev, terms), results: device.Make[T](dev, tasks),
	}
}

// A half is the entries [lo, hi) of a row that lie on one side of the diagonal.
type half struct {
	lower     bool
	row, last int
	lo, hi    int64
}

// halfOf returns that of a task before they are sorted: task i has the lower half of row i, and 2n − 1 − i the upper.
func halfOf(rowPtr []int64, col []int32, task int) half {
	n := len(rowPtr) - 1
	h := half{lower: task < n, last: 2*n - 1}
	h.row = h.taskOf(task)
	h.lo, h.hi = rowPtr[h.row], rowPtr[h.row+1]
	if diagonal := spmv.FirstAtLeast(col, h.lo, h.hi, int32(h.row)); h.lower {
		h.hi = diagonal
	} else {
		h.lo = diagonal + 1
	}
	return h
}

// taskOf returns the task for the same half of another row, and is its own inverse.
func (h half) taskOf(row int) int {
	if h.lower {
		return row
	}
	return h.last - row
}

// arrange writes the tasks out level by level, and turns each one's rank in its level into its place among all.
// An upper half has one more term, since it starts from the result of the lower one.
func (l *levelled[T]) arrange(a spmv.CSR[T], scales device.Array[T], level, places device.Array[uint32],
	starts device.Array[int64]) {
	each.Range(a.Device(), 2*a.Rows, 1<<13, translated1(func(lo, hi int) {
		for task := lo; task < hi; task++ {
			h, place := halfOf(a.RowPtr.Data(), a.Col.Data(), task), &places.Data()[task]
			if *place += uint32(starts.Data()[level.Data()[task]]); !h.lower {
				h.hi++
			}
			l.ptr.Data()[*place] = h.hi - h.lo
		}
	}, &a, &places, &starts, &level, &l))
	spalg.Offsets(l.ptr)
	each.Range(a.Device(), 2*a.Rows, 1<<13, translated2(func(lo, hi int) {
		rows, place, from, val := a.Data(), places.Data(), l.from.Data(), l.val.Data()
		for task := lo; task < hi; task++ {
			h := halfOf(rows.RowPtr, rows.Col, task)
			at, scale := l.ptr.Data()[place[task]], scales.Data()[h.row]
			if l.row.Data()[place[task]] = int32(h.row); h.lower {
				l.scale.Data()[place[task]] = scale
			} else {
				from[at], val[at], at = place[h.row], -1, at+1
			}
			for k := h.lo; k < h.hi; k, at = k+1, at+1 {
				from[at], val[at] = place[h.taskOf(int(rows.Col[k]))], scale*rows.Val[k]
			}
		}
	}, (*T)(nil), &a, &places, &l, &scales))
}

func kernel[T scalar.Type](dev *device.Device, name string) *cuda.Kernel {
	return device.Kernel(dev, "trisolve/levels.cu", scalar.Instance[T](name))
}

// inOrder launches a kernel whose threads wait for each other, on at most so many.
func inOrder(k *cuda.Kernel, width int, args ...any) {
	shape := cuda.Cover(min(width, threads*k.Resident(threads, 0)), threads)
	shape.Cooperative = true
	k.Launch(shape, args...)
}

// argument returns the Tasks of levels.cu.
func (l *levelled[T]) argument() [5]uintptr {
	c := device.Context(l.row.Device())
	return [5]uintptr{l.row.DeviceAddr(c), l.scale.DeviceAddr(c), l.ptr.DeviceAddr(c), l.from.DeviceAddr(c),
		l.val.DeviceAddr(c)}
}

func (l *levelled[T]) Solve(z, r device.Array[T]) {
	l.results.Clear()
	inOrder(kernel[T](z.Device(), "solve"), levelsInFlight*l.width, l.argument(), z.Len(), l.results, z, r)
	runtime.KeepAlive(l)
}

func (l *levelled[T]) Free() { device.FreeAll(l.row, l.scale, l.ptr, l.from, l.val, l.results) }
