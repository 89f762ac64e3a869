// Row offsets, for offsets.go.
#include "reduce.cuh"

__global__ void longestRow(int* longest, const int64* rowPtr, int64 rows) {
    int length = 0;
    for (int64 i = threadIndex(); i < rows; i += threadCount()) length = max(length, int(rowPtr[i + 1] - rowPtr[i]));
    length = blockReduce(length, 0, [](int a, int b) { return max(a, b); });
    if (threadIdx.x == 0) atomicMax(longest, length);
}
