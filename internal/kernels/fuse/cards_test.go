package fuse

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
)

func TestSumsHaveTheSameBitsOnEveryCard(t *testing.T) {
	dev := devtest.GPU(t)
	for _, n := range devtest.Sized([]int{3000, 21_001, 60_000, 70_001, 135_169, 1_000_003}, []int{21_001, 135_169}) {
		r := rand.New(rand.NewPCG(1, uint64(n)))
		x, weights := make([]float64, n), make([]float64, n)
		for i := range x {
			x[i], weights[i] = r.NormFloat64(), r.NormFloat64()
		}
		sums := func() []complex128 {
			m := New[float64](dev)
			defer m.Free()
			start, w := m.Bind(device.Upload(dev, x)), m.Bind(device.Upload(dev, weights))
			rotate(m, shift[float64](dev, n), start, w, devtest.Sized(50, 3)).Run(func() {})
			return m.Records()
		}
		want := sums()
		for name, card := range devtest.Cards {
			lift := card.Impose(device.Context(dev))
			got := sums()
			lift()
			if !slices.Equal(got, want) {
				t.Errorf("%s, n = %d: got %v, want %v", name, n, got[:3], want[:3])
			}
		}
	}
}
