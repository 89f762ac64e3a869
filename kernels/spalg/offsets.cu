// Row offsets, for offsets.go. The prefix sum works in tiles of perThread elements for each thread of a block.
#include "spalg/entries.cuh"

constexpr int threads = 256, perThread = 8;

__global__ void sumTiles(int64* sums, const int64* counts, int64 n) {
    int64 sum = 0, first = int64(blockIdx.x) * blockDim.x * perThread + threadIdx.x;
    for (int k = 0; k < perThread; k++)
        if (int64 i = first + k * blockDim.x; i < n) sum += counts[i];
    sum = blockReduce(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// starts holds the sum of the tiles before each, and is null if there is only one.
// The tile passes through shared memory, so that a thread has adjacent counts while
// a warp reads and writes whole cache lines.
__global__ void __launch_bounds__(threads) scanTiles(int64* counts, const int64* starts, int64 n) {
    __shared__ int64 tile[threads][perThread + 1];  // padded against bank conflicts
    auto shared = [&](int k) -> int64& { return tile[k / perThread][k % perThread]; };
    const int64 base = int64(blockIdx.x) * threads * perThread;
#pragma unroll
    for (int u = 0, k = threadIdx.x; u < perThread; u++, k += threads) shared(k) = base + k < n ? counts[base + k] : 0;
    __syncthreads();
    int64 own[perThread], total = 0;
#pragma unroll
    for (int u = 0; u < perThread; u++) total += own[u] = tile[threadIdx.x][u];
    int64 sum = sumBefore(total) + (starts ? starts[blockIdx.x] : 0);
#pragma unroll
    for (int u = 0; u < perThread; u++) tile[threadIdx.x][u] = sum, sum += own[u];
    __syncthreads();
#pragma unroll
    for (int u = 0, k = threadIdx.x; u < perThread; u++, k += threads)
        if (base + k < n) counts[base + k] = shared(k);
}

__global__ void longestRow(int* longest, const int64* rowPtr, int64 rows) {
    int length = 0;
    for (int64 i = threadIndex(); i < rows; i += threadCount()) length = max(length, int(rowPtr[i + 1] - rowPtr[i]));
    length = blockReduce(length, 0, [](int a, int b) { return max(a, b); });
    if (threadIdx.x == 0) atomicMax(longest, length);
}
