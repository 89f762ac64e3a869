// A stable radix sort of a list of entries by one of their indices, and the
// ways between lists and matrices, for sort.go and transpose.go.
#include "spalg/entries.cuh"

// A block has a thread for each value of a digit, and takes a tile of the list.
constexpr int radix = 256, warps = radix / 32, perThread = 8, tile = radix * perThread;

inline int digitOf(int key, int64 shift) { return key >> shift & (radix - 1); }

// countDigits orders its counts by digit and then by tile, as the entries will be.
__global__ void countDigits(int64* counts, const int* keys, int64 n, int64 shift) {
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
moveByDigit(int* __restrict__ outKeys, int* __restrict__ outOthers, T* __restrict__ outVal, const int64* starts,
            const int* __restrict__ keys, const int* __restrict__ others, const T* __restrict__ val, int64 n, int64 shift) {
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
            int key = keys[base + source[p]];
            int64 to = target[digitOf(key, shift)] + p;
            outKeys[to] = key, outOthers[to] = others[base + source[p]], outVal[to] = val[base + source[p]];
        }
}

__global__ void listRows(int* row, const int64* rowPtr, int64 rows) {
    eachEntry(rowPtr, rows, 0, rowPtr[rows], [&](int64 i, int64 k) { row[k] = i; });
}

template <class T> __global__ void conjugate(T* val, int64 n) {
    if (int64 k = threadIndex(); k < n) val[k] = conj(val[k]);
}

// A run is entries of a sorted list that have the same row and column.
__global__ void markRuns(int64* begins, const int* row, const int* col, int64 n) {
    if (int64 k = threadIndex(); k <= n) begins[k] = k < n && (k == 0 || row[k] != row[k - 1] || col[k] != col[k - 1]);
}

// findRows is given a sorted list, and the count of runs that begin before each place.
__global__ void findRows(int64* rowPtr, int64 rows, const int* row, int64 n, const int64* before) {
    if (int64 i = threadIndex(); i <= rows) rowPtr[i] = before[firstAtLeast(row, 0, n, int(i))];
}

__global__ void findRuns(int64* start, const int64* before, int64 n) {
    if (int64 k = threadIndex(); k == n || (k < n && before[k] < before[k + 1])) start[before[k]] = k;
}

template <class T> __global__ void sumRuns(int* outCol, T* sums, int64 runs, const int64* start, const int* col, const T* __restrict__ val) {
    int64 run = threadIndex();
    if (run >= runs) return;
    int64 first = start[run], end = start[run + 1];
    T sum = val[first];
#pragma unroll 16
    for (int64 k = first + 1; k < end; k++) sum += val[k];
    outCol[run] = col[first], sums[run] = sum;
}
