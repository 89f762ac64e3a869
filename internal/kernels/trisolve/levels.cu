// The pivots and sweeps of factor.go, on the tasks of levels.go. No thread waits
// at a barrier: each waits for just the values that its task needs.
#include "spmv/csr.cuh"

template <int Bytes> struct WordOf { typedef uint64 type; };
template <> struct WordOf<4> { typedef uint32 type; };

// A Slot holds a value once it has been posted, and is all zeros before. Each of
// its words, which arrive whole, is kept inverted; only a NaN could give zero.
template <class V> struct alignas(sizeof(V)) Slot {
    typedef typename WordOf<sizeof(V)>::type Word;
    static constexpr int count = sizeof(V) / sizeof(Word);
    volatile Word words[count];

    void post(V value) {
        Word w[count];
        memcpy(w, &value, sizeof(V));
        for (int k = 0; k < count; k++) words[k] = ~w[k] != 0 ? ~w[k] : 1;
    }

    bool poll(V& value) const {
        Word w[count];
        bool posted = true;
        for (int k = 0; k < count; k++) posted &= ~(w[k] = ~words[k]) != 0;
        memcpy(&value, w, sizeof(V));
        return posted;
    }
};

// inOrder does tasks that may wait for earlier ones, in a cooperative launch.
// start(task) returns a function that goes as far as it can, and tells if it is done.
template <class Start> void inOrder(int64 tasks, Start start) {
    for (int64 task = threadIndex(); task - threadIdx.x % 32 < tasks; task += threadCount()) {
        auto advance = start(min(task, tasks - 1));
        for (bool done = task >= tasks; !__all_sync(~0u, done);)
            if (!done) done = advance();
    }
}

// analyse finds the pivots, and each task's level and its rank in that level. Task i is the lower half
// of row i, and 2n − 1 − i the upper, whose levels count from n so that they come after all lower ones.
template <class T>
__global__ void analyse(CSR<T> a, double cancelled, Slot<T>* inverse, Slot<uint32>* level, T* scales, uint32* ownLevel,
                        uint32* rank, uint64* widths, uint32* levels) {
    inOrder(2 * int64(a.rows), [&](int64 task) {
        const bool lower = task < a.rows;
        auto taskOf = [lower, last = 2 * int64(a.rows) - 1](int64 row) { return lower ? row : last - row; };
        const int row = taskOf(task);
        const int64 diagonal = findEntry(a.col, a.ptr[row], a.ptr[row + 1], row), end = lower ? diagonal : a.ptr[row + 1];
        return [=, &a, k = lower ? a.ptr[row] : diagonal + 1, mine = uint32(lower ? 0 : a.rows), pivot = T(0)]() mutable {
            for (; k < end; k++) {
                int j = a.col[k];
                uint32 before;
                T scale;
                if (!level[taskOf(j)].poll(before) || (lower && !inverse[j].poll(scale))) return false;
                mine = max(mine, before + 1);
                if (lower) pivot -= a.val[k] * scale * a.at(j, row);
            }
            if (lower) {
                pivot += a.val[end];
                inverse[row].post(scales[row] = T(1) / (abs(pivot / a.val[end]) < cancelled ? a.val[end] : pivot));
            }
            level[task].post(ownLevel[task] = mine);
            if ((rank[task] = atomicAdd(widths + mine, 1)) == 0) atomicAdd(levels, 1);
            return true;
        };
    });
}

template <class T> struct Tasks {
    int* row;
    T* scale;     // of r, in a lower half
    int64* ptr;
    uint32* from;  // the task whose result a term multiplies
    T* val;
};

// Terms are a few of a task's, whose loads are in flight together.
template <class T> struct Terms {
    static constexpr int most = 4;
    int count;
    uint32 from[most];
    T val[most];

    Terms(const Tasks<T>& tasks, int64 lo, int64 hi) : count(min(hi - lo, int64(most))) {
#pragma unroll
        for (int u = 0; u < most; u++)
            if (u < count) from[u] = tasks.from[lo + u], val[u] = tasks.val[lo + u];
    }

    // subtractFrom does nothing, and returns false, unless all results are there.
    bool subtractFrom(T& sum, const Slot<T>* results) const {
        T x[most];
        bool posted = true;
#pragma unroll
        for (int u = 0; u < most; u++)
            if (u < count) posted &= results[from[u]].poll(x[u]);
#pragma unroll
        for (int u = 0; u < most; u++)
            if (posted && u < count) sum -= val[u] * x[u];
        return posted;
    }
};

template <class T> __global__ void solve(Tasks<T> tasks, int64 n, Slot<T>* results, T* z, const T* r) {
    inOrder(2 * n, [&](int64 task) {
        int row = tasks.row[task];
        int64 lo = tasks.ptr[task], hi = tasks.ptr[task + 1];
        return [&, task, row, lo, hi, terms = Terms<T>(tasks, lo, hi), sum = task < n ? tasks.scale[task] * r[row] : T(0)]() mutable {
            if (!terms.subtractFrom(sum, results)) return false;
            if ((lo += terms.count) < hi) {
                terms = Terms<T>(tasks, lo, hi);
                return false;
            }
            results[task].post(sum);
            if (task >= n) z[row] = sum;
            return true;
        };
    });
}
