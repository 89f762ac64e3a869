// A pass of a stable radix sort of a list of entries by one of their indices, for radix.go.
#include "spalg/entries.cuh"

// A block has a thread for each value that a digit can have, and takes a tile of
// the list: PerThread entries for each.
constexpr int radix = 256, warps = radix / 32;

struct Digit {
    int shift, bits;

    int of(int key) const { return key >> shift & ((1 << bits) - 1); }
};

// countDigits orders its counts by digit and then by tile, as the entries will be.
template <int PerThread> __global__ void countDigits(int64* counts, const int* keys, int64 n, Digit digit) {
    constexpr int tile = radix * PerThread;
    __shared__ int count[radix];
    int key[PerThread];
    const int64 first = int64(blockIdx.x) * tile + threadIdx.x;
#pragma unroll
    for (int u = 0; u < PerThread; u++) key[u] = first + u * radix < n ? keys[first + u * radix] : -1;
    count[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll
    for (int u = 0; u < PerThread; u++)
        if (key[u] >= 0) atomicAdd(&count[digit.of(key[u])], 1);
    __syncthreads();
    if (threadIdx.x >> digit.bits == 0) counts[int64(threadIdx.x) * gridDim.x + blockIdx.x] = count[threadIdx.x];
}

// rankInWarp returns how often a warp has met this value of a digit before, and counts it in seen.
inline int rankInWarp(int* seen, int value) {
    uint32 alike = ~0u;
#pragma unroll
    for (int bit = 1; bit < radix; bit *= 2) {
        uint32 set = __ballot_sync(~0u, value & bit);
        alike &= value & bit ? set : ~set;
    }
    int earlier = seen[value], before = __popc(alike & ((1u << threadIdx.x % 32) - 1));
    __syncwarp();
    if (before == 0) seen[value] = earlier + __popc(alike);
    __syncwarp();
    return earlier + before;
}

// moveByDigit orders its tile in shared memory, first the indices and then the
// values, so that it writes the entries with each value of the digit in one run.
template <class T, int PerThread>
__global__ void __launch_bounds__(radix, 2)
moveByDigit(int* __restrict__ outKeys, int* __restrict__ outOthers, T* __restrict__ outVal, const int64* __restrict__ starts,
            const int* __restrict__ keys, const int* __restrict__ others, const T* __restrict__ val, int64 n, Digit digit) {
    constexpr int tile = radix * PerThread;
    __shared__ int seen[warps][radix];
    __shared__ int64 target[radix];
    __shared__ union {
        int2 indices[tile];
        T values[tile];
    } ordered;
    const int me = threadIdx.x, warp = me / 32, first = warp * 32 * PerThread + me % 32;
    const int64 base = int64(blockIdx.x) * tile;
    const int count = min(n - base, int64(tile));
    int2 indices[PerThread];  // past the end, those that sort last
#pragma unroll
    for (int u = 0, k = first; u < PerThread; u++, k += 32) indices[u] = k < count ? make_int2(keys[base + k], others[base + k]) : make_int2(-1, 0);
    T values[PerThread];
#pragma unroll
    for (int u = 0, k = first; u < PerThread; u++, k += 32) values[u] = k < count ? val[base + k] : T(0);
    const int64 start = me >> digit.bits == 0 ? starts[int64(me) * gridDim.x + blockIdx.x] : 0;
    for (int w = 0; w < warps; w++) seen[w][me] = 0;
    __syncthreads();
    int place[PerThread];
#pragma unroll
    for (int u = 0; u < PerThread; u++) place[u] = rankInWarp(seen[warp], digit.of(indices[u].x));
    __syncthreads();

    int total = 0;
    for (int w = 0; w < warps; w++) total += seen[w][me];
    int before = sumBefore(total);
    target[me] = start - before;
    for (int w = 0; w < warps; w++) {
        int own = seen[w][me];
        seen[w][me] = before, before += own;
    }
    __syncthreads();
#pragma unroll
    for (int u = 0; u < PerThread; u++) ordered.indices[place[u] += seen[warp][digit.of(indices[u].x)]] = indices[u];
    __syncthreads();
    int run[PerThread];
#pragma unroll
    for (int u = 0, p = me; u < PerThread; u++, p += radix) {
        int2 entry = ordered.indices[p];
        int64 to = target[run[u] = digit.of(entry.x)] + p;
        if (p < count) outKeys[to] = entry.x, outOthers[to] = entry.y;
    }
    __syncthreads();
#pragma unroll
    for (int u = 0; u < PerThread; u++) ordered.values[place[u]] = values[u];
    __syncthreads();
#pragma unroll
    for (int u = 0, p = me; u < PerThread; u++, p += radix)
        if (p < count) outVal[target[run[u]] + p] = ordered.values[p];
}
