// Package basis works on many vectors of one length n that lie one after another in an array.
// Sums have double precision, and an order that depends on n and the kind of device alone.
package basis

import (
	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

const (
	file = "basis/basis.cu"
	// piece is how many rows the CPU takes through all vectors, so that the one they share stays in the cache.
	piece = 2048
	// threads is the size of a block, and mostParts how many blocks share a vector.
	threads, mostParts = 256, 64
)

// Project returns the inner product of each of the vectors with w.
func Project[T scalar.Type](vectors, w device.Array[T]) []complex128 {
	n, dev := w.Len(), w.Device()
	products := make([]complex128, vectors.Len()/n)
	if len(products) == 0 {
		return nil
	}
	if dev.IsGPU() {
		parts := min(mostParts, 1+n/(8*threads))
		sums := device.Make[complex128](dev, parts*len(products))
		defer sums.Free()
		device.Kernel(dev, file, scalar.Instance[T]("project")).Launch(cuda.Blocks(sums.Len(), threads), sums,
			vectors, w, n,
			parts)
		for k, sum := range sums.OnHost() {
			products[k/parts] += sum
		}
		return products
	}
	v, x := vectors.Data(), w.Data()
	for _, part := range parallel.Partials(n, 2*piece, func(lo, hi int) []complex128 {
		sums := make([]complex128, len(products))
		for j := range sums {
			sums[j] = simd.Dot(v[j*n:][lo:hi], x[lo:hi])
		}
		return sums
	}) {
		for j, sum := range part {
			products[j] += sum
		}
	}
	return products
}

// Add adds to each vector of dst a combination of the vectors, whose weights lie
// one after another too. The two arrays do not overlap.
func Add[T scalar.Type](dst, vectors device.Array[T], n int, weights []T) {
	dev, count := dst.Device(), vectors.Len()/n
	if len(weights) == 0 {
		return
	}
	if dev.IsGPU() {
		w := device.Upload(dev, weights)
		defer w.Free()
		for k := range len(weights) / count {
			addOne(dst.Slice(k*n, (k+1)*n), vectors, w.Slice(k*count, (k+1)*count))
		}
		return
	}
	out, v := dst.Data(), vectors.Data()
	parallel.For(n, piece, func(lo, hi int) {
		for k, weight := range weights {
			sum := out[k/count*n:][lo:hi]
			simd.Axpy(sum, weight, v[k%count*n:][lo:hi], sum)
		}
	})
}

// addOne is Add for one vector, an entry at a time.
func addOne[T scalar.Type](dst, vectors, weights device.Array[T]) {
	each.Range(dst.Device(), dst.Len(), piece, translated1(func(lo, hi int) {
		out, v, w := dst.Data(), vectors.Data(), weights.Data()
		for i := lo; i < hi; i++ {
			sum := out[i]
			for j := range w {
				sum += w[j] * v[j*len(out)+i]
			}
			out[i] = sum
		}
	}, (*T)(nil), &dst, &vectors, &weights))
}
