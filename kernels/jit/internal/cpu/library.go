package cpu

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/cpu"

	"github.com/gopherlab/gopherlab/internal/diskcache"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// ErrNoCompiler reports a machine on which no C can be compiled.
var ErrNoCompiler = errors.New("no C compiler")

var compiler = sync.OnceValue(func() []string {
	for _, name := range []string{os.Getenv("CC"), "gcc", "clang", "cc"} {
		if words := strings.Fields(name); len(words) > 0 {
			if _, err := exec.LookPath(words[0]); err == nil {
				return words
			}
		}
	}
	return nil
})

// Instructions are the options that choose the vector instructions: the widest that this CPU has.
var Instructions = func() []string {
	x := cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return nil
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512BW:
		return []string{"-mavx512f", "-mavx512dq", "-mavx512vl", "-mavx512bw", "-mfma", "-mbmi2"}
	}
	return []string{"-mavx2", "-mfma", "-mbmi2"}
}()

var options = strings.Fields(`-O2 -w -pipe -shared -fPIC -nostartfiles -fwrapv -ffp-contract=off -fno-math-errno
	-fno-strict-aliasing -fno-stack-protector -fno-asynchronous-unwind-tables -fno-tree-vectorize`)

// A Kernel is a program that has been compiled and loaded, until the process ends.
type Kernel struct{ run uintptr }

// Compile compiles the result of [Source], or takes it from the cache on disk.
func Compile(source string) (Kernel, error) {
	if compiler() == nil {
		return Kernel{}, ErrNoCompiler
	}
	const folder = "native"
	// The temporary folders of clusters often forbid running code, so the cache is tried first.
	dir, err := os.MkdirTemp(cmp.Or(diskcache.Folder(""), os.TempDir()), "kernel")
	if err != nil {
		dir, err = os.MkdirTemp("", "kernel")
	}
	if err != nil {
		return Kernel{}, err
	}
	defer os.RemoveAll(dir)
	path, text := filepath.Join(dir, "kernel.so"), lanesHeader+pairsHeader+mathHeader+source
	command := exec.Command(compiler()[0], compiler()[1:]...)
	command.Args = append(append(command.Args, options...), Instructions...)
	library, err := diskcache.Get(folder, fmt.Append(nil, runtime.GOARCH, command.Args, text), func() ([]byte, error) {
		command.Args, command.Stdin = append(command.Args, "-o", path, "-x", "c", "-", "-lm"), strings.NewReader(text)
		if output, err := command.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s cannot compile the kernel: %w\n%s", command.Args[0], err, output)
		}
		return os.ReadFile(path)
	})
	if err == nil {
		err = os.WriteFile(path, library, 0o700)
	}
	if err != nil {
		return Kernel{}, err
	}
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return Kernel{}, err
	}
	run, err := purego.Dlsym(handle, "run")
	return Kernel{run}, err
}

// A Launch is what all calls of one run of a kernel share.
type Launch struct {
	Size       [3]int
	Piece      int   // the points that share their strands, in a reduction
	Epoch      int64 // the kernel stops once the interrupts differ from this
	Interrupts *int64
	Partials   *uint64 // the strands of each result of each piece
}

// Run computes the points [lo, hi), which begin at a piece, up to the first fault.
func (k Kernel) Run(inputs []byte, l *Launch, lo, hi int, fault *ir.Fault) {
	_, _, _ = purego.SyscallN(k.run, uintptr(unsafe.Pointer(unsafe.SliceData(inputs))), uintptr(unsafe.Pointer(l)),
		uintptr(lo), uintptr(hi), uintptr(unsafe.Pointer(fault)))
}
