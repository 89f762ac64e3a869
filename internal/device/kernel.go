package device

import (
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/kernels"
)

type kernelKey struct {
	dev                   *Device
	file, generated, name string
}

// entered has a func() (*cuda.Kernel, error) for each kernelKey.
var entered sync.Map

// Kernel returns a kernel of one of [kernels.Files] on the GPU d, given an expression
// that names it, such as "axpy<double>". Each is compiled on first use.
func Kernel(d *Device, file, name string) *cuda.Kernel {
	return d.load(kernelKey{dev: d, file: file, name: name})
}

// Generated is [Kernel] for source that was put together at run time.
func Generated(d *Device, source, name string) *cuda.Kernel {
	return d.load(kernelKey{dev: d, file: "generated.cu", generated: source, name: name})
}

// Prepare starts to compile kernels of a file as one program, beside any others
// that are being prepared, so that [Kernel] will not wait for them one by
// one. It returns at once, and does nothing on the CPU.
func Prepare(d *Device, file string, names ...string) {
	missing := func(name string) bool {
		_, started := entered.Load(kernelKey{dev: d, file: file, name: name})
		return !started
	}
	if d.IsGPU() && slices.ContainsFunc(names, missing) {
		compile := d.enter(file, "", names...)
		go func() { _, _ = compile() }() // Kernel meets any error again
	}
}

func (d *Device) load(key kernelKey) *cuda.Kernel {
	for {
		if get, ok := entered.Load(key); ok {
			kernel, err := get.(func() (*cuda.Kernel, error))()
			if err != nil {
				entered.Delete(key) // the cause may pass, as a full GPU does
				panic(err)
			}
			return kernel
		}
		d.enter(key.file, key.generated, key.name)
	}
}

// enter makes one program the source of those of its kernels that have none yet.
// It is compiled when one of them is first needed, or by the function returned.
func (d *Device) enter(file, generated string, names ...string) func() ([]*cuda.Kernel, error) {
	compile := sync.OnceValues(func() ([]*cuda.Kernel, error) {
		source := generated
		if source == "" {
			source = kernels.Source(file)
		}
		return d.gpu.Load(kernels.NewProgram(file, source, names...))
	})
	for k, name := range names {
		entered.LoadOrStore(kernelKey{d, file, generated, name}, func() (*cuda.Kernel, error) {
			loaded, err := compile()
			if err != nil {
				return nil, err
			}
			return loaded[k], nil
		})
	}
	return compile
}
