// Package custom runs your own CUDA C++ kernels on vectors.
//
//	m, err := custom.Compile(`
//		__global__ void square(int n, double* x) {
//			int i = blockIdx.x * blockDim.x + threadIdx.x;
//			if (i < n) x[i] *= x[i];
//		}`)
//	square, err := custom.Func[func(custom.Grid, int, *ops.Vector[float64])](m, "square")
//	square(custom.Threads(x.Len()), x.Len(), x)
//
// The source is C++17 without the standard library, and can include the
// library's headers, such as "scalar.cuh" and "philox/philox.cuh". A kernel
// runs on the GPU that holds its vectors, in order with all other work there.
// In a notebook, a %%cuda cell does all this.
package custom

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/kernels"
)

// sourceName is what the compiler calls the user's source.
const sourceName = "source.cu"

// A Module is CUDA source that has compiled.
type Module struct {
	source    string
	compiler  *cuda.Compiler
	arch      int
	functions []function
	plain     []string // the names of the functions that are not templates
	warnings  []Message

	mu         sync.Mutex
	signatures map[string][]parameter
	loaded     map[instance]*cuda.Kernel
}

// Compile compiles source for this machine's GPU, without starting the GPU. The
// error wraps [cuda.ErrNoGPU] if there is none, and is an [Error] if the source
// is at fault.
func Compile(source string) (*Module, error) {
	gpu, err := cuda.Describe(0)
	if err != nil {
		return nil, fmt.Errorf("CUDA kernels cannot run here: %w", err)
	}
	return CompileFor(gpu.Arch, source)
}

// CompileFor is [Compile] for a compute capability, such as 90 for an H100. It
// needs NVRTC but no GPU, so source can be checked anywhere.
func CompileFor(arch int, source string) (*Module, error) {
	source = strings.TrimPrefix(source, "\ufeff") // as some editors save a file
	if before, _, found := strings.Cut(source, "\x00"); found {
		return nil, Error{{Line: 1 + strings.Count(before, "\n"), Text: "the source has a NUL character"}}
	}
	compiler, err := cuda.FindCompiler(arch)
	if err != nil {
		return nil, err
	}
	m := &Module{source: source, compiler: compiler, arch: arch, functions: findFunctions(source),
		signatures: map[string][]parameter{}, loaded: map[instance]*cuda.Kernel{}}
	m.warnings, err = m.inspectPlain()
	if _, refused := errors.AsType[Error](err); refused {
		if err = m.dropInactive(); err == nil {
			m.warnings, err = m.inspectPlain()
		}
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Module) inspectPlain() (warnings []Message, err error) {
	m.plain = nil
	for _, f := range m.functions {
		if !f.template {
			m.plain = append(m.plain, f.name)
		}
	}
	return m.inspect(m.plain...)
}

// dropInactive returns the errors of the source itself, or else forgets the
// functions that the preprocessor leaves out.
func (m *Module) dropInactive() error {
	if _, err := m.inspect(); err != nil {
		return err
	}
	var active []function
	for _, f := range m.functions {
		_, err := m.compile(m.source + "\nnamespace gopherlab { using ::" + f.name + "; }\n")
		if err != nil {
			continue
		}
		if active = append(active, f); !f.template {
			if _, err := m.inspect(f.name); err != nil {
				return f.problem("is overloaded or has no definition; give each kernel a name of its own")
			}
		}
	}
	m.functions = active
	return nil
}

func (m *Module) compile(source string, names ...string) (*cuda.Binary, error) {
	binary, err := m.compiler.Compile(kernels.NewProgram(sourceName, source, names...), m.arch)
	if refusal, ok := errors.AsType[*cuda.CompileError](err); ok {
		return nil, newError(refusal.Log)
	}
	return binary, err
}

// Warnings returns what the compiler had to say about the source.
func (m *Module) Warnings() []Message { return slices.Clone(m.warnings) }

var modules sync.Map // source to *Module

// MustCompile is [Compile], but panics with the error, and compiles each source
// only once.
func MustCompile(source string) *Module {
	m, ok := modules.Load(source)
	if !ok {
		compiled, err := Compile(source)
		if err != nil {
			panic(err)
		}
		m, _ = modules.LoadOrStore(source, compiled)
	}
	return m.(*Module)
}
