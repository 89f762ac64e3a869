// What the kernels that are translated from Go share: faults, interrupts and reductions.
#pragma once
#include "early.cuh"
#include "go.cuh"
#include "reduce.cuh"

#define INLINE __device__ __forceinline__
#ifndef THREADS
#define THREADS 256
#endif

namespace go {

// isShort reports a loop that can run without looking for an interrupt.
INLINE bool isShort(i64 from, i64 below) { return (from <= below) & (u64(below) - u64(from) <= 1 << 20); }

// Newton's iteration from the hardware's estimate, and a last step that rounds correctly (Markstein, 1990).
// They have no branch, and hold unless an operand is extreme: beyond 2^±500, or 0, or not finite.
INLINE bool isExtreme(f64 x) { return u32(__double2hiint(x)) - (523u << 20) >= 1000u << 20; }
INLINE bool isExtreme(f64 a, f64 b) {
    return max(2u * __double2hiint(a) - (523u << 21), 2u * __double2hiint(b) - (523u << 21)) >= 1000u << 21;
}
INLINE f64 usualQuotient(f64 a, f64 b) {
    f64 y;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(b));
    const f64 error = fma(-b, y, 1.);
    y = fma(y, fma(error, error, error), y);
    y = fma(y, fma(-b, y, 1.), y);
    const f64 q = a * y;
    return fma(fma(-b, q, a), y, q);
}
INLINE f64 usualRoot(f64 x) {
    f64 y;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    const f64 error = fma(-x, y * y, 1.);
    y = fma(fma(error, .375, .5), y * error, y);
    const f64 root = x * y, half = __hiloint2double(__double2hiint(y) - (1 << 20), __double2loint(y));
    return fma(fma(-root, root, x), half, root);
}
__device__ __noinline__ f64 anyQuotient(f64 a, f64 b) { return a / b; }
__device__ __noinline__ f64 anyRoot(f64 x) { return sqrt(x); }

// These four are declared in packages gpu and ir of kernels/jit, too.
struct Fault { i64 site, index[3]; u64 values[8]; };
struct Report { i64 stop; Fault fault; u64 results[2048]; };  // on the host
struct Trap { u32 halted, arrivals; u64 lastLook; };          // on the GPU
struct Launch {
    Trap *trap;
    Report *report;
    u64 *partials;
    i64 firstSite, origin[3], size[3];
    i64 stride[3];  // of a reduction: all its threads, as steps along each axis
    i32 isLong, points;  // of a thread
};

// record keeps the first fault, and has all translated kernels in the queue do nothing.
INLINE u64 reported(f64 v) { return bits_u64(v); }
INLINE u64 reported(f32 v) { return bits_u64(v); }
template <class T> INLINE u64 reported(T v) { return u64(v); }
template <class Index, class... T>
__device__ __noinline__ void record(Trap *trap, Report *report, i32 site, Index x, Index y, Index z, T... values) {
    if (atomicCAS(&trap->halted, 0, 1) == 0) {
        Fault &f = report->fault;
        int k = 0;
        ((f.values[k++] = reported(values)), ...);
        f.index[0] = x, f.index[1] = y, f.index[2] = z, f.site = site;
    }
}
#define FAIL(x, y, z, site, ...) return record(launch.trap, launch.report, launch.firstSite + site, x, y, z, ##__VA_ARGS__), false

// interrupted reports a fault or an interrupt. All threads together ask the host about once a millisecond.
__device__ __noinline__ bool interrupted(Trap *trap, Report *report) {
    volatile Trap &t = *trap;
    u64 now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    if (now - t.lastLook > 1000000) {
        t.lastLook = now;
        if (*(volatile i64 *)&report->stop) record(trap, report, -1, 0, 0, 0);
    }
    return t.halted;
}
// A thread asks after so many turns of its loops, and from then on less often.
#define PATIENCE 2048
#define POLL(turns)                                                \
    if ((patience -= turns) < 0) {                                 \
        if (interrupted(launch.trap, launch.report)) return false; \
        patience = 8 * PATIENCE;                                    \
    }

// place returns a thread's first index along an axis. Along the last, it may have several:
// neighbours, which share loads, or in a vector a block's width apart, so that a warp's loads are.
template <class Index, bool Last, int Points> INLINE Index place(const Launch &launch, int axis, u32 block, u32 width, u32 thread) {
    const u32 points = Last && Points > 1 ? launch.points : 1;
    return Index(launch.origin[axis]) + i32(axis == 0 ? block * width * points + thread : (block * width + thread) * points);
}

// halted is what a thread asks first. The answer may come from its multiprocessor's cache.
INLINE bool halted(const Launch &launch) {
    if (launch.isLong && (threadIdx.x | threadIdx.y | threadIdx.z | blockIdx.x | blockIdx.y | blockIdx.z) == 0) {
        interrupted(launch.trap, launch.report);
    }
    __syncwarp();  // or else that thread would run the whole kernel apart from its warp
    return global(launch.trap)->halted;
}

// admitLater lets the next kernel take its place on the GPU, where it waits for this one to end.
INLINE void admitLater() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// A Stage is the shared memory through which the warps of a block move their threads' runs of entries.
template <int Bytes> struct alignas(16) Stage { char warps[THREADS / 32][32 * Bytes]; };

// A Warp has N entries for each lane, from first on. Together they may be one long run.
template <class T, int N> struct Warp {
    T *staged, *all;
    int lane;
    bool together;

    template <class S> INLINE Warp(S &stage, T *entries, i64 first) {
        const u32 thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
        staged = (T *)stage.warps[thread / 32], lane = thread % 32, first -= lane * N, all = entries + first + lane;
        together = __activemask() == ~0u && __all_sync(~0u, first == __shfl_sync(~0u, first, 0));
    }
    INLINE T &own(int k) const { return staged[lane * (N | 1) + k]; }
    INLINE T &spread(int k) const { return staged[32 * k + lane + (N % 2 ? 0 : u32(32 * k + lane) / N)]; }
};
#define EACH_OF_RUN _Pragma("unroll") for (int k = 0; k < N; k++)
template <class S, class T, int N> INLINE void loadRun(S &stage, T *entries, i64 first, T (&run)[N]) {
    const Warp<T, N> warp(stage, entries, first);
    if (warp.together) {
        __syncwarp();
        EACH_OF_RUN run[k] = warp.all[32 * k];
        EACH_OF_RUN warp.spread(k) = run[k];
        __syncwarp();
        EACH_OF_RUN run[k] = warp.own(k);
    } else {
        EACH_OF_RUN run[k] = entries[first + k];
    }
}
template <class S, class T, int N> INLINE void storeRun(S &stage, T *entries, i64 first, T (&run)[N]) {
    const Warp<T, N> warp(stage, entries, first);
    if (warp.together) {
        __syncwarp();
        EACH_OF_RUN warp.own(k) = run[k];
        __syncwarp();
        EACH_OF_RUN warp.all[32 * k] = warp.spread(k);
        __syncwarp();  // a lane may use its entries again
    } else {
        EACH_OF_RUN entries[first + k] = run[k];
    }
}

// A Walk is the points of one thread of a reduction.
template <class Index, int Rank> struct Walk {
    const Launch &launch;
    Index x, y = 0, z = 0;

    INLINE Walk(const Launch &launch) : launch(launch), x(blockIdx.x * THREADS + threadIdx.x) {
        if (Rank > 1) y = x / Index(launch.size[0]), x %= Index(launch.size[0]);
        if (Rank > 2) z = y / Index(launch.size[1]), y %= Index(launch.size[1]);
    }
    INLINE bool inside() const { return (Rank == 1 ? x : Rank == 2 ? y : z) < Index(launch.size[Rank - 1]); }
    INLINE void advance() {
        x += Index(launch.stride[0]);
        if (Rank > 1) y += Index(launch.stride[1]);
        if (Rank > 2) z += Index(launch.stride[2]);
        if (Rank > 1 && x >= Index(launch.size[0])) x -= Index(launch.size[0]), y++;
        if (Rank > 2 && y >= Index(launch.size[1])) y -= Index(launch.size[1]), z++;
    }
};

// Each block offers its share of a result, and the last one to arrive collects them in order.
template <class T, class F> __device__ __noinline__ void offer(const Launch &launch, int result, T mine, T neutral, F combine) {
    mine = blockReduce(mine, neutral, combine);
    if (threadIdx.x == 0) ((T *)launch.partials)[result * gridDim.x + blockIdx.x] = mine;
}
INLINE bool isLastBlock(const Launch &launch) {
    bool last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        last = atomicInc(&launch.trap->arrivals, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    return __syncthreads_or(last);
}
template <class T, class F> __device__ __noinline__ void collect(const Launch &launch, int result, T neutral, F combine) {
    T mine = neutral;
#pragma unroll 4
    for (unsigned block = threadIdx.x; block < gridDim.x; block += THREADS) {
        mine = combine(mine, __ldcg((T *)launch.partials + result * gridDim.x + block));
    }
    mine = blockReduce(mine, neutral, combine);
    if (threadIdx.x == 0) ((T *)launch.report->results)[result] = mine;
}

// A Divisor divides numbers below 2³¹ by a multiplication.
struct Divisor {
    u32 factor, shift;
    INLINE i32 into(i32 n) const { return u64(u32(n)) * factor >> shift; }
};

}  // namespace go
