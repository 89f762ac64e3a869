// Package inkernel is what the library's own kernels can tell the translator, and ask of it.
package inkernel

import "math"

// OnGPU reports whether the caller has been translated for a GPU. In a kernel it is a
// constant, so the other branch costs nothing.
func OnGPU() bool { return false }

// InRange returns an index into a vector that the caller vouches for. A GPU does not check it,
// since a branch before each load keeps the loads from overlapping. The CPU does, and so tests the promise.
func InRange(index int) int { return index }

// Whole says of the kernel that calls it that it ends soon, and must never be left half done or
// be skipped: neither by an interrupt, nor after the fault of an earlier kernel.
func Whole() {}

// Heavy marks code that loads many numbers. A GPU gives its kernel all the registers that a thread can have,
// and does not unroll a loop with many such calls, whose turns would keep what they share there.
func Heavy() {}

// Roomy lets a [Whole] kernel have all the registers that a thread can, and so fewer threads at once.
func Roomy() {}

// Brief is [Whole] on a GPU alone, whose caller has gone on and would take the output for written.
// On the CPU an interrupt reaches the caller.
func Brief() {
	if OnGPU() {
		Whole()
	}
}

// In a kernel on the CPU, the functions of package math differ from Go's in the last place, and some
// depend on the C library. Those below have Go's bits, as a Markov chain needs if it is to repeat.

// Log is [math.Log].
func Log(x float64) float64 {
	if OnGPU() {
		return math.Log(x)
	}
	return sourceLog(x)
}

// Log1p is [math.Log1p].
func Log1p(x float64) float64 {
	if OnGPU() {
		return math.Log1p(x)
	}
	return sourceLog1p(x)
}

// Expm1 is [math.Expm1].
func Expm1(x float64) float64 {
	if OnGPU() {
		return math.Expm1(x)
	}
	return sourceExpm1(x)
}

// Sincos is [math.Sincos].
func Sincos(x float64) (sin, cos float64) {
	if OnGPU() {
		return math.Sincos(x)
	}
	return sourceSincos(x)
}

// Within functions of these names, the translator takes package math from its source.
func sourceLog(x float64) float64               { return math.Log(x) }
func sourceLog1p(x float64) float64             { return math.Log1p(x) }
func sourceExpm1(x float64) float64             { return math.Expm1(x) }
func sourceSincos(x float64) (sin, cos float64) { return math.Sincos(x) }
