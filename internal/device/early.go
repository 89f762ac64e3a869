package device

import "github.com/gopherlab/gopherlab/internal/cuda"

// CoverEarly is [cuda.Cover] for a kernel that begins with awaitEarlier of early.cuh.
// Its pointers must not be __restrict__, which lets the compiler load ahead of that.
func CoverEarly(n, threadsPerBlock int) cuda.Shape {
	shape := cuda.Cover(n, threadsPerBlock)
	shape.Early = true
	return shape
}
