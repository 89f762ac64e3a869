// The conjugate transpose t of a sparse matrix, for transpose_gpu.go.
#include "spalg/entries.cuh"
#include "spmv/csr.cuh"

// mirror looks each entry's mirror image up in a square matrix, and gives up once one is missing.
template <class T> __global__ void mirror(volatile int* missing, int* __restrict__ tCol, T* __restrict__ tVal, int64 rows, MATRIX(T, a)) {
    if (__any_sync(~0u, *missing)) return;
    eachEntry(aPtr, rows, 0, aPtr[rows], [&](int i, int64 k) {
        int j = aCol[k];
        if (int64 at = findEntry(aCol, aPtr[j], aPtr[j + 1], i); at >= 0) tCol[k] = j, tVal[k] = conj(aVal[at]);
        else if (!*missing) *missing = 1;
    });
}

__global__ void listRows(int* row, const int64* rowPtr, int64 rows) {
    eachEntry(rowPtr, rows, 0, rowPtr[rows], [&](int64 i, int64 k) { row[k] = i; });
}

template <class T> __global__ void conjugate(T* val, int64 n) {
    if (int64 k = threadIndex(); k < n) val[k] = conj(val[k]);
}
