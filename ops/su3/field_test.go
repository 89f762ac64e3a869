package su3_test

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/kernels/jit"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

// shapes has every dimension, and odd, tiny and unequal extents.
var shapes = [][]int{{6, 4}, {5, 3}, {2, 4, 6}, {3, 1, 4}, {4, 2, 6, 2}, {3, 2, 5, 4}, {1, 3, 2, 1}}

// someShapes is shapes and more, or with -short one of each dimension.
func someShapes(more ...[]int) [][]int {
	if testing.Short() {
		return [][]int{{5, 3}, {2, 4, 6}, {4, 2, 6, 2}}
	}
	return slices.Concat(shapes, more)
}

func entries[T ops.Complex](f *su3.Field[T]) []T { return f.Links(nil).Vector().Host() }

// invariants lists the observables that a gauge transformation leaves alone.
func invariants[T ops.Complex](f *su3.Field[T]) []complex128 {
	dims, c := f.Dims(), f.Clover()
	reals := []float64{f.Plaquette(), f.TemporalPlaquette(), c.Energy, c.Spatial, c.Temporal, c.Charge}
	if len(dims) > 2 {
		reals = append(reals, f.SpatialPlaquette())
	}
	spatial, temporal, charge := f.CloverDensities()
	reals = slices.Concat(reals, f.Plaquettes(nil).Host(), spatial.Host(), temporal.Host(), charge.Host(),
		slices.Concat(f.WilsonLoops(min(3, slices.Min(dims)), min(3, dims[len(dims)-1]))...))
	all := append(f.PolyakovLoops(nil).Host(), f.Polyakov())
	for _, x := range reals {
		all = append(all, complex(x, 0))
	}
	return all
}

// smoothings are the changes of a field that need no random numbers.
func smoothings[T ops.Complex]() map[string]func(*su3.Field[T]) {
	return map[string]func(*su3.Field[T]){
		"nothing":      func(*su3.Field[T]) {},
		"Stout":        func(f *su3.Field[T]) { f.Stout(0.1, 3) },
		"StoutSpatial": func(f *su3.Field[T]) { f.StoutSpatial(0.4, 2) },
		"Flow":         func(f *su3.Field[T]) { f.Flow(0.05, 2) },
		"SymanzikFlow": func(f *su3.Field[T]) { f.SymanzikFlow(0.05, 1) },
	}
}

func TestGaugeInvariance(t *testing.T) {
	bothPrecisions(t, testInvariance[complex64], testInvariance[complex128])
}

func testInvariance[T ops.Complex](t *testing.T) {
	if testing.Short() && ops.Default().IsGPU() {
		t.Skip("with -short, the comparison with the CPU stands for this")
	}
	g := rng.New(5)
	for _, dims := range shapes {
		for name, smooth := range smoothings[T]() {
			f := su3.Hot[T](g, dims...)
			h := f.Clone()
			if err := h.Transform(su3.Random[T](g, f.Sites())); err != nil || f.LinkTrace() == h.LinkTrace() {
				t.Fatalf("%v is not transformed: %v", dims, err)
			}
			smooth(f)
			smooth(h)
			closeTo(t, fmt.Sprint(dims, " after ", name), invariants(h), invariants(f), 200*scalar.Epsilon[T]())
		}
	}
}

// trace follows the directions 1…d, or their negatives, from a site.
func trace(f *su3.Field[complex128], links []su3.Mat[complex128], site int, path []int) complex128 {
	dims, u := f.Dims(), su3.Identity[complex128]()
	move := func(mu, by int) {
		stride := 1
		for _, n := range dims[:mu] {
			stride *= n
		}
		x := site / stride % dims[mu]
		site += ((x+by+dims[mu])%dims[mu] - x) * stride
	}
	for _, step := range path {
		if step > 0 {
			u = u.Mul(links[site*len(dims)+step-1])
			move(step-1, 1)
		} else {
			move(-step-1, -1)
			u = u.MulAdj(links[site*len(dims)-step-1])
		}
	}
	return u.Trace() / 3
}

func TestLoopsByDefinition(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, dims := range someShapes() {
			f, d := su3.Hot[complex128](rng.New(6), dims...), len(dims)
			links, maxR, maxT := f.Links(nil).Host(), slices.Min(dims[:d-1]), dims[d-1]
			side := func(step, n int) []int { return slices.Repeat([]int{step}, n) }
			table := f.WilsonLoops(maxR, maxT)
			for k := range maxR * maxT {
				r, time, want := 1+k/maxT, 1+k%maxT, 0.0
				for i := range f.Sites() * (d - 1) {
					mu := 1 + i%(d-1)
					path := slices.Concat(side(mu, r), side(d, time), side(-mu, r), side(-d, time))
					want += real(trace(f, links, i/(d-1), path)) / float64(f.Sites()*(d-1))
				}
				within(t, fmt.Sprint(dims, " table ", r, time), table[r][time], want, 1e-14)
				within(t, fmt.Sprint(dims, " loop ", r, time), f.WilsonLoop(r, time), want, 1e-14)
			}
			within(t, "W(1, 1)", table[1][1], f.TemporalPlaquette(), 1e-14)
			last, want := f.Sites()-1, 0.0
			for nu := 1; nu <= d; nu++ {
				for mu := 1; mu < nu; mu++ {
					want += real(trace(f, links, last, []int{mu, nu, -mu, -nu})) / float64(d*(d-1)/2)
				}
			}
			within(t, "the last site's plaquette", f.Plaquettes(nil).Host()[last], want, 1e-14)
			loops := f.PolyakovLoops(nil).Host()
			within(t, "the last Polyakov loop", cmplx.Abs(loops[len(loops)-1]-trace(f, links, len(loops)-1, side(d, maxT))), 0, 1e-14)
		}
	})
}

// Constant abelian flux through the xy and zt planes has a known charge and energy.
func TestChargeOfConstantFlux(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		const n, flux = 6, 2 * math.Pi / 36
		var links []su3.Mat[complex128]
		for site := range n * n * n * n {
			for _, x := range [][2]int{{site % n, site / n % n}, {site / n / n % n, site / n / n / n}} {
				twist := -flux * n * float64(x[1]*(x[0]/(n-1)))
				for _, phase := range []float64{twist, flux * float64(x[0])} {
					links = append(links, su3.GellMann[complex128](3).Scale(complex(0, phase)).Exp())
				}
			}
		}
		f := must(su3.FromLinks(su3.FromSlice(links), n, n, n, n))
		sine := math.Sin(flux)
		for range 2 {
			c := f.Clover()
			within(t, "the charge", c.Charge, 2*sine*sine/(flux*flux), 1e-12)
			within(t, "the energy", c.Energy, 4*sine*sine, 1e-13)
			f.Flow(0.1, 2) // a solution of the field equations stays
		}
	})
}

func TestStoutIsAnEulerStepOfTheFlow(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		f := su3.Hot[complex128](rng.New(7), 4, 3, 2, 4)
		flowed, spatial := f.Clone(), f.Clone()
		spatial.StoutSpatial(0.1, 1)
		if spatial.Link(3, 1, 1, 1, 1) != f.Link(3, 1, 1, 1, 1) || spatial.SpatialPlaquette() < f.SpatialPlaquette()+0.1 {
			t.Error("spatial smearing must smooth the spatial links alone")
		}
		f.Stout(1e-5, 3)
		flowed.Flow(3e-5, 1)
		closeTo(t, "the links", entries(f), entries(flowed), 2e-8)
	})
}

func TestLongSmoothingStaysInSU3(t *testing.T) {
	skipIfShort(t)
	bothPrecisions(t, testLongSmoothing[complex64], testLongSmoothing[complex128])
}

func testLongSmoothing[T ops.Complex](t *testing.T) {
	f := su3.Hot[T](rng.New(1), 3, 2, 2, 2)
	flowed := f.Clone()
	f.Stout(0.3, 300)
	flowed.Flow(0.02, 1000)
	for _, u := range append(f.Links(nil).Host(), flowed.Links(nil).Host()...) {
		within(t, "a link's defect", u.Defect(), 0, max(1e-12, 4*scalar.Epsilon[T]()))
	}
}

func TestLayouts(t *testing.T) { bothPrecisions(t, testLayouts[complex64], testLayouts[complex128]) }

func testLayouts[T ops.Complex](t *testing.T) {
	for _, dims := range someShapes([]int{520, 507}) {
		f, d := su3.Hot[T](rng.New(8), dims...), len(dims)
		links, stride := f.Links(nil).Host(), f.Sites()+3
		closeTo(t, "a hot start", entries(f), su3.Random[T](rng.New(8), len(links)).Vector().Host(), 0)
		strided := f.Strided(nil, stride)
		want := make([]T, 9*d*stride)
		for k, u := range links {
			for i := range 9 {
				want[(k%d*9+i)*stride+k/d] = u[i/3][i%3]
			}
		}
		closeTo(t, "the strided layout", strided.Host(), want, 0)
		closeTo(t, "FromStrided", entries(must(su3.FromStrided(strided, stride, dims...))), entries(f), 0)
		closeTo(t, "FromLinks", entries(must(su3.FromLinks(su3.FromSlice(links), dims...))), entries(f), 0)
		closeTo(t, "Convert", entries(su3.Convert[T](su3.Convert[complex128](f))), entries(f), 0)
		closeTo(t, "To", entries(f.To(ops.CPU()).To(f.Device())), entries(f), 0)

		corner := slices.Repeat([]int{-1}, d)
		if f.Link(d-1, corner...) != links[len(links)-1] {
			t.Errorf("%v: the last link is wrong", dims)
		}
		links[len(links)-d] = su3.Identity[T]()
		if err := f.SetLink(su3.Identity[T](), 0, corner...); err != nil || !slices.Equal(f.Links(nil).Host(), links) {
			t.Errorf("%v: SetLink fails: %v", dims, err)
		}
		cold := su3.Cold[T](dims...)
		closeTo(t, "a cold start", entries(cold), su3.Identities[T](len(links)).Vector().Host(), 0)
		within(t, "the cold plaquette", cold.Plaquette(), 1, 0)
	}
}

func TestOnlySpecialUnitaryMatricesGetIn(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		links, f := su3.Identities[complex128](24), su3.Cold[complex128](4, 3)
		links.Slice(11, 13).Fill(su3.Identity[complex128]().Scale(-1))
		_, err := su3.FromLinks(links, 4, 3)
		if err == nil || !strings.Contains(err.Error(), "link 1 at [1 1] (2 in all)") {
			t.Errorf("got %v", err)
		}
		for _, err := range []error{err, f.Transform(links.Slice(0, 12)), f.SetLink(su3.Mat[complex128]{}, 0, 0, 0)} {
			if !errors.Is(err, su3.ErrNotSpecial) || f.LinkTrace() != 1 {
				t.Errorf("got %v and %v", err, f)
			}
		}
	})
}

func TestFieldMisuse(t *testing.T) {
	odd, freed := su3.Cold[complex64](4, 5), su3.Cold[complex64](2, 2)
	freed.Free()
	devtest.Panics(t, func() { odd.Heatbath(rng.New(1), 6) }, "even extents", "[4 5]")
	devtest.Panics(t, odd.Overrelax, "su3.Overrelax", "even extents")
	devtest.Panics(t, func() { su3.Cold[complex64](2, 2).Heatbath(rng.New(1), math.NaN()) }, "beta is NaN")
	devtest.Panics(t, func() { su3.Cold[complex64](4) }, "2, 3 or 4")
	devtest.Panics(t, func() { su3.Cold[complex64](4, 0) }, "positive")
	devtest.Panics(t, func() { su3.Cold[complex64](1<<32, 1<<32) }, "at most")
	devtest.Panics(t, func() { odd.WilsonLoop(5, 1) }, "5×1", "[4 5]")
	devtest.Panics(t, func() { odd.Strided(nil, 19) }, "19", "20")
	devtest.Panics(t, func() { odd.Link(2, 0, 0) }, "no link 2")
	devtest.Panics(t, func() { su3.Cold[complex64](2, 2, 2, 2).Flow(0.16, 1) }, "0.156")
	devtest.Panics(t, func() { odd.Stout(1e300, 1) }, "su3.Stout", "±1000")
	devtest.Panics(t, func() { freed.Plaquette() }, "su3.Plaquette", "freed")
}

// interrupter panics at a given poll, as the notebook does on an interrupt.
type interrupter struct {
	observe.Observer
	polls int
}

func (*interrupter) Progress(observe.Progress) {}

func (o *interrupter) Poll() {
	if o.polls--; o.polls == 0 {
		panic("interrupt")
	}
}

func interrupt(t *testing.T, polls int, f func()) {
	t.Helper()
	observe.Set(&interrupter{polls: polls})
	defer observe.Set(nil)
	devtest.Panics(t, f, "interrupt")
}

func TestInterruptLeavesWholeSteps(t *testing.T) {
	f := su3.Hot[complex128](rng.New(9), 4, 4, 4)
	want := f.Clone()
	interrupt(t, 7, func() { f.Flow(0.1, 10) })
	interrupt(t, 4, func() { f.Stout(0.1, 10) })
	want.Flow(0.1, 1)
	want.Stout(0.1, 3)
	closeTo(t, "the links", entries(f), entries(want), 0)
}

// The notebook's interrupt also stops running kernels, but must not stop those that change a field in place.
func TestKernelsOfAStepRunWhole(t *testing.T) {
	devtest.OnCPU(t)
	want := su3.Hot[complex128](rng.New(9), 8, 8, 4, 4)
	f := want.Clone()
	change := func(u *su3.Field[complex128]) {
		u.Sweep(rng.New(1), 5, 2)
		u.Flow(0.1, 2)
	}
	change(want)
	var done atomic.Bool
	var wg sync.WaitGroup
	wg.Go(func() {
		for ; !done.Load(); time.Sleep(50 * time.Microsecond) {
			jit.Interrupt()
		}
	})
	change(f)
	done.Store(true)
	wg.Wait()
	jit.Settle()
	closeTo(t, "the links", entries(f), entries(want), 0)
}

func TestManyGoroutines(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		shared := su3.Hot[complex128](rng.New(10), 4, 4, 4, 4)
		results := make([][]complex128, 3)
		var wg sync.WaitGroup
		for i := range results {
			wg.Go(func() {
				f := shared.Clone()
				f.Sweep(rng.New(11), 5, 1)
				f.Flow(0.1, 1)
				results[i] = append(invariants(f), invariants(shared)...)
			})
		}
		wg.Wait()
		for _, r := range results {
			closeTo(t, "a goroutine's results", r, results[0], 0)
		}
	})
}

func TestToInSeveralChunks(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		f := su3.Hot[complex64](rng.New(3), 183, 181)
		host := f.To(ops.CPU())
		closeTo(t, "the links on the host", entries(host), entries(f), 0)
		closeTo(t, "the links after their return", entries(host.To(dev)), entries(f), 0)
		devtest.Panics(t, func() { f.To(nil) }, "su3.To: the device is nil")
		devtest.Panics(t, func() { _ = f.SaveRun(filepath.Join(t.TempDir(), "run"), nil) }, "the generator is nil")
	})
}
