package jobs

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/custom"
	"github.com/gopherlab/gopherlab/ops/gomat"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
)

func init() {
	long, longer := [3]int{1001, 500_003, 5_000_011}, [3]int{1001, 5_000_011, 50_000_017}
	series := [3]int{1001, 30_011, 300_007}
	add(
		vectorGroup[float32, float32, float64, complex64]("0.75", long, longer),
		vectorGroup[complex128, float64, complex64, complex128]("0.75 - 1.5j", long, longer),
		Group{Area: "vectors", Name: "memory and files, float64", Dim: 1, CPU: long, GPU: long, Jobs: vectorMoves, Peer: `
h = np.random.rand(n)
x, z = xp.array(h), xp.zeros(n)
host = xp.asnumpy if gpu else np.copy
put = z.set if gpu else lambda h: np.copyto(z, h)
np.save("peer.npy", h)
np.save("fortran.npy", np.asfortranarray(h[: n // 1000 * 1000].reshape(-1, 1000)))`},
		Group{Area: "vectors", Name: "random numbers", Dim: 1, CPU: long, GPU: longer, Jobs: vectorRandom, Peer: `
g = xp.random.Generator(xp.random.Philox4x3210(1) if gpu else np.random.Philox(1))
cpu = np.random.Generator(np.random.Philox(1))
s, x = xp.zeros(n, "f"), xp.zeros(n)`},
		Group{Area: "vectors", Name: "statistics", Dim: 1, CPU: series, GPU: series, Jobs: vectorStatistics, Peer: `
import scipy.fft, scipy.signal
chain = scipy.signal.lfilter([1], [1, -0.9], np.random.randn(n))
def correlate(x):
    size = scipy.fft.next_fast_len(2 * n, real=True)
    sums = scipy.fft.irfft(abs(scipy.fft.rfft(x - x.mean(), size)) ** 2, size)[:n]
    return sums / sums[0]
def tau(x):
    pairs = np.minimum.accumulate(correlate(x)[: n // 2 * 2].reshape(-1, 2).sum(1))
    return pairs[pairs > 0].sum() - 0.5
def jackknife(x):
    size = int(10 * tau(x))
    bins = x[: n // size * size].reshape(-1, size).mean(1)
    return (((bins.sum() - bins) / (len(bins) - 1)) ** 2).std() * np.sqrt(len(bins) - 1)`},
		Group{Area: "vectors", Name: "users' kernels", Dim: 1, CPU: long, GPU: longer, Jobs: vectorKernels, Peer: `
if gpu:
    source = 'extern "C" ' + """` + vectorKernel + `"""
    twice, x, h = xp.RawKernel(source, "twice"), xp.zeros(n), np.zeros(n // 10, "i")`},
	)
}

func vectorNormal[T ops.Scalar](n int) *ops.Vector[T] {
	x := ops.Zeros[T](n)
	rng.Normal(rng.New(1), x, 0, 1)
	return x
}

// vectorGroup has the arithmetic on T, whose parts are R. O is T in the other
// precision, and C the complex type of T's precision.
func vectorGroup[T ops.Scalar, R ops.Real, O ops.Scalar, C ops.Complex](coefficient string, cpu, gpu [3]int) Group {
	var a T
	must(fmt.Sscan(strings.NewReplacer(" ", "", "j", "i").Replace(coefficient), &a))
	peer := fmt.Sprintf(`
a, paired = %s, "complex" in "%T"
x, y, z, w = ((a * xp.random.rand(n)).astype("%[2]T") for _ in range(4))
r, s, o, c = x.real.copy(), y.real.copy(), x.astype("%T"), x.astype("%T")
imaginary = x.imag`, coefficient, a, *new(O), *new(C))
	return Group{Area: "vectors", Name: fmt.Sprintf("arithmetic, %T", a), Dim: 1, CPU: cpu, GPU: gpu, Peer: peer, Jobs: func(n int) []Job {
		x, y, z := vectorNormal[T](n), vectorNormal[T](n), ops.Zeros[T](n)
		r, s, o, c := vectorNormal[R](n), vectorNormal[R](n), ops.Zeros[O](n), ops.Zeros[C](n)
		t, part := n*int(unsafe.Sizeof(a)), n*int(unsafe.Sizeof(R(0)))
		return []Job{
			{"Fill", t, "z.fill(a)", func() { ops.Fill(z, a) }},
			{"Copy", 2 * t, "xp.copyto(z, x)", func() { ops.Copy(z, x) }},
			{"Add", 3 * t, "xp.add(x, y, out=z)", func() { ops.Add(z, x, y) }},
			{"Sub", 3 * t, "xp.subtract(x, y, out=z)", func() { ops.Sub(z, x, y) }},
			{"Mul", 3 * t, "xp.multiply(x, y, out=z)", func() { ops.Mul(z, x, y) }},
			{"Axpy", 3 * t, "xp.add(xp.multiply(x, a, out=z), y, out=z)", func() { ops.Axpy(z, a, x, y) }},
			{"Axpby", 3 * t, "xp.add(xp.multiply(x, a, out=z), xp.multiply(y, a, out=w), out=z)", func() { ops.Axpby(z, a, x, a, y) }},
			{"Axy", 3 * t, "xp.multiply(xp.multiply(x, y, out=z), a, out=z)", func() { ops.Axy(z, a, x, y) }},
			{"Scale", 2 * t, "xp.multiply(x, a, out=z)", func() { ops.Scale(z, a, x) }},
			{"ScaleReal", 2 * t, "xp.multiply(x, 0.75, out=z)", func() { ops.ScaleReal(z, 0.75, x) }},
			{"Conj", 2 * t, "xp.conjugate(x, out=z)", func() { ops.Conj(z, x) }},
			{"RealPart", t + part, "xp.copyto(r, x.real)", func() { ops.RealPart(r, x) }},
			{"ImagPart", 2*t - part, "xp.copyto(r, imaginary)", func() { ops.ImagPart(r, x) }},
			{"Abs2", t + part, "xp.square(xp.abs(x, out=r) if paired else x, out=r)", func() { ops.Abs2(r, x) }},
			{"FromReal", 3 * part, "xp.copyto(c, r)", func() { ops.FromReal(c, r) }},
			{"FromParts", 4 * part, "c.real, c.imag = r, s", func() { ops.FromParts(c, r, s) }},
			{"Convert", t + n*int(unsafe.Sizeof(*new(O))), "xp.copyto(o, x)", func() { ops.Convert(o, x) }},
			{"Sum", t, "x.sum().item()", func() { ops.Sum(x) }},
			{"Min", part, "s.min().item()", func() { ops.Min(s) }},
			{"Max", part, "s.max().item()", func() { ops.Max(s) }},
			{"Dot", 2 * t, "xp.vdot(x, y).item()", func() { ops.Dot(x, y) }},
			{"DotU", 2 * t, "xp.dot(x, y).item()", func() { ops.DotU(x, y) }},
			{"Norm1", t, "xp.abs(x, out=r).sum().item()", func() { ops.Norm1(x) }},
			{"Norm2", t, "xp.linalg.norm(x).item()", func() { ops.Norm2(x) }},
			{"NormInf", t, "xp.abs(x, out=r).max().item()", func() { ops.NormInf(x) }},
		}
	}}
}

func vectorMoves(n int) []Job {
	x, z := vectorNormal[float64](n), ops.Zeros[float64](n)
	h, rows := x.Host(), n/1000
	table := x.Slice(0, 1000*rows)
	dense, complexDense := gomat.Dense(table, rows, 1000), mat.NewCDense(rows, 1000, nil)
	check(ops.WriteNPY("x.npy", x))
	check(ops.WriteNPY("f.npy", table, rows, 1000))
	check(safefile.Write("f.npy", []byte(strings.Replace(string(must(os.ReadFile("f.npy"))), "False", "True ", 1)), 0o600))
	return []Job{
		{"Zeros, then Fill", 0, "xp.zeros(n).fill(1)", func() { ops.Fill(ops.Zeros[float64](n), 1).Free() }},
		{"Add into a new vector", 24 * n, "x + z", func() { ops.Add(nil, x, z).Free() }},
		{"Clone", 16 * n, "x.copy()", func() { x.Clone().Free() }},
		{"FromSlice", 0, "xp.array(h)", func() { ops.FromSlice(h).Free() }},
		{"SetHost", 0, "put(h)", func() { z.SetHost(h) }},
		{"Host", 0, "host(x)", func() { x.Host() }},
		{"To the CPU", 0, "host(x)", func() { x.To(ops.CPU()) }},
		{"At, Set", 0, "z[5] = x[7].item()", func() { z.Set(5, x.At(7)) }},
		{"String", 0, "str(x)", func() { _ = x.String() }},
		{"WriteNPY", 0, `save("out.npy", lambda file: xp.save(file, x))`, func() { check(ops.WriteNPY("out.npy", x)) }},
		{"ReadNPY", 0, `xp.load("peer.npy")`, vectorRead[float64]("x.npy")},
		{"ReadNPY as float32", 0, `xp.load("peer.npy").astype("f")`, vectorRead[float32]("x.npy")},
		{"ReadNPY in Fortran's order", 0, `xp.ascontiguousarray(xp.load("fortran.npy"))`, vectorRead[float64]("f.npy")},
		{"gomat.From", 0, "xp.array(h)", func() { gomat.From[float64](dense).Free() }},
		{"gomat.FromComplex", 0, "", func() { gomat.FromComplex[complex128](complexDense).Free() }},
		{"gomat.VecDense", 0, "host(x)", func() { gomat.VecDense(x) }},
		{"gomat.Dense", 0, "host(x)", func() { gomat.Dense(table, rows, 1000) }},
		{"gomat.CDense", 0, "host(x).astype(complex)", func() { gomat.CDense(table, rows, 1000) }},
		{"accessors", 0, "", func() {
			ops.SetDefault(must(ops.Current()))
			_, _, _ = must(ops.Open("cpu")), ops.Chosen(), ops.Notice()
			if view := newvec.Over(device.Of(x)); view.Device().IsGPU() {
				ops.FromPointer[float64](view.Device(), view.Pointer(), view.Len(), view)
			}
		}},
	}
}

func vectorRead[T ops.Scalar](path string) func() {
	return func() {
		x, _, err := ops.ReadNPY[T](path)
		check(err)
		x.Free()
	}
}

func vectorRandom(n int) []Job {
	g, s, x, whole := rng.New(1), ops.Zeros[float32](n), ops.Zeros[float64](n), make([]int, n/10)
	return []Job{
		{"Uniform float32", 4 * n, `g.random(n, dtype="f", out=s)`, func() { rng.Uniform(g, s, -1, 3) }},
		{"Uniform float64", 8 * n, "g.random(n, out=x)", func() { rng.Uniform(g, x, -1, 3) }},
		{"Normal float32", 4 * n, `g.standard_normal(n, dtype="f", out=s)`, func() { rng.Normal(g, s, 0, 1) }},
		{"Normal float64", 8 * n, "g.standard_normal(n, out=x)", func() { rng.Normal(g, x, 0, 1) }},
		{"Exponential float64", 8 * n, "g.standard_exponential(n, out=x)", func() { rng.Exponential(g, x, 1) }},
		{"Integers float64", 8 * n, "xp.copyto(x, g.integers(0, 1000, n))", func() { rng.Integers(g, x, 0, 1000) }},
		{"Ints, a tenth as many", 0, "cpu.integers(0, 1000, n // 10)", func() { rng.Ints(g, whole, 0, 1000) }},
		{"one number through math/rand", 0, "cpu.random()", func() { rand.New(g).Float64() }},
		{"streams and saved state", 0, "cpu.spawn(1)[0].bit_generator.advance(5).state", func() {
			h := rng.NewStream(g.Uint64(), g.Position()).Stream(3).Clone()
			h.Skip(5)
			h.Reserve(1)
			rng.ReserveNormals[float64](h, 1)
			check(h.UnmarshalBinary(must(g.MarshalBinary())))
			check(h.UnmarshalText(must(g.MarshalText())))
		}},
	}
}

func vectorStatistics(n int) []Job {
	chain := vectorNormal[float64](n).Host()
	for i := 1; i < n; i++ {
		chain[i] += 0.9 * chain[i-1]
	}
	return []Job{
		{"Mean", 0, "chain.std() * np.sqrt(2 * tau(chain) / n)", func() { must(stats.Mean(chain)) }},
		{"Autocorrelation", 0, "correlate(chain)", func() { must(stats.Autocorrelation(chain)) }},
		{"Jackknife", 0, "jackknife(chain)", func() { must(stats.Jackknife(func(m []float64) float64 { return m[0] * m[0] }, 0, chain)) }},
	}
}

const vectorKernel = `__global__ void twice(long long n, double* x) {
    long long i = blockIdx.x * 256ll + threadIdx.x;
    if (i < n) x[i] *= 2;
}`

// vectorKernels has no jobs on the CPU, where there are no such kernels.
func vectorKernels(n int) []Job {
	if !ops.Default().IsGPU() {
		return nil
	}
	m, x, h := custom.MustCompile(vectorKernel), ops.Zeros[float64](n), make([]int32, n/10)
	twice := must(custom.Func[func(custom.Grid, int, *ops.Vector[float64])](m, "twice"))
	const launch, compile = "twice(((n + 255) // 256,), (256,), (n, x))", "xp.cuda.compiler.compile_using_nvrtc(source)"
	return []Job{
		{"Func's call", 16 * n, launch, func() { twice(custom.Threads(n), n, x) }},
		{"a cell's call", 16 * n, launch, func() { custom.MustCompile(vectorKernel).Launch("twice", custom.Blocks((n+255)/256, 256), n, x) }},
		{"Compile", 0, compile, func() { must(custom.Compile(vectorKernel)) }},
		{"CompileFor, GoSource", 0, "", func() { must(must(custom.CompileFor(90, vectorKernel)).GoSource()) }},
		{"ArrayOf and Download, a tenth as many", 0, "xp.array(h).tobytes()", func() {
			a := custom.ArrayOf(h)
			a.Download()
			a.Free()
		}},
		{"accessors", 0, "", func() { _, _ = m.Warnings(), custom.Instance[float64]("twice") }},
	}
}
