package rng

import "testing"

func TestALaneIsXoroshiro(t *testing.T) {
	r := Lane{a: 1, b: 2}
	for i, want := range []uint64{393217, 669327710093319, 1732421326133921491, 11394790081659126983} {
		if got := r.Uint64(); got != want {
			t.Errorf("output %d is %d, but that of the authors' xoroshiro128++ is %d", i, got, want)
		}
	}
}
