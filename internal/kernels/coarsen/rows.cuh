// What the kernels that work on each row of a matrix share; see rows.go.
#pragma once
#include "scan/block.cuh"
#include "spmv/csr.cuh"

// The first parameters of such a kernel, and its loop, in which a team works on row i.
#define ROWS_OF(T) int64 rows, const int* longRows, const int64* __restrict__ rowPtr, const int* __restrict__ col, const T* __restrict__ val
#define EACH_ROW(...) eachRow(rows, longRows, rowPtr, [&](int64 i, auto team) __VA_ARGS__)

constexpr int shortRow = 256;  // the most entries that one thread takes

// A team's threads take the entries first, first + size, … below end.
struct OneThread {
    static constexpr int size = 1;
    int64 begin, first, end;
    bool leads() const { return true; }
    template <class V, class Op = Plus> V reduce(V v, Op = Op()) const { return v; }
    int before(bool) const { return 0; }
};

struct WholeBlock {
    static constexpr int size = 256;
    int64 begin, first, end;
    bool leads() const { return threadIdx.x == 0; }
    template <class V, class Op = Plus> V reduce(V v, Op op = Op()) const { return blockReduce(v, V{}, op); }
    int before(bool counted) const { return sumBefore(int(counted)); }
};

struct Greatest {
    template <class V> V operator()(V a, V b) const { return a < b ? b : a; }
};

// eachRow gives the long rows, whose count is longRows[0], to the blocks that
// the short ones do not need. Those come first, since they take longest.
template <class Work> void eachRow(int64 rows, const int* longRows, const int64* rowPtr, Work work) {
    int64 spare = gridDim.x - (rows + WholeBlock::size - 1) / WholeBlock::size;
    if (blockIdx.x < spare) {
        for (int64 n = blockIdx.x; n < longRows[0]; n += spare) {
            int64 i = longRows[1 + n];
            work(i, WholeBlock{rowPtr[i], rowPtr[i] + threadIdx.x, rowPtr[i + 1]});
        }
    } else if (int64 i = threadIndex() - spare * WholeBlock::size; i < rows && rowPtr[i + 1] - rowPtr[i] <= shortRow) {
        work(i, OneThread{rowPtr[i], rowPtr[i], rowPtr[i + 1]});
    }
}

template <class T> double magnitude(T v) { return abs(Wide<T>(v)); }
