package ops

import (
	"reflect"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

func init() { jit.Poll = observe.Poll }

// For runs the kernel body for every i in [0, n), in any order and many at once, on
// the device of the vectors and grids that it uses. Variables that body captures
// are read when For is called. No index may write what another reads or writes.
func For(n int, body func(i int)) {
	loop("ops.For", body, [3]int{n, 1, 1}, 1).Run(func(lo, hi, _, _ int) {
		for i := lo; i < hi; i++ {
			body(i)
		}
	})
}

// For2 is [For] over the points of an nx×ny grid.
func For2(nx, ny int, body func(i, j int)) {
	loop("ops.For2", body, [3]int{nx, ny, 1}, 2).Run(func(lo, hi, j, _ int) {
		for i := lo; i < hi; i++ {
			body(i, j)
		}
	})
}

// For3 is [For] over the points of an nx×ny×nz grid.
func For3(nx, ny, nz int, body func(i, j, k int)) {
	loop("ops.For3", body, [3]int{nx, ny, nz}, 3).Run(func(lo, hi, j, k int) {
		for i := lo; i < hi; i++ {
			body(i, j, k)
		}
	})
}

func loop(op string, body any, size [3]int, rank int) jit.Loop {
	points(op, size, rank)
	return jit.Loop{Op: op, Body: body, Size: size, Rank: rank, Default: Default}
}

// SumOver returns the sum of the kernel f over every i in [0, n). T is a number, or
// a struct or array of numbers, each of which is summed. Floats are added in double
// precision, in an order that depends only on n and the kind of device.
func SumOver[T any](n int, f func(i int) T) T {
	return reduce(loop("ops.SumOver", f, [3]int{n, 1, 1}, 1), jit.Sum, func(i, _, _ int) T { return f(i) })
}

// SumOver2 is [SumOver] for the points of an nx×ny grid.
func SumOver2[T any](nx, ny int, f func(i, j int) T) T {
	return reduce(loop("ops.SumOver2", f, [3]int{nx, ny, 1}, 2), jit.Sum, func(i, j, _ int) T { return f(i, j) })
}

// SumOver3 is [SumOver] for the points of an nx×ny×nz grid.
func SumOver3[T any](nx, ny, nz int, f func(i, j, k int) T) T {
	return reduce(loop("ops.SumOver3", f, [3]int{nx, ny, nz}, 3), jit.Sum, f)
}

// MinOver is [SumOver] for the smallest value, or NaN if there is one. n must be positive.
func MinOver[T any](n int, f func(i int) T) T {
	return reduce(loop("ops.MinOver", f, [3]int{n, 1, 1}, 1), jit.Min, func(i, _, _ int) T { return f(i) })
}

// MaxOver is [SumOver] for the largest value, or NaN if there is one. n must be positive.
func MaxOver[T any](n int, f func(i int) T) T {
	return reduce(loop("ops.MaxOver", f, [3]int{n, 1, 1}, 1), jit.Max, func(i, _, _ int) T { return f(i) })
}

func reduce[T any](l jit.Loop, how jit.Reduction, f func(i, j, k int) T) (result T) {
	l.Reduce(how, reflect.TypeFor[T](), unsafe.Pointer(&result), func(lo, j, k int, into []byte) {
		values := hostmem.Cast[T](into)
		for i := range values {
			values[i] = f(lo+i, j, k)
		}
	})
	return result
}

// IsKernel returns nil if the function f can be called in a kernel that runs on
// a GPU, and otherwise the reason why it cannot.
func IsKernel(f any) error { return jit.Check(f) }

// KernelSource returns the C or CUDA C++ that was generated for the kernel which ran last.
func KernelSource() string { return jit.LastSource() }

// Map sets every entry of dst to the kernel f of that entry of x.
func Map[D, X any](dst *Vector[D], x *Vector[X], f func(X) D) *Vector[D] {
	dst = destination("ops.Map", dst, live("ops.Map", "x", x))
	x = apart(x, dst)
	For(x.Len(), translated2(func(i int) { dst.Set(i, f(x.At(i))) }, &dst, &f, &x))
	return dst
}

// Map2 is [Map] for two vectors.
func Map2[D, X, Y any](dst *Vector[D], x *Vector[X], y *Vector[Y], f func(X, Y) D) *Vector[D] {
	const op = "ops.Map2"
	dst = destination(op, dst, live(op, "x", x))
	matching(op, "y", y, x.data())
	x, y = apart(x, dst), apart(y, dst)
	For(x.Len(), translated3(func(i int) { dst.Set(i, f(x.At(i), y.At(i))) }, &dst, &f, &x, &y))
	return dst
}

// Map3 is [Map] for three vectors.
func Map3[D, X, Y, Z any](dst *Vector[D], x *Vector[X], y *Vector[Y], z *Vector[Z], f func(X, Y, Z) D) *Vector[D] {
	const op = "ops.Map3"
	dst = destination(op, dst, live(op, "x", x))
	matching(op, "y", y, x.data())
	matching(op, "z", z, x.data())
	x, y, z = apart(x, dst), apart(y, dst), apart(z, dst)
	For(x.Len(), translated4(func(i int) { dst.Set(i, f(x.At(i), y.At(i), z.At(i))) }, &dst, &f, &x, &y, &z))
	return dst
}

// apart returns x, or a copy if writing dst would change other entries of x.
func apart[X, D any](x *Vector[X], dst *Vector[D]) *Vector[X] {
	if shifted(dst.data(), x.data()) {
		return x.Clone()
	}
	return x
}
