package main

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// An operation is a call, with the bytes that it reads and writes for each entry.
type operation struct {
	bytes int
	run   func()
}

var (
	typeNames      = []string{"float32", "float64", "complex64", "complex128"}
	operationNames = []string{"fill", "copy", "add", "axpy", "axpby", "scale", "axy", "conj", "real", "imag", "fromreal", "abs2", "convert",
		"sum", "min", "max", "dot", "dotu", "norm1", "norm2", "norminf"}
	operationsOf = map[string]func(n int) (map[string]operation, func()){
		"float32": operations[float32, float32, float64], "float64": operations[float64, float64, float32],
		"complex64": operations[complex64, float32, complex128], "complex128": operations[complex128, float64, complex64],
	}
)

// operations returns the calls on n entries of T, whose parts are R and whose
// other precision is O, and a function that frees their vectors.
func operations[T ops.Scalar, R ops.Real, O ops.Scalar](n int) (all map[string]operation, free func()) {
	x, y, z, r, o := ops.Zeros[T](n), ops.Zeros[T](n), ops.Zeros[T](n), ops.Zeros[R](n), ops.Zeros[O](n)
	g := rng.New(1)
	rng.Normal(g, x, 0, 1)
	rng.Normal(g, y, 0, 1)
	rng.Normal(g, r, 0, 1)
	a, b := scalar.Narrow[T](0.75-1.5i), scalar.Narrow[T](-2+0.25i)
	size, part := int(unsafe.Sizeof(a)), int(unsafe.Sizeof(R(0)))
	all = map[string]operation{
		"fill":    {size, func() { ops.Fill(z, a) }},
		"copy":    {2 * size, func() { ops.Copy(z, x) }},
		"add":     {3 * size, func() { ops.Add(z, x, y) }},
		"axpy":    {3 * size, func() { ops.Axpy(z, a, x, y) }},
		"axpby":   {3 * size, func() { ops.Axpby(z, a, x, b, y) }},
		"scale":   {2 * size, func() { ops.Scale(z, a, x) }},
		"axy":     {3 * size, func() { ops.Axy(z, a, x, y) }},
		"conj":    {2 * size, func() { ops.Conj(z, x) }},
		"abs2":    {size + part, func() { ops.Abs2(r, x) }},
		"convert": {size + int(unsafe.Sizeof(*new(O))), func() { ops.Convert(o, x) }},
		"sum":     {size, func() { ops.Sum(x) }},
		"dot":     {2 * size, func() { ops.Dot(x, y) }},
		"dotu":    {2 * size, func() { ops.DotU(x, y) }},
		"norm1":   {size, func() { ops.Norm1(x) }},
		"norm2":   {size, func() { ops.Norm2(x) }},
		"norminf": {size, func() { ops.NormInf(x) }},
	}
	if reals, ok := any(x).(*ops.Vector[R]); ok {
		all["min"] = operation{size, func() { ops.Min(reals) }}
		all["max"] = operation{size, func() { ops.Max(reals) }}
	} else {
		all["real"] = operation{size + part, func() { ops.RealPart(r, x) }}
		all["imag"] = operation{size + part, func() { ops.ImagPart(r, x) }}
		all["fromreal"] = operation{size + part, func() { ops.FromReal(z, r) }}
	}
	return all, func() {
		for _, v := range []interface{ Free() }{x, y, z, r, o} {
			v.Free()
		}
	}
}
