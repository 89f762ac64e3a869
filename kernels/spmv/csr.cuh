// A matrix in compressed sparse rows, as in csr.go.
#pragma once
#include "scalar.cuh"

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
