package custom

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A Grid says how many threads run a kernel: its fields Grid and Block have up
// to three extents each, and Shared is the bytes of dynamic shared memory.
type Grid = cuda.Shape

// Threads returns a grid of at least n threads, in blocks of 256. The kernel
// must check its index against n.
func Threads(n int) Grid { return cuda.Cover(n, 256) }

// Blocks returns a grid of so many blocks with so many threads each.
func Blocks(blocks, threads int) Grid { return cuda.Blocks(blocks, threads) }

// Func returns a kernel as a Go function of type F, which takes a [Grid] and the
// kernel's arguments. If F does not fit the kernel, the error says what would.
// The name of a template has its arguments, as in "axpy<float>".
func Func[F any](m *Module, name string) (f F, err error) {
	signature, err := m.signature(name)
	if err != nil {
		return f, fmt.Errorf("custom.Func: %w", err)
	}
	in := []reflect.Type{reflect.TypeFor[Grid]()}
	for _, p := range signature {
		in = append(in, p.goType)
	}
	if want := reflect.FuncOf(in, nil, false); reflect.TypeFor[F]().Kind() != reflect.Func || !want.AssignableTo(reflect.TypeFor[F]()) {
		return f, fmt.Errorf("custom.Func: %s is a %v, not a %v", name, want, reflect.TypeFor[F]())
	}
	return reflect.MakeFunc(reflect.TypeFor[F](), func(in []reflect.Value) []reflect.Value {
		args := make([]any, len(signature))
		for i := range args {
			args[i] = in[i+1].Interface()
		}
		m.Launch(name, in[0].Interface().(Grid), args...)
		return nil
	}).Interface().(F), nil
}

// Instance returns the name of a template's kernel for T, such as "axpy<float>".
func Instance[T ops.Scalar](template string) string { return scalar.Instance[T](template) }

// Launch queues a kernel, and panics unless the arguments have the types that
// [Func] would ask for. A nil vector is a null pointer.
func (m *Module) Launch(name string, grid Grid, args ...any) {
	passed, dev, err := m.arguments(name, args)
	if err != nil {
		panic(err)
	}
	k, err := m.kernel(dev, name)
	if err != nil {
		panic(err)
	}
	k.Launch(grid, passed...)
}

// arguments returns args as the kernel takes them, and the GPU that they are on.
func (m *Module) arguments(name string, args []any) (passed []any, dev ops.Device, err error) {
	signature, err := m.signature(name)
	if err != nil {
		return nil, nil, err
	}
	if len(args) != len(signature) {
		return nil, nil, fmt.Errorf("%s takes %d arguments after the grid, not %d", name, len(signature), len(args))
	}
	passed = make([]any, len(args))
	for i, p := range signature {
		if passed[i], err = p.pass(args[i], &dev); err != nil {
			return nil, nil, fmt.Errorf("%s: argument %d after the grid %w", name, i+1, err)
		}
	}
	if dev == nil {
		if dev, err = ops.Current(); err == nil && !dev.IsGPU() {
			err = fmt.Errorf("%s needs a GPU, but the device is the cpu", name)
		}
	}
	return passed, dev, err
}

// memory is an Array of any element type.
type memory interface {
	Device() ops.Device
	Freed() bool
}

// pass converts one argument. *dev is the device of the memory so far.
func (p parameter) pass(arg any, dev *ops.Device) (any, error) {
	switch {
	case arg == nil && p.stored == nil:
		return nil, nil
	case reflect.TypeOf(arg) != p.goType:
		return nil, fmt.Errorf("has type %T, but %v is needed", arg, p.goType)
	case p.stored == p.goType || p.stored == reflect.TypeFor[int64]():
		return arg, nil
	case p.stored != nil:
		n := arg.(int)
		if v := reflect.Zero(p.stored); v.CanInt() && v.OverflowInt(int64(n)) || v.CanUint() && n < 0 {
			return nil, fmt.Errorf("is %d, which does not fit the parameter's %v; declare that as long long", n, p.stored)
		}
		return reflect.ValueOf(n).Convert(p.stored).Interface(), nil
	}
	switch array := arrayOf(arg); {
	case array == nil || array.Device() == nil:
		return nil, nil
	case array.Freed():
		return nil, errors.New("has been freed")
	case !array.Device().IsGPU():
		return nil, errors.New("is on the cpu, but a CUDA kernel needs it on a GPU")
	case *dev != nil && *dev != array.Device():
		return nil, fmt.Errorf("is on %v, but an earlier one is on %v", array.Device(), *dev)
	default:
		*dev = array.Device()
		return array, nil
	}
}

func arrayOf(arg any) memory {
	switch v := arg.(type) {
	case *ops.Vector[float32]:
		return vectorArray(v)
	case *ops.Vector[float64]:
		return vectorArray(v)
	case *ops.Vector[complex64]:
		return vectorArray(v)
	case *ops.Vector[complex128]:
		return vectorArray(v)
	}
	return arg.(interface{ memory() memory }).memory()
}

func vectorArray[T ops.Scalar](v *ops.Vector[T]) memory {
	if v == nil {
		return nil
	}
	return device.Of(v)
}

// An instance is a kernel on a device.
type instance struct {
	dev  ops.Device
	name string
}

// kernel loads a kernel. Those that are not templates are loaded together, so
// that they share the source's variables.
func (m *Module) kernel(dev ops.Device, name string) (*cuda.Kernel, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.loaded[instance{dev, name}] == nil {
		names := []string{name}
		if slices.Contains(m.plain, name) {
			names = m.plain
		}
		loaded, err := device.Context(dev).Load(kernels.NewProgram(sourceName, m.source, names...))
		if err != nil {
			return nil, err
		}
		for i, k := range loaded {
			m.loaded[instance{dev, names[i]}] = k
		}
	}
	return m.loaded[instance{dev, name}], nil
}
