// The sums of basis.go, for which the threads of a block work together.
#include "reduce.cuh"

template <class T> __global__ void project(complex128* sums, const T* vectors, const T* w, int64 n, int64 parts) {
    const T* v = vectors + blockIdx.x / parts * n;
    Wide<T> sum = 0;
#pragma unroll 4
    for (int64 i = blockIdx.x % parts * blockDim.x + threadIdx.x; i < n; i += parts * blockDim.x) sum += conj(Wide<T>(v[i])) * Wide<T>(w[i]);
    sum = blockReduce(sum, Wide<T>(0));
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
