package su3_test

import (
	"fmt"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

// neighbour returns the number of the site so many steps along μ.
func neighbour(dims []int, site, mu, steps int) int {
	stride := 1
	for _, n := range dims[:mu] {
		stride *= n
	}
	x, n := site/stride%dims[mu], dims[mu]
	return site + (((x+steps)%n+n)%n-x)*stride
}

func TestSitesInAKernel(t *testing.T) {
	type found struct {
		index, coordinate, parity int
		link                      su3.Mat[complex128]
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, dims := range someShapes([]int{37, 9}) {
			u, d := su3.Hot[complex128](rng.New(1), dims...), len(dims)
			links, out := u.Links(nil).Host(), ops.Zeros[found](u.Sites())
			for k := range 7 * d {
				mu, steps := k%d, []int{-1 << 40, -7, -1, 0, 1, 2, 1<<62 + 1}[k/d]
				ops.For(u.Sites(), translated201(func(i int) {
					x := u.Site(i).Step(mu, steps)
					out.Set(i, found{x.Index(), x.Coordinate(mu), x.Parity(), u.At(x, d-1-mu)})
				}, &u, &mu, &steps, &out, &d))
				for i, got := range out.Host() {
					j := neighbour(dims, i, mu, steps)
					x, sum := make([]int, d), 0
					for nu, rest := 0, j; nu < d; nu++ {
						x[nu], rest = rest%dims[nu], rest/dims[nu]
						sum += x[nu]
					}
					if got.index != j || got.coordinate != x[mu] || got.parity != sum%2 || u.SiteAt(x...).Index() != j {
						t.Fatalf("%v: %d steps along %d from site %d give %v, want %v", dims, steps, mu, i, got, x)
					}
					closeTo(t, "a link's last row", got.link[2][:], links[j*d+d-1-mu][2][:], 1e-15)
				}
			}
		}
	})
}

func TestAUsersPlaquette(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := su3.Hot[complex128](rng.New(2), 4, 3, 2, 5)
		loops := su3.Zeros[complex128](u.Sites())
		ops.For(u.Sites(), translated202(func(i int) {
			x := u.Site(i)
			loops.Set(i, u.At(x, 0).Mul(u.At(x.Step(0, 1), 3)).MulAdj(u.At(x, 3).Mul(u.At(x.Step(3, 1), 0))))
		}, &u, &loops))
		closeTo(t, "the loops", loops.Vector().Host(), u.Path(nil, su3.X, su3.T, -su3.X, -su3.T).Vector().Host(), 1e-14)

		other, mu, n := su3.Cold[complex128](4, 3, 5, 2), 0, u.Sites()
		at := func(v *su3.Field[complex128]) func() {
			return func() {
				ops.SumOver(n, translated203(func(i int) complex128 { return u.At(v.Site(i), mu)[0][0] }, &u, &v, &mu))
			}
		}
		devtest.Panics(t, at(other), "other extents")
		mu = 4
		devtest.Panics(t, at(u), "no direction 4 in 4 dimensions")
		mu, n = 0, n+1
		devtest.Panics(t, at(u), "no site 120 on a lattice of 120")
	})
}

func TestPathsByDefinition(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		g := rng.New(3)
		for _, dims := range someShapes() {
			u, d := su3.Hot[complex128](g, dims...), len(dims)
			links := u.Links(nil).Host()
			for length := range 12 {
				path, steps := make([]int, length), make([]su3.Step, length)
				for k := range path {
					path[k] = (1 + int(g.Uint64()%uint64(d))) * (1 - 2*int(g.Uint64()%2))
					steps[k] = su3.Step(path[k])
				}
				want := entriesOf[complex128](u.Sites(), func(i int) complex128 { return 3 * trace(u, links, i, path) })
				closeTo(t, fmt.Sprint(dims, path), su3.Trace(nil, u.Path(nil, steps...)).Host(), want, 1e-13)
			}
			time := su3.Along(d - 1)
			closeTo(t, "the winding loop", []complex128{u.Loop(slices.Repeat([]su3.Step{time}, dims[d-1])...)},
				[]complex128{u.Polyakov()}, 1e-14)
			var sum complex128
			for mu := range d {
				direction := u.Direction(nil, mu)
				want := entriesOf[complex128](u.Sites(), func(i int) su3.Mat[complex128] { return links[i*d+mu] })
				closeTo(t, "one direction", direction.Vector().Host(), want, 0)
				sum += ops.Dot(u.Staples(nil, mu).Vector(), direction.Vector())
			}
			within(t, "the plaquette from staples", real(sum)/float64(6*d*(d-1)*u.Sites()), u.Plaquette(), 1e-14)
		}
		u := su3.Hot[complex128](g, 6, 4)
		within(t, "a rectangle", real(u.Loop(su3.X, su3.X, su3.Y, -su3.X, -su3.X, -su3.Y)), u.WilsonLoop(2, 1), 1e-14)
	})
}

func TestShiftsAndSliceSums(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, dims := range someShapes() {
			g, d := rng.New(4), len(dims)
			u := su3.Hot[complex128](g, dims...)
			b, v, slice := su3.Random[complex128](g, u.Sites()), normals[complex128](g, u.Sites()), u.PolyakovLoops(nil)
			for k := range 3 * d {
				mu, steps := k%d, []int{-8, 0, 1}[k/d]
				moved := func(from []complex128, width int) []complex128 {
					return entriesOf[complex128](len(from), func(i int) complex128 {
						return from[neighbour(dims, i/width, mu, steps)*width+i%width]
					})
				}
				closeTo(t, "a batch", u.Shift(nil, b, mu, steps).Vector().Host(), moved(b.Vector().Host(), 9), 0)
				want := moved(v.Host(), 1)
				closeTo(t, "a vector in place", su3.Shift(v, v, u, mu, steps).Host(), want, 0)
				if mu < d-1 {
					closeTo(t, "a time slice", su3.Shift(nil, slice, u, mu, steps).Host(), moved(slice.Host(), 1), 0)
				}
			}
			sums := make([]complex128, dims[d-1])
			for i, z := range v.Host() {
				sums[i/slice.Len()] += z
			}
			closeTo(t, "the sums", su3.SliceSums(v, u), sums, 1e-14)
			within(t, "a correlator at 0", cmplx.Abs(ops.Dot(slice, su3.Shift(nil, slice, u, 0, dims[0]))),
				ops.Norm2(slice)*ops.Norm2(slice), 1e-13)
		}
	})
}

func TestPathMisuse(t *testing.T) {
	u := su3.Cold[complex128](4, 2, 3)
	devtest.Panics(t, func() { u.Loop(su3.X, su3.Y, -su3.X) }, "su3.Loop", "not closed", "[0 1 0]")
	devtest.Panics(t, func() { u.Path(nil, su3.X, su3.T) }, "su3.Path", "step 1 is 4", "3 dimensions")
	devtest.Panics(t, func() { u.Path(nil, 0, 1) }, "step 0 is 0", "su3.Along")
	devtest.Panics(t, func() { u.Staples(nil, 3) }, "su3.Staples", "no direction 3")
	devtest.Panics(t, func() { u.Direction(su3.Zeros[complex128](5), 0) }, "su3.Direction", "5", "24")
	devtest.Panics(t, func() { u.Shift(nil, nil, 0, 1) }, "su3.Shift", "b is nil")
	devtest.Panics(t, func() { su3.Shift(nil, ops.Zeros[int](8), u, 2, 1) }, "length 8", "[4 2 3]")
	devtest.Panics(t, func() { su3.SliceSums(ops.Zeros[float64](8), u) }, "su3.SliceSums", "8", "24")
	devtest.Panics(t, func() { u.SiteAt(1, 2) }, "2 coordinates in 3 dimensions")
	devtest.Panics(t, func() { su3.Zeros[complex128](2).At(2) }, "index 2", "2 matrices")
}
