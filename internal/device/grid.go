package device

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

// The limits of grid.cuh. The number of logical blocks fixes the order of sums
// on every GPU; it is that of the multiprocessors of an H100.
const (
	gridBlocks = 132
	// GridSums is how many real numbers one barrier can sum.
	GridSums = 8
	// GridThreads is the largest block of a launch through a [Grid].
	GridThreads = 1024
)

// A Grid launches kernels whose blocks wait for each other through the Grid of
// grid.cuh. The zero value is ready for use, by one goroutine at a time.
type Grid struct {
	memory   Array[[2]uint64] // two counters, each on a cache line of its own, and the slots
	tag      int
	launches uintptr
}

type gridArgument struct {
	slots, counter, nextCounter uintptr
	tag, arrivals               uint32
	gridLayout
}

// A gridLayout is the logical blocks and their threads.
type gridLayout struct{ blocks, threads int32 }

// GridPrelude returns what to put before source that includes grid.cuh. On a GPU with
// a multiprocessor for every block, it leaves out the code that shares them out.
func GridPrelude(d *Device) string {
	if d.gpu.Multiprocessors >= gridBlocks {
		return "#define GRID_FITS\n"
	}
	return ""
}

// layOutGrid returns the logical grid for width items of work, which is the
// same on every GPU, and the launch that keeps so many multiprocessors busy with it.
func layOutGrid(width, multiprocessors int) (gridLayout, cuda.Shape) {
	blocks := 1 // which needs no barrier through memory
	if width > 2*GridThreads {
		blocks = min(gridBlocks, ceilDiv(width, GridThreads/2))
	}
	warps := min(GridThreads/32, max(GridSums, ceilDiv(width, 32*blocks)))
	share := max(warps, ceilDiv(blocks*warps, multiprocessors))
	turns := ceilDiv(share, GridThreads/32)
	atOnce := ceilDiv(share, turns)
	shape := cuda.Blocks(ceilDiv(blocks*warps, turns*atOnce), 32*atOnce)
	shape.Cooperative = true
	return gridLayout{int32(blocks), int32(32 * warps)}, shape
}

// Launch runs k, which passes at least one and at most so many barriers, with
// enough threads for width items of work between two of them. The Grid is k's
// first parameter.
func (g *Grid) Launch(dev *Device, k *cuda.Kernel, width, barriers int, args ...any) {
	const line = 128
	if g.memory.Len() == 0 || g.tag+barriers > math.MaxUint32 {
		slots := 2 * GridSums * gridBlocks
		if dev.gpu.Multiprocessors < gridBlocks {
			slots += GridSums * gridBlocks * GridThreads / 32
		}
		g.Free()
		g.memory, g.tag = Zeros[[2]uint64](dev, 2*line/16+slots), 1
	}
	layout, shape := layOutGrid(width, dev.gpu.Multiprocessors)
	base, turn := g.memory.DeviceAddr(dev.gpu), g.launches%2
	grid := gridArgument{
		slots: base + 2*line, counter: base + turn*line, nextCounter: base + (1-turn)*line,
		tag: uint32(g.tag), arrivals: 0, gridLayout: layout,
	}
	k.Launch(shape, append([]any{grid}, args...)...)
	g.tag += barriers
	g.launches++
}

// Free releases the grid's memory.
func (g *Grid) Free() { g.memory.Free() }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
