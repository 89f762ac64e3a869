package su3

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/gauge"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// Links copies the links to dst, where U_μ of site s has the index s·len(Dims) + μ.
func (f *Field[T]) Links(dst *Batch[T]) *Batch[T] {
	const op = "su3.Links"
	links := f.use(op)
	dst = orBatch(dst, f.Device(), links.Links())
	matrices("dst", dst).check(op, f.Device(), links.Links())
	links.Scatter(dst.array(), links.FileOrder(0, links.Sites))
	return dst
}

// FromLinks is the inverse of [Field.Links], on the device of links. A matrix
// that is not in SU(3) is an error.
func FromLinks[T ops.Complex](links *Batch[T], dims ...int) (*Field[T], error) {
	const op = "su3.FromLinks"
	l := mustLattice(op, dims)
	matrices("links", links).check(op, links.Device(), l.Links())
	return gather(op, l, links.array(), l.FileOrder(0, l.Sites))
}

// Strided copies the links to the layout that QUDA uses: entry i = 3·row + column
// of U_μ of site s goes to (μ·9 + i)·stride + s. The stride is at least Sites,
// and dst has length 9·len(Dims)·stride. The padding of dst is left as it is,
// or zero if dst is nil.
func (f *Field[T]) Strided(dst *ops.Vector[T], stride int) *ops.Vector[T] {
	const op = "su3.Strided"
	links := f.use(op)
	n := stridedLen(op, &links.Lattice, stride)
	if dst == nil {
		dst = newvec.Zeros[T](f.Device(), n)
	}
	vector("dst", dst, 1).check(op, f.Device(), n)
	links.Scatter(device.Of(dst), links.Strided(stride))
	return dst
}

// FromStrided is the inverse of [Field.Strided], on the device of v. A matrix
// that is not in SU(3) is an error.
func FromStrided[T ops.Complex](v *ops.Vector[T], stride int, dims ...int) (*Field[T], error) {
	const op = "su3.FromStrided"
	l := mustLattice(op, dims)
	vector("v", v, 1).check(op, v.Device(), stridedLen(op, &l, stride))
	return gather(op, l, device.Of(v), l.Strided(stride))
}

func stridedLen(op string, l *gauge.Lattice, stride int) int {
	if stride < l.Sites || stride > math.MaxInt/36 {
		panic(fmt.Sprintf("%s: the stride %d does not suit %d sites", op, stride, l.Sites))
	}
	return 9 * l.Dims * stride
}

func gather[T ops.Complex](op string, l gauge.Lattice, from device.Array[T], layout gauge.Layout) (*Field[T], error) {
	f := makeField[T](from.Device(), l)
	if err := linkError(&l, f.links.Gather(from, layout)); err != nil {
		f.Free()
		return nil, fmt.Errorf("%s: %w", op, err)
	}
	return f, nil
}

func linkError(l *gauge.Lattice, failures mat3.Failures) error {
	if failures.Count == 0 {
		return nil
	}
	x := l.Coordinates(failures.First() / l.Dims)
	return fmt.Errorf("link %d at %v (%d in all): %w", failures.First()%l.Dims, x[:l.Dims], failures.Count, ErrNotSpecial)
}

// Link returns U_μ(x). Coordinates wrap around.
func (f *Field[T]) Link(mu int, x ...int) Mat[T] {
	site, _ := f.siteLinks("su3.Link", mu, x)
	defer site.Free()
	return site.At(mu)
}

// SetLink sets U_μ(x). If u is not in SU(3) it changes nothing and returns an error.
func (f *Field[T]) SetLink(u Mat[T], mu int, x ...int) error {
	site, layout := f.siteLinks("su3.SetLink", mu, x)
	defer site.Free()
	if !(u.Defect() <= mat3.SpecialTolerance) {
		return fmt.Errorf("su3.SetLink: %w", ErrNotSpecial)
	}
	site.Slice(mu, mu+1).Fill(u)
	f.links.Gather(site.array(), layout)
	return nil
}

// siteLinks returns a copy of the links of one site.
func (f *Field[T]) siteLinks(op string, mu int, x []int) (*Batch[T], gauge.Layout) {
	links := f.use(op)
	if len(x) != links.Dims || mu < 0 || mu >= links.Dims {
		panic(fmt.Sprintf("%s: no link %d at %v in %d dimensions", op, mu, x, links.Dims))
	}
	number := 0
	for nu := links.Dims - 1; nu >= 0; nu-- {
		n := links.Size[nu]
		number = number*n + (x[nu]%n+n)%n
	}
	site, layout := makeBatch[T](f.Device(), links.Dims), links.FileOrder(number, 1)
	links.Scatter(site.array(), layout)
	return site, layout
}

// Transform applies the gauge transformation U_μ(x) → g(x)·U_μ(x)·g(x+μ)†, with
// a matrix of g for each site. If one is not in SU(3) it changes nothing and
// returns an error.
func (f *Field[T]) Transform(g *Batch[T]) error {
	const op = "su3.Transform"
	links := f.use(op)
	matrices("g", g).check(op, f.Device(), links.Sites)
	if failures := mat3.CheckSpecial(g.array()); failures.Count > 0 {
		return fmt.Errorf("%s: index %d (%d in all): %w", op, failures.First(), failures.Count, ErrNotSpecial)
	}
	links.Transform(g.array())
	return nil
}
