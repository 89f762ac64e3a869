// Loops over the entries of a matrix, which long rows do not hold up, and a block's prefix sum.
#pragma once
#include "reduce.cuh"

// The parameters for a matrix that a kernel reads, and for one whose entries it writes.
#define MATRIX(T, a) const int64* __restrict__ a##Ptr, const int* __restrict__ a##Col, const T* __restrict__ a##Val
#define RESULT(T, a) const int64* __restrict__ a##Ptr, int* __restrict__ a##Col, T* __restrict__ a##Val

// firstAtLeast returns the first place in [lo, hi) of a sorted array that holds at least v, or hi.
template <class V> int64 firstAtLeast(const V* sorted, int64 lo, int64 hi, V v) {
    while (lo < hi) {
        int64 mid = (lo + hi) >> 1;
        if (sorted[mid] < v) lo = mid + 1;
        else hi = mid;
    }
    return lo;
}

// eachEntry calls visit(i, k) for each entry k in [from, to) and its row i. A
// warp takes 128 entries, and searches all rows only for the first and the last.
template <class Visit> void eachEntry(const int64* ptr, int64 rows, int64 from, int64 to, Visit visit) {
    constexpr int perWarp = 128;
    int64 lane = threadIdx.x % 32, first = from + threadIndex() / 32 * perWarp, last = min(first + perWarp, to) - 1;
    if (first >= to) return;
    int64 end = firstAtLeast(ptr + 1, 0, rows - 1, (lane % 2 ? last : first) + 1);
    int64 lo = shuffle(end, 0), hi = shuffle(end, 1);
    for (int64 k = first + lane; k <= last; k += 32) visit(firstAtLeast(ptr + 1, lo, hi, k + 1), k);
}

// sumBefore returns the sum of v over the threads before this one in a block of whole warps.
template <class V> V sumBefore(V v) {
    __shared__ V ofWarp[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    V sum = 0;
    for (int mask = 1; mask < 32; mask *= 2) {  // v covers a group of lanes that doubles
        V other = shuffleXor(v, mask);
        if (lane & mask) sum += other;
        v += other;
    }
    __syncthreads();  // an earlier call may still be reading
    if (lane == 0) ofWarp[warp] = v;
    __syncthreads();
    for (unsigned w = 0; w < warp; w++) sum += ofWarp[w];
    return sum;
}
