package su3

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// Heatbath draws every link anew for the Wilson action β Σ (1 - Re tr U_p/3),
// in its three SU(2) subgroups (Cabibbo and Marinari).
//
// The updates panic unless every extent is even. An interrupt takes effect
// between them, never inside one.
func (f *Field[T]) Heatbath(g *rng.Generator, beta float64) {
	const op = "su3.Heatbath"
	links := f.updatable(op)
	if math.IsNaN(beta) || math.IsInf(beta, 0) {
		panic(fmt.Sprintf("%s: beta is %v", op, beta))
	}
	links.Heatbath(beta, g.Reserve(links.Links()*gauge.DrawsPerLink))
}

// Overrelax reflects every link in its three SU(2) subgroups. That keeps the
// action, needs no random numbers, and shortens autocorrelations.
func (f *Field[T]) Overrelax() { f.updatable("su3.Overrelax").Overrelax() }

// Sweep is one [Field.Heatbath] and then so many calls of [Field.Overrelax].
// Four is a common choice.
func (f *Field[T]) Sweep(g *rng.Generator, beta float64, overrelaxations int) {
	if overrelaxations < 0 {
		panic(fmt.Sprintf("su3.Sweep: %d overrelaxations", overrelaxations))
	}
	f.Heatbath(g, beta)
	for range overrelaxations {
		f.Overrelax()
	}
}

func (f *Field[T]) updatable(op string) *gauge.Field[T] {
	for _, n := range f.links.Size[:f.links.Dims] {
		if n%2 != 0 {
			panic(fmt.Sprintf("%s: the even-odd update needs even extents, but the lattice has %v", op, f.Dims()))
		}
	}
	return f.use(op)
}
