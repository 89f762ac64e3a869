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
        short shift, passEnd;
    };
    T* work;
    int64 count;
    Stage stages[mostStages];

    // run sets out to the product with in, and ends with a barrier. The warps' tasks go round all
    // multiprocessors, and on through the stages of a pass. A task's entries are asked for a turn ahead.
    void run(Grid& grid, const T* in, T* out) const {
        const int own = threadIdx.x / 32 * gridDim.x + blockIdx.x, warps = blockDim.x / 32 * gridDim.x;
#pragma unroll 1
        for (int first = 0, end; first < count; first = end) {
            end = stages[first].passEnd;
            int k = first, task = own;
            auto next = [&] {
                for (int tasks; k < end && task >= (tasks = ((stages[k].rows << stages[k].shift) + 31) / 32); k++) task -= tasks;
                return k < end ? begin(stages[k], 32 * task + threadIdx.x % 32) : Share{};
            };
            Share ahead = next();
            if (first > 0) grid.sync();
            while (k < end) {
                const Stage& s = stages[k];
                const Share share = ahead;
                task += warps, ahead = next();
                finish(s, share, in, out);
            }
        }
        grid.sync();
    }

  private:
    // A Share is a lane's entries of a row, from at on, with the next batch of them.
    struct Share {
        int row, at, end, col[batch];
        T val[batch];

        void load(const Stage& s) {
#pragma unroll
            for (int u = 0; u < batch; u++)
                if (const int k = at + (u << s.shift); k < end) col[u] = s.col[k], val[u] = s.val[k];
        }
    };

    static Share begin(const Stage& s, int thread) {
        const int row = thread >> s.shift, lane = thread - (row << s.shift);
        Share share{row, int(s.ptr[min(row, s.rows)]) + lane, int(s.ptr[min(row + 1, s.rows)])};
        share.load(s);
        return share;
    }

    void finish(const Stage& s, Share share, const T* in, T* out) const {
        const int lanes = 1 << s.shift;
        const T* x = s.x == outside ? in : work + s.x;
        const bool leads = share.row < s.rows && (threadIdx.x & (lanes - 1)) == 0;
        T sum = 0, y = leads && s.y != absent ? (s.y == outside ? in : work + s.y)[share.row] : T(0);
        for (; share.at < share.end; share.at += batch * lanes, share.load(s)) {
#pragma unroll
            for (int u = 0; u < batch; u++)
                if (T term = share.val[u] * x[share.col[u]]; share.at + u * lanes < share.end) sum += term;
        }
        for (int mask = lanes / 2; mask > 0; mask /= 2) sum += shuffleXor(sum, mask);
        if (leads) (s.dst == outside ? out : work + s.dst)[share.row] = y + Real<T>(s.scale) * sum;
    }
};
