// Loops over the entries of a matrix, which long rows do not hold up.
#pragma once
#include "scan/block.cuh"

// The parameters for a matrix that a kernel reads, and for one whose entries it writes.
#define MATRIX(T, a) const int64* __restrict__ a##Ptr, const int* __restrict__ a##Col, const T* __restrict__ a##Val
#define RESULT(T, a) const int64* __restrict__ a##Ptr, int* __restrict__ a##Col, T* __restrict__ a##Val

// firstAtLeast returns the first place in [lo, hi) of a sorted array that holds at least v, or hi.
template <class I, class V> I firstAtLeast(const V* sorted, I lo, I hi, V v) {
    while (lo < hi) {
        I mid = lo + ((hi - lo) >> 1);
        if (sorted[mid] < v) lo = mid + 1;
        else hi = mid;
    }
    return lo;
}

// rowOfHalfWarp returns the row of the entry k, which is the same in each half of
// a warp. Its 16 lanes narrow the search 16 times with each load.
inline int64 rowOfHalfWarp(const int64* ptr, int64 rows, int64 k) {
    const int lane = threadIdx.x % 16, half = threadIdx.x & 16;
    int64 row = 0;
    for (int shift = (63 - __clzll(rows)) & ~3; shift >= 0; shift -= 4) {
        int64 probe = row + (int64(lane) << shift);
        uint32 begun = __ballot_sync(~0u, probe < rows && ptr[probe] <= k) >> half & 0xffff;
        row += int64(__popc(begun) - 1) << shift;
    }
    return row;
}

// eachEntry calls visit(i, k) for each entry k in [from, to) and its row i. A
// warp takes 128 entries, and searches all rows only for the first and the last.
template <class Visit> void eachEntry(const int64* ptr, int64 rows, int64 from, int64 to, Visit visit) {
    constexpr int perWarp = 128;
    int64 lane = threadIdx.x % 32, first = from + threadIndex() / 32 * perWarp, last = min(first + perWarp, to) - 1;
    if (first >= to) return;
    int64 end = rowOfHalfWarp(ptr, rows, lane < 16 ? first : last);
    int64 lo = shuffle(end, 0), hi = shuffle(end, 16);
    bool few = hi - lo == int(hi - lo);  // a search in 32 bits takes half the instructions
    for (int64 k = first + lane; k <= last; k += 32)
        visit(few ? lo + firstAtLeast(ptr + 1 + lo, 0, int(hi - lo), k + 1) : firstAtLeast(ptr + 1, lo, hi, k + 1), k);
}
