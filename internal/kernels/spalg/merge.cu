// The product of two sparse matrices by merging rows, for merge.go.
#include "reduce.cuh"
#include "spmv/csr.cuh"

constexpr int noColumn = 0x7fffffff;

// merge has a team of lanes work out its row of a·b, if that row of a has from
// shortest to Lanes·PerLane entries. Each lane walks along PerLane rows of b,
// and each turn emits the least column of them all. With Fill it stores the
// rows that c has room for. Without, it returns the row's length, or a number
// above limit if that is more, and -1 for a row that is not the team's.
template <class T, int Lanes, int PerLane, bool Fill>
int64 merge(RESULT(T, c), int64 rows, int64 shortest, int64 limit, MATRIX(T, a), MATRIX(T, b)) {
    int64 row = threadIndex() / Lanes, first = 0, length = 0;
    int lane = threadIdx.x % Lanes;
    if (row < rows) first = aPtr[row], length = aPtr[row + 1] - first;
    bool mine = row < rows && length >= shortest && length <= Lanes * PerLane && (!Fill || cPtr[row] < cPtr[row + 1]);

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
        column = warpReduce<Lanes>(column, [](int p, int q) { return min(p, q); });
        bool live = column != noColumn && (Fill || out <= limit);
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
    return mine ? out : -1;
}

// countMerged gives a row of more than limit entries the length 0, and says so in gaveUp.
template <int Lanes, int PerLane>
__global__ void __launch_bounds__(256)
countMerged(int64* lengths, int* gaveUp, int64 rows, int64 shortest, int64 limit, const int64* aPtr, const int* aCol, const int64* bPtr, const int* bCol) {
    int64 length = merge<float, Lanes, PerLane, false>(nullptr, nullptr, nullptr, rows, shortest, limit, aPtr, aCol, nullptr, bPtr, bCol, nullptr);
    if (length < 0 || threadIdx.x % Lanes != 0) return;
    if (length > limit) *gaveUp = 1;
    else lengths[threadIndex() / Lanes] = length;
}

template <class T, int Lanes, int PerLane>
__global__ void __launch_bounds__(256) fillMerged(RESULT(T, c), int64 rows, int64 shortest, MATRIX(T, a), MATRIX(T, b)) {
    merge<T, Lanes, PerLane, true>(cPtr, cCol, cVal, rows, shortest, 0, aPtr, aCol, aVal, bPtr, bCol, bVal);
}
