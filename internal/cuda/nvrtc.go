package cuda

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Compiler is a loaded NVRTC.
type Compiler struct {
	Path    string
	Version Version
	archs   []int32

	create, destroy, compile, addName, loweredName entry
	logSize, log, cubinSize, cubin                 entry
}

// A Program is CUDA C++17 source and what is wanted from it.
type Program struct {
	Name    string   // of the source, in messages
	Source  string   // the main file
	Headers []Header // what it can include
	Kernels []string // expressions that name __global__ functions, such as "axpy<double>"
	Options []string // further NVRTC options
}

// A Header is a file that a program can include.
type Header struct{ Name, Source string }

// A Binary is a compiled program.
type Binary struct {
	Cubin   []byte
	Symbols []string // of the program's kernels
	Log     string   // the compiler's warnings
}

// A CompileError is source that NVRTC refused.
type CompileError struct{ Name, Log string }

// Error returns the compiler's messages.
func (e *CompileError) Error() string {
	return fmt.Sprintf("cuda: %s does not compile:\n%s", e.Name, e.Log)
}

func loadCompiler(path string) (*Compiler, error) {
	lib, err := purego.Dlopen(path, purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	c := &Compiler{Path: path}
	var version, archCount, archs entry
	for name, e := range map[string]*entry{
		"Version": &version, "GetNumSupportedArchs": &archCount, "GetSupportedArchs": &archs,
		"CreateProgram": &c.create, "DestroyProgram": &c.destroy, "CompileProgram": &c.compile,
		"AddNameExpression": &c.addName, "GetLoweredName": &c.loweredName,
		"GetProgramLogSize": &c.logSize, "GetProgramLog": &c.log, "GetCUBINSize": &c.cubinSize, "GetCUBIN": &c.cubin,
	} {
		e.name = "nvrtc" + name
		if err := bind(lib, e); err != nil {
			return nil, err
		}
	}
	var major, minor, count int32
	version.call(uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
	c.Version = Version{int(major), int(minor)}
	archCount.call(uintptr(unsafe.Pointer(&count)))
	c.archs = make([]int32, count)
	archs.call(uintptr(unsafe.Pointer(unsafe.SliceData(c.archs))))
	return c, nil
}

func (p Program) options(arch int) []string {
	return slices.Concat([]string{fmt.Sprintf("-arch=sm_%d", arch), "-std=c++17", "-default-device"}, p.Options)
}

// Compile compiles a program for GPUs of an architecture, such as 90. It needs
// no GPU.
func (c *Compiler) Compile(p Program, arch int) (*Binary, error) {
	var names, sources, options []*byte
	for _, h := range p.Headers {
		names, sources = append(names, cString(h.Name)), append(sources, cString(h.Source))
	}
	for _, o := range p.options(arch) {
		options = append(options, cString(o))
	}
	var program uintptr
	if status := c.create.call(uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(cString(p.Source))), uintptr(unsafe.Pointer(cString(p.Name))),
		uintptr(len(names)), uintptr(unsafe.Pointer(unsafe.SliceData(sources))), uintptr(unsafe.Pointer(unsafe.SliceData(names)))); status != 0 {
		return nil, &CompileError{p.Name, fmt.Sprintf("NVRTC does not accept it (error %d)", status)}
	}
	defer func() { c.destroy.call(uintptr(unsafe.Pointer(&program))) }()
	for _, name := range p.Kernels {
		c.addName.call(program, uintptr(unsafe.Pointer(cString(name))))
	}
	takeBack := lendSignals()
	status := c.compile.call(program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0])))
	takeBack()
	log := strings.TrimRight(string(fetch(program, &c.logSize, &c.log)), "\x00\n")
	if status != 0 {
		return nil, &CompileError{p.Name, log}
	}
	b := &Binary{Cubin: fetch(program, &c.cubinSize, &c.cubin), Log: log}
	for _, name := range p.Kernels {
		var symbol *byte
		c.loweredName.call(program, uintptr(unsafe.Pointer(cString(name))), uintptr(unsafe.Pointer(&symbol)))
		b.Symbols = append(b.Symbols, goString(symbol))
	}
	return b, nil
}

// fetch returns an output of a program, given NVRTC's pair of functions for it.
func fetch(program uintptr, size, get *entry) []byte {
	var n uintptr
	size.call(program, uintptr(unsafe.Pointer(&n)))
	out := make([]byte, n+1)
	get.call(program, uintptr(unsafe.Pointer(&out[0])))
	return out[:n]
}
