// Any matrix, stored in slices of 32 rows; see slices.go.
#pragma once
#include "reduce.cuh"
#include "spmv/csr.cuh"
#include "stream.cuh"

#ifndef BATCH
#define BATCH 4
#endif

struct alignas(16) Slice {
    int64 start;  // of its entries
    int base;     // what its column indices count from
    int width;    // the length of its longest short row
};

// A Chunk is a part of a long row in the CSR arrays.
struct alignas(16) Chunk {
    int64 start, count;
};

constexpr int longRow = 255;  // in place of a length

// chunkSize balances the work of a warp on one chunk against that of the row's
// thread on the sums of all its chunks.
inline int chunkSize(int length) { return max(256, 2 << (32 - __clz(length)) / 2); }
inline int chunkCount(int length) { return (length - 1) / chunkSize(length) + 1; }

// advance returns the place of this lane's next entry in a slice, and moves
// next past those of all lanes that have one.
inline int advance(int& next, bool has) {
    uint32 lanes = __ballot_sync(~0u, has);
    int place = next + __popc(lanes & ((1u << threadIdx.x % 32) - 1));
    next += __popc(lanes);
    return place;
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

    // product returns a row of the product with the vector whose entries x
    // gives, after sumChunks. A whole warp calls it, for the rows of one slice.
    template <class X> T product(int64 row, X x, const T* chunkSums) const {
        Slice s = slices[min(row, int64(csr.rows - 1)) / 32];
        int stored = row < csr.rows ? lengths[row] : 0, length = stored == longRow ? 0 : stored;
        const Index* cols = col + s.start;
        const T* vals = val + s.start;
        constexpr int batch = sizeof(T) == 16 ? BATCH / 2 : BATCH;  // loads in flight
        T sum = 0;
        for (int k = 0, next = 0; k < s.width; k += batch) {
            T a[batch], b[batch];
            int j[batch];
#pragma unroll
            for (int u = 0; u < batch; u++) {
                int place = advance(next, k + u < length);
                j[u] = k + u < length ? loadOnce(cols + place) : 0;
                a[u] = k + u < length ? loadOnce(vals + place) : T(0);
            }
#pragma unroll
            for (int u = 0; u < batch; u++) b[u] = k + u < length ? x(s.base + j[u]) : T(0);
#pragma unroll
            for (int u = 0; u < batch; u++) sum += a[u] * b[u];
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
            for (int k = threadIdx.x % 32; k < chunk.count; k += 128) {
                T a[4], b[4];
                int j[4];
#pragma unroll
                for (int u = 0; u < 4; u++) {
                    bool has = k + 32 * u < chunk.count;
                    j[u] = has ? loadOnce(csr.col + chunk.start + k + 32 * u) : -1;
                    a[u] = has ? loadOnce(csr.val + chunk.start + k + 32 * u) : T(0);
                }
#pragma unroll
                for (int u = 0; u < 4; u++) b[u] = j[u] >= 0 ? x(j[u]) : T(0);
#pragma unroll
                for (int u = 0; u < 4; u++) sum += a[u] * b[u];
            }
            sum = warpReduce(sum);
            if (threadIdx.x % 32 == 0) chunkSums[c] = sum;
        }
    }
};
