// The twin of aggregate.go.
#include "coarsen/rows.cuh"

constexpr uint32 covered = 0, root = ~0u;
constexpr int waiting = -1, leftOut = -2;

inline uint32 priority(uint32 i) {
    constexpr uint32 mask = 0x7fffffff;
    uint32 x = i * 0x2c1b3c6du & mask;
    x = (x ^ x >> 15) * 0x297a2d39u & mask;
    return (x ^ x >> 15) + 1;
}

inline uint32 highest(const uint32* keys, const int64* rowPtr, const int* col, int64 i) {
    uint32 key = 0;
    for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++) key = max(key, keys[col[k]]);
    return key;
}

template <class T> __global__ void startKeys(ROWS_OF(T), uint32* key, int* label) {
    int64 i = threadIndex();
    if (i >= rows) return;
    int64 length = rowPtr[i + 1] - rowPtr[i];
    key[i] = length > 1 ? priority(i) : covered;
    label[i] = length > 0 ? waiting : leftOut;
}

template <class T> __global__ void spreadKeys(ROWS_OF(T), uint32* near, const uint32* key) {
    if (int64 i = threadIndex(); i < rows && near[i] != root) near[i] = highest(key, rowPtr, col, i);
}

template <class T> __global__ void elect(ROWS_OF(T), uint32* key, int* label, int* left, const uint32* near) {
    int64 i = threadIndex();
    if (i >= rows || key[i] == covered || key[i] == root) return;
    uint32 best = highest(near, rowPtr, col, i);
    if (best == root) key[i] = covered;
    else if (best == key[i]) key[i] = root, label[i] = i;
    else *left = 1;
}

template <class T> __global__ void join(ROWS_OF(T), int* to, const int* from) {
    int64 i = threadIndex();
    if (i >= rows) return;
    int label = from[i];
    double best = 0;
    if (label == waiting)
        for (int64 k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++)
            if (from[col[k]] >= 0 && magnitude(val[k]) > best) best = magnitude(val[k]), label = from[col[k]];
    to[i] = label;
}

template <class T> __global__ void countGroups(ROWS_OF(T), int64* number, int64* length, int* label) {
    int64 i = threadIndex();
    if (i >= rows) return;
    if (label[i] == waiting) label[i] = i;
    length[i] = label[i] != leftOut;
    number[i] = label[i] == i;
}

template <class T>
__global__ void fillGroups(int64 rows, const int64* rowPtr, int* col, T* val, const int64* number, const int* label) {
    if (int64 i = threadIndex(); i < rows && label[i] != leftOut) col[rowPtr[i]] = number[label[i]], val[rowPtr[i]] = T(1);
}
