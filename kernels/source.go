package kernels

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/cuda"
)

//go:embed *.cuh */*.cu*
var sources embed.FS

// Files returns the paths of all CUDA files, relative to this package's folder.
func Files() []string {
	top, _ := fs.Glob(sources, "*.cu*")
	below, _ := fs.Glob(sources, "*/*.cu*")
	return append(top, below...)
}

// Source returns the text of one of [Files].
func Source(file string) string {
	text, err := sources.ReadFile(file)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// NewProgram returns a program that can include every header (.cuh) of
// [Files] by that path.
func NewProgram(name, source string, kernels ...string) cuda.Program {
	return cuda.Program{Name: name, Source: source, Headers: headers(), Kernels: kernels}
}

var headers = sync.OnceValue(func() (all []cuda.Header) {
	for _, file := range Files() {
		if path.Ext(file) == ".cuh" {
			all = append(all, cuda.Header{Name: file, Source: Source(file)})
		}
	}
	return all
})

type kernelKey struct{ file, generated, name string }

// Kernel returns a kernel of one of [Files] on the GPU d, given an expression
// that names it, such as "axpy<double>". Each is compiled on first use.
func (d *Device) Kernel(file, name string) *cuda.Kernel {
	return d.load(kernelKey{file: file, name: name})
}

// Generated is [Device.Kernel] for source that was put together at run time.
func (d *Device) Generated(source, name string) *cuda.Kernel {
	return d.load(kernelKey{file: "generated.cu", generated: source, name: name})
}

// Prepare starts to compile kernels of a file as one program, beside any others
// that are being prepared, so that [Device.Kernel] will not wait for them one by
// one. It returns at once, and does nothing on the CPU.
func (d *Device) Prepare(file string, names ...string) {
	missing := func(name string) bool {
		_, started := d.kernels.Load(kernelKey{file: file, name: name})
		return !started
	}
	if d.IsGPU() && slices.ContainsFunc(names, missing) {
		compile := d.enter(file, "", names...)
		go func() { _, _ = compile() }() // Kernel meets any error again
	}
}

func (d *Device) load(key kernelKey) *cuda.Kernel {
	for {
		if get, ok := d.kernels.Load(key); ok {
			kernel, err := get.(func() (*cuda.Kernel, error))()
			if err != nil {
				d.kernels.Delete(key) // the cause may pass, as a full GPU does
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
			source = Source(file)
		}
		return d.gpu.Load(NewProgram(file, source, names...))
	})
	for k, name := range names {
		d.kernels.LoadOrStore(kernelKey{file, generated, name}, func() (*cuda.Kernel, error) {
			loaded, err := compile()
			if err != nil {
				return nil, err
			}
			return loaded[k], nil
		})
	}
	return compile
}
