package trisolve

import (
	"runtime"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

const threads = 128

// levelsInFlight is how many levels have threads at a time. Those ahead load their
// terms while they wait, but too many of them would crowd the cache with polls.
const levelsInFlight = 8

// levelled is the factors on a GPU as one list of tasks: the rows of the lower
// triangle and then those of the upper one, each sorted into levels whose rows
// depend only on earlier levels. The order within a level does not affect any sum.
type levelled[T kernels.Scalar] struct {
	width   int // of the mean level
	row     kernels.Array[int32]
	scale   kernels.Array[T]
	ptr     kernels.Array[int64]
	from    kernels.Array[uint32]
	val     kernels.Array[T]
	results kernels.Array[T]
}

func newLevelled[T kernels.Scalar](a spmv.CSR[T]) *levelled[T] {
	dev, tasks := a.Device(), 2*a.Rows
	inverse, level, place := kernels.Zeros[T](dev, a.Rows), kernels.Zeros[uint32](dev, tasks), kernels.Make[uint32](dev, tasks)
	starts, levels := kernels.Zeros[int64](dev, tasks+1), kernels.Zeros[uint32](dev, 1)
	defer kernels.FreeAll(inverse, level, place, starts, levels)
	l := &levelled[T]{
		row: kernels.Make[int32](dev, tasks), scale: kernels.Make[T](dev, a.Rows), ptr: kernels.Make[int64](dev, tasks+1),
		from: kernels.Make[uint32](dev, a.Val.Len()), val: kernels.Make[T](dev, a.Val.Len()), results: kernels.Make[T](dev, tasks),
	}
	inOrder(kernel[T](dev, "analyse"), tasks, a.Argument(), cancelled[T](), inverse, level, place, starts, levels)
	spalg.Offsets(starts)
	kernel[T](dev, "place").Launch(cuda.Cover(tasks, threads), a.Argument(), level, starts, place, l.ptr)
	spalg.Offsets(l.ptr)
	kernel[T](dev, "fill").Launch(cuda.Cover(tasks, threads), a.Argument(), inverse, place, l.argument())
	l.width = tasks / max(int(levels.At(0)), 1)
	runtime.KeepAlive(a)
	return l
}

func kernel[T kernels.Scalar](dev *kernels.Device, name string) *cuda.Kernel {
	return dev.Kernel("trisolve/levels.cu", kernels.Instance[T](name))
}

// inOrder launches a kernel whose threads wait for each other, on at most so many.
func inOrder(k *cuda.Kernel, width int, args ...any) {
	shape := cuda.Cover(min(width, threads*k.Resident(threads, 0)), threads)
	shape.Cooperative = true
	k.Launch(shape, args...)
}

// argument returns the Tasks of levels.cu.
func (l *levelled[T]) argument() [5]uintptr {
	c := l.row.Device().Context()
	return [5]uintptr{l.row.DeviceAddr(c), l.scale.DeviceAddr(c), l.ptr.DeviceAddr(c), l.from.DeviceAddr(c), l.val.DeviceAddr(c)}
}

func (l *levelled[T]) Solve(z, r kernels.Array[T]) {
	l.results.Clear()
	inOrder(kernel[T](z.Device(), "solve"), levelsInFlight*l.width, l.argument(), z.Len(), l.results, z, r)
	runtime.KeepAlive(l)
}

func (l *levelled[T]) Free() { kernels.FreeAll(l.row, l.scale, l.ptr, l.from, l.val, l.results) }
