// The conjugate transpose of a sparse matrix, with unsorted rows, for transpose.go.
#include "scalar.cuh"

__global__ void countColumns(uint64* counts, const int* col, int64 entries) {
    if (int64 k = threadIndex(); k < entries) atomicAdd(&counts[col[k]], 1ull);
}

template <class T>
__global__ void scatter(uint64* next, int* tCol, T* tVal, int64 rows, const int64* rowPtr, const int* col, const T* val) {
    int64 i = threadIndex();
    if (i >= rows) return;
    for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++) {
        uint64 at = atomicAdd(&next[col[k]], 1ull);
        tCol[at] = i, tVal[at] = conj(val[k]);
    }
}
