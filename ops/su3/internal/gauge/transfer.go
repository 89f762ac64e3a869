package gauge

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
)

// split returns the site and the direction of a place in a file.
func (l *Lattice) split(place int) (site, mu int) {
	switch l.Dims { // which leaves only divisions by constants
	case 2:
		site = place / 2
	case 3:
		site = place / 3
	default:
		site = place / 4
	}
	return site, place - site*l.Dims
}

// fromFile returns the number of the link that lies so many places after the first of a site, in a file.
func (l *Lattice) fromFile(first, place int) int {
	site, mu := l.split(place)
	return l.Number(l.Site(first+site), mu)
}

// Gather copies a batch to the links from a site on, in the order of a file. It reports
// those that are not in SU(3), by their places there.
func (f *Field[T]) Gather(from *ops.Vector[T], site int) batch.Failures {
	failures := batch.Try(from.Len()/9, translated20(func(i int) bool {
		u := batch.At(from, i)
		f.Set(f.fromFile(site, i), u)
		return mat3.IsSpecial(u)
	}, (*T)(nil), &from, &f, &site), from.Device())
	failures.First += site * f.Dims
	return failures
}

// Scatter fills a batch with the links from a site on, in the order of a file.
func (f *Field[T]) Scatter(to *ops.Vector[T], site int) {
	ops.For(to.Len()/9, translated21(func(i int) {
		inkernel.Brief()
		batch.Set(to, i, f.Get(f.fromFile(site, i)))
	}, (*T)(nil), &to, &f, &site))
}

// GatherStrided is Gather for all links, whose entry k lies at (μ·9 + k)·stride + site.
func (f *Field[T]) GatherStrided(from *ops.Vector[T], stride int) batch.Failures {
	return batch.Try(f.Links(), translated22(func(i int) bool {
		var u mat3.Mat[T]
		site, mu := f.split(i)
		for k := range 9 {
			u[k/3][k%3] = from.At(inkernel.InRange((mu*9+k)*stride + site))
		}
		f.Set(f.fromFile(0, i), u)
		return mat3.IsSpecial(u)
	}, (*T)(nil), &f, &from, &stride), from.Device())
}

// ScatterStrided is the inverse of GatherStrided.
func (f *Field[T]) ScatterStrided(to *ops.Vector[T], stride int) {
	ops.For2(f.Sites, f.Dims, translated23(func(site, mu int) {
		inkernel.Brief()
		inkernel.Heavy()
		u := f.Get(f.Number(f.Site(site), mu))
		for k := range 9 {
			to.Set((mu*9+k)*stride+site, u[k/3][k%3])
		}
	}, (*T)(nil), &f, &to, &stride))
}

// Convert sets out to the links of f.
func Convert[D, T ops.Complex](out *Field[D], f *Field[T]) { ops.Convert(out.Data, f.Data) }

// Cold sets every link to the unit matrix.
func (f *Field[T]) Cold() {
	ops.For(f.Links(), translated24(func(number int) {
		inkernel.Brief()
		f.Set(number, mat3.Identity[T]())
	}, (*T)(nil), &f))
}

// Hot sets the links, in the order of a file, to the matrices of [mat3.Haar].
func (f *Field[T]) Hot(from mat3.Normals) {
	ops.For2(f.Sites, f.Dims, translated25(func(site, mu int) {
		inkernel.Brief()
		s := f.Site(site)
		f.Set(f.Number(s, mu), mat3.Haar[T](from, f.inFile(s, mu)))
	}, &f, (*T)(nil), &from))
}

// Transform takes each link U_μ(x) to g(x)·U_μ(x)·g(x+μ)†.
func (f *Field[T]) Transform(g *ops.Vector[T]) {
	ops.For(f.Sites, translated26(func(site int) {
		inkernel.Whole()
		at := func(s Site) link { return Special(mat3.Convert[complex128](batch.At(g, s.Index()))) }
		s := f.Site(site)
		left := at(s)
		for mu := range f.Dims {
			number := f.Number(s, mu)
			f.store(number, mat3.Reunitarize(left.Mul(f.load(number)).MulAdj(at(s.hop(mu, 1)))))
		}
	}, (*T)(nil), &g, &f))
}
