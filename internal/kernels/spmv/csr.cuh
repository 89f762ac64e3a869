// A matrix in compressed sparse rows, as in csr.go.
#pragma once
#include "scalar.cuh"

// The parameters for a matrix that a kernel reads, and for one whose entries it writes.
#define MATRIX(T, a) const int64* __restrict__ a##Ptr, const int* __restrict__ a##Col, const T* __restrict__ a##Val
#define RESULT(T, a) const int64* __restrict__ a##Ptr, int* __restrict__ a##Col, T* __restrict__ a##Val

template <class T> bool isFinite(T v) { return isfinite(real(v)) && isfinite(imag(v)); }

// findEntry returns where column j stands in the entries [lo, hi) of a row, or -1.
inline int64 findEntry(const int* col, int64 lo, int64 hi, int j) {
    while (lo < hi) {
        int64 mid = (lo + hi) / 2;
        int c = col[mid];
        if (c == j) return mid;
        if (c < j) lo = mid + 1;
        else hi = mid;
    }
    return -1;
}

template <class T> struct CSR {
    const int64* ptr;
    const int* col;
    const T* val;
    int rows, cols;

    // at returns the entry (i, j), which is 0 if it is not stored.
    T at(int i, int j) const {
        int64 k = findEntry(col, ptr[i], ptr[i + 1], j);
        return k < 0 ? T(0) : val[k];
    }

    // rowOf returns the row of the entry that stands at k.
    int rowOf(int64 k) const {
        int lo = 0, hi = rows;
        while (hi - lo > 1) {
            int mid = lo + (hi - lo) / 2;
            if (ptr[mid] <= k) lo = mid;
            else hi = mid;
        }
        return lo;
    }
};
