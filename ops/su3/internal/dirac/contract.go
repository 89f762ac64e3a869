package dirac

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// A Term is Weight·a[A]·mat3.Conj(b[B]), for the numbers a and b that two fields have at a site.
type Term struct {
	Weight complex128
	A, B   int
}

// Squares returns the terms of the squared length of n numbers.
func Squares(n int) (terms []Term) {
	for k := range n {
		terms = append(terms, Term{1, k, k})
	}
	return terms
}

// Contract returns for each time the sum of the terms over space. A site is weighted with its entry
// of phases, which has one for each site of a time slice, or with 1 if phases is nil.
func Contract[T ops.Complex](dims [4]int, a, b *ops.Vector[T], terms []Term, phases []complex128) []complex128 {
	dev, space, times := a.Device(), dims[0]*dims[1]*dims[2], dims[3]
	left, right := a.Grid3(space, times, a.Len()/space/times), b.Grid3(space, times, b.Len()/space/times)
	list, wave := newvec.Make[Term](dev, len(terms)), newvec.Over(device.Upload(dev, phases))
	density := newvec.Make[complex128](dev, space*times).Grid2(space, times)
	defer device.FreeAll(list, wave, density)
	list.SetHost(terms)
	ops.For2(space, times, translated3(func(i, t int) {
		inkernel.Brief()
		var sum complex128
		for k := range list.Len() {
			term := list.At(k)
			sum += term.Weight * complex128(left.At(i, t, term.A)) * mat3.Conj(complex128(right.At(i, t, term.B)))
		}
		if wave.Len() > 0 {
			sum *= wave.At(i)
		}
		density.Set(i, t, sum)
	}, &list, &left, &right, &wave, &density))
	sums := ops.SumAlong2(nil, density, 0)
	defer sums.Free()
	return sums.Host()
}
