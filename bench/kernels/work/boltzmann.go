package work

import (
	"math"

	"github.com/gopherlab/gopherlab/ops"
)

// Boltzmann is a decaying vortex on a periodic square, by the lattice Boltzmann method D2Q9.
func Boltzmann(n int) Simulation {
	cx := [9]int{0, 1, 0, -1, 0, 1, -1, -1, 1}
	cy := [9]int{0, 0, 1, 0, -1, 1, 1, -1, -1}
	weight := [9]float64{4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36}
	equilibrium := func(q int, rho, ux, uy float64) float64 {
		cu := float64(cx[q])*ux + float64(cy[q])*uy
		return weight[q] * rho * (1 + 3*cu + 4.5*cu*cu - 1.5*(ux*ux+uy*uy))
	}
	moments := func(cell [9]float64) (rho, ux, uy float64) {
		for q, p := range cell {
			rho += p
			ux += float64(cx[q]) * p
			uy += float64(cy[q]) * p
		}
		return rho, ux / rho, uy / rho
	}
	f, next := ops.NewGrid2[[9]float64](n, n), ops.NewGrid2[[9]float64](n, n)
	k, omega := 2*math.Pi/float64(n), 1.2
	ops.For2(n, n, func(i, j int) {
		var cell [9]float64
		for q := range cell {
			cell[q] = equilibrium(q, 1, 0.05*math.Sin(k*float64(j)), 0.03*math.Sin(k*float64(i)))
		}
		f.Set(i, j, cell)
	})
	step := func() {
		ops.For2(n, n, func(i, j int) {
			var cell [9]float64
			for q := range cell {
				cell[q] = f.Wrap(i-cx[q], j-cy[q])[q]
			}
			rho, ux, uy := moments(cell)
			for q := range cell {
				cell[q] += omega * (equilibrium(q, rho, ux, uy) - cell[q])
			}
			next.Set(i, j, cell)
		})
		f, next = next, f
	}
	return Simulation{step, func() float64 {
		return ops.SumOver2(n, n, func(i, j int) float64 {
			_, ux, uy := moments(f.At(i, j))
			return ux*ux + uy*uy
		})
	}}
}
