// The twin of residual.go.
#include "reduce.cuh"
#include "spmv/csr.cuh"

template <class T> __global__ void residual(CSR<T> a, T* r, const T* b, const T* x) {
    constexpr int lanes = 4;
    int64 i = threadIndex() / lanes;
    Wide<T> sum = 0;
    if (i < a.rows) {
#pragma unroll 4
        for (int64 k = a.ptr[i] + threadIdx.x % lanes, end = a.ptr[i + 1]; k < end; k += lanes) sum += Wide<T>(a.val[k]) * Wide<T>(x[a.col[k]]);
    }
    sum = warpReduce<lanes>(sum);
    if (i < a.rows && threadIdx.x % lanes == 0) r[i] = T(Wide<T>(b[i]) - sum);
}
