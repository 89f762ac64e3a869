// Prefix sums, for scan.go. They work in tiles of perThread elements for each thread of a block.
#include "scan/block.cuh"

constexpr int threads = 256, perThread = 8;

template <class T, class Sum> __global__ void sumTiles(Sum* sums, const T* x, int64 n) {
    Sum sum = 0;
    int64 first = int64(blockIdx.x) * threads * perThread + threadIdx.x;
#pragma unroll
    for (int k = 0; k < perThread; k++)
        if (int64 i = first + k * threads; i < n) sum += Sum(x[i]);
    sum = blockReduce(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// starts holds the sum of the tiles before each, and is null if there is only one. dst may be x.
// The tile passes through shared memory, so that a thread has adjacent elements while
// a warp reads and writes whole cache lines.
template <class T, class Sum>
__global__ void __launch_bounds__(threads) scanTiles(T* dst, const T* x, const Sum* starts, int64 n, bool inclusive) {
    __shared__ T tile[threads][perThread + 1];  // padded against bank conflicts
    auto shared = [&](int k) -> T& { return tile[k / perThread][k % perThread]; };
    const int64 base = int64(blockIdx.x) * threads * perThread;
#pragma unroll
    for (int u = 0, k = threadIdx.x; u < perThread; u++, k += threads) shared(k) = base + k < n ? x[base + k] : T(0);
    __syncthreads();
    Sum own[perThread], total = 0;
#pragma unroll
    for (int u = 0; u < perThread; u++) total += own[u] = Sum(tile[threadIdx.x][u]);
    Sum sum = sumBefore(total) + (starts ? starts[blockIdx.x] : Sum(0));
#pragma unroll
    for (int u = 0; u < perThread; u++) tile[threadIdx.x][u] = T(inclusive ? sum + own[u] : sum), sum += own[u];
    __syncthreads();
#pragma unroll
    for (int u = 0, k = threadIdx.x; u < perThread; u++, k += threads)
        if (base + k < n) dst[base + k] = shared(k);
}
