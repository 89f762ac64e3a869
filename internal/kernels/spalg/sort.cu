// From a sorted list of entries to a matrix, for sort.go.
#include "spalg/entries.cuh"

// A run is entries of a sorted list that have the same row and column.
__global__ void markRuns(int64* begins, const int* row, const int* col, int64 n) {
    if (int64 k = threadIndex(); k <= n) begins[k] = k < n && (k == 0 || row[k] != row[k - 1] || col[k] != col[k - 1]);
}

// findRows is given a sorted list. Unless before is null, that has the count of runs
// that begin before each place, and a run makes one entry.
__global__ void findRows(int64* rowPtr, int64 rows, const int* row, int64 n, const int64* before) {
    int64 i = threadIndex();
    if (i > rows) return;
    int64 k = firstAtLeast(row, int64(0), n, int(i));
    rowPtr[i] = before ? before[k] : k;
}

__global__ void findRuns(int64* start, const int64* before, int64 n) {
    if (int64 k = threadIndex(); k == n || (k < n && before[k] < before[k + 1])) start[before[k]] = k;
}

template <class T> __global__ void sumRuns(int* outCol, T* sums, int64 runs, const int64* start, const int* col, const T* __restrict__ val) {
    int64 run = threadIndex();
    if (run >= runs) return;
    int64 first = start[run], end = start[run + 1];
    T sum = val[first];
#pragma unroll 16
    for (int64 k = first + 1; k < end; k++) sum += val[k];
    outCol[run] = col[first], sums[run] = sum;
}
