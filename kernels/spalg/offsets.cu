// Row offsets, for offsets.go. The prefix sum works in tiles of perThread elements for each thread of a block.
#include "spalg/entries.cuh"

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
    int64 own[perThread], total = 0, first = threadIndex() * perThread;
#pragma unroll
    for (int k = 0; k < perThread; k++) total += own[k] = first + k < n ? counts[first + k] : 0;
    int64 sum = sumBefore(total) + (starts ? starts[blockIdx.x] : 0);
#pragma unroll
    for (int k = 0; k < perThread; k++) {
        if (first + k < n) counts[first + k] = sum;
        sum += own[k];
    }
}

__global__ void longestRow(int* longest, const int64* rowPtr, int64 rows) {
    int length = 0;
    for (int64 i = threadIndex(); i < rows; i += threadCount()) length = max(length, int(rowPtr[i + 1] - rowPtr[i]));
    length = blockReduce(length, 0, [](int a, int b) { return max(a, b); });
    if (threadIdx.x == 0) atomicMax(longest, length);
}
