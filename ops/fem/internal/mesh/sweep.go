package mesh

import (
	"math/bits"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// Sweep returns the elements along a Z-shaped curve through space, or nil if their own order keeps neighbours close
// too. Gmsh's does not, and work that follows it waits for the memory at every element.
func (m *Mesh) Sweep() []int32 {
	if !m.scattered() {
		return nil
	}
	const numberBits, keyBits = 27, 36 // the first is MaxElements
	n, axisBits := m.Elements(), keyBits/m.Dim
	low, high := m.Corner(0, 0), m.Corner(0, 0)
	for e := range n {
		p := m.Corner(e, 0)
		low = Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}
		high = Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
	}
	scale := float64(int(1)<<axisBits-1) / max(high.X-low.X, high.Y-low.Y, high.Z-low.Z)
	spread, keys := spreadBits(axisBits/2, m.Dim), hostmem.Undefined[uint64](n)
	InRuns(n, 1<<12, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			key := uint64(0)
			for axis, x := range ref.PointOf(m.Corner(e, 0).Sub(low).Scale(scale)) {
				key |= (spread[int(x)>>(axisBits/2)]<<(keyBits/2) | spread[int(x)&(len(spread)-1)]) << axis
			}
			keys[e] = key<<numberBits | uint64(e)
		}
	})
	// Counting into about as many buckets as there are keys leaves little to sort.
	shift := numberBits + keyBits - bits.Len(uint(n/2))
	next, sorted := hostmem.Make[int32](1<<(numberBits+keyBits-shift)+2), hostmem.Undefined[uint64](n)
	for _, key := range keys {
		next[key>>shift+2]++
	}
	for b := range next[1:] {
		next[b+1] += next[b]
	}
	for _, key := range keys {
		sorted[next[key>>shift+1]] = key
		next[key>>shift+1]++
	}
	order := hostmem.Undefined[int32](n)
	InRuns(len(next)-2, 1<<12, func(lo, hi int) {
		for b := lo; b < hi; b++ {
			if bucket := sorted[next[b]:next[b+1]]; len(bucket) > 32 { // where the mesh is much finer
				slices.Sort(bucket)
			}
		}
		for i := next[lo]; i < next[hi]; i++ {
			order[i] = int32(sorted[i] & (1<<numberBits - 1))
		}
	})
	return order
}

// scattered reports whether the mesh outgrows the nearest caches, and many neighbours are far apart in its order.
func (m *Mesh) scattered() bool {
	const fewest, samples, near = 1 << 13, 1 << 10, 1 << 8
	far := 0
	for k := 0; k < samples && m.Elements() >= fewest; k++ {
		e := k * m.Elements() / samples
		if other := m.Links[m.Side(e, k%len(m.Widest.Sides))].Other; other >= 0 {
			if neighbour, _ := m.Split(other); max(neighbour-e, e-neighbour) > near {
				far++
			}
		}
	}
	return far > samples*2/5 // in a box they are a third at most, for simplices
}

// spreadBits returns each number of so many bits, with those moved stride places apart.
func spreadBits(n, stride int) []uint64 {
	spread := make([]uint64, 1<<n)
	for i := range spread {
		spread[i] = spread[i>>1]<<stride | uint64(i&1)
	}
	return spread
}

// Part returns the block of some elements of the mesh, in their order, which all are in one block.
func (m *Mesh) Part(members []int32) *Block {
	block, _ := m.Place(int(members[0]))
	b := m.Blocks[block]
	return &Block{Basis: b.Basis, Count: len(members), Members: members,
		Coords: m.pick(b.Coords, b.PerElement(), members)}
}

// pick returns the runs of a size that some elements have in the values of their block.
func (m *Mesh) pick(values []float64, size int, members []int32) []float64 {
	picked := hostmem.Undefined[float64](size * len(members))
	InRuns(len(members), 1<<15/size+1, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			_, i := m.Place(int(members[k]))
			copy(picked[k*size:], values[i*size:][:size])
		}
	})
	return picked
}
