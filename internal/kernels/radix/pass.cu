// A pass of a stable radix sort, for pass.go. Keys are unsigned integers with the bits of the numbers.
#include "scan/block.cuh"

// A block has a thread for each value that a digit can have, and takes a tile of
// the list: PerThread entries for each.
constexpr int radix = 256, warps = radix / 32;

// Coding is that of coding.go.
struct Coding {
    uint64 sign, magnitude, nans, ties;

    template <class K> K rank(K key) const {
        if (ties) {
            K size = key & K(magnitude);
            key = size == 0 ? K(0) : size > K(magnitude - nans) ? K(magnitude) : key;
        }
        return (key ^ K(sign) ^ (key & K(sign) ? K(magnitude) : K(0))) - K(nans);
    }
};

struct Digit {
    Coding coding;
    uint64 least;
    int shift, bits;

    int last() const { return (1 << bits) - 1; }
    template <class K> int of(K key) const { return K(coding.rank(key) - K(least)) >> shift & last(); }
};

// extent raises ends, which start as zeros, to the complement of the least rank and to the greatest.
template <class K> __global__ void extent(uint64* ends, const K* __restrict__ keys, int64 n, Coding coding) {
    auto larger = [](uint64 a, uint64 b) { return a > b ? a : b; };
    uint64 low = 0, high = 0;
#pragma unroll 8
    for (int64 i = threadIndex(); i < n; i += threadCount()) {
        uint64 rank = coding.rank(keys[i]);
        low = larger(low, ~rank), high = larger(high, rank);
    }
    low = blockReduce(low, 0ull, larger), high = blockReduce(high, 0ull, larger);
    if (threadIdx.x == 0) atomicMax(ends, low), atomicMax(ends + 1, high);
}

// countDigits orders its counts by digit and then by tile, as the entries will be.
template <class K, int PerThread> __global__ void countDigits(int64* counts, const K* keys, int64 n, Digit digit) {
    constexpr int tile = radix * PerThread;
    __shared__ int count[radix];
    K key[PerThread];
    const int64 first = int64(blockIdx.x) * tile + threadIdx.x;
#pragma unroll
    for (int u = 0; u < PerThread; u++) key[u] = first + u * radix < n ? keys[first + u * radix] : 0;
    count[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll
    for (int u = 0; u < PerThread; u++)
        if (first + u * radix < n) atomicAdd(&count[digit.of(key[u])], 1);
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

// None stands for a column that a list does not have.
struct None {};

// A Share is a thread's entries in a column of the tile.
template <class V, int PerThread> struct Share {
    V own[PerThread];

    // A null column holds the places of the entries.
    Share(const V* column, int64 base, int first, int count) {
#pragma unroll
        for (int u = 0, k = first; u < PerThread; u++, k += 32)
            own[u] = k < count && column ? column[base + k] : V(base + k);
    }

    // move orders the column in shared memory, and writes the entry at each place p to target(u, entry) + p.
    template <class Target>
    void move(V* out, V* ordered, const int (&place)[PerThread], int count, Target target) const {
        __syncthreads();
#pragma unroll
        for (int u = 0; u < PerThread; u++) ordered[place[u]] = own[u];
        __syncthreads();
#pragma unroll
        for (int u = 0, p = threadIdx.x; u < PerThread; u++, p += radix) {
            V entry = ordered[p];
            int64 to = target(u, entry) + p;
            if (p < count) out[to] = entry;
        }
    }
};

template <int PerThread> struct Share<None, PerThread> {
    template <class... Any> Share(Any...) {}
    template <class... Any> void move(const Any&...) const {}
};

// moveByDigit orders its tile in shared memory, a column at a time, so that it writes
// the entries with each value of the digit in one run.
template <class K, class A, class B, int PerThread>
__global__ void __launch_bounds__(radix, 2)
moveByDigit(K* __restrict__ outKeys, A* __restrict__ outA, B* __restrict__ outB, const int64* __restrict__ starts,
            const K* __restrict__ keys, const A* __restrict__ a, const B* __restrict__ b, int64 n, Digit digit) {
    constexpr int tile = radix * PerThread;
    __shared__ int seen[warps][radix];
    __shared__ int64 target[radix];
    __shared__ union {
        K keys[tile];
        A a[tile];
        B b[tile];
    } ordered;
    const int me = threadIdx.x, warp = me / 32, first = warp * 32 * PerThread + me % 32;
    const int64 base = int64(blockIdx.x) * tile;
    const int count = min(n - base, int64(tile));
    const Share<K, PerThread> myKeys(keys, base, first, count);
    const Share<A, PerThread> myA(a, base, first, count);
    const Share<B, PerThread> myB(b, base, first, count);
    const int64 start = me >> digit.bits == 0 ? starts[int64(me) * gridDim.x + blockIdx.x] : 0;
    for (int w = 0; w < warps; w++) seen[w][me] = 0;
    __syncthreads();
    int place[PerThread];  // with the value of the digit in its upper half, until the runs have been placed
#pragma unroll
    for (int u = 0; u < PerThread; u++) {
        int value = first + 32 * u < count ? digit.of(myKeys.own[u]) : digit.last();  // what is past the end sorts last
        place[u] = value << 16 | rankInWarp(seen[warp], value);
    }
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
    for (int u = 0; u < PerThread; u++) place[u] = (place[u] & 0xffff) + seen[warp][place[u] >> 16];
    uint32 runs[PerThread / 4] = {};  // a byte for each entry that this thread writes
    myKeys.move(outKeys, ordered.keys, place, count, [&](int u, K key) {
        int run = digit.of(key);
        runs[u / 4] |= uint32(run) << u % 4 * 8;
        return target[run];
    });
    auto withItsKey = [&](int u, auto) { return target[runs[u / 4] >> u % 4 * 8 & 0xff]; };
    myA.move(outA, ordered.a, place, count, withItsKey);
    myB.move(outB, ordered.b, place, count, withItsKey);
}
