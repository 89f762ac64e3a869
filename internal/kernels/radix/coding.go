package radix

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
)

// A coding turns the bits of a number into its rank: an unsigned integer of the same
// size, in the same order. NaNs of either sign come last.
type coding struct {
	sign      uint64 // the bit, unless the numbers are unsigned
	magnitude uint64 // the other bits of a float, which count downwards if it is negative
	nans      uint64 // of one sign; less these, the ranks of the negative ones wrap around to the top
	ties      uint64 // unless 0, both zeros have one rank, and so have all NaNs
}

func codingOf(x device.Column, ties bool) (c coding) {
	if x.IsSigned() || x.IsFloat() {
		c.sign = 1 << (8*x.Size - 1)
	}
	if x.IsFloat() {
		c.magnitude, c.nans = c.sign-1, 1<<52-1
		if x.Size == 4 {
			c.nans = 1<<23 - 1
		}
		if ties {
			c.ties = 1
		}
	}
	return c
}

func rank[K device.Word](c *coding, key K) K {
	if c.ties != 0 {
		if size := key & K(c.magnitude); size == 0 {
			key = 0
		} else if size > K(c.magnitude-c.nans) {
			key = K(c.magnitude)
		}
	}
	return (key ^ K(c.sign) ^ flips(c, key)) - K(c.nans)
}

// number is the inverse of rank.
func number[K device.Word](c *coding, rank K) K {
	key := (rank + K(c.nans)) ^ K(c.sign)
	return key ^ flips(c, key)
}

// flips returns the bits of the magnitude for a negative float, and else 0.
func flips[K device.Word](c *coding, key K) K {
	return K(c.magnitude) & -(key >> (8*unsafe.Sizeof(key) - 1)) // without a branch, which random signs would defeat
}
