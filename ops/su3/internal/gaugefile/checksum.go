package gaugefile

import (
	"hash/crc32"
	"math/bits"

	"github.com/gopherlab/gopherlab/internal/parallel"
)

// grainBytes is how much of a file a core takes at a time.
const grainBytes = 1 << 17

// A checksum is fed the stored bytes of whole sites, in order.
type checksum interface {
	add(stored []byte)
	words() []uint32
}

// nerscSum adds up 32-bit words.
type nerscSum struct {
	little bool
	sum    uint32
}

func (c *nerscSum) add(stored []byte) {
	c.addParts(len(stored), func(lo, hi int) (sum uint32) {
		for b := stored[lo:hi]; len(b) >= 4; b = b[4:] {
			sum += word(b, c.little)
		}
		return sum
	})
}

// addNative adds words that are in this machine's order.
func (c *nerscSum) addNative(words []uint32) {
	c.addParts(4*len(words), func(lo, hi int) (sum uint32) {
		for _, w := range words[lo/4 : hi/4] {
			sum += w
		}
		return sum
	})
}

func (c *nerscSum) addParts(bytes int, part func(lo, hi int) uint32) {
	for _, sum := range parallel.Partials(bytes, grainBytes, part) {
		c.sum += sum
	}
}

func (c *nerscSum) words() []uint32 { return []uint32{c.sum} }

// rotatedSums combines values by XOR, the i-th rotated left by i mod 29 in
// one sum and by i mod 31 in the other.
type rotatedSums struct {
	classes [29 * 31]uint32 // the XOR of the values, by i mod 29·31
	next    int
}

func (c *rotatedSums) push(v uint32) {
	c.classes[c.next] ^= v
	if c.next++; c.next == len(c.classes) {
		c.next = 0
	}
}

func (c *rotatedSums) words() []uint32 {
	var a, b uint32
	for i, v := range c.classes {
		a ^= bits.RotateLeft32(v, i%29)
		b ^= bits.RotateLeft32(v, i%31)
	}
	return []uint32{a, b}
}

// milcSum combines 32-bit words.
type milcSum struct {
	rotatedSums
	little bool
}

func (c *milcSum) add(stored []byte) {
	for ; len(stored) >= 4; stored = stored[4:] {
		c.push(word(stored, c.little))
	}
}

// scidacSum combines the CRC-32 of each site.
type scidacSum struct {
	rotatedSums
	siteBytes int
}

func (c *scidacSum) add(stored []byte) {
	crcs := make([]uint32, len(stored)/c.siteBytes)
	parallel.For(len(crcs), grainBytes/c.siteBytes, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			crcs[k] = crc32.ChecksumIEEE(stored[k*c.siteBytes:][:c.siteBytes])
		}
	})
	for _, crc := range crcs {
		c.push(crc)
	}
}
