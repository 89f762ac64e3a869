package spmv_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// checkResidual takes the rounded product for b, so that all of the residual is what plain sums lose.
func checkResidual[T scalar.Type](t *testing.T, dev *device.Device) {
	r := rand.New(rand.NewPCG(3, 3))
	m := scattered(r, 60, 5000, func(i int) int { return []int{0, 5, 63, 64, 130, 3000}[i%6] })
	x := make([]T, m.cols)
	for j := range x {
		x[j] = scalar.Narrow[T](random(r) - 1)
	}
	a, b, got := matrixOf[T](dev, m), device.Make[T](dev, len(m.rows)), device.Make[T](dev, len(m.rows))
	a.Product(b, device.Upload(dev, x))
	a.Residual(got, b, device.Upload(dev, x))
	rhs := b.Download()
	exact := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(300) }
	for i, residual := range got.Download() {
		re, im := exact(real(scalar.Widen(rhs[i]))), exact(imag(scalar.Widen(rhs[i])))
		subtract := func(sum *big.Float, p, q float64) { sum.Sub(sum, exact(0).Mul(exact(p), exact(q))) }
		for j, v := range m.rows[i] {
			p, u := scalar.Widen(scalar.Narrow[T](v)), scalar.Widen(x[j])
			subtract(re, real(p), real(u))
			subtract(re, -imag(p), imag(u))
			subtract(im, real(p), imag(u))
			subtract(im, imag(p), real(u))
		}
		for k, part := range []float64{real(scalar.Widen(residual)), imag(scalar.Widen(residual))} {
			if want, _ := []*big.Float{re, im}[k].Float64(); !(math.Abs(part-want) <= 1e-6*math.Abs(want)+1e-24) {
				t.Errorf("%T: row %d has %v, want %v", residual, i, part, want)
			}
		}
	}
	if longest := a.LongestRow(); longest < 2000 || longest > 3000 {
		t.Errorf("the longest row has %d entries", longest)
	}
}

func TestResidualIsExactInLongAndShortRows(t *testing.T) {
	devtest.EachTranslated(t, func(t *testing.T, dev *device.Device) {
		checkResidual[float64](t, dev)
		checkResidual[complex64](t, dev)
	})
}
