package quad

import (
	"math/bits"
	"testing"
)

// The values are those of scipy.stats.qmc.Sobol without scrambling, which counts in Gray's code.
func TestSobolsSequence(t *testing.T) {
	const i = 123456789 ^ 123456789>>1
	parts := sobolParts(mostAxes)
	for k, want := range map[int]uint32{0: 1047862216, 1: 850867304, 2: 6878296, 9: 433713256, 100: 574749560, 255: 140913400} {
		if x := parts[3*k<<10+i&1023] ^ parts[(3*k+1)<<10+i>>10&1023] ^ parts[(3*k+2)<<10+i>>20]; bits.Reverse32(x)>>2 != want {
			t.Errorf("axis %d has %d, want %d", k, bits.Reverse32(x)>>2, want)
		}
	}
}
