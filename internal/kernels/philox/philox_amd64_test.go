package philox

import (
	"math"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

func sameBits[R scalar.Real](t *testing.T) {
	m := Affine[R]{Offset: [2]R{-1, 0.3}, Scale: [2]R{0.7, 3}, Top: [2]R{-0.7, 3}, Gain: [2]R{2, 1}}
	s := Stream{Key: 0x0123456789ABCDEF, Lane: 0xFEDCBA9876543210, Start: math.MaxUint32 - 13}
	for law := range Exponential + 1 {
		fast, portable := make([]R, 1<<17+13), make([]R, 1<<17+13)
		Fill(device.Wrap(fast), s, 1, law, m)
		useAVX2 = false
		Fill(device.Wrap(portable), s, 1, law, m)
		useAVX2 = true
		if !slices.Equal(hostmem.Cast[uint32](fast), hostmem.Cast[uint32](portable)) {
			t.Errorf("law %d: AVX2 gives %v…, portable code %v…", law, fast[:8], portable[:8])
		}
	}
}

func TestAVX2GivesThePortableBits(t *testing.T) {
	if !useAVX2 {
		t.Skip("no AVX2")
	}
	t.Run("float32", sameBits[float32])
	t.Run("float64", sameBits[float64])
}
