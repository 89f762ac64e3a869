package quad

import (
	"math/bits"
	"testing"
)

// The values are those of scipy.stats.qmc.Sobol without scrambling, which counts in Gray's code.
func TestSobolsSequence(t *testing.T) {
	const i = 123456789 ^ 123456789>>1
	flips := sobolDirections(mostAxes)
	for k, want := range map[int]uint32{
		0: 1047862216, 1: 850867304, 2: 6878296, 9: 433713256, 100: 574749560, 255: 140913400,
	} {
		var x uint32
		for bit := range indexBits {
			x ^= flips[bit*mostAxes+k] * (uint32(i) >> bit & 1)
		}
		if got := bits.Reverse32(x) >> 2; got != want {
			t.Errorf("axis %d has %d, want %d", k, got, want)
		}
	}
}
