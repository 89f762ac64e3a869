package rng

import "testing"

func TestALaneIsXoroshiro(t *testing.T) {
	r := Lane{a: 1, b: 2}
	for i, want := range []uint64{5760, 97769243520, 9706862127477703552, 9223447511460779954, 8358291023205304566} {
		if got := r.Uint64(); got != want {
			t.Errorf("output %d is %d, but that of the authors' xoroshiro128** is %d", i, got, want)
		}
	}
}
