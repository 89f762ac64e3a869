// Counts and sums by bin, for histogram.go and add.go.
#include "reduce.cuh"

// Edges is that of histogram.go, and gives the same bins.
struct Edges {
    double low, high, width, scale;
    int64 bins;

    double at(int64 k) const { return __dadd_rn(__dmul_rn(k, width), low); }
    int64 binOf(double v) const {
        int64 k = min(int64((v - low) * scale), bins - 1);
        return v < at(k) ? k - 1 : k + (k < bins - 1 && v >= at(k + 1));
    }
};

// With Local, a block counts in shared memory, and adds that to counts at its end.
template <class T, bool Local>
__global__ void histogram(uint64* counts, const T* __restrict__ x, int64 n, Edges edges) {
    extern __shared__ uint32 local[];
    if (Local) {
        for (int k = threadIdx.x; k < edges.bins; k += blockDim.x) local[k] = 0;
        __syncthreads();
    }
    constexpr int ahead = 4;  // loads in flight
    for (int64 i = threadIndex(); i < n; i += ahead * threadCount()) {
        double v[ahead];
#pragma unroll
        for (int u = 0; u < ahead; u++) v[u] = i + u * threadCount() < n ? double(x[i + u * threadCount()]) : nan("");
#pragma unroll
        for (int u = 0; u < ahead; u++) {
            if (!(v[u] >= edges.low && v[u] <= edges.high)) continue;
            if (Local) atomicAdd(&local[edges.binOf(v[u])], 1);
            else atomicAdd(&counts[edges.binOf(v[u])], 1);
        }
    }
    if (Local) {
        __syncthreads();
        for (int k = threadIdx.x; k < edges.bins; k += blockDim.x)
            if (local[k] > 0) atomicAdd(&counts[k], local[k]);
    }
}

// addRuns is given values in the order of their sorted keys, or through places. A warp sums the runs of equal keys
// among 32 of them. It adds those in its middle to dst. The first and the last may go on in other warps, so they
// make a shorter list for the next launch, unless outKeys is null. So each key is added to dst once, by one thread.
template <class K, class T, class Sum, class In>
__global__ void addRuns(T* dst, K* outKeys, Sum* outSums,
                        const K* keys, const In* values, const int64* places, int64 n) {
    const int64 i = threadIndex(), warp = i / 32;
    if (warp * 32 >= n) return;
    const int lane = threadIdx.x % 32;
    const uint64 key = keys[min(i, n - 1)];
    Sum sum = i < n ? Sum(values[places ? places[i] : i]) : Sum(0);
    const uint32 run = __match_any_sync(~0u, key);
    for (int step = 1; step < 32; step *= 2) {
        Sum earlier = shuffle(sum, lane - step);
        if (lane >= step && (run >> (lane - step) & 1)) sum = earlier + sum;
    }
    if (run >> lane != 1) return;  // only the last of a run has its sum
    const bool first = run & 1, last = lane == 31;
    if (!outKeys || !(first || last)) {
        dst[key] = T(Sum(dst[key]) + sum);
        return;
    }
    if (first) outKeys[2 * warp] = key, outSums[2 * warp] = sum;
    if (last) outKeys[2 * warp + 1] = key, outSums[2 * warp + 1] = first ? Sum(0) : sum;
}
