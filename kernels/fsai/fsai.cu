// The twin of fsai.go: one thread finds one row of the factor.
#include "spmv/csr.cuh"

template <int MaxRow> __global__ void countRows(int64* lengths, int* longest, int64 rows, const int64* rowPtr, const int* col) {
    int64 i = threadIndex();
    if (i >= rows) return;
    int length = min(findEntry(col, rowPtr[i], rowPtr[i + 1], i) - rowPtr[i] + 1, int64(MaxRow));
    lengths[i] = length;
    if (length > *longest) atomicMax(longest, length);
}

template <class T> double size(T v) { return fabs(double(real(v))) + fabs(double(imag(v))); }

template <int Room, class T> void choose(int* pattern, int n, int i, const int* col, const T* val) {
    double sizes[Room];
    for (int k = 0; col[k] < i; k++) {
        int at = min(k, n), least = 0;
        pattern[at] = col[k], sizes[at] = size(val[k]);
        if (k < n) continue;
        for (int c = 1; c <= n; c++)
            if (sizes[c] < sizes[least]) least = c;
        for (int c = least; c < n; c++) pattern[c] = pattern[c + 1], sizes[c] = sizes[c + 1];
    }
    pattern[n] = i;
}

template <int Room, class T> T solve(T* g, int n, T (*m)[Room], double tiny) {
    for (int k = 0; k < n; k++) g[k] = m[k][k];
    for (int k = 0; k < n; k++) {
        if (!(size(m[k][k]) > tiny * size(g[k]))) {
            T diagonal = g[n - 1];
            for (int c = 0; c < n; c++) g[c] = T(c == n - 1 ? 1 : 0);
            return diagonal;
        }
        for (int r = k + 1; r < n; r++) {
            if (m[r][k] == T(0)) continue;
            T factor = m[r][k] /= m[k][k];
            for (int c = k + 1; c < n; c++) m[r][c] -= factor * m[k][c];
        }
    }
    g[n - 1] = T(1);
    for (int k = n - 2; k >= 0; k--) {
        g[k] = T(0);
        for (int r = k + 1; r < n; r++) g[k] -= g[r] * m[r][k];
    }
    return m[n - 1][n - 1];
}

// Room is at least the length of the longest row of g.
template <class T, int Room>
__global__ void solveRows(const int64* gPtr, int* gCol, T* gVal, T* scale,
                          int64 rows, const int64* rowPtr, const int* col, const T* val, double tiny) {
    int64 i = threadIndex();
    if (i >= rows) return;
    int n = gPtr[i + 1] - gPtr[i], pattern[Room];
    T m[Room][Room], g[Room];
    choose<Room>(pattern, n - 1, i, col + rowPtr[i], val + rowPtr[i]);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            int64 at = findEntry(col, rowPtr[pattern[r]], rowPtr[pattern[r] + 1], pattern[c]);
            m[r][c] = at < 0 ? T(0) : val[at];
        }
    scale[i] = T(1) / solve<Room>(g, n, m, tiny);
    for (int c = 0; c < n; c++) gCol[gPtr[i] + c] = pattern[c], gVal[gPtr[i] + c] = g[c];
}
