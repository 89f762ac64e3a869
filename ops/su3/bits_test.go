package su3_test

import (
	"hash/crc32"
	"runtime"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

// The sums are those of the first release, so that a stored run goes on as it would have there.
func TestSeededChainsKeepTheirBits(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("Go fuses products with sums on this processor")
	}
	devtest.OnCPU(t)
	if long.Wanted() {
		testChain[complex64](t, [3]uint32{0xe95f5f62, 0x23605516, 0x3993858})
	}
	testChain[complex128](t, [3]uint32{0x63305d5f, 0x7e28376e, 0xb4f158b4})
}

func testChain[T ops.Complex](t *testing.T, want [3]uint32) {
	for k, dims := range [][]int{{10, 6}, {2, 4, 6}, {4, 6, 2, 4}} {
		g := rng.New(uint64(k))
		normals[float64](g, k)
		f := su3.Hot[T](g, dims...)
		for _, beta := range []float64{0.5, 5.7, 6, -2, 20} {
			f.Sweep(g, beta, 2)
		}
		if got := crc32.ChecksumIEEE(hostmem.Cast[byte](entries(f))); got != want[k] {
			t.Errorf("%v in %T: the links have the sum %#x, want %#x", dims, T(0), got, want[k])
		}
	}
}
