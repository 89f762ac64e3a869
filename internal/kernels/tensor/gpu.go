package tensor

import (
	"fmt"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A shape says how a block of element.cu is laid out.
type shape struct {
	batch, threads, blocks    int // blocks: how many should fit on a multiprocessor
	ahead                     int // how many blocks later a prefetched source is used, or 0
	row, plane, part, element int // strides of the tile
	tile, shared              int // words of the tile, and bytes of it with what follows
}

type launcher struct {
	shape
	kernel *cuda.Kernel
}

// These were the fastest on an H100 for every order. Many resident threads hide the time that a
// block spends between its reads and its writes, so registers are kept few.
const (
	blockThreads = 256
	blockPoints  = 1024
	registers    = 40 // of a thread, unless a line needs more

	lightBlock    = 9000    // bytes: a block that moves fewer has half the threads, so that twice as many are resident
	prefetchBytes = 1 << 20 // about what the memory moves while one read is under way

	registerFile, sharedMemory = 64 << 10, 228 << 10 // of a multiprocessor
	reservedShared             = 1 << 10             // for each block
)

// shape fits a block into limit bytes of shared memory, if it can.
func (k *Kernel[T]) shape(limit int) shape {
	side := max(len(k.Basis.Points), k.Basis.Open.Nodes)
	if k.From == Flux || k.To == Flux {
		side = max(side, k.Basis.Closed.Nodes)
	}
	s := shape{batch: max(1, blockPoints/k.cube(side)), threads: blockThreads}
	if s.batch > 4 {
		s.batch &^= 3 // so that batches start on a sector
	}
	dst, src, geometry := k.Sizes()
	bytes := s.batch * (dst + src + geometry) * k.word()
	if in, _ := k.components(); bytes < lightBlock {
		s.threads /= 2
	} else if in > 1 && k.cube(side) > 2*blockPoints {
		s.threads *= 2
	}
	if k.From != Weights && (k.Op == Copy || k.Op == Scale) { // the others spend their time on the geometry
		s.ahead = prefetchBytes / bytes
	}
	// An odd stride spreads the lines along x over all banks.
	if k.layOut(&s, side, side|1); s.shared > limit {
		k.layOut(&s, side, side)
	}
	line := max(side, k.Basis.Closed.Nodes) * k.word() / 4
	s.blocks = max(1, min(registerFile/max(registers, line+20)/s.threads, sharedMemory/(s.shared+reservedShared)))
	return s
}

func (k *Kernel[T]) word() int { return int(unsafe.Sizeof(T(0))) }

// layOut sets the strides and sizes of a tile with side entries along each axis.
func (k *Kernel[T]) layOut(s *shape, side, row int) {
	in, out := k.components()
	s.row, s.plane, s.part = row, row*side, row*k.cube(side)/side
	s.element = in * s.part
	s.tile = s.batch * s.element
	if in > 1 && (k.Interleaved || out == 1) {
		// Whole components follow each other, so far apart that neighbouring threads use different banks.
		banks, run := 128/k.word(), s.batch*s.part
		s.element, s.part = s.part, run+(banks/in+in%2-run)&(banks-1)
		s.tile = in * s.part
	}
	s.tile = (s.tile + 3) &^ 3
	s.shared = s.tile * k.word()
	if dst, _, corners := k.Sizes(); k.Op == Straight {
		s.shared += (s.batch*corners + len(k.Basis.Points)) * k.word()
	} else if k.To == Divergence {
		s.shared += s.batch * dst * k.word()
	}
}

// source returns element.cu behind the definitions that it needs.
func (k *Kernel[T]) source(s shape) string {
	var text strings.Builder
	in, out := k.components()
	b := k.Basis
	fmt.Fprintf(&text, `using T = %s;
enum { AT_POINTS, SCALAR, FLUX, DIVERGENCE, WEIGHTS };
enum { COPY, PIOLA, PIOLA_T, MAGNITUDE, STRAIGHT, SCALE, SYMMETRIC };
constexpr int DIM = %d, Q = %d, OPEN = %d, CLOSED = OPEN + 1, FROM = %d, TO = %d, OP = %d, IN = %d, OUT = %d;
[[maybe_unused]] constexpr bool INTERLEAVED = %t, ADD = %t;
constexpr int BATCH = %d, THREADS = %d, BLOCKS = %d, ROW = %d, PLANE = %d, PART = %d, ELEMENT = %d, TILE = %d;
constexpr int AHEAD = %d;
#define SPECIALISED
`, scalar.CName[T](), k.Dim, len(b.Points), b.Open.Nodes, k.From, k.To, k.Op, in, out, k.Interleaved, k.Add,
		s.batch, s.threads, s.blocks, s.row, s.plane, s.part, s.element, s.tile, s.ahead)
	table := func(name string, values []float64) {
		fmt.Fprintf(&text, "__constant__ T %sTable[] = {", name)
		for _, v := range values {
			text.WriteString(strconv.FormatFloat(float64(T(v)), 'x', -1, 64) + ",")
		}
		text.WriteString("};\n")
	}
	table("point", b.Points)
	table("closed", b.Closed.Values)
	table("open", b.Open.Values)
	table("slope", b.Slope.Values)
	return text.String() + kernels.Source("tensor/element.cu")
}

func (k *Kernel[T]) launch(dst, src, geometry device.Array[T], elements int) {
	dev := dst.Device()
	cached, ok := k.loaded.Load(dev)
	if !ok {
		limit := device.Context(dev).SharedPerBlock
		s := k.shape(limit)
		if s.shared > limit {
			panic(fmt.Sprintf("gopherlab: an element with %d points per axis needs %d bytes of shared memory, and %v has %d",
				len(k.Basis.Points), s.shared, dev, limit))
		}
		cached = launcher{s, device.Generated(dev, k.source(s), "element")}
		k.loaded.Store(dev, cached)
	}
	l := cached.(launcher)
	blocks := cuda.Blocks((elements+l.batch-1)/l.batch, l.threads)
	blocks.Shared = l.shared
	l.kernel.Launch(blocks, dst, src, geometry, elements)
}
