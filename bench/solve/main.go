// Command solve times the iterations of Jacobi-preconditioned solves beside the
// peers: cuSPARSE + cuBLAS, CuPy and JAX on a GPU, SciPy and PETSc on the CPU.
// Our time is that of a whole call, with its norms, history and final check,
// over its iterations. The one-off conversion from CSR is given apart.
package main

import (
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/newvec"

	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
)

//go:embed peers.py
var peersScript string

var (
	only      = flag.String("only", "", "run the rows whose name matches this regular expression")
	withPeers = flag.Bool("peers", true, "time the peers that are written in Python")
)

// A job is a row of the table. Its exported fields go to the peers.
type job struct {
	Method, Type, Dir string
	Iterations        int

	matrix string
	make   func() *problem
	target float64 // against the fastest peer; 0 for none

	storage                string
	ours, oneCore, convert float64
	product, vendorProduct float64
	peers                  []float64
}

func (j *job) name() string { return fmt.Sprintf("%s, %s, %s", j.Method, j.Type, j.matrix) }

func jobs(gpu bool) (all []*job) {
	sides, bits, graph := []int{32, 64, 100, 128, 256}, 7, 2_000_000
	targets := map[int][2]float64{32: {6, 4}, 64: {6, 4}, 128: {3, 2}, 256: {2.5, 2}}
	irregular := 1.5
	if !gpu {
		sides, bits, graph, targets, irregular = []int{32, 100}, 6, 250_000, map[int][2]float64{100: {2, 0}}, 0
	}
	add := func(method, kind string, iterations int, matrix string, target float64, make func() *problem) {
		all = append(all, &job{Method: method, Type: kind, Iterations: iterations, matrix: matrix, target: target, make: make})
	}
	for _, side := range sides {
		name, symmetric := fmt.Sprintf("7-point %d³", side), sync.OnceValue(func() *problem { return sevenPoint(side, 0) })
		add("CG", "float64", 200, name, targets[side][0], symmetric)
		add("CG", "float32", 100, name, targets[side][1], symmetric)
		add("BiCGStab", "float64", 100, name+" with convection", targets[side][1], func() *problem { return sevenPoint(side, 0.1) })
	}
	add("CG", "float64", 100, fmt.Sprintf("27-point %d³", 1<<bits), irregular, func() *problem { return boxStencil(1 << bits) })
	add("CG", "float64", 100, fmt.Sprintf("unstructured, %d rows", 1<<(3*bits)), irregular, func() *problem { return cloud(bits) })
	add("CG", "float64", 50, fmt.Sprintf("power law, %d rows", graph), irregular, func() *problem { return hubs(graph) })
	pattern := bench.Must(regexp.Compile(*only))
	return slices.DeleteFunc(all, func(j *job) bool { return !pattern.MatchString(j.name()) })
}

func main() {
	flag.Parse()
	dev := bench.Start("Krylov solvers")
	all, peers, scripts := jobs(dev.IsGPU()), []string{}, []string{"SciPy", "PETSc"}
	var libraries *vendor
	if dev.IsGPU() {
		fmt.Printf("Copy bandwidth: %.0f GB/s\n", bench.CopyBandwidth(dev)/1e9)
		scripts = []string{"CuPy", "JAX"}
		if libraries = openVendor(dev); libraries != nil {
			peers = append(peers, "cuSPARSE + cuBLAS")
		}
	}
	dir := bench.Must(os.MkdirTemp("", "gopherlab-bench"))
	defer os.RemoveAll(dir)
	for _, j := range all {
		p := j.make()
		if j.make = nil; j.Type == "float32" {
			measure[float32](dev, libraries, j, p)
		} else {
			measure[float64](dev, libraries, j, p)
		}
		if *withPeers {
			j.Dir = filepath.Join(dir, j.matrix)
			p.save(j.Dir)
		}
	}
	if dev.IsGPU() {
		device.Context(dev).Trim()
	}
	for _, peer := range scripts {
		var times []float64
		if *withPeers && bench.Python(peer, peersScript, &times, peer, string(bench.Must(json.Marshal(all)))) {
			peers = append(peers, peer)
			for k, j := range all {
				j.peers = append(j.peers, times[k])
			}
		}
	}
	report(dev, all, peers)
}

func (p *problem) save(dir string) {
	if os.Mkdir(dir, 0o700) != nil {
		return // another job has saved it
	}
	for name, data := range map[string][]byte{
		"ptr": hostmem.Cast[byte](p.ptr), "col": hostmem.Cast[byte](p.col), "val": hostmem.Cast[byte](p.val), "b": hostmem.Cast[byte](p.b),
	} {
		bench.Check(os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
}

func convert[To, From int32 | int64 | ops.Real](dev ops.Device, from []From) device.Array[To] {
	to := make([]To, len(from))
	parallel.For(len(to), 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			to[i] = To(from[i])
		}
	})
	return device.Place(dev, to)
}

func measure[T ops.Real](dev ops.Device, libraries *vendor, j *job, p *problem) {
	csr := spmv.CSR[T]{Rows: p.rows(), Cols: p.rows(), RowPtr: convert[int64](dev, p.ptr), Col: device.Upload(dev, p.col), Val: convert[T](dev, p.val)}
	first := newmat.Over(csr.To(dev))
	first.Storage() // which compiles the kernels
	first.Free()
	a, b, x := newmat.Over(csr), newvec.Over(convert[T](dev, p.b)), ops.Zeros[T](p.rows())
	defer a.Free()
	j.convert = bench.Once(dev, func() { j.storage = a.Storage() })
	j.product = bench.Seconds(dev, func() { a.Apply(x, b) })

	method := map[string]func(solve.Operator[T], *ops.Vector[T], *ops.Vector[T], solve.Options) (*solve.Result, error){
		"CG": solve.CG[T], "BiCGStab": solve.BiCGStab[T]}[j.Method]
	iteration := func() float64 {
		return bench.Seconds(dev, func() {
			device.Of(x).Clear()
			if _, err := method(a, b, x, solve.Options{Precond: solve.Jacobi, Tol: 1e-300, MaxIter: j.Iterations}); !errors.Is(err, solve.ErrMaxIter) {
				bench.Check(fmt.Errorf("%s did not use its iterations: %w", j.name(), err))
			}
		}) / float64(j.Iterations)
	}
	j.ours = iteration()
	if !dev.IsGPU() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		j.oneCore = iteration()
	}
	if libraries != nil {
		s := newVendorSystem(libraries, p, csr.Val, device.Of(b), csr.Diagonal())
		defer s.free()
		run, y := map[string]func(int) func(){"CG": s.cg, "BiCGStab": s.biCGStab}[j.Method](j.Iterations/2), s.temp()
		j.peers = append(j.peers, bench.Seconds(dev, run)/float64(j.Iterations/2))
		j.vendorProduct = bench.Seconds(dev, func() { s.product(y, s.b) })
	}
}

func report(dev ops.Device, all []*job, peers []string) {
	last := []string{"ours, one core", "ratio, one core"}
	if dev.IsGPU() {
		last = []string{"product", "cuSPARSE product"}
	}
	fmt.Println("\nµs an iteration; the ratio is against the fastest peer.")
	bench.Table(slices.Concat([]string{"solve", "ours"}, peers, []string{"ratio", "target"}, last, []string{"storage", "conversion, ms"})...)
	for _, j := range all {
		row, fastest := []any{j.name(), 1e6 * j.ours}, 0.0
		for _, t := range j.peers {
			if row = append(row, 1e6*t); t > 0 && (fastest == 0 || t < fastest) {
				fastest = t
			}
		}
		if row = append(row, fastest/j.ours, j.target); dev.IsGPU() {
			row = append(row, 1e6*j.product, 1e6*j.vendorProduct)
		} else {
			row = append(row, 1e6*j.oneCore, fastest/j.oneCore)
		}
		bench.Row(append(row, j.storage, 1e3*j.convert)...)
	}
}
