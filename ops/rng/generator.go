// Package rng fills vectors with random numbers from Philox4x32-10.
//
//	g := rng.New(42)
//	rng.Uniform(g, x, -1, 1)
//	rng.Normal(g, y, 0, 1)
//
// A seed gives the same bits on the CPU and on a GPU, however a fill is split
// into calls. Bounds and parameters that define no distribution cause a panic,
// which leaves the generator and the vector as they were.
package rng

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
)

// Integer is any of Go's integer types.
type Integer = philox.Integer

// A Generator is a position in a stream of 32-bit words. It is a source for
// math/rand/v2. Goroutines may share one, but only with a [Generator.Stream]
// for each is the outcome repeatable. The zero value is that of New(0).
type Generator struct {
	mu     sync.Mutex
	state  state
	window atomic.Pointer[window] // if not nil, it is ahead of state
}

type state struct {
	Seed, Lane uint64
	Next       uint64 // the first word that has not been used
	// Normal numbers come in pairs. If only half of the pair that ends at Next
	// has been handed out, Spare is the words of one such number, and else 0.
	Spare uint64
}

// New returns a generator at the start of a seed's stream 0.
func New[I Integer](seed I) *Generator { return NewStream(uint64(seed), 0) }

// NewStream returns a generator at the start of one of a seed's 2^64 streams,
// which do not overlap. Its words are those of cuRAND's Philox with that seed
// and subsequence.
func NewStream(seed, stream uint64) *Generator {
	observe.Seeded(seed)
	return &Generator{state: state{Seed: seed, Lane: stream}}
}

// Stream returns child number i of g, at its start: a generator that is
// independent of g, of its other children and of theirs. It does not depend on
// g's position, and does not change it.
func (g *Generator) Stream(i int) *Generator {
	s := g.snapshot()
	// The children's streams are consecutive, from a random one on.
	w := philox.Stream{Key: s.Seed, Lane: s.Lane}.Block(math.MaxUint64)
	return &Generator{state: state{Seed: s.Seed, Lane: (uint64(w[1])<<32 | uint64(w[0])) + uint64(i)}}
}

// Clone returns a generator that gives what g would give from here on.
func (g *Generator) Clone() *Generator { return &Generator{state: g.snapshot()} }

func (g *Generator) lock() {
	if g == nil {
		panic("rng: the generator is nil; make it with rng.New")
	}
	g.mu.Lock()
	g.closeWindow()
}

func (g *Generator) snapshot() state {
	g.lock()
	defer g.mu.Unlock()
	return g.state
}

// Position returns the number of words that have been used or skipped. A
// float32 takes one and a float64 two, a complex number twice that, and an
// integer four, each from a multiple of its size.
func (g *Generator) Position() uint64 { return g.snapshot().Next }

// Skip moves g on by so many words, in constant time.
func (g *Generator) Skip(words uint64) { g.take(words, 1, false) }

// Reserve takes the next n blocks of four words, for a kernel to compute.
func (g *Generator) Reserve(n int) philox.Stream {
	if n < 0 {
		panic(fmt.Sprintf("rng.Reserve: %d blocks", n))
	}
	s, _ := g.take(uint64(n), 4, false)
	return s
}

// ReserveNormals takes the next n normal numbers of type R, for a kernel to compute
// as [Normal] would. It returns the stream that starts with the block of the first,
// and that number's place in the block.
func ReserveNormals[R ops.Real](g *Generator, n int) (s philox.Stream, skip int) {
	if n < 0 {
		panic(fmt.Sprintf("rng.ReserveNormals: %d numbers", n))
	}
	return g.take(uint64(n), uint64(unsafe.Sizeof(R(0))/4), true)
}

// take uses up n values of size words each, and returns the stream that starts
// with the block of the first, and that value's number within the block.
func (g *Generator) take(n, size uint64, paired bool) (s philox.Stream, skip int) {
	g.lock()
	defer g.mu.Unlock()
	first := g.state.advance(n, size, paired)
	return philox.Stream{Key: g.state.Seed, Lane: g.state.Lane, Start: first / 4}, int(first % 4 / size)
}

// lastWord is the largest position. It leaves room to round up to a block.
const lastWord = math.MaxUint64 - 7

// advance is take under the lock. It returns the position of the first value.
func (s *state) advance(n, size uint64, paired bool) uint64 {
	if n == 0 {
		return s.Next
	}
	if s.Next == 0 {
		observe.Drew(s.Seed, s.Lane)
	}
	unit := size
	if paired {
		unit *= 2
	}
	first := (s.Next + unit - 1) &^ (unit - 1)
	if paired && s.Spare == size {
		first -= size
	}
	if n > (lastWord-first)/size {
		panic(fmt.Sprintf("rng: %d values from word %d on pass the end of the stream", n, first))
	}
	end := first + n*size
	s.Spare = end & (unit - 1)
	s.Next = end + s.Spare
	return first
}

// String returns the seed, the stream and the position.
func (g *Generator) String() string {
	s := g.snapshot()
	return fmt.Sprintf("Philox4x32-10, seed %d, stream %d, word %d", s.Seed, s.Lane, s.Next)
}

// stateTag names the format of a saved state, and its version.
const stateTag = "philox/1"

// MarshalBinary returns the state of g: "philox/1" and four little-endian
// 64-bit numbers.
func (g *Generator) MarshalBinary() ([]byte, error) {
	return binary.Append([]byte(stateTag), binary.LittleEndian, g.snapshot())
}

// UnmarshalBinary restores a state from [Generator.MarshalBinary].
func (g *Generator) UnmarshalBinary(data []byte) error {
	var s state
	if len(data) != len(stateTag)+binary.Size(s) || string(data[:len(stateTag)]) != stateTag {
		return fmt.Errorf("rng: not a saved generator, which has %d bytes and starts with %q", len(stateTag)+binary.Size(s), stateTag)
	}
	if _, err := binary.Decode(data[len(stateTag):], binary.LittleEndian, &s); err != nil {
		return err
	}
	if s.Next > lastWord || s.Spare > 2 || s.Spare > 0 && (s.Next == 0 || s.Next%(2*s.Spare) != 0) {
		return errors.New("rng: the saved generator is damaged: its position is impossible")
	}
	observe.Seeded(s.Seed)
	observe.Drew(s.Seed, s.Lane)
	g.lock()
	defer g.mu.Unlock()
	g.state = s
	return nil
}

// MarshalText is [Generator.MarshalBinary] in hexadecimal, as JSON then holds it.
func (g *Generator) MarshalText() ([]byte, error) {
	data, err := g.MarshalBinary()
	return hex.AppendEncode(nil, data), err
}

// UnmarshalText restores a state from [Generator.MarshalText].
func (g *Generator) UnmarshalText(text []byte) error {
	data, err := hex.AppendDecode(nil, bytes.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("rng: not a saved generator: %w", err)
	}
	return g.UnmarshalBinary(data)
}
