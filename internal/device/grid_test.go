package device

import "testing"

func TestGridUsesTheWholeCardForTheSameSums(t *testing.T) {
	for _, width := range []int{0, 1, 300, 2048, 2049, 20_000, 40_000, 67_584, 70_000, 135_168, 135_169, 1 << 30} {
		want, _ := layOutGrid(width, gridBlocks)
		for multiprocessors := 1; multiprocessors <= 200; multiprocessors++ {
			l, shape := layOutGrid(width, multiprocessors)
			size, blocks, threads := int(l.blocks*l.threads), shape.Grid[0], shape.Block[0]
			fail := func(why string) {
				t.Fatalf("width %d on %d multiprocessors: %s: %+v as %d × %d", width, multiprocessors, why, l, blocks, threads)
			}
			switch {
			case l.blocks != want.blocks || l.threads != want.threads:
				fail("the order of sums has changed")
			case blocks > multiprocessors || threads > GridThreads || threads < 32*GridSums || threads%32 != 0:
				fail("it cannot be launched")
			case int(l.blocks) <= multiprocessors && (blocks != int(l.blocks) || threads != int(l.threads)):
				fail("the logical grid fits, but is not the real one")
			case int(l.blocks) > multiprocessors && ceilDiv(size, blocks*threads) > ceilDiv(size, multiprocessors*GridThreads):
				fail("it takes more turns than it must")
			case int(l.blocks) > multiprocessors && (blocks == int(l.blocks) || 10*(blocks+1) < 9*multiprocessors):
				fail("it leaves multiprocessors idle")
			}
		}
	}
}
