package rng

import (
	"fmt"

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
	return &Lane{stream: philox.Stream{Key: l.key, Lane: uint64(i), Start: l.start}}
}

// A Lane is the random numbers of one index.
type Lane struct {
	stream   philox.Stream
	words    philox.Block // the first left of them have not been used
	left     int
	spare    float64 // normal numbers come in pairs
	hasSpare bool
}

func (r *Lane) block() philox.Block {
	r.stream.Start++
	return r.stream.Block(0)
}

// take returns the next n words, which is 1 or 2, at the start of a block.
func (r *Lane) take(n int) philox.Block {
	if r.left < n {
		r.words, r.left = r.block(), 4
	}
	w := r.words
	r.words, r.left = philox.Block{w[n], w[n+1], w[3]}, r.left-n
	return w
}

// Uint64 returns 64 random bits.
func (r *Lane) Uint64() uint64 {
	w := r.take(2)
	return uint64(w[1])<<32 | uint64(w[0])
}

// Float64 returns a number in [0, 1) with 53 random bits.
func (r *Lane) Float64() float64 {
	w := r.take(2)
	return philox.Unit64(w[0], w[1])
}

// Float32 returns a number in [0, 1) with 24 random bits.
func (r *Lane) Float32() float32 { return philox.Unit32(r.take(1)[0]) }

// NormFloat64 returns a normal number with mean 0 and standard deviation 1.
func (r *Lane) NormFloat64() (x float64) {
	if r.hasSpare {
		x = r.spare
	} else {
		x, r.spare = philox.Normal64(r.block())
	}
	r.hasSpare = !r.hasSpare
	return x
}

// ExpFloat64 returns an exponential number with mean 1.
func (r *Lane) ExpFloat64() float64 {
	w := r.take(2)
	return philox.Exponential64(w[0], w[1])
}

// IntN returns an integer in [0, n). It panics unless n is positive.
func (r *Lane) IntN(n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("rng: IntN(%d) needs a positive number", n))
	}
	switch size := uint64(n); {
	case size >= 1<<32:
		w := r.block()
		return int(philox.Below(uint64(w[1])<<32|uint64(w[0]), uint64(w[3])<<32|uint64(w[2]), size))
	case size&(size-1) == 0:
		return int(uint64(r.take(1)[0]) * uint64(uint32(n)) >> 32)
	}
	// From 64 bits, no value's probability is off by more than n parts in 2^64.
	w, size := r.take(2), uint64(uint32(n))
	return int((uint64(w[1])*size + uint64(w[0])*size>>32) >> 32)
}
