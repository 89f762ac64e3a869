// Package philox is the counter-based generator Philox4x32-10 of Salmon et al.,
// "Parallel random numbers: as easy as 1, 2, 3" (2011), with the distributions
// that are made from it.
//
// Everything here gives the same bits on any device. For that, it uses only operations
// that IEEE 754 rounds correctly, and a conversion keeps each product from being fused.
package philox

// A Block is the four words that one counter gives.
type Block = [4]uint32

// A Stream is a sequence of blocks, any of which can be computed at once. It can
// be passed to a kernel as a philox::Stream.
type Stream struct {
	Key   uint64 // the seed
	Lane  uint64 // the high half of the counter, which cuRAND calls the subsequence
	Start uint64 // the low half of the counter of block 0
}

const (
	multiplier0, multiplier1 = 0xD2511F53, 0xCD9E8D57
	bump0, bump1             = 0x9E3779B9, 0xBB67AE85
	rounds                   = 10
)

// Block returns block i of s.
func (s Stream) Block(i uint64) Block {
	i += s.Start
	c0, c1, c2, c3 := uint32(i), uint32(i>>32), uint32(s.Lane), uint32(s.Lane>>32)
	k0, k1 := uint32(s.Key), uint32(s.Key>>32)
	for range rounds {
		p, q := multiplier0*uint64(c0), multiplier1*uint64(c2)
		c0, c1, c2, c3 = uint32(q>>32)^c1^k0, uint32(q), uint32(p>>32)^c3^k1, uint32(p)
		k0, k1 = k0+bump0, k1+bump1
	}
	return Block{c0, c1, c2, c3}
}

// Blocks fills dst, whose length is a multiple of 4, with the blocks from i on.
func (s Stream) Blocks(dst []uint32, i uint64) {
	for j := s.vectorBlocks(dst, i); j < len(dst); j += 4 {
		*(*Block)(dst[j:]) = s.Block(i + uint64(j/4))
	}
}
