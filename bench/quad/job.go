package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/bench/survey/jobs"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

func bend(p fem.Vec) fem.Vec     { return p.Add(fem.Vec{X: 0.3 * p.Y * p.Y}) }
func pressure(p fem.Vec) float64 { return math.Sin(3*p.X) * (1 + p.Y) }
func source(p fem.Vec) float64   { return 9 * pressure(p) }

func velocity(p fem.Vec) fem.Vec {
	sin, cos := math.Sincos(3 * p.X)
	return fem.Vec{X: -3 * cos * (1 + p.Y), Y: -sin}
}

// save writes a file into the benchmark's folder, and returns its path.
func (s *setting) save(name string, text []byte) string {
	path := filepath.Join(s.folder, name)
	bench.Check(os.WriteFile(path, text, 0o600))
	return path
}

// darcy times the whole job, from a mesh file to the errors of a Darcy flow.
func (s *setting) darcy() {
	bench.Table("ms (× MFEM); dim, order", "unknowns", "reading", "refining, bending", "spaces", "set-up, loads", "solve", "errors", "all",
		"iterations (MFEM)", "error of u (MFEM)")
	for _, c := range []struct{ dim, order int }{{2, 0}, {2, 3}, {3, 0}, {3, 2}} {
		s.job(c.order, s.save("box.mesh", jobs.BoxFile{Dim: c.dim, N: 12 / (c.order + 1)}.MFEM())) // compiles the kernels
		for unknowns := 1e4; unknowns <= s.unknowns; unknowns *= 10 {
			across := math.Pow(unknowns/float64(c.dim+1), 1/float64(c.dim)) / float64(2*(c.order+1))
			path := s.save("box.mesh", jobs.BoxFile{Dim: c.dim, N: int(math.Round(across))}.MFEM())
			own, peer := s.job(c.order, path), s.mfem("darcy", c.order, path)
			row := append([]any{fmt.Sprintf("%d, %d", c.dim, c.order), own.unknowns}, beside(withSum(own.seconds), withSum(peer[:6]))...)
			bench.Row(append(row, fmt.Sprintf("%d (%g)", own.iterations, peer[6]), fmt.Sprintf("%.3g (%.3g)", own.miss, peer[7]))...)
		}
	}
}

func withSum(terms []float64) []float64 {
	all := append(make([]float64, 0, len(terms)+1), terms...)
	sum := 0.0
	for _, t := range terms {
		sum += t
	}
	return append(all, sum)
}

// An outcome is what one run of the job gives.
type outcome struct {
	seconds              []float64
	unknowns, iterations int
	miss                 float64
}

func (s *setting) job(order int, path string) (o outcome) {
	var mesh *fem.Mesh
	var V *fem.RT[float64]
	var flow *fem.Flow
	runtime.GC()
	read := bench.Once(s.dev, func() { mesh = bench.Must(fem.ReadMesh(path)) })
	refine := bench.Once(s.dev, func() { mesh = bench.Must(mesh.Refine().Warp(2, bend)) })
	spaces := bench.Once(s.dev, func() { V = fem.NewRT[float64](mesh, order) })
	all := bench.Once(s.dev, func() {
		flow = bench.Must(V.SolveDarcy(fem.Darcy{Source: source, Pressure: pressure}, solve.Options{Tol: 1e-8})) // as for MFEM
	})
	errors := bench.Once(s.dev, func() {
		o.miss = flow.Velocity.L2Error(velocity)
		flow.Pressure.L2Error(pressure)
	})
	iterating := flow.Result.SolveTime.Seconds()
	o.seconds = []float64{read, refine, spaces, all - iterating, iterating, errors}
	o.unknowns, o.iterations = V.Dofs()+V.L2().Dofs(), flow.Result.Iterations
	return o
}

// files times the readers, refinement and the writer, which use only the host. The curved file is one that MFEM writes.
func (s *setting) files() {
	bench.Table("ms (× MFEM); dim", "elements", "MFEM file", "Gmsh 2.2", "curved MFEM file", "refining", "VTK file", "Gmsh 4.1")
	for _, box := range []jobs.BoxFile{{Dim: 2, N: 30}, {Dim: 2, N: 300}, {Dim: 3, N: 10}, {Dim: 3, N: 45}} {
		paths := []string{s.save("box.mesh", box.MFEM()), s.save("box.msh", box.Gmsh22()), filepath.Join(s.folder, "curved.mesh")}
		peer := s.mfem("files", s.folder)
		read := func(path string) float64 {
			return bench.Once(s.dev, func() { bench.Must(fem.ReadMesh(path)) })
		}
		seconds := []float64{read(paths[0]), read(paths[1]), math.NaN()}
		if peer[2] > 0 {
			seconds[2] = read(paths[2])
		}
		mesh := bench.Must(fem.ReadMesh(paths[0]))
		V := fem.NewRT[float64](mesh, 0)
		fields := map[string]fem.Field{"u": V.Field(noise[float64](s.dev, V.Dofs()))}
		seconds = append(seconds,
			bench.Once(s.dev, func() { mesh.Refine() }),
			bench.Once(s.dev, func() { bench.Check(mesh.WriteVTK(filepath.Join(s.folder, "u.vtu"), fields)) }),
			read(s.save("box.msh", box.Gmsh41())))
		bench.Row(append([]any{box.Dim, mesh.Elements()}, beside(seconds, peer[:])...)...)
	}
}
