// The conjugate transpose t of a sparse matrix, for transpose.go.
#include "spalg/entries.cuh"

__global__ void countColumns(uint64* counts, const int* col, int64 entries) {
    if (int64 k = threadIndex(); k < entries) atomicAdd(&counts[col[k]], 1ull);
}

// scatter fills each row of t in whatever order the threads arrive.
template <class T> __global__ void scatter(uint64* next, int* __restrict__ tCol, T* __restrict__ tVal, int64 rows, MATRIX(T, a)) {
    eachEntry(aPtr, rows, 0, aPtr[rows], [&](int64 i, int64 k) {
        uint64 at = atomicAdd(&next[aCol[k]], 1ull);
        tCol[at] = i, tVal[at] = conj(aVal[k]);
    });
}

// orderRows moves each entry past those of its row that have a smaller column.
template <class T> __global__ void orderRows(RESULT(T, t), int64 rows, const int* __restrict__ col, const T* __restrict__ val) {
    eachEntry(tPtr, rows, 0, tPtr[rows], [&](int64 i, int64 k) {
        const int* row = col + tPtr[i];
        int j = col[k], length = tPtr[i + 1] - tPtr[i], rank = 0;
        for (int e = 0; e < length; e++) rank += row[e] < j;
        tCol[tPtr[i] + rank] = j, tVal[tPtr[i] + rank] = val[k];
    });
}
