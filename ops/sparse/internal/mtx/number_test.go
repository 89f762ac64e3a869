package mtx

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestPowersOfTenKeepTheirErrorBound(t *testing.T) {
	for k, p := range powersOfTen() {
		want, _ := new(big.Rat).SetString(fmt.Sprintf("1e%d", k-maxPower))
		got := new(big.Rat).SetFloat64(p.hi)
		got.Add(got, new(big.Rat).SetFloat64(p.lo)).Sub(got, want).Quo(got, want)
		if e, _ := got.Float64(); math.Abs(e) > 0x1p-95 {
			t.Errorf("10^%d is off by %g", k-maxPower, e)
		}
	}
}

// checkPlain reports whether the fast path took s, and fails if it differs from strconv.
func checkPlain(t *testing.T, s string) bool {
	got, end, ok := powersOfTen().plainNumber([]byte(s+"\n"), 0)
	if !ok {
		return false
	}
	if want, err := anyNumber(s[:end]); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q gives %v, want %v, %v", s, got, want, err)
	}
	return true
}

func TestPlainNumbersRoundCorrectly(t *testing.T) {
	const n = 100000
	r, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range n {
		v := r.NormFloat64() * math.Pow(10, float64(r.IntN(400)-200))
		if checkPlain(t, strconv.FormatFloat(v, 'e', r.IntN(20)-1, 64)) {
			taken++
		}
		checkPlain(t, strconv.FormatFloat(r.NormFloat64()/1e3, 'f', r.IntN(30), 64))
		checkPlain(t, fmt.Sprintf("%de%d", r.Uint64()>>r.IntN(64), r.IntN(700)-350))
		tie := uint64(1)<<53 | r.Uint64()>>11 | 1
		checkPlain(t, fmt.Sprint(tie<<r.IntN(10)))
		checkPlain(t, fmt.Sprintf("%de-2", tie*25))
	}
	if taken < n*99/100 {
		t.Errorf("the fast path took only %d of %d ordinary numbers", taken, n)
	}
}

func FuzzNumber(f *testing.F) {
	for _, s := range []string{"0", "-0.0", ".5", "5.", ".", "-", "1.5D+02", "1e", "1e+", "0.000000000000000000000123", "9007199254740993", "18446744073709551616.01"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) { checkPlain(t, s) })
}
