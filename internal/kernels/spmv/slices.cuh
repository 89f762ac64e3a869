// Any matrix, stored in slices of 32 rows; see slices.go.
#pragma once
#include "reduce.cuh"
#include "spmv/csr.cuh"
#include "stream.cuh"

struct alignas(16) Slice {
    int64 start;  // of its entries
    int base;     // what its column indices count from
    int count;    // of the entries in its short rows
};

// A Chunk is a part of a long row in the CSR arrays.
struct alignas(16) Chunk {
    int64 start, count;
};

constexpr int longRow = 255;  // in place of a length

// chunkSize balances the work of a warp on one chunk against that of the row's
// thread on the sums of all its chunks.
inline int chunkSize(int length) { return max(384, 2 << (32 - __clz(length)) / 2); }
inline int chunkCount(int length) { return (length - 1) / chunkSize(length) + 1; }

// lanesBefore counts the lanes of a set that come before this one.
inline int lanesBefore(uint32 lanes) { return __popc(lanes & ((1u << threadIdx.x % 32) - 1)); }

// products has a warp multiply the entries [lo, hi) among the next 32·Batch
// from first, a lane for each, with all their loads in flight together.
template <int Batch, class T, class Index, class X>
void products(T* out, const Index* col, const T* val, int first, int lo, int hi, X x) {
    int j[Batch];
#pragma unroll
    for (int u = 0; u < Batch; u++) {
        int k = first + 32 * u + threadIdx.x % 32;
        j[u] = lo <= k && k < hi ? loadOnce(col + k) : -1;
        out[u] = lo <= k && k < hi ? loadOnce(val + k) : T(0);
    }
    T factor[Batch];
#pragma unroll
    for (int u = 0; u < Batch; u++) factor[u] = j[u] >= 0 ? x(j[u]) : T(0);
#pragma unroll
    for (int u = 0; u < Batch; u++) out[u] *= factor[u];
}

template <class T, class Index> struct Slices {
    CSR<T> csr;
    Slice* slices;
    unsigned char* lengths;
    Index* col;
    T* val;
    Chunk* chunks;
    int* firstChunk;  // of each long row
    int64 numChunks;

    static constexpr int batch = sizeof(T) == 16 ? 3 : 6;

    // product returns a row of the product with the vector whose entries x
    // gives, after sumChunks. A whole warp calls it, for the rows of one slice.
    template <class X> T product(int64 row, X x, const T* chunkSums) const {
        Slice s = slices[row / 32];
        int stored = row < csr.rows ? lengths[row] : 0, length = stored == longRow ? 0 : stored;
        // The warp reads aligned windows of 32 entries. The k-th entries of its
        // rows start at next, and each lane fetches its own from the lane that has it.
        const int lo = s.start % 32, hi = lo + s.count;
        T sum = 0;
        for (int first = 0, next = lo, k = 0; next < hi; first += 32 * batch) {
            T window[batch];
            products<batch>(window, col + s.start - lo, val + s.start - lo, first, lo, hi, [&](int j) { return x(s.base + j); });
#pragma unroll
            for (int u = 0; u < batch; u++) {
                const int begin = first + 32 * u, end = min(begin + 32, hi);
                while (next < end) {
                    uint32 lanes = __ballot_sync(~0u, k < length), from = next + lanesBefore(lanes) - begin;
                    T term = shuffle(window[u], from);
                    if (k < length && from < 32) sum += term;
                    if (next + __popc(lanes) > end) break;  // the rest is in the next window
                    next += __popc(lanes), k++;
                }
            }
        }
        if (stored == longRow) {
            const T* sums = chunkSums + firstChunk[row];
            int count = chunkCount(csr.ptr[row + 1] - csr.ptr[row]);
#pragma unroll 4
            for (int c = 0; c < count; c++) sum += sums[c];
        }
        return sum;
    }

    // sumChunks multiplies the chunks of the long rows, a warp for each.
    template <class X> void sumChunks(X x, T* chunkSums) const {
        for (int64 c = threadIndex() / 32; c < numChunks; c += threadCount() / 32) {
            Chunk chunk = chunks[c];
            T sum = 0;
            for (int first = 0; first < chunk.count; first += 32 * batch) {
                T terms[batch];
                products<batch>(terms, csr.col + chunk.start, csr.val + chunk.start, first, 0, chunk.count, x);
#pragma unroll
                for (T term : terms) sum += term;
            }
            sum = warpReduce(sum);
            if (threadIdx.x % 32 == 0) chunkSums[c] = sum;
        }
    }
};
