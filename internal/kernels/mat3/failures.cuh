// The twin of Failures in batch.go.
#pragma once
#include "mat3/su3.cuh"

// Failures counts the items that an operation refused. It starts as zeros.
struct Failures {
    uint64 count, notFirst;  // the complement of the smallest index
    void add(int64 index) {
        atomicAdd(&count, 1ull);
        atomicMax(&notFirst, ~uint64(index));
    }
};

template <class T> bool isSpecial(const su3::Mat<T>& a) { return su3::defect(a) <= 1e-4; }
