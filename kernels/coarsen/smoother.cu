// The twin of smoother.go.
#include "coarsen/rows.cuh"
#include "spmv/csr.cuh"

template <class T>
__global__ void measure(ROWS_OF(T), T* weight, double* unit, T* mass, double noise, double dominance) {
    int64 i = threadIndex();
    if (i >= rows) return;
    T diagonal = T(0);
    double sum = 0;
    for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++) {
        sum += magnitude(val[k]);
        if (col[k] == i) diagonal = val[k];
    }
    double size = magnitude(diagonal), carried = magnitude(mass[i]);
    mass[i] = T(fmax(carried, sum));
    if (size > noise * carried) {
        weight[i] = T(conj(Wide<T>(diagonal)) / size / sum);
        if (size <= dominance * (sum - size)) unit[i] = 1 / sqrt(size);
    }
}

template <class T> double coupling(const double* unit, int64 i, int j, T v) { return magnitude(v) * (unit[i] * unit[j]); }

template <class T> bool kept(const double* unit, const double* bar, int64 i, int j, T v) {
    double c = coupling(unit, i, j, v);
    return c > 0 && (j == i || (c >= bar[i] && c >= bar[j]));
}

template <class T> __global__ void setBars(ROWS_OF(T), double* bar, const double* unit, double theta) {
    int64 i = threadIndex();
    if (i >= rows) return;
    double peak = 0;
    for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++)
        if (col[k] != i) peak = fmax(peak, coupling(unit, i, col[k], val[k]));
    bar[i] = theta * peak;
}

template <class T> __global__ void countStrong(ROWS_OF(T), int64* counts, const double* unit, const double* bar) {
    int64 i = threadIndex();
    if (i >= rows) return;
    int count = 0;
    for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++) count += kept(unit, bar, i, col[k], val[k]);
    counts[i] = bar[i] > 0 ? count : 0;
}

template <class T>
__global__ void fillSmoother(ROWS_OF(T), const int64* outPtr, int* __restrict__ outCol, T* __restrict__ outVal,
                             const double* unit, const double* bar, const T* weight, double omega) {
    int64 i = threadIndex();
    if (i >= rows || outPtr[i] == outPtr[i + 1]) return;
    T weak = T(0), factor = Real<T>(-omega) * weight[i];
    int64 at = outPtr[i], diagonalAt = -1;
    for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++) {
        int j = col[k];
        if (kept(unit, bar, i, j, val[k])) {
            if (j == i) diagonalAt = at;
            outCol[at] = j, outVal[at++] = factor * val[k];
        } else if (unit[j] > 0) {
            weak += val[k];
        }
    }
    if (diagonalAt >= 0) outVal[diagonalAt] += T(1) + factor * weak;
}

template <class T>
__global__ void keepMutual(int64 rows, const int64* rowPtr, const int* col, T* val, const int64* aPtr, const int* aCol, const T* aVal) {
    int64 i = threadIndex();
    if (i >= rows) return;
    auto size = [&](int r, int c) {
        int64 at = findEntry(aCol, aPtr[r], aPtr[r + 1], c);
        return at < 0 ? 0 : magnitude(aVal[at]);
    };
    T moved = T(0);
    for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++)
        if (double share = size(col[k], i) / size(i, col[k]); share < 1) {
            T part = val[k] * Real<T>(share);
            moved += val[k] - part, val[k] = part;
        }
    if (int64 at = findEntry(col, rowPtr[i], rowPtr[i + 1], i); at >= 0) val[at] += moved;
}
