package su3

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// Stout smears f in place, so many times with the weight rho for each staple
// (Morningstar and Peardon). A common rho is 0.1.
func (f *Field[T]) Stout(rho float64, steps int) { f.stout("su3.Stout", rho, steps, f.links.Dims) }

// StoutSpatial is [Field.Stout] within each time slice: it neither changes nor
// uses temporal links, as Wilson loops for the static potential require.
func (f *Field[T]) StoutSpatial(rho float64, steps int) {
	f.stout("su3.StoutSpatial", rho, steps, f.links.Dims-1)
}

// maxRho is far beyond any use, and keeps the exponentials in SU(3).
const maxRho = 1000

func (f *Field[T]) stout(op string, rho float64, steps, directions int) {
	if !(math.Abs(rho) <= maxRho) || steps < 0 {
		panic(fmt.Sprintf("%s: got %d steps with rho = %v; rho must lie within ±%d", op, steps, rho, maxRho))
	}
	from := f.use(op)
	spare := gauge.NewField[T](f.Device(), from.Lattice)
	defer spare.Data.Free()
	defer func() { f.links.CopyFrom(from) }()
	task := observe.Begin("stout smearing")
	defer task.End()
	to := &spare
	for step := 1; step <= steps; step++ {
		from.Smear(to, nil, gauge.Stage{Plaquette: rho, Drift: 1, Directions: directions})
		from, to = to, from
		task.Advance(step, float64(step)/float64(steps), nil)
	}
}

// Flow takes f along the Wilson flow in place, by the time steps·step, with
// Lüscher's third-order Runge–Kutta method. A common step is 0.02. One at which
// the method is unstable, above 0.156 in four dimensions, panics. An interrupt
// leaves f at the end of a whole step.
func (f *Field[T]) Flow(step float64, steps int) { f.flow("su3.Flow", step, steps, 0, func() {}) }

// SymanzikFlow is [Field.Flow] for the tree-level Symanzik action, with the
// weights 5/3 for plaquettes and -1/12 for rectangles. The step is at most
// 0.117 in four dimensions.
func (f *Field[T]) SymanzikFlow(step float64, steps int) {
	f.flow("su3.SymanzikFlow", step, steps, -1.0/12, func() {})
}

// rungeKutta has the weights of the new force and of the last exponent in each stage.
var rungeKutta = [3]struct{ force, keep float64 }{{1.0 / 4, 0}, {8.0 / 9, -17.0 / 9}, {3.0 / 4, -1}}

// flow calls measure after each step.
func (f *Field[T]) flow(op string, step float64, steps int, rectangle float64, measure func()) {
	links := f.use(op)
	// The method is stable while step times the fastest decay rate stays below 2.5.
	limit := 2.5 / (4 * float64(links.Dims) * (1 - 4*rectangle))
	if !(step >= 0 && step <= limit) || steps < 0 {
		panic(fmt.Sprintf("%s: got %d steps of %v; a step must lie in [0, %.4g] to be stable", op, steps, step, limit))
	}
	dev := f.Device()
	first := gauge.NewField[T](dev, links.Lattice)
	defer first.Data.Free()
	second := gauge.NewField[T](dev, links.Lattice)
	defer second.Data.Free()
	memory := links.NewMemory()
	defer memory.Free()
	task := observe.Begin("gradient flow")
	defer task.End()

	chain := [...]*gauge.Field[T]{links, &first, &second, links}
	for done := range steps {
		for k, c := range rungeKutta {
			task.Advance(done, (float64(done)+float64(k)/3)/float64(steps), nil)
			chain[k].Smear(chain[k+1], memory, gauge.Stage{
				Plaquette:  step * c.force * (1 - 8*rectangle),
				Rectangle:  step * c.force * rectangle,
				Keep:       c.keep,
				Drift:      1,
				Directions: links.Dims,
				Save:       k < 2,
				Interim:    k < 2,
			})
		}
		measure()
	}
}
