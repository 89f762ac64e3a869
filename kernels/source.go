package kernels

import (
	"embed"
	"io/fs"
	"path"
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

func (d *Device) load(key kernelKey) *cuda.Kernel {
	once, ok := d.kernels.Load(key)
	if !ok {
		once, _ = d.kernels.LoadOrStore(key, sync.OnceValues(func() ([]*cuda.Kernel, error) {
			source := key.generated
			if source == "" {
				source = Source(key.file)
			}
			return d.gpu.Load(NewProgram(key.file, source, key.name))
		}))
	}
	loaded, err := once.(func() ([]*cuda.Kernel, error))()
	if err != nil {
		d.kernels.Delete(key) // the cause may pass, as a full GPU does
		panic(err)
	}
	return loaded[0]
}
