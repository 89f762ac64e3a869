// The sum a·x + b·y of two sparse matrices, for sum.go. An entry of y is extra
// if x has none in its place, and extras[m] counts those before entry m of y.
// If there are none at all, extras is null.
#include "spalg/entries.cuh"

// add rounds its operands first, so that equal and opposite products cancel.
inline float add(float p, float q) { return __fadd_rn(p, q); }
inline double add(double p, double q) { return __dadd_rn(p, q); }
template <class R> Complex<R> add(Complex<R> p, Complex<R> q) { return {add(p.re, q.re), add(p.im, q.im)}; }

// placeOf returns where column j stands or would stand in the entries [lo, hi). It tries guess first.
inline int64 placeOf(const int* col, int64 lo, int64 hi, int j, int64 guess) {
    return guess < hi && col[guess] == j ? guess : firstAtLeast(col, lo, hi, j);
}

// markExtras says in any whether there is an extra entry, and unless marks is null, which they are.
__global__ void markExtras(int* any, int64* marks, int64 rows, const int64* xPtr, const int* xCol, const int64* yPtr, const int* yCol) {
    eachEntry(yPtr, rows, 0, yPtr[rows], [&](int64 i, int64 m) {
        int64 k = placeOf(xCol, xPtr[i], xPtr[i + 1], yCol[m], xPtr[i] + m - yPtr[i]);
        bool extra = k == xPtr[i + 1] || xCol[k] != yCol[m];
        if (marks) marks[m] = extra;
        else if (extra && !*any) *any = 1;
    });
}

template <class T> __global__ void addToStored(RESULT(T, s), const int64* extras, int64 rows, T a, MATRIX(T, x), T b, MATRIX(T, y)) {
    eachEntry(xPtr, rows, 0, xPtr[rows], [&](int64 i, int64 k) {
        int j = xCol[k];
        T v = a * xVal[k];
        int64 m = placeOf(yCol, yPtr[i], yPtr[i + 1], j, yPtr[i] + k - xPtr[i]), at = extras ? k + extras[m] : k;
        sCol[at] = j, sVal[at] = m < yPtr[i + 1] && yCol[m] == j ? add(v, b * yVal[m]) : v;
    });
}

template <class T> __global__ void addExtras(RESULT(T, s), const int64* extras, int64 rows, MATRIX(T, x), T b, MATRIX(T, y)) {
    eachEntry(yPtr, rows, 0, yPtr[rows], [&](int64 i, int64 m) {
        if (extras[m] == extras[m + 1]) return;
        int64 at = firstAtLeast(xCol, xPtr[i], xPtr[i + 1], yCol[m]) + extras[m];
        sCol[at] = yCol[m], sVal[at] = b * yVal[m];
    });
}

__global__ void addOffsets(int64* sPtr, const int64* extras, int64 rows, const int64* xPtr, const int64* yPtr) {
    if (int64 i = threadIndex(); i <= rows) sPtr[i] = xPtr[i] + extras[yPtr[i]];
}
