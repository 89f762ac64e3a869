package fuse

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// shift returns the matrix that moves each entry of a vector on by one place,
// round the end. Any mix-up of a product with its neighbouring steps shows.
func shift[T scalar.Type](dev *device.Device, n int) *spmv.Matrix[T] {
	ptr, col, val := make([]int64, n+1), make([]int32, n), make([]T, n)
	for i := range n {
		ptr[i+1], col[i], val[i] = int64(i+1), int32((i+n-1)%n), 1
	}
	return spmv.NewMatrix(spmv.CSR[T]{Rows: n, Cols: n, RowPtr: device.Place(dev, ptr), Col: device.Place(dev, col), Val: device.Place(dev, val)})
}

// rotate records a round that shifts x, and emits its overlap with weights.
func rotate[T scalar.Type](m *Machine[T], a *spmv.Matrix[T], x, weights Vec, rounds int) Loop[T] {
	y, count, limit := m.Temp(x.n), m.Var(), m.Input(complex(float64(rounds), 0))
	return m.RecordLoop(func() {
		m.Product(y, a, x)
		m.Combine(x, y.By(Const(3)), Ones(x.n).By(Const(0)), y.By(Const(2).Neg()))
		m.Emit(m.Dot(weights, x))
		m.Let(count, count.Add(Const(1)))
		m.StopIf(limit.AtMost(count), 7)
		m.Emit(m.SumAbs(Times(x, x)).Sqrt().Binade())
	})
}

func TestLoopRunsEveryRoundInOrder(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		sizes := [][2]int{{1, 3}, {33, 300}, {5000, 9}, {135169, 3}}
		if !testing.Short() {
			sizes = append(sizes, [2]int{5000, 700}, [2]int{700001, 9})
		}
		for _, size := range sizes {
			n, rounds := size[0], size[1]
			ramp, spike := make([]float64, n), make([]float64, n)
			for i := range ramp {
				ramp[i] = float64(i)
			}
			start := max(n-4, 0)
			spike[start] = 5
			m := New[float64](dev)
			program := rotate(m, shift[float64](dev, n), m.Bind(device.Place(dev, spike)), m.Bind(device.Place(dev, ramp)), rounds)
			var want []complex128
			for k := 1; k <= rounds; k++ {
				want = append(want, complex(float64(5*((start+k)%n)), 0), 4)
			}
			if stop, got := program.Run(func() {}), m.Records(); stop != 7 || !slices.Equal(got, want[:len(want)-1]) {
				t.Errorf("n = %d: stop %d and %d records, starting %v; want %v", n, stop, len(got), got[:min(len(got), 5)], want[:5])
			}
			m.Free()
		}
	})
}

func everyOperation(m *Machine[complex128]) (*Program[complex128], []complex128) {
	z, inf := m.Input(3+4i), m.Input(cmplx.Inf())
	yes, no := z.Less(Const(4)), z.Less(Const(3))
	values := []*Scalar{
		z.Add(z.Neg().Mul(z)), Const(25).Div(z), z.Max(Const(2)), z.Real(), z.Add(Const(1)).Sqrt(), z.Neg().Sign(), z.Binade(), inf.Binade(),
		yes, no, z.AtMost(Const(3)), yes.And(no), yes.Or(no), no.IsZero(), z.IsZero(), inf.IsBroken(), z.IsBroken(),
	}
	return m.Record(func() {
		for _, v := range values {
			m.EmitIf(yes, v)
			m.EmitIf(no, v)
		}
	}), []complex128{10 - 20i, 3 - 4i, 3, 3, 2, -1, 2, 1, 1, 0, 1, 0, 1, 1, 0, 1, 0}
}

func TestScalarOperations(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		m := New[complex128](dev)
		program, want := everyOperation(m)
		program.Run()
		if got := m.Records(); !slices.EqualFunc(got, want, func(a, b complex128) bool { return cmplx.Abs(a-b) < 1e-15 }) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestSumsHaveDoublePrecision(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		const n = 500_000
		m := New[float32](dev)
		x := m.Temp(n)
		var sum *Scalar
		m.Record(func() {
			m.Combine(x, Ones(n).By(Const(3)))
			m.Invert(x, x)
			sum = m.SumAbs(x)
		}).Run()
		if got, want := real(m.Get(sum)), n*float64(float32(1.0/3)); math.Abs(got-want) > 1e-12*want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func compiles[T scalar.Type](t *testing.T, phases []*phase[T], loop bool) {
	_, source := compose(phases, loop)
	devtest.CompileSource(t, "generated.cu", source, "run")
	if loop {
		devtest.CompileSource(t, "generated.cu", "#define GRID_FITS\n"+source, "run")
	}
}

func composedKernelsCompile[T scalar.Type](t *testing.T) {
	m := New[T](device.CPU)
	program := rotate(m, shift[T](device.CPU, 1), m.Temp(1), m.Temp(1), 1).round
	if len(program.phases) != 2 {
		t.Fatalf("fused into %d phases, want the product and the rest", len(program.phases))
	}
	compiles(t, program.phases, true)
	compiles(t, program.phases[:1], false)
}

func TestComposedKernelsCompile(t *testing.T) {
	composedKernelsCompile[float32](t)
	composedKernelsCompile[complex128](t)
	program, _ := everyOperation(New[complex128](device.CPU))
	compiles(t, program.phases, false)
}
