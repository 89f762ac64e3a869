package gauge

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
)

// The functions of this file fill a batch that has a matrix for each site.

// Direction copies the links along μ.
func (f *Field[T]) Direction(out *ops.Vector[T], mu int) {
	ops.For(f.Sites, translated12(func(site int) {
		inkernel.Brief()
		batch.Set(out, site, f.Get(f.Number(f.Site(site), mu)))
	}, (*T)(nil), &out, &f, &mu))
}

// Staples sums the paths of three links that lead where link μ does.
func (f *Field[T]) Staples(out *ops.Vector[T], mu int) {
	ops.For(f.Sites, translated13(func(site int) {
		inkernel.Brief()
		batch.Set(out, site, mat3.Convert[T](f.staples(f.Site(site), mu, f.Dims)))
	}, (*T)(nil), &out, &f, &mu))
}

// Path multiplies the links along some steps: μ+1 for one along μ, and its negative for one back.
func (f *Field[T]) Path(out *ops.Vector[T], steps *ops.Vector[int32]) {
	ops.For(f.Sites, translated14(func(site int) {
		inkernel.Brief()
		batch.Set(out, site, mat3.Convert[T](f.walk(f.Site(site), steps)))
	}, (*T)(nil), &out, &f, &steps))
}

// MeanPath returns the mean of tr/3 of [Field.Path].
func (f *Field[T]) MeanPath(steps *ops.Vector[int32]) complex128 {
	sum := ops.SumOver(f.Sites, translated15(func(site int) complex128 { return f.walk(f.Site(site), steps).Trace() }, (*T)(nil), &f, &steps))
	return sum / complex(3*float64(f.Sites), 0)
}

func (f *Field[T]) walk(s Site, steps *ops.Vector[int32]) link {
	product := mat3.Identity[complex128]()
	for k := range steps.Len() {
		step := steps.At(k)
		mu := int(max(step, -step)-1) & 3
		if step < 0 {
			s = s.hop(mu, -1)
		}
		u := f.load(f.Number(s, mu))
		if step < 0 {
			u = u.Adj()
		} else {
			s = s.hop(mu, 1)
		}
		product = times(product, u)
	}
	return product
}

// Shift sets each item of out, of width entries, to that of v so many sites along μ.
// v covers whole periods of that axis, and does not overlap out.
func Shift[E any](l *Lattice, out, v *ops.Vector[E], width, mu, steps int) {
	for _, n := range l.Size[:mu] {
		width *= n
	}
	n := l.Size[mu]
	period, ahead := width*n, width*((steps%n+n)%n)
	ops.For2(period, v.Len()/period, translated16(func(i, j int) {
		inkernel.Brief()
		from := i + ahead
		if from >= period {
			from -= period
		}
		out.Set(j*period+i, v.At(j*period+from))
	}, &ahead, &period, &out, &v))
}
