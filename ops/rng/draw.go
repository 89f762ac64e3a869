package rng

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
)

// A window is the next draws of a generator, computed ahead with vector
// instructions. Goroutines take them without the generator's lock.
type window struct {
	taken atomic.Uint64 // which may pass the end
	draws []uint64
}

// A window starts small, since many generators give few numbers, and doubles.
const smallestWindow, largestWindow = 4, 1024

// Uint64 returns the next two words, the first as the low half.
func (g *Generator) Uint64() uint64 {
	if g == nil {
		g.lock() // which says so
	}
	if w := g.window.Load(); w != nil {
		// This addition is most of the cost of a draw, and keeps two goroutines from getting the same one.
		if k := w.taken.Add(1) - 1; k < uint64(len(w.draws)) {
			return w.draws[k]
		}
	}
	return g.openWindow()
}

// openWindow returns the next draw, and computes some more.
func (g *Generator) openWindow() uint64 {
	size := smallestWindow
	if w := g.window.Load(); w != nil {
		size = min(2*len(w.draws), largestWindow)
	}
	g.lock()
	defer g.mu.Unlock()
	at := g.state.advance(1, 2, false)
	draws := hostmem.Undefined[uint64](size)
	philox.Stream{Key: g.state.Seed, Lane: g.state.Lane}.Blocks(hostmem.Cast[uint32](draws), at/4)
	draws = draws[at%4/2:]
	draws = draws[:min(uint64(len(draws)), (lastWord-at)/2)]
	g.window.Store(&window{draws: draws[1:]})
	return draws[0]
}

// closeWindow moves the state past the draws that have been taken, and drops the rest.
func (g *Generator) closeWindow() {
	if w := g.window.Swap(nil); w != nil {
		g.state.Next += 2 * min(w.taken.Swap(math.MaxInt64), uint64(len(w.draws)))
	}
}

// Float64 returns a number in [0, 1): the one that [Uniform] would give next.
func (g *Generator) Float64() float64 { return philox.Unit(g.Uint64()) }

// NormFloat64 returns a normal number with mean 0 and standard deviation 1.
func (g *Generator) NormFloat64() float64 { return rand.New(g).NormFloat64() }

// ExpFloat64 returns an exponential number with mean 1.
func (g *Generator) ExpFloat64() float64 { return rand.New(g).ExpFloat64() }

// IntN returns an integer in [0, n). It panics unless n is positive.
func (g *Generator) IntN(n int) int { return rand.New(g).IntN(n) }
