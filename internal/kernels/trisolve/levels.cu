// The twins of factor.go, on the tasks of levels.go. No thread waits at a
// barrier: each waits for just the values that its task needs.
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

// A Half is the entries [lo, hi) of a row that lie on one side of the diagonal.
// Before they are sorted, task i is the lower half of row i and task 2n − 1 − i the upper.
struct Half {
    bool lower;
    int row;
    int64 lo, hi, last;

    template <class T> Half(const CSR<T>& a, int64 task) : lower(task < a.rows), last(2 * int64(a.rows) - 1) {
        row = taskOf(task);
        int64 diagonal = findEntry(a.col, a.ptr[row], a.ptr[row + 1], row);
        lo = lower ? a.ptr[row] : diagonal + 1;
        hi = lower ? diagonal : a.ptr[row + 1];
    }

    // taskOf returns the task for the same half of another row, and is its own inverse.
    int64 taskOf(int64 other) const { return lower ? other : last - other; }
};

// analyse finds the pivots, and each task's level and its rank in that level.
// The levels of upper halves count from n, so that they come after all lower ones.
template <class T>
__global__ void analyse(CSR<T> a, double cancelled, Slot<T>* inverse, Slot<uint32>* level, uint32* rank, uint64* widths, uint32* levels) {
    inOrder(2 * int64(a.rows), [&](int64 task) {
        Half h(a, task);
        return [&, h, task, k = h.lo, mine = uint32(h.lower ? 0 : a.rows), pivot = T(0)]() mutable {
            for (; k < h.hi; k++) {
                int j = a.col[k];
                uint32 before;
                T scale;
                if (!level[h.taskOf(j)].poll(before) || (h.lower && !inverse[j].poll(scale))) return false;
                mine = max(mine, before + 1);
                if (h.lower) pivot -= a.val[k] * scale * a.at(j, h.row);
            }
            if (h.lower) {
                pivot += a.val[h.hi];
                inverse[h.row].post(T(1) / (abs(pivot / a.val[h.hi]) < cancelled ? a.val[h.hi] : pivot));
            }
            level[task].post(mine);
            if ((rank[task] = atomicAdd(widths + mine, 1)) == 0) atomicAdd(levels, 1);
            return true;
        };
    });
}

// place turns each task's rank into its place among all tasks, and notes its length there.
template <class T> __global__ void place(CSR<T> a, const Slot<uint32>* level, const int64* starts, uint32* rank, int64* lengths) {
    int64 task = threadIndex();
    if (task >= 2 * int64(a.rows)) return;
    Half h(a, task);
    uint32 mine;
    level[task].poll(mine);
    lengths[rank[task] += starts[mine]] = h.hi - h.lo + !h.lower;
}

template <class T> struct Tasks {
    int* row;
    T* scale;     // of r, in a lower half
    int64* ptr;
    uint32* from;  // the task whose result a term multiplies
    T* val;
};

// fill writes the terms of each task. An upper half starts from the result of the lower one.
template <class T> __global__ void fill(CSR<T> a, const Slot<T>* inverse, const uint32* place, Tasks<T> out) {
    int64 task = threadIndex();
    if (task >= 2 * int64(a.rows)) return;
    Half h(a, task);
    T scale;
    inverse[h.row].poll(scale);
    int64 at = out.ptr[place[task]];
    out.row[place[task]] = h.row;
    if (h.lower) out.scale[place[task]] = scale;
    else out.from[at] = place[h.row], out.val[at++] = T(-1);
    for (int64 k = h.lo; k < h.hi; k++, at++) out.from[at] = place[h.taskOf(a.col[k])], out.val[at] = scale * a.val[k];
}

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
