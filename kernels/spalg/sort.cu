// A stable radix sort of keys with values, and the matrix of a sorted list, for sort.go.
#include "spalg/entries.cuh"

// A block has a thread for each value of a digit, and takes a tile of the list.
constexpr int radix = 256, warps = radix / 32, perThread = 8, tile = radix * perThread;

inline int digitOf(uint64 key, int64 shift) { return key >> shift & (radix - 1); }

// countDigits orders its counts by digit and then by tile, as the entries will be.
__global__ void countDigits(int64* counts, const uint64* keys, int64 n, int64 shift) {
    __shared__ int count[radix];
    count[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll
    for (int u = 0; u < perThread; u++)
        if (int64 k = int64(blockIdx.x) * tile + u * radix + threadIdx.x; k < n) atomicAdd(&count[digitOf(keys[k], shift)], 1);
    __syncthreads();
    counts[int64(threadIdx.x) * gridDim.x + blockIdx.x] = count[threadIdx.x];
}

// rankInWarp returns how often a warp has met this digit before, and counts it in seen.
inline int rankInWarp(int* seen, int digit) {
    uint32 alike = ~0u;
#pragma unroll
    for (int bit = 1; bit < radix; bit *= 2) {
        uint32 set = __ballot_sync(~0u, digit & bit);
        alike &= digit & bit ? set : ~set;
    }
    int earlier = seen[digit], before = __popc(alike & ((1u << threadIdx.x % 32) - 1));
    __syncwarp();
    if (before == 0) seen[digit] = earlier + __popc(alike);
    __syncwarp();
    return earlier + before;
}

// moveByDigit first orders its tile, so that it writes each digit's entries in one run.
template <class T>
__global__ void __launch_bounds__(radix)
moveByDigit(uint64* __restrict__ outKeys, T* __restrict__ outVal, const int64* starts, const uint64* __restrict__ keys, const T* __restrict__ val, int64 n, int64 shift) {
    __shared__ int seen[warps][radix];
    __shared__ unsigned short source[tile];
    __shared__ int64 target[radix];
    const int me = threadIdx.x, warp = me / 32, first = warp * 32 * perThread + me % 32;
    const int64 base = int64(blockIdx.x) * tile;
    const int count = min(n - base, int64(tile));
    int digit[perThread], rank[perThread];
#pragma unroll
    for (int u = 0; u < perThread; u++) digit[u] = first + 32 * u < count ? digitOf(keys[base + first + 32 * u], shift) : radix - 1;
    for (int w = 0; w < warps; w++) seen[w][me] = 0;
    __syncthreads();
#pragma unroll
    for (int u = 0; u < perThread; u++) rank[u] = rankInWarp(seen[warp], digit[u]);
    __syncthreads();

    int total = 0;
    for (int w = 0; w < warps; w++) total += seen[w][me];
    int place = sumBefore(total);
    target[me] = starts[int64(me) * gridDim.x + blockIdx.x] - place;
    for (int w = 0; w < warps; w++) {
        int own = seen[w][me];
        seen[w][me] = place, place += own;
    }
    __syncthreads();
#pragma unroll
    for (int u = 0; u < perThread; u++) source[seen[warp][digit[u]] + rank[u]] = first + 32 * u;
    __syncthreads();
#pragma unroll
    for (int u = 0; u < perThread; u++)
        if (int p = u * radix + me; p < count) {
            uint64 key = keys[base + source[p]];
            int64 to = target[digitOf(key, shift)] + p;
            outKeys[to] = key, outVal[to] = val[base + source[p]];
        }
}

__global__ void joinIndices(uint64* keys, const int* row, const int* col, int64 n, int64 colBits) {
    if (int64 k = threadIndex(); k < n) keys[k] = uint64(row[k]) << colBits | col[k];
}

__global__ void markRuns(int64* begins, const uint64* keys, int64 n) {
    if (int64 k = threadIndex(); k <= n) begins[k] = k < n && (k == 0 || keys[k] != keys[k - 1]);
}

// findRuns is given the count of runs that begin before each place.
__global__ void findRuns(int64* start, int64* rowPtr, const int64* before, const uint64* keys, int64 n, int64 rows, int64 colBits) {
    int64 k = threadIndex();
    if (k == n || (k < n && before[k] < before[k + 1])) start[before[k]] = k;
    if (k <= rows) rowPtr[k] = before[firstAtLeast(keys, 0, n, uint64(k) << colBits)];
}

template <class T> __global__ void sumRuns(int* col, T* sums, int64 runs, const int64* start, const uint64* keys, const T* __restrict__ val, int64 colBits) {
    int64 run = threadIndex();
    if (run >= runs) return;
    int64 first = start[run], end = start[run + 1];
    T sum = val[first];
#pragma unroll 16
    for (int64 k = first + 1; k < end; k++) sum += val[k];
    col[run] = keys[first] & ((1ull << colBits) - 1), sums[run] = sum;
}
