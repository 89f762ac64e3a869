package tensor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

func random[T scalar.Real](r *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(2*r.Float64() - 1)
	}
	return values
}

func randomBasis(r *rand.Rand, open, q int) *Basis {
	table := func(points, nodes int) Table { return Table{points, nodes, random[float64](r, points*nodes)} }
	b := &Basis{random[float64](r, q), table(q, open+1), table(q, open), table(open, open+1)}
	for i, x := range b.Points {
		b.Points[i] = math.Abs(x)
	}
	return b
}

// specs returns every kind of kernel that the library uses, in 2D and 3D, on assorted bases.
func specs() (all []Spec) {
	r := rand.New(rand.NewPCG(1, 1))
	sizes := [][2]int{{1, 2}, {3, 5}, {4, 2}, {2, 4}, {6, 9}}
	for _, s := range []Spec{
		{From: Flux}, {From: Flux, Op: Piola, Interleaved: true}, {From: Flux, Op: Magnitude}, {From: Flux, Op: Straight},
		{To: Flux, Interleaved: true}, {To: Flux, Op: PiolaT}, {From: Flux, Op: Symmetric, To: Flux, Add: true},
		{From: Divergence, Op: Piola}, {To: Divergence}, {From: Divergence, Op: Scale, To: Divergence, Add: true},
		{From: Scalar, Op: Scale, To: Scalar}, {From: Weights, Op: Symmetric, To: Flux}, {From: Weights, Op: Scale, To: Flux, Add: true},
	} {
		for s.Dim = 2; s.Dim <= 3; s.Dim++ {
			size := sizes[len(all)%len(sizes)]
			s.Basis = randomBasis(r, size[0], size[1])
			all = append(all, s)
		}
	}
	return all
}

func describe(s Spec) string {
	return fmt.Sprintf("%dD_%d_%d_from%d_op%d_to%d", s.Dim, s.Basis.Open.Nodes, len(s.Basis.Points), s.From, s.Op, s.To)
}

// inputs returns a destination, a source, and a geometry that is far from singular.
func inputs[T scalar.Real](s Spec, elements int) (dst, src, geometry []T) {
	r := rand.New(rand.NewPCG(2, 2))
	dstSize, srcSize, geometrySize := s.Sizes()
	geometry = random[T](r, elements*geometrySize)
	for i := range geometry {
		geometry[i] /= 10
		if s.Op == Straight {
			geometry[i] += T(i >> (i >> s.Dim % s.Dim) & 1)
		} else if i%geometrySize/s.points()%(s.Dim+1) == 0 {
			geometry[i]++
		}
	}
	return random[T](r, elements*dstSize), random[T](r, elements*srcSize), geometry
}

// result runs s on a destination that starts at an offset, and returns it with its neighbours.
func result[T scalar.Real](dev *device.Device, s Spec, elements, offset int) []T {
	dst, src, geometry := inputs[T](s, elements)
	padded := device.Upload(dev, slices.Concat(slices.Repeat([]T{7}, offset), dst, []T{7}))
	New[T](s).Run(padded.Slice(offset, offset+len(dst)), device.Upload(dev, src), device.Upload(dev, geometry))
	return padded.Download()
}

func agree[T scalar.Real](t *testing.T, got, want []T) {
	t.Helper()
	worst, size := 0.0, 0.0
	for i, w := range want {
		worst, size = max(worst, math.Abs(float64(got[i]-w))), max(size, math.Abs(float64(w)))
	}
	if !(worst <= 50*scalar.Epsilon[T]()*size) {
		t.Errorf("error %g in entries of up to %g", worst, size)
	}
}

func TestGPUMatchesCPU(t *testing.T) {
	dev := devtest.GPU(t)
	for _, s := range specs() {
		t.Run(describe(s), func(t *testing.T) {
			t.Parallel()
			elements := devtest.Sized(10000, 2000)/s.points() + 3
			for _, offset := range []int{1, 4} {
				agree(t, result[float64](dev, s, elements, offset), result[float64](device.CPU, s, elements, offset))
				agree(t, result[float32](dev, s, elements, offset), result[float32](device.CPU, s, elements, offset))
			}
		})
	}
}

// Enough blocks for the prefetch to be taken, and to reach the end of the source.
func TestGPUOnManyElements(t *testing.T) {
	dev, s := devtest.GPU(t), Spec{Dim: 3, Basis: randomBasis(rand.New(rand.NewPCG(1, 1)), 3, 5), From: Divergence}
	agree(t, result[float32](dev, s, 2003, 4), result[float32](device.CPU, s, 2003, 4))
}

func TestMovesAndSmallMatrices(t *testing.T) {
	devtest.EachTranslated(t, func(t *testing.T, dev ops.Device) {
		x, y := device.Upload(dev, []float64{1, 2, 3, 4}), device.Make[float64](dev, 4)
		Pick(y, x, device.Upload(dev, []int32{-4, 0, 1, 1}), x, -1)
		agree(t, y.Download(), []float64{-4, 2, 1, 1})
		Pick(y, x, device.Upload(dev, []int32{1, -2, 0, 0, -3, 0, 4, 4}), device.Array[float64]{}, 10)
		agree(t, y.Download(), []float64{21, 0, 30, 8})
		Put(y, x.Slice(0, 2), device.Upload(dev, []int32{3, 0}))
		agree(t, y.Download(), []float64{2, 0, 30, 1})
		Dense(y, x, device.Upload(dev, []float64{1, 0, 5, 6, 0, 1, 7, 8, 0, 0, 1, 0, 2, 0, 0, 0}))
		agree(t, y.Download(), []float64{9, 2, 22, 22})
	})
}

func TestSameBitsOnAnyCoreCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, s := range specs() {
		runtime.GOMAXPROCS(1)
		alone := result[float64](device.CPU, s, devtest.Sized(60000, 600)/s.points()+1, 1)
		runtime.GOMAXPROCS(5)
		if !slices.Equal(result[float64](device.CPU, s, devtest.Sized(60000, 600)/s.points()+1, 1), alone) {
			t.Error(describe(s))
		}
	}
}

func TestCompiles(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles many kernels")
	}
	const sharedOnH100 = 227 << 10
	for i, s := range specs() {
		if i%2 != i/2%2 { // each kind in one dimension
			continue
		}
		if double, single := New[float64](s), New[float32](s); i%3 == 0 {
			devtest.CompileSource(t, describe(s), single.source(single.shape(sharedOnH100)), "element")
		} else {
			devtest.CompileSource(t, describe(s), double.source(double.shape(sharedOnH100)), "element")
		}
	}
}

// GPUs since Ampere give a block at least 99 KiB.
func TestLargestElementFitsSharedMemory(t *testing.T) {
	k := New[float64](Spec{Dim: 3, Basis: randomBasis(rand.New(rand.NewPCG(1, 1)), 9, 16), From: Flux, Op: Straight})
	if s := k.shape(99 << 10); s.shared > 99<<10 {
		t.Errorf("%d bytes", s.shared)
	}
}
