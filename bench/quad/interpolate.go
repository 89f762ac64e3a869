package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

type size struct{ dim, order, q1d int }

func (c size) String() string { return fmt.Sprintf("%d, %d, %d", c.dim, c.order, c.q1d) }

// across returns the elements along one axis of a box with about so many points.
func (c size) across(points float64) int {
	return max(1, int(math.Round(math.Pow(points, 1/float64(c.dim))/float64(c.q1d))))
}

// recorded holds 10⁹ points/s of MFEM's specialised kernels (master of 2026-08-20, byVDIM, 30M
// points) on an H100 80GB HBM3: physical values, then reference values.
var recorded = []struct {
	size
	rates [2]float64
}{
	{size{2, 0, 2}, [2]float64{6.7, 6.6}},
	{size{2, 1, 3}, [2]float64{15.0, 14.8}},
	{size{2, 3, 5}, [2]float64{28.5, 36.4}},
	{size{3, 0, 3}, [2]float64{22.7, 30.1}},
	{size{3, 1, 4}, [2]float64{22.2, 30.4}},
	{size{3, 2, 5}, [2]float64{13.4, 13.4}},
	{size{3, 3, 6}, [2]float64{14.0, 13.5}},
}

var layouts = []quad.Layout{quad.ByNodes, quad.ByVDim}

// A workload is random data for one case.
type workload[T ops.Real] struct {
	*setting
	rt                        *quad.RT[T]
	x, j, corners, u, scalars *ops.Vector[T]
}

// noise returns n random numbers, which repeat after some thousands.
func noise[T ops.Real](dev ops.Device, n int) *ops.Vector[T] {
	seed := make([]T, min(n, 100003))
	for i := range seed {
		seed[i] = T(2*rand.Float64() - 1)
	}
	a := device.Make[T](dev, n)
	a.Slice(0, len(seed)).Write(seed)
	for done := len(seed); done < n; done *= 2 {
		a.Slice(done, min(2*done, n)).CopyFrom(a.Slice(0, min(done, n-done)))
	}
	return newvec.Over(a)
}

func newWorkload[T ops.Real](s *setting, c size) *workload[T] {
	rt := quad.NewRT[T](c.dim, c.order, c.q1d)
	elements := int(math.Pow(float64(c.across(s.points)), float64(c.dim)))
	each := func(n int) *ops.Vector[T] { return noise[T](s.dev, elements*n) }
	return &workload[T]{s, rt, each(rt.Dofs()), each(rt.Points() * c.dim * c.dim), each(c.dim << c.dim), each(rt.Points() * c.dim), each(rt.Points())}
}

func (w *workload[T]) free() {
	for _, v := range []*ops.Vector[T]{w.x, w.j, w.corners, w.u, w.scalars} {
		v.Free()
	}
}

// A speed is in 10⁹ points/s, and in percent of the copy bandwidth.
type speed struct{ rate, percent float64 }

// measure times f, which has to read or write each of moved once.
func (w *workload[T]) measure(f func(), moved ...*ops.Vector[T]) speed {
	seconds, bytes := bench.Seconds(w.dev, f), 0
	for _, v := range moved {
		bytes += v.Len() * len(hostmem.Cast[byte](make([]T, 1)))
	}
	return speed{float64(w.scalars.Len()) / seconds / 1e9, 100 * float64(bytes) / seconds / w.bandwidth}
}

var outputs = []string{"physical", "reference", "straight"}

func (w *workload[T]) values(output int, layout quad.Layout) speed {
	switch outputs[output] {
	case "physical":
		return w.measure(func() { w.rt.PhysValues(w.u, w.x, w.j, layout) }, w.u, w.x, w.j)
	case "reference":
		return w.measure(func() { w.rt.Values(w.u, w.x, layout) }, w.u, w.x)
	}
	return w.measure(func() { w.rt.StraightPhysValues(w.u, w.x, w.corners, layout) }, w.u, w.x, w.corners)
}

func (s *setting) besideMFEM() {
	bench.Table("dim, order, points", "values", "by nodes, 10⁹ points/s", "% of copy", "× MFEM", "by vdim, 10⁹ points/s", "% of copy", "× MFEM")
	var logs [2]float64
	for _, c := range recorded {
		w := newWorkload[float64](s, c.size)
		seconds := s.mfem("interpolate", c.dim, c.order, c.q1d, c.across(s.points))
		for output, name := range outputs {
			row := []any{c.size, name}
			for _, layout := range layouts {
				own, peer := w.values(output, layout), c.rates[output%2] // straight elements stand beside physical values
				if !s.dev.IsGPU() {
					peer = float64(w.scalars.Len()) / seconds[2*int(layout)+output%2] / 1e9
				}
				if row = append(row, own.rate, own.percent, own.rate/peer); name != "straight" {
					logs[layout] += math.Log(own.rate/peer) / float64(2*len(recorded))
				}
			}
			bench.Row(row...)
		}
		w.free()
	}
	bench.Row("geometric mean", "physical, reference", "", "", math.Exp(logs[0]), "", "", math.Exp(logs[1]))
	if s.dev.IsGPU() {
		fmt.Println("\nMFEM's figures were recorded on an H100 80GB HBM3, by vdim, with 30M points.")
	}
}

func (s *setting) highOrders() {
	bench.Table("% of copy; dim, order, points", "physical by nodes", "by vdim", "reference by nodes", "by vdim", "straight by nodes", "by vdim")
	for dim := 2; dim <= 3; dim++ {
		for order := 4; order <= tensor.MaxOrder; order++ {
			c := size{dim, order, order + dim}
			w, row := newWorkload[float64](s, c), []any{c}
			for output := range outputs {
				for _, layout := range layouts {
					row = append(row, w.values(output, layout).percent)
				}
			}
			bench.Row(row...)
			w.free()
		}
	}
}

func (s *setting) methods() {
	bench.Table("% of copy; dim, order, points", "type", "Values", "PhysValues", "PhysMagnitudes", "Divergence", "ValuesT", "PhysValuesT", "DivergenceT", "L2 Values")
	for _, c := range []size{{2, 1, 3}, {2, 2, 16}, {3, 2, 5}, {3, 4, 3}, {3, 8, 16}} {
		methodRow[float64](s, c)
		methodRow[float32](s, c)
	}
}

func methodRow[T ops.Real](s *setting, c size) {
	w, l2 := newWorkload[T](s, c), quad.NewL2[T](c.dim, c.order, c.q1d)
	defer w.free()
	p := noise[T](s.dev, w.x.Len()/w.rt.Dofs()*l2.Dofs())
	defer p.Free()
	bench.Row(c, fmt.Sprintf("%T", T(0)), w.values(1, quad.ByNodes).percent, w.values(0, quad.ByNodes).percent,
		w.measure(func() { w.rt.PhysMagnitudes(w.scalars, w.x, w.j) }, w.scalars, w.x, w.j).percent,
		w.measure(func() { w.rt.Divergence(w.scalars, w.x) }, w.scalars, w.x).percent,
		w.measure(func() { w.rt.ValuesT(w.x, w.u, quad.ByNodes) }, w.x, w.u).percent,
		w.measure(func() { w.rt.PhysValuesT(w.x, w.u, w.j, quad.ByNodes) }, w.x, w.u, w.j).percent,
		w.measure(func() { w.rt.DivergenceT(w.x, w.scalars) }, w.x, w.scalars).percent,
		w.measure(func() { l2.Values(w.scalars, p) }, w.scalars, p).percent)
}
