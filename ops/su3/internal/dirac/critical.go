package dirac

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// pastCritical reports whether the operator has an eigenvalue well to the left of zero. On a small lattice
// BiCGStab can force its way to a solution even then, but that is no quark's propagator.
//
// With S the operator, on the even sites if it splits, the powers of 1 − S/2 grow only for such an eigenvalue.
func (m *Matrix[T]) pastCritical() bool {
	// The first steps are not counted, since S is not normal. The margin lets a field through
	// whose own critical value lies a few percent below its ensemble's.
	const steps, counted, margin = 150, 50, 1.05
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.growth != 0 {
		return m.growth > margin
	}
	n := m.Len()
	if m.Splits() {
		n /= 2
	}
	x, y := ops.Fill(newvec.Make[T](m.Device(), n), 1), newvec.Make[T](m.Device(), n)
	defer device.FreeAll(x, y)
	growth := 1.0
	for step := range steps {
		if m.Splits() {
			m.HopTwice(x, x, 1, x, y)
		} else {
			m.Apply(y, x)
			ops.Axpby(x, 2, x, -1, y)
		}
		length := ops.Norm2(x)
		ops.ScaleReal(x, 1/length, x)
		if step >= steps-counted {
			growth *= math.Pow(length/2, 1.0/counted)
		}
	}
	m.growth = growth
	return growth > margin
}
