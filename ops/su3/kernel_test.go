package su3_test

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/custom"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

const commutatorSource = `#include "mat3/su3.cuh"
__global__ void commutator(complex128* out, const complex128* a, const complex128* b, int64 n) {
    using M = su3::Mat<complex128>;
    int64 i = threadIndex();
    if (i >= n) return;
    M x = ((const M*)a)[i], y = ((const M*)b)[i];
    ((M*)out)[i] = x * y - y * x;
}
`

func TestBatchesInAUserKernel(t *testing.T) {
	type vector = *ops.Vector[complex128]
	devtest.On(devtest.GPU(t), func() {
		module := must(custom.Compile(commutatorSource))
		commutator := must(custom.Func[func(custom.Grid, vector, vector, vector, int)](module, "commutator"))
		const n = 300
		g := rng.New(20)
		a, b, c := su3.Random[complex128](g, n), su3.Random[complex128](g, n), su3.Zeros[complex128](n)
		commutator(custom.Threads(n), c.Vector(), a.Vector(), b.Vector(), n)
		closeTo(t, "the commutators", c.Vector().Host(), su3.Sub(nil, su3.Mul(nil, a, b), su3.Mul(nil, b, a)).Vector().Host(), 1e-14)
	})
}
