package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// A Step of a path goes along one link. Its negative goes back.
type Step int

// The steps along the directions 0 to 3. In fewer dimensions, time is Y or Z.
const (
	X Step = iota + 1
	Y
	Z
	T
)

// Along returns the step along the direction μ.
func Along(mu int) Step {
	if mu < 0 || mu > 3 {
		panic(fmt.Sprintf("su3.Along: direction %d is not in 0..3", mu))
	}
	return Step(mu + 1)
}

// batchOf returns dst, or a new batch, for an operation that gives n matrices.
func (f *Field[T]) batchOf(op string, dst *Batch[T], n int) *Batch[T] {
	f.use(op)
	dst = orBatch(dst, f.Device(), n)
	matrices("dst", dst).check(op, f.Device(), n)
	return dst
}

func (f *Field[T]) checkDirection(op string, mu int) {
	if mu < 0 || mu >= f.links.Dims {
		panic(fmt.Sprintf("%s: no direction %d in %d dimensions", op, mu, f.links.Dims))
	}
}

// Direction sets each site of dst to its link along μ.
func (f *Field[T]) Direction(dst *Batch[T], mu int) *Batch[T] {
	const op = "su3.Direction"
	f.checkDirection(op, mu)
	dst = f.batchOf(op, dst, f.Sites())
	f.links.Direction(dst.entries, mu)
	return dst
}

// Staples sets each site x of dst to the sum Ω of the paths of three links from x to x + μ.
// So the traces of U_μ(x)·Ω† are those of the plaquettes that hold the link.
func (f *Field[T]) Staples(dst *Batch[T], mu int) *Batch[T] {
	const op = "su3.Staples"
	f.checkDirection(op, mu)
	dst = f.batchOf(op, dst, f.Sites())
	f.links.Staples(dst.entries, mu)
	return dst
}

// Path sets each site of dst to the product of the links along the steps from there.
func (f *Field[T]) Path(dst *Batch[T], steps ...Step) *Batch[T] {
	const op = "su3.Path"
	dst = f.batchOf(op, dst, f.Sites())
	codes, _ := f.encode(op, steps)
	defer codes.Free()
	f.links.Path(dst.entries, codes)
	return dst
}

// Loop returns the mean of tr/3 of [Field.Path]. The path must end where it starts, and may wind around the lattice.
func (f *Field[T]) Loop(steps ...Step) complex128 {
	const op = "su3.Loop"
	links := f.use(op)
	codes, end := f.encode(op, steps)
	defer codes.Free()
	for mu, n := range links.Size {
		if end[mu]%n != 0 {
			panic(fmt.Sprintf("%s: the path is not closed: it ends %v from its start", op, end[:links.Dims]))
		}
	}
	return links.MeanPath(codes)
}

// encode puts some steps on the device of f, and finds where they end.
func (f *Field[T]) encode(op string, steps []Step) (_ *ops.Vector[int32], end [4]int) {
	codes, last := make([]int32, len(steps)), Step(f.links.Dims)
	for k, step := range steps {
		if step == 0 || step < -last || step > last {
			panic(fmt.Sprintf("%s: step %d is %d, but in %d dimensions a step is ±su3.Along(mu) for mu from 0 to %d",
				op, k, step, last, last-1))
		}
		codes[k] = int32(step)
		end[max(step, -step)-1] += int(min(max(step, -1), 1))
	}
	return newvec.Place(f.Device(), codes), end
}

// Shift sets each site x of dst to the matrix of b at x + steps·μ.
func (f *Field[T]) Shift(dst, b *Batch[T], mu, steps int) *Batch[T] {
	const op = "su3.Shift"
	matrices("b", b).check(op, f.Device(), f.Sites())
	f.checkDirection(op, mu)
	dst = f.batchOf(op, dst, f.Sites())
	shift(&f.links.Lattice, dst.entries, b.entries, 9, mu, steps)
	return dst
}

// Shift sets each site x of dst to the entry of v at x + steps·μ, on the lattice of u.
// For μ in space, v may be one time slice, as [Field.PolyakovLoops] gives.
func Shift[E any, T ops.Complex](dst, v *ops.Vector[E], u *Field[T], mu, steps int) *ops.Vector[E] {
	const op = "su3.Shift"
	u.checkDirection(op, mu)
	n, time := need.Vector[E](op, "v", v).Len(), u.links.Dims-1
	if n != u.Sites() && (mu == time || n != u.Sites()/u.links.Size[time]) {
		panic(fmt.Sprintf("%s: v has length %d, but a shift along %d needs an entry for each site of %v",
			op, n, mu, u.Dims()))
	}
	dst = orVector(dst, v.Device(), n)
	need.Sized[E](op, "dst", dst, v.Device(), n)
	shift(&u.links.Lattice, dst, v, 1, mu, steps)
	return dst
}

func shift[E any](l *gauge.Lattice, dst, v *ops.Vector[E], width, mu, steps int) {
	if device.Of[E](dst).Overlaps(device.Of[E](v)) {
		v = v.Clone()
		defer v.Free()
	}
	gauge.Shift(l, dst, v, width, mu, steps)
}

// SliceSums returns the sum of v over each time slice of the lattice of u. v has an entry for each site.
func SliceSums[E any, T ops.Complex](v *ops.Vector[E], u *Field[T]) []E {
	const op = "su3.SliceSums"
	need.Sized[E](op, "v", v, need.Vector[E](op, "v", v).Device(), u.Sites())
	slices := u.links.Size[u.links.Dims-1]
	sums := ops.SumAlong2(nil, v.Grid2(u.Sites()/slices, slices), 0)
	defer sums.Free()
	return sums.Host()
}
