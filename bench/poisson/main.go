// Command poisson times the whole job from a Gmsh file to the error of a Poisson solve, on one core beside MFEM
// and scikit-fem, and the assembly of a matrix whose pattern is known. MFEM runs if MFEM_DIR names an installation,
// and scikit-fem if Python has it, with meshio and PyAMG.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

var (
	//go:embed peer/mfem.cpp
	mfemSource string
	//go:embed peer/scikit.py
	scikitSource string
)

func main() {
	least := flag.Float64("from", 1e4, "unknowns of the smallest problem")
	most := flag.Float64("to", 1e5, "unknowns of the largest problem; scikit-fem needs about 12 GB for 1e6 in 3D")
	file := flag.String("mesh", "", "a Gmsh 2.2 file with its whole boundary in groups, in place of the generated ones")
	peers := flag.Bool("peers", true, "run MFEM and scikit-fem")
	tetrahedra := flag.Float64("tetrahedra", 0, "of the assembly (default 1e7 on a GPU, 1e6 on the CPU)")
	flag.Parse()
	dev, folder := bench.Start("Poisson's equation on triangles and tetrahedra"),
		bench.Must(os.MkdirTemp("", "poisson"))
	defer func() { bench.Check(os.RemoveAll(folder)) }()
	s := setting{dev: dev, peers: *peers && !dev.IsGPU()}
	if !dev.IsGPU() {
		runtime.GOMAXPROCS(1)
	}
	if s.peers {
		s.mfem = bench.BuildMFEM(mfemSource, folder)
	}
	bench.Table("ms; dim, order", "unknowns", "reading", "solving", "of that, CG", "error", "all", "× MFEM",
		"× scikit-fem",
		"iterations (MFEM; scikit-fem)", "error (MFEM; scikit-fem)")
	for _, c := range [][2]int{{2, 1}, {2, 2}, {3, 1}, {3, 2}} {
		dim, order, path := c[0], c[1], filepath.Join(folder, "mesh.msh")
		writeMesh(path, dim, 12)
		s.job(path, order) // compiles the kernels
		if *file != "" && dim == 2 {
			s.row(*file, order)
		}
		for unknowns := *least; unknowns <= *most && *file == ""; unknowns *= 10 {
			writeMesh(path, dim, int(math.Round((math.Pow(unknowns, 1/float64(dim))-1)/float64(order))))
			s.row(path, order)
		}
	}
	if *tetrahedra == 0 {
		*tetrahedra = map[bool]float64{false: 1e6, true: 1e7}[dev.IsGPU()]
	}
	s.assembly(int(math.Ceil(math.Cbrt(*tetrahedra / 6))))
}

type setting struct {
	dev   ops.Device
	peers bool
	mfem  string // the program, if there is one
}

// An outcome has the seconds of reading, solving and the error's integral, then the unknowns, iterations and error.
type outcome [6]float64

func (o outcome) seconds() float64 { return o[0] + o[1] + o[2] }

func exact(p fem.Vec) float64 { return math.Sin(3*p.X + 2*p.Y + p.Z) }

func (s setting) job(path string, order int) (o outcome, u *fem.Solution) {
	var mesh *fem.Mesh
	runtime.GC()
	o[0] = bench.Once(s.dev, func() { mesh = bench.Must(fem.ReadMesh(path)) })
	o[1] = bench.Once(s.dev, func() {
		V, factor := fem.NewH1[float64](mesh, order), float64(11+mesh.Dim())
		source := func(p fem.Vec) float64 { return factor * exact(p) }
		u, o[3] = bench.Must(V.SolvePoisson(fem.Poisson{Source: source, Value: exact}, solve.Options{})),
			float64(V.Dofs())
	})
	o[2] = bench.Once(s.dev, func() { o[5] = u.L2Error(exact) })
	o[4] = float64(u.Result.Iterations)
	return o, u
}

func (s setting) row(path string, order int) {
	own, u := s.job(path, order)
	var mfem, scikit outcome
	if s.mfem != "" {
		bench.Peer("MFEM", exec.Command(s.mfem, path, fmt.Sprint(order)), &mfem)
	}
	if s.peers {
		bench.Check(os.Setenv("OMP_NUM_THREADS", "1"))
		bench.Python("scikit-fem", scikitSource, &scikit, path, fmt.Sprint(order))
	}
	bench.Row(fmt.Sprintf("%d, %d", u.Mesh().Dim(), order), own[3], 1e3*own[0], 1e3*own[1],
		1e3*(u.Result.SetupTime+u.Result.SolveTime).Seconds(), 1e3*own[2], 1e3*own.seconds(),
		mfem.seconds()/own.seconds(), scikit.seconds()/own.seconds(),
		fmt.Sprintf("%g (%g; %g)", own[4], mfem[4], scikit[4]),
		fmt.Sprintf("%.6g (%.6g; %.6g)", own[5], mfem[5], scikit[5]))
}

// assembly times the matrix of order 1 on the tetrahedra of n³ cubes.
func (s setting) assembly(n int) {
	V := fem.NewH1[float64](fem.SimplexBox(n, n, n), 1)
	bench.Table("ms to assemble order 1", "tetrahedra", "the first time", "once the pattern is known")
	for _, c := range []struct {
		name string
		form func() *fem.Operator[float64]
	}{
		{"Stiffness", func() *fem.Operator[float64] { return V.Stiffness(nil) }},
		{"the same as a user's form", func() *fem.Operator[float64] {
			return V.Form(func(_ fem.Point, u, v fem.Scalar) float64 { return u.Grad.Dot(v.Grad) })
		}},
	} {
		assemble := func() { c.form().Matrix().Free() }
		first := bench.Once(s.dev, assemble)
		runtime.GC()
		bench.Row(c.name, V.Mesh().Elements(), 1e3*first, 1e3*bench.Once(s.dev, assemble))
	}
}
