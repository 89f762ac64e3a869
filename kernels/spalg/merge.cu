// The product of two sparse matrices by merging rows, for merge.go.
#include "reduce.cuh"

constexpr int noColumn = 0x7fffffff;

struct Least {
    int operator()(int a, int b) const { return min(a, b); }
};

// merge computes the rows of c = a·b for which a has from shortest to
// Lanes·PerLane entries, or without Fill only their lengths. Each lane walks
// along PerLane rows of b, and each turn emits the least column of them all.
template <class T, int Lanes, int PerLane, bool Fill>
__global__ void __launch_bounds__(256)
merge(int64* __restrict__ cPtr, int* __restrict__ cCol, T* __restrict__ cVal, int64 rows, int64 shortest,
      const int64* __restrict__ aPtr, const int* __restrict__ aCol, const T* __restrict__ aVal,
      const int64* __restrict__ bPtr, const int* __restrict__ bCol, const T* __restrict__ bVal) {
    int64 row = threadIndex() / Lanes, first = 0, length = 0;
    int lane = threadIdx.x % Lanes;
    if (row < rows) first = aPtr[row], length = aPtr[row + 1] - first;
    bool mine = row < rows && length >= shortest && length <= Lanes * PerLane;

    int64 at[PerLane];
    int left[PerLane], head[PerLane];
    T scale[PerLane];
#pragma unroll
    for (int p = 0; p < PerLane; p++) {
        at[p] = left[p] = 0, scale[p] = T(0);
        if (int e = p * Lanes + lane; mine && e < length) {
            int k = aCol[first + e];
            at[p] = bPtr[k], left[p] = bPtr[k + 1] - at[p];
            if (Fill) scale[p] = aVal[first + e];
        }
        head[p] = left[p] ? bCol[at[p]] : noColumn;
    }

    int64 out = Fill && mine ? cPtr[row] : 0;
    for (;;) {
        int column = noColumn;
#pragma unroll
        for (int p = 0; p < PerLane; p++) column = min(column, head[p]);
        column = warpReduce<Lanes>(column, Least());
        bool live = column != noColumn;
        if (Lanes == 1 ? !live : !__any_sync(~0u, live)) break;
        T sum = T(0);
#pragma unroll
        for (int p = 0; p < PerLane; p++) {
            if (!live || head[p] != column) continue;
            if (Fill) sum += scale[p] * bVal[at[p]];
            head[p] = --left[p] ? bCol[++at[p]] : noColumn;
        }
        if (Fill) sum = warpReduce<Lanes>(sum);
        if (Fill && live && lane == 0) cCol[out] = column, cVal[out] = sum;
        out += live;
    }
    if (!Fill && mine && lane == 0) cPtr[row] = out;
}

__global__ void longestRow(int* longest, const int64* rowPtr, int64 rows) {
    int least = 0;  // of the negated lengths
    for (int64 i = threadIndex(); i < rows; i += threadCount()) least = min(least, int(rowPtr[i] - rowPtr[i + 1]));
    least = blockReduce(least, 0, Least());
    if (threadIdx.x == 0) atomicMax(longest, -least);
}

__global__ void countPieces(int64* counts, const int64* rowPtr, int64 rows, int64 limit) {
    if (int64 i = threadIndex(); i < rows) counts[i] = (rowPtr[i + 1] - rowPtr[i] + limit - 1) / limit;
}

__global__ void cutPieces(int64* piecePtr, const int64* first, const int64* rowPtr, int64 rows, int64 limit) {
    int64 i = threadIndex();
    if (i >= rows) return;
    for (int64 p = first[i], at = rowPtr[i]; p < first[i + 1]; p++) piecePtr[p + 1] = at = min(at + limit, rowPtr[i + 1]);
}

template <class T> __global__ void identity(int64* rowPtr, int* col, T* val, int64 n) {
    int64 i = threadIndex();
    if (i <= n) rowPtr[i] = i;
    if (i < n) col[i] = i, val[i] = T(1);
}
