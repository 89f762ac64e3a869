package trisolve

import (
	"runtime"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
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
	inverse, level, place := device.Zeros[T](dev, a.Rows), device.Zeros[uint32](dev, tasks), device.Make[uint32](dev, tasks)
	starts, levels := device.Zeros[int64](dev, tasks+1), device.Zeros[uint32](dev, 1)
	defer device.FreeAll(inverse, level, place, starts, levels)
	l := &levelled[T]{
		row: device.Make[int32](dev, tasks), scale: device.Make[T](dev, a.Rows), ptr: device.Make[int64](dev, tasks+1),
		from: device.Make[uint32](dev, a.Val.Len()), val: device.Make[T](dev, a.Val.Len()), results: device.Make[T](dev, tasks),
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
	return [5]uintptr{l.row.DeviceAddr(c), l.scale.DeviceAddr(c), l.ptr.DeviceAddr(c), l.from.DeviceAddr(c), l.val.DeviceAddr(c)}
}

func (l *levelled[T]) Solve(z, r device.Array[T]) {
	l.results.Clear()
	inOrder(kernel[T](z.Device(), "solve"), levelsInFlight*l.width, l.argument(), z.Len(), l.results, z, r)
	runtime.KeepAlive(l)
}

func (l *levelled[T]) Free() { device.FreeAll(l.row, l.scale, l.ptr, l.from, l.val, l.results) }
