// The twin of basis.go.
#include "reduce.cuh"

template <class T> __global__ void project(complex128* sums, const T* vectors, const T* w, int64 n, int64 parts) {
    const T* v = vectors + blockIdx.x / parts * n;
    Wide<T> sum = 0;
#pragma unroll 4
    for (int64 i = blockIdx.x % parts * blockDim.x + threadIdx.x; i < n; i += parts * blockDim.x) sum += conj(Wide<T>(v[i])) * Wide<T>(w[i]);
    sum = blockReduce(sum, Wide<T>(0));
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

template <class T> __global__ void add(T* dst, const T* vectors, const T* weights, int64 n, int64 count, int64 entries) {
    int64 at = threadIndex();
    if (at >= entries) return;
    vectors += at % n, weights += at / n * count;
    T sum = dst[at];
#pragma unroll 4
    for (int64 j = 0; j < count; j++) sum += weights[j] * vectors[j * n];
    dst[at] = sum;
}
