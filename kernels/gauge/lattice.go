// Package gauge has the primitives of SU(3) lattice gauge theory. Programs use
// them through package su3.
//
// On the CPU the links lie as in a file: site by site with x fastest, then by
// direction. lattice.cuh gives their layout on a GPU. Links are stored as T and
// computed with in double precision. The primitives trust their arguments.
package gauge

import (
	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/mat3"
)

// These are as in lattice.cuh.
const (
	threads   = 128
	lanes     = 16
	linkGroup = 32
)

const (
	maxTile = 4  // cells along z that a GPU takes before it moves on in t
	grain   = 64 // sites that a core takes at a time
)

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
	Data kernels.Array[T]
	pass *pass
}

// NewField returns a field whose links are not defined.
func NewField[T mat3.Complex](dev *kernels.Device, l Lattice) Field[T] {
	groups := (l.Links() + linkGroup - 1) / linkGroup
	return Field[T]{Lattice: l, Data: kernels.Make[T](dev, groups*linkGroup*9)}
}

// kernel returns a kernel for f's precision, given any further template arguments.
func (f *Field[T]) kernel(file, name, arguments string) *cuda.Kernel {
	return f.Data.Device().Kernel("gauge/"+file, name+"<"+kernels.CName[T]()+arguments+">")
}

func (f *Field[T]) onGPU() bool { return f.Data.Device().IsGPU() }

type gpuLattice struct {
	size, stride             [4]int32
	dims, sites, cells, tile int32
}

func (l *Lattice) gpu() gpuLattice {
	g := gpuLattice{dims: int32(l.Dims), sites: int32(l.Sites), cells: 1, tile: maxTile}
	for mu, n := range l.Size {
		g.size[mu] = int32(n)
		g.cells *= int32((n + 1) / 2)
		if n > 1 {
			g.stride[mu] = int32(l.stride[mu])
		}
	}
	for (g.size[2]+1)/2%g.tile != 0 {
		g.tile--
	}
	return g
}

// cover returns the shape that has a thread for each member of each cell.
func (l *Lattice) cover(members int) cuda.Shape {
	rows := (int(l.gpu().cells) + lanes - 1) / lanes
	return cuda.Cover(rows*lanes*members, threads)
}

func (l *Lattice) coverSites() cuda.Shape { return l.cover(1 << l.Dims) }
