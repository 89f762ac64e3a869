// An exclusive prefix sum in tiles of perThread elements for each thread of a block.
#include "reduce.cuh"

constexpr int perThread = 8;

__global__ void sumTiles(int64* sums, const int64* counts, int64 n) {
    int64 sum = 0, first = int64(blockIdx.x) * blockDim.x * perThread + threadIdx.x;
    for (int k = 0; k < perThread; k++)
        if (int64 i = first + k * blockDim.x; i < n) sum += counts[i];
    sum = blockReduce(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// starts holds the sum of the tiles before each, and is null if there is only one.
__global__ void scanTiles(int64* counts, const int64* starts, int64 n) {
    __shared__ int64 ofWarp[32];
    int64 own[perThread], total = 0, first = threadIndex() * perThread;
#pragma unroll
    for (int k = 0; k < perThread; k++) total += own[k] = first + k < n ? counts[first + k] : 0;

    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int64 sum = starts ? starts[blockIdx.x] : 0;
    for (int mask = 1; mask < 32; mask *= 2) {  // total covers a group of lanes that doubles
        int64 other = shuffleXor(total, mask);
        if (lane & mask) sum += other;
        total += other;
    }
    if (lane == 0) ofWarp[warp] = total;
    __syncthreads();
    for (unsigned w = 0; w < warp; w++) sum += ofWarp[w];
#pragma unroll
    for (int k = 0; k < perThread; k++) {
        if (first + k < n) counts[first + k] = sum;
        sum += own[k];
    }
}
