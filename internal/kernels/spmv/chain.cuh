// Small products one after another within one kernel; see chain.go.
#pragma once
#include "grid.cuh"

template <class T> struct Chain {
    static constexpr int mostStages = 48, outside = -1, absent = -2, batch = 4;

    struct Stage {
        const int64* ptr;
        const int* col;
        const T* val;
        int rows, x, y, dst;
        float scale;
        short shift, waits;
    };
    T* work;
    int64 count;
    Stage stages[mostStages];

    // run sets out to the product with in, and ends with a barrier. The warps' tasks
    // go round all multiprocessors, and on from one stage to the next between barriers.
    void run(Grid& grid, const T* in, T* out) const {
        const int own = threadIdx.x / 32 * gridDim.x + blockIdx.x, warps = blockDim.x / 32 * gridDim.x;
#pragma unroll 1
        for (int k = 0, task = own; k < count; k++) {
            const Stage& s = stages[k];
            const int tasks = ((s.rows << s.shift) + 31) / 32;
            for (; task < tasks; task += warps) multiply(s, 32 * task + threadIdx.x % 32, in, out);
            task -= tasks;
            if (s.waits) grid.sync(), task = own;
        }
    }

  private:
    void multiply(const Stage& s, int thread, const T* in, T* out) const {
        const int lanes = 1 << s.shift, row = thread >> s.shift, lane = thread & (lanes - 1);
        const T* x = s.x == outside ? in : work + s.x;
        const bool leads = row < s.rows && lane == 0;
        T sum = 0, y = leads && s.y != absent ? (s.y == outside ? in : work + s.y)[row] : T(0);
        const int end = s.ptr[min(row + 1, s.rows)];
        for (int at = int(s.ptr[min(row, s.rows)]) + lane; at < end; at += batch * lanes) {
            int j[batch];
            T a[batch];
#pragma unroll
            for (int u = 0; u < batch; u++) {
                const int k = min(at + u * lanes, end - 1);
                j[u] = s.col[k], a[u] = s.val[k];
            }
#pragma unroll
            for (int u = 0; u < batch; u++)
                if (T term = a[u] * x[j[u]]; at + u * lanes < end) sum += term;
        }
        for (int mask = lanes / 2; mask > 0; mask /= 2) sum += shuffleXor(sum, mask);
        if (leads) (s.dst == outside ? out : work + s.dst)[row] = y + Real<T>(s.scale) * sum;
    }
};
