// The matrices with which merge.go cuts long rows into pieces and adds those up.
#include "scalar.cuh"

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
