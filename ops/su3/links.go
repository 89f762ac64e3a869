package su3

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// Links copies the links to dst, where U_μ of site s has the index s·len(Dims) + μ.
func (f *Field[T]) Links(dst *Batch[T]) *Batch[T] {
	dst = f.batchOf("su3.Links", dst, f.links.Links())
	f.links.Scatter(dst.entries, 0)
	return dst
}

// FromLinks is the inverse of [Field.Links], on the device of links. A matrix
// that is not in SU(3) is an error.
func FromLinks[T ops.Complex](links *Batch[T], dims ...int) (*Field[T], error) {
	const op = "su3.FromLinks"
	l := mustLattice(op, dims)
	dev, _ := count(op, matrices("links", links))
	matrices("links", links).check(op, dev, l.Links())
	f := makeField[T](dev, l)
	return f.unless(op, f.links.Gather(links.entries, 0))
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
	links.ScatterStrided(dst, stride)
	return dst
}

// FromStrided is the inverse of [Field.Strided], on the device of v. A matrix
// that is not in SU(3) is an error.
func FromStrided[T ops.Complex](v *ops.Vector[T], stride int, dims ...int) (*Field[T], error) {
	const op = "su3.FromStrided"
	l := mustLattice(op, dims)
	dev, _ := count(op, vector("v", v, 1))
	vector("v", v, 1).check(op, dev, stridedLen(op, &l, stride))
	f := makeField[T](dev, l)
	return f.unless(op, f.links.GatherStrided(v, stride))
}

func stridedLen(op string, l *gauge.Lattice, stride int) int {
	if stride < l.Sites || stride > math.MaxInt/36 {
		panic(fmt.Sprintf("%s: the stride %d does not suit %d sites", op, stride, l.Sites))
	}
	return 9 * l.Dims * stride
}

// unless returns a new field, or frees it if some of its links have been refused.
func (f *Field[T]) unless(op string, failures batch.Failures) (*Field[T], error) {
	if err := linkError(&f.links.Lattice, failures); err != nil {
		f.Free()
		return nil, fmt.Errorf("%s: %w", op, err)
	}
	return f, nil
}

func linkError(l *gauge.Lattice, failures batch.Failures) error {
	if failures.Count == 0 {
		return nil
	}
	site, mu := l.Site(failures.First/l.Dims), failures.First%l.Dims
	return fmt.Errorf("link %d at %v (%d in all): %w", mu, site, failures.Count, ErrNotSpecial)
}

// Link returns U_μ(x). Coordinates wrap around.
func (f *Field[T]) Link(mu int, x ...int) Mat[T] { return f.links.Get(f.linkAt("su3.Link", mu, x)) }

// SetLink sets U_μ(x). If u is not in SU(3) it changes nothing and returns an error.
func (f *Field[T]) SetLink(u Mat[T], mu int, x ...int) error {
	number := f.linkAt("su3.SetLink", mu, x)
	if !mat3.IsSpecial(u) {
		return fmt.Errorf("su3.SetLink: %w", ErrNotSpecial)
	}
	f.links.Set(number, u)
	return nil
}

func (f *Field[T]) linkAt(op string, mu int, x []int) int {
	links := f.use(op)
	if len(x) != links.Dims || mu < 0 || mu >= links.Dims {
		panic(fmt.Sprintf("%s: no link %d at %v in %d dimensions", op, mu, x, links.Dims))
	}
	return links.Number(f.SiteAt(x...), mu)
}

// Transform applies the gauge transformation U_μ(x) → g(x)·U_μ(x)·g(x+μ)†, with
// a matrix of g for each site. If one is not in SU(3) it changes nothing and
// returns an error.
func (f *Field[T]) Transform(g *Batch[T]) error {
	const op = "su3.Transform"
	links := f.use(op)
	matrices("g", g).check(op, f.Device(), links.Sites)
	if failures := batch.CheckSpecial(g.entries); failures.Count > 0 {
		return fmt.Errorf("%s: index %d (%d in all): %w", op, failures.First, failures.Count, ErrNotSpecial)
	}
	links.Transform(g.entries)
	return nil
}
