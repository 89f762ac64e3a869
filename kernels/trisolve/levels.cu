// The twin of Factors.Solve, on the tasks of levels.go.
#include "grid.cuh"

template <class T>
__global__ void __launch_bounds__(1024) solveLevels(Grid grid, T* z, const T* r, const T* inverse, int64 n, int64 levels,
                                                    const int64* starts, const int* rows, const int64* ptr, const int* col, const T* val) {
    for (int64 level = 0; level < levels; level++) {
        for (int64 task = starts[level] + threadIndex(); task < starts[level + 1]; task += threadCount()) {
            int i = rows[task];
            T sum = task < n ? inverse[i] * r[i] : z[i];
            for (int64 k = ptr[task], end = ptr[task + 1]; k < end; k += 4) {
                T terms[4];  // whose loads are in flight together
#pragma unroll
                for (int u = 0; u < 4; u++) terms[u] = val[min(k + u, end - 1)] * z[col[min(k + u, end - 1)]];
#pragma unroll
                for (int u = 0; u < 4; u++) sum -= k + u < end ? terms[u] : T(0);
            }
            z[i] = sum;
        }
        grid.sync();
    }
}
