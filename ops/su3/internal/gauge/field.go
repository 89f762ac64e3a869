package gauge

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

type link = mat3.Wide

// A Field is a matrix on every link of a lattice, on one device.
type Field[T ops.Complex] struct {
	Lattice
	Data *ops.Vector[T]
}

// NewField returns a field whose links are not defined.
func NewField[T ops.Complex](dev ops.Device, l Lattice) Field[T] {
	return Field[T]{l, newvec.Make[T](dev, 9*l.padded())}
}

// CopyFrom copies the links of a field with the same extents, on any device.
func (f *Field[T]) CopyFrom(from *Field[T]) { device.Of(f.Data).CopyFrom(device.Of(from.Data)) }

// Groups of links are stored entry by entry, so that neighbouring threads read neighbouring addresses.
const group = 32

// padded is the number of links with those that fill up the last group.
func (l *Lattice) padded() int { return (l.Links() + group - 1) &^ (group - 1) }

// entry returns where entry k of a link lies, in a vector with so many for each.
func entry(number, k, entries int) int {
	first := inkernel.InRange(int(uint32(number>>5))*(group*entries) + number&(group-1))
	return inkernel.InRange(first + k*group)
}

// checkLast spares a kernel on the CPU the checks of a link's other entries.
func (f *Field[T]) checkLast(number int) { _ = f.Data.At(entry(number, 8, 9)) }

// Get returns a link as it is stored.
func (f *Field[T]) Get(number int) (u mat3.Mat[T]) {
	f.checkLast(number)
	for k := range 9 {
		u[k/3][k%3] = f.Data.At(entry(number, k, 9))
	}
	return u
}

// Set changes a link.
func (f *Field[T]) Set(number int, u mat3.Mat[T]) { f.setRows(number, u, 3) }

func (f *Field[T]) setRows(number int, u mat3.Mat[T], rows int) {
	f.checkLast(number)
	for k := range 3 * rows {
		f.Data.Set(entry(number, k, 9), u[k/3][k%3])
	}
}

func (l *Lattice) link(mu int, slot int32) int {
	return inkernel.InRange(mu&3*int(int32(l.Sites)) + int(slot))
}

// Number returns that of link μ of a site.
func (l *Lattice) Number(s Site, mu int) int { return l.link(mu, s.slot) }

// inFile returns the place of link μ of a site in a file, and in a batch of all links.
func (l *Lattice) inFile(s Site, mu int) int { return s.Index()*l.Dims + mu }

// Special returns a, which is in SU(3). A GPU uses only its first two rows,
// since computing the third is cheaper there than reading it, or than its products.
func Special[T ops.Complex](a mat3.Mat[T]) mat3.Mat[T] {
	if inkernel.OnGPU() {
		return mat3.Complete(a)
	}
	return a
}

func (f *Field[T]) load(number int) link { return Special(mat3.Convert[complex128](f.Get(number))) }

func (f *Field[T]) store(number int, u link) { f.Set(number, mat3.Convert[T](u)) }

// times multiplies matrices of SU(3).
func times(a, b link) link { return Special(a.Mul(b)) }

// The steps of a path in a plane; their negatives go back.
const (
	alongMu = 1
	alongNu = 2
)

// A plane holds the paths that start at one site and go along two axes.
type plane[T ops.Complex] struct {
	field  *Field[T]
	slot   int32
	mu, nu axis
}

func (f *Field[T]) plane(s Site, mu, nu int) plane[T] {
	return plane[T]{f, s.slot, s.axis(mu), s.axis(nu)}
}

// link returns the one along an axis from m sites along μ and n along ν.
func (p plane[T]) link(along axis, m, n int32) link {
	return p.field.load(p.field.link(along.mu, p.slot+p.mu.shift(m)+p.nu.shift(n)))
}

// path multiplies the links along some steps, which start m sites along μ and n along ν.
func (p plane[T]) path(m, n int32, steps ...int) (product link) {
	for i, step := range steps {
		var u link
		switch step {
		case alongMu:
			u, m = p.link(p.mu, m, n), m+1
		case alongNu:
			u, n = p.link(p.nu, m, n), n+1
		case -alongMu:
			u, m = p.link(p.mu, m-1, n).Adj(), m-1
		default:
			u, n = p.link(p.nu, m, n-1).Adj(), n-1
		}
		if i > 0 {
			u = times(product, u)
		}
		product = u
	}
	return product
}

// eachPlane calls visit for the planes of link μ of a site, within the first directions axes.
func (f *Field[T]) eachPlane(s Site, mu, directions int, visit func(plane[T])) {
	turns := int32(directions+1) &^ 1
	for k := int32(1); k < turns; k++ {
		nu := int(k & 3)
		if inkernel.OnGPU() {
			nu ^= mu // so that the threads of a block work in the same planes
		} else if nu <= mu {
			nu--
		}
		if nu < directions {
			visit(f.plane(s, mu, nu))
		}
	}
}

// staples sums the paths of three links that lead where link μ of the site does.
func (f *Field[T]) staples(s Site, mu, directions int) (sum link) {
	f.eachPlane(s, mu, directions, func(p plane[T]) {
		sum = sum.Add(p.path(0, 0, alongNu, alongMu, -alongNu))
		sum = sum.Add(p.path(0, 0, -alongNu, alongMu, alongNu))
	})
	return sum
}
