package rng

import (
	"fmt"
	"math/bits"

	"github.com/gopherlab/gopherlab/internal/kernels/philox"
)

// Lanes has a sequence of random numbers for every index of a kernel, with the
// same bits on any device.
//
//	lanes := g.Lanes()
//	ops.For(n, func(i int) { x.Set(i, lanes.At(i).NormFloat64()) })
type Lanes struct{ key, start uint64 }

// Lanes returns new lanes, independent of earlier ones, and moves g on by four words.
func (g *Generator) Lanes() Lanes { return Lanes{g.Uint64(), g.Uint64()} }

// At returns the sequence of index i, from its start. So a kernel calls it once
// for an index, and each launch that needs new numbers needs new lanes.
func (l Lanes) At(i int) *Lane {
	w := philox.Stream{Key: l.key, Lane: uint64(i)}.Block(l.start)
	return &Lane{a: uint64(w[1])<<32 | uint64(w[0]), b: uint64(w[3])<<32 | uint64(w[2])}
}

// A Lane is the random numbers of one index. Philox chooses where it starts in the cycle of xoroshiro128++
// (Blackman and Vigna, 2021), whose steps need no product. That cycle has 2¹²⁸ − 1 steps, so 2⁴⁰ lanes
// of a million numbers each overlap with a probability of 2⁻²⁸.
type Lane struct {
	a, b     uint64
	spare    float64 // normal numbers come in pairs
	hasSpare bool
}

// Uint64 returns 64 random bits.
func (r *Lane) Uint64() uint64 {
	scrambled, mixed := bits.RotateLeft64(r.a+r.b, 17)+r.a, r.a^r.b
	r.a, r.b = bits.RotateLeft64(r.a, 49)^mixed^mixed<<21, bits.RotateLeft64(mixed, 28)
	return scrambled
}

// Float64 returns a number in [0, 1) with 53 random bits.
func (r *Lane) Float64() float64 { return philox.Unit(r.Uint64()) }

// Float32 returns a number in [0, 1) with 24 random bits.
func (r *Lane) Float32() float32 { return philox.Unit32(uint32(r.Uint64() >> 32)) }

// NormFloat64 returns a normal number with mean 0 and standard deviation 1.
func (r *Lane) NormFloat64() (x float64) {
	if r.hasSpare {
		x = r.spare
	} else {
		radius, angle := r.Uint64(), r.Uint64()
		x, r.spare = philox.Normal64(philox.Block{uint32(radius), uint32(radius >> 32), uint32(angle), uint32(angle >> 32)})
	}
	r.hasSpare = !r.hasSpare
	return x
}

// ExpFloat64 returns an exponential number with mean 1.
func (r *Lane) ExpFloat64() float64 {
	w := r.Uint64()
	return philox.Exponential64(uint32(w), uint32(w>>32))
}

// IntN returns an integer in [0, n). It panics unless n is positive.
func (r *Lane) IntN(n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("rng: IntN(%d) needs a positive number", n))
	}
	if uint64(n) >= 1<<32 {
		return int(philox.Below(r.Uint64(), r.Uint64(), uint64(n)))
	}
	// From 64 bits, no value's probability is off by more than n parts in 2^64.
	w, size := r.Uint64(), uint64(uint32(n))
	if size&(size-1) == 0 {
		return int(w >> 32 * size >> 32)
	}
	return int((w>>32*size + uint64(uint32(w))*size>>32) >> 32)
}
