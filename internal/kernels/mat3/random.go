package mat3

import "github.com/gopherlab/gopherlab/internal/kernels/philox"

// Normals is a sequence of standard normal numbers: those of a stream, from
// number Skip on. A Haar-random matrix takes 18, in its own precision.
type Normals struct {
	Stream philox.Stream
	Skip   int
}

// Haar returns matrix i of a sequence of independent ones that are uniform on SU(3).
// It draws only the two rows that it uses.
func Haar[T Complex](from Normals, i int) Mat[T] {
	first := uint64(from.Skip + 18*i)
	var pairs [7]complex128
	for k := range 6 {
		pairs[k] = normalPair[T](from.Stream, first/2+uint64(k))
	}
	if from.Skip%2 == 1 { // each entry lies across two pairs
		pairs[6] = normalPair[T](from.Stream, first/2+6)
		for k := range 6 {
			pairs[k] = complex(imag(pairs[k]), real(pairs[k+1]))
		}
	}
	return Convert[T](Reunitarize(Wide{{pairs[0], pairs[1], pairs[2]}, {pairs[3], pairs[4], pairs[5]}}))
}

func normalPair[T Complex](s philox.Stream, k uint64) complex128 {
	if IsWide[T]() {
		return complex(philox.Normal64(s.Block(k)))
	}
	w := s.Block(k / 2)
	if k%2 == 1 {
		w[0], w[1] = w[2], w[3]
	}
	return complex128(complex(philox.Normal32(w[0], w[1])))
}
