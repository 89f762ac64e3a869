package spmv

import "github.com/gopherlab/gopherlab/kernels"

// residualLanes is how many threads share a row in residual.cu.
const residualLanes = 4

// Residual sets r to b − a·x, worked out in double precision and rounded once.
// It is slower than a product, but in single precision it is right even where
// nearly all digits cancel.
func (a CSR[T]) Residual(r, b, x kernels.Array[T]) {
	if a.Device().IsGPU() {
		a.launch("spmv/residual.cu", kernels.Instance[T]("residual"), residualLanes*a.Rows, r, b, x)
		return
	}
	host, dst, rhs, src := a.Host(), r.Data(), b.Data(), x.Data()
	kernels.For(a.Rows, a.Grain(), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			sum := kernels.Widen(rhs[i])
			for k := host.RowPtr[i]; k < host.RowPtr[i+1]; k++ {
				sum -= kernels.Widen(host.Val[k]) * kernels.Widen(src[host.Col[k]])
			}
			dst[i] = kernels.Narrow[T](sum)
		}
	})
}
