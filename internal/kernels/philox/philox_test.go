package philox_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernels/philox"
)

// The answers are those of Random123 (D. E. Shaw Research), tests/kat_vectors.
func TestKnownAnswers(t *testing.T) {
	for s, want := range map[philox.Stream]philox.Block{
		{}: {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
		{Key: math.MaxUint64, Lane: math.MaxUint64, Start: math.MaxUint64}:             {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
		{Key: 0x299f31d0a4093822, Lane: 0x0370734413198a2e, Start: 0x85a308d3243f6a88}: {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1},
	} {
		many := make([]uint32, 64)
		s.Blocks(many, 0)
		if s.Block(0) != want || philox.Block(many) != want {
			t.Errorf("%x gives %x and %x, want %x", s, s.Block(0), many[:4], want)
		}
	}
}

func TestLawsAgreeWithPackageMath(t *testing.T) {
	const top = math.MaxUint32
	blocks := []philox.Block{{}, {top, top, top, top}, {0, 0, top, top}, {top, top, 0, 0}, {1 << 31, 1 << 31, 1 << 31, 1 << 31}}
	for i := range uint64(20000) {
		blocks = append(blocks, philox.Stream{}.Block(i))
	}
	for _, w := range blocks {
		check := func(name string, got, want, tolerance float64) {
			if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
				t.Fatalf("%s of %x is %v, want %v", name, w, got, want)
			}
		}
		checkPair := func(name string, x, y, exponential, angle float64, turn uint32, tolerance float64) {
			if turn&2 != 0 {
				x, y = y, x
			}
			check(name, x, (1-2*float64(turn&1))*math.Sqrt(2*exponential)*math.Cos(angle), tolerance)
			check(name, y, math.Sqrt(2*exponential)*math.Sin(angle), tolerance)
		}
		high52 := func(a, b uint32) float64 { return float64(uint64(b)<<20 | uint64(a>>12)) }
		e32, e64 := -math.Log(float64(float32(w[0]>>1|1))*0x1p-31), -math.Log((high52(w[0], w[1])+0.5)*0x1p-52)
		check("Exponential32", float64(philox.Exponential32(w[0])), e32, 3e-7)
		check("Exponential64", philox.Exponential64(w[0], w[1]), e64, 7e-16)
		x, y := philox.Normal32(w[0], w[1])
		checkPair("Normal32", float64(x), float64(y), e32, float64(int32(w[1])>>1|1)*math.Pi*0x1p-32, w[1], 5e-7)
		u, v := philox.Normal64(w)
		checkPair("Normal64", u, v, e64, (high52(w[2], w[3])*0x1p-52-0.5)*math.Pi/2, w[2], 1e-15)

		n, whole := uint64(w[1])<<32|12345, new(big.Int)
		for k := range w {
			whole.Lsh(whole, 32).Add(whole, big.NewInt(int64(w[3-k])))
		}
		low, high := uint64(w[1])<<32|uint64(w[0]), uint64(w[3])<<32|uint64(w[2])
		if want := whole.Mul(whole, new(big.Int).SetUint64(n)).Rsh(whole, 128).Uint64(); philox.Below(low, high, n) != want {
			t.Fatalf("Below(%x, %d) is %d, want %d", w, n, philox.Below(low, high, n), want)
		}
	}
}
