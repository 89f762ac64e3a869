// Building the layouts from CSR, and their products with a vector.
#include "early.cuh"
#include "spmv/bands.cuh"
#include "spmv/slices.cuh"

struct Plan {
    int chunks;
    int wide;  // some slice spans more columns than 16 bits can count
};

// planSlices takes a thread for each row. A row is long if its own thread would
// keep the rest of its warp, or of a GPU with few rows to share out, waiting.
template <class T> __global__ void planSlices(CSR<T> a, Slice* slices, unsigned char* lengths, int* firstChunk, Plan* plan) {
    int64 i = threadIndex();
    int64 start = a.ptr[min(i, int64(a.rows))];
    int length = i < a.rows ? a.ptr[i + 1] - start : 0, alike = 0;
    for (int lane = 0; lane < 32; lane++) alike += __shfl_sync(~0u, length, lane) >= length / 2;
    bool isLong = length >= longRow || (length > 32 && (alike < 8 || a.rows < 16384));
    bool counts = length > 0 && !isLong;
    auto least = [](int p, int q) { return min(p, q); };
    int first = warpReduce(counts ? a.col[start] : 2147483647, least);
    int last = -warpReduce(counts ? -a.col[start + length - 1] : 0, least);
    int count = warpReduce(counts ? length : 0);
    if (i >= a.rows) return;
    lengths[i] = isLong ? longRow : length;
    if (isLong) firstChunk[i] = atomicAdd(&plan->chunks, chunkCount(length));
    if (i % 32 != 0) return;
    slices[i / 32] = {start, first, count};
    if (last - first > 65535) plan->wide = 1;
}

// fillSlices takes a thread for each row.
template <class T, class Index> __global__ void fillSlices(CSR<T> a, Slices<T, Index> m) {
    int64 i = threadIndex();
    if (i - i % 32 >= a.rows) return;
    Slice s = m.slices[i / 32];
    int64 start = a.ptr[min(i, int64(a.rows))];
    int stored = i < a.rows ? m.lengths[i] : 0;
    for (int k = 0, next = 0; next < s.count; k++) {
        bool has = stored != longRow && k < stored;
        uint32 lanes = __ballot_sync(~0u, has);
        int64 place = s.start + next + lanesBefore(lanes);
        next += __popc(lanes);
        if (has) m.col[place] = a.col[start + k] - s.base, m.val[place] = a.val[start + k];
    }
    if (stored != longRow) return;
    int64 length = a.ptr[i + 1] - start, size = chunkSize(length);
    for (int c = 0; c * size < length; c++) m.chunks[m.firstChunk[i] + c] = {start + c * size, min(size, length - c * size)};
}

template <class T, class Layout> __global__ void sumChunks(Layout a, const T* x, T* chunkSums) {
    awaitEarlier();
    a.sumChunks([=](uint32 j) { return x[j]; }, chunkSums);
}

template <class T, class Layout> __global__ void product(const __grid_constant__ Layout a, int64 rows, T* y, const T* x, const T* chunkSums) {
    awaitEarlier();
    int64 i = threadIndex();
    if (i - i % 32 >= rows) return;
    T sum = a.product(i, [=](uint32 j) { return x[j]; }, chunkSums);
    if (i < rows) storeOnce(y + i, sum);  // which leaves the cache to x
}
