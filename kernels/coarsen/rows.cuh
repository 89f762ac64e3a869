// What the kernels with one thread for each row of a matrix share.
#pragma once
#include "scalar.cuh"

// The first parameters of such a kernel, as launch in smoother.go passes them.
#define ROWS_OF(T) int64 rows, const int64* __restrict__ rowPtr, const int* __restrict__ col, const T* __restrict__ val

template <class T> double magnitude(T v) { return abs(Wide<T>(v)); }
