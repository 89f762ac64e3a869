// Package gauge has the primitives of SU(3) lattice gauge theory. Programs use
// them through package su3.
//
// On the CPU the links lie as in a file: site by site with x fastest, then by
// direction. lattice.cuh gives their layout on a GPU. Links are stored as T and
// computed with in double precision. The primitives trust their arguments.
package gauge

import (
	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// These are as in lattice.cuh.
const (
	threads   = 128
	lanes     = 16
	linkGroup = 32
)

// A GPU takes at most so many cells along z, and along x and y together, before it moves on in t.
const tileZ, tileXY int32 = 4, 384

// grain is the number of sites that a core takes at a time.
const grain = 64

// A Lattice is a periodic grid in two to four dimensions, the last being time.
type Lattice struct {
	Dims, Sites int
	Size        [4]int // 1 past the last dimension
	stride      [4]int
}

// NewLattice returns the lattice with the given extents.
func NewLattice(extents []int) Lattice {
	l := Lattice{Dims: len(extents), Sites: 1, Size: [4]int{1, 1, 1, 1}}
	for mu, n := range extents {
		l.Size[mu], l.stride[mu] = n, l.Sites
		l.Sites *= n
	}
	return l
}

// Links returns the number of links.
func (l *Lattice) Links() int { return l.Dims * l.Sites }

// Coordinates returns those of the site with the given number.
func (l *Lattice) Coordinates(number int) (x [4]int) {
	for mu := range l.Dims {
		number, x[mu] = number/l.Size[mu], number%l.Size[mu]
	}
	return x
}

// A Field is a matrix on every link of a lattice, on one device.
type Field[T mat3.Complex] struct {
	Lattice
	Data device.Array[T]
	pass *pass
}

// NewField returns a field whose links are not defined.
func NewField[T mat3.Complex](dev *device.Device, l Lattice) Field[T] {
	groups := (l.Links() + linkGroup - 1) / linkGroup
	return Field[T]{Lattice: l, Data: device.Make[T](dev, groups*linkGroup*9)}
}

// kernel returns a kernel for f's precision, given any further template arguments.
func (f *Field[T]) kernel(file, name, arguments string) *cuda.Kernel {
	return device.Kernel(f.Data.Device(), "gauge/"+file, name+"<"+scalar.CName[T]()+arguments+">")
}

func (f *Field[T]) onGPU() bool { return f.Data.Device().IsGPU() }

type gpuLattice struct {
	size, stride         [4]int32
	dims, sites, cells   int32
	tileY, tileZ, tilesY int32
}

func (l *Lattice) gpu() gpuLattice {
	g := gpuLattice{dims: int32(l.Dims), sites: int32(l.Sites)}
	var cells [4]int32
	for mu, n := range l.Size {
		g.size[mu], cells[mu] = int32(n), int32((n+1)/2)
		if n > 1 {
			g.stride[mu] = int32(l.stride[mu])
		}
	}
	var tilesZ int32
	g.tileY, g.tilesY = tiles(cells[1], max(tileXY/cells[0], tileZ))
	g.tileZ, tilesZ = tiles(cells[2], tileZ)
	g.cells = cells[0] * g.tileY * g.tilesY * g.tileZ * tilesZ * cells[3]
	return g
}

// tiles covers n cells with the fewest tiles, of one size that is at most limit.
func tiles(n, limit int32) (size, count int32) {
	count = (n + limit - 1) / limit
	return (n + count - 1) / count, count
}

// cover returns the shape that has a thread for each member of each cell.
func (l *Lattice) cover(members int) cuda.Shape {
	rows := (int(l.gpu().cells) + lanes - 1) / lanes
	return cuda.Cover(rows*lanes*members, threads)
}

func (l *Lattice) coverSites() cuda.Shape { return l.cover(1 << l.Dims) }

func (l *Lattice) coverLinks() cuda.Shape { return l.cover(l.Dims << l.Dims) }
