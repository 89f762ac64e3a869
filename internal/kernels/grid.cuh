// Barriers and sums across the blocks of a cooperative launch; see grid.go.
#pragma once
#include "reduce.cuh"

// A Grid has logical blocks and threads, whose numbers follow from the length of
// the work alone, so that sums are the same on every GPU. Where there are enough
// multiprocessors, they are the real ones. Elsewhere the grid is spread: each
// multiprocessor has one real block, the real threads take the logical
// ones in turn, and the sums of a logical block's warps meet in global memory.
//
// At a barrier each real block writes its logical blocks' sums, adds one to a
// counter, waits for the counter and then reads all sums. Waiting on the sums
// themselves is slower, since the readers hold the writers up. Sums carry the
// barrier's tag, so that they need no fence, and those of blocks alternate between
// two sets of slots, since no block can be two barriers ahead of another.
struct Grid {
    static constexpr int maxBlocks = 132, maxSums = 8;

    ulonglong2* slots;    // two sets for the blocks; if spread, then one for the warps
    uint32* counter;      // which is 0 at the launch
    uint32* nextCounter;  // which this launch clears for the next
    uint32 tag, arrivals;
    int blocks, threads;  // logical

    // size is the number of logical threads.
    int size() const { return blocks * (spread() ? threads : blockDim.x); }

    // each calls f with the number of every logical thread that falls to this real one.
    template <class F> void each(F f) const {
        int thread = blockIdx.x * blockDim.x + threadIdx.x;
        if constexpr (maySpread) {
#pragma unroll 1
            for (; thread < size(); thread += gridDim.x * blockDim.x) f(thread);
        } else {
            f(thread);
        }
    }

    // offer takes the Sums numbers of a logical thread. Its whole warp calls it.
    template <int Sums> void offer(int thread, const double* mine) const {
#pragma unroll
        for (int k = 0; k < Sums; k++) {
            double v = warpReduce(mine[k]);
            if (lane() == 0 && spread()) put(warpSlots(k) + thread / 32, v);
            else if (lane() == 0) ofWarps(k)[warp()] = v;
        }
    }

    // collect waits until all logical threads have offered, and returns their sums,
    // which stay valid until the next collect. With Fence, every block then sees
    // what all have written.
    template <int Sums, bool Fence> const double* collect() {
        __syncthreads();
        if (Sums > 0 && warp() < Sums) publish();
        if (threadIdx.x == 0 && blocks > 1) arriveAndWait<Fence>();
        if (arrivals == 0 && threadIndex() == 0) *nextCounter = 0;
        arrivals += gridDim.x;
        if (Sums > 0 && blocks > 1) {
            __syncthreads();
            if (warp() < Sums) addUp();
        }
        tag++;
        __syncthreads();
        return totals();
    }

    // sync is a barrier after which every block sees what all have written.
    void sync() { collect<0, true>(); }

  private:
#ifdef GRID_FITS
    static constexpr bool maySpread = false;
#else
    static constexpr bool maySpread = true;
#endif
    bool spread() const { return maySpread && gridDim.x != blocks; }
    static int lane() { return threadIdx.x % 32; }
    static int warp() { return threadIdx.x / 32; }
    static double* totals() {
        __shared__ __align__(16) double t[maxSums];
        return t;
    }
    static double* ofWarps(int sum) {
        __shared__ double t[maxSums][32];
        return t[sum];
    }
    ulonglong2* blockSlots(int sum) const { return slots + (tag % 2 * maxSums + sum) * maxBlocks; }
    ulonglong2* warpSlots(int sum) const { return slots + (2 * maxSums + 32 * sum) * maxBlocks; }

    // A slot has the tag in both words, as only eight bytes are sure to arrive together.
    ulonglong2 tagged(double v) const {
        uint64 high = uint64(tag) << 32;
        return {high | uint32(__double2loint(v)), high | uint32(__double2hiint(v))};
    }
    bool current(ulonglong2 s) const { return (s.x >> 32 == tag) & (s.y >> 32 == tag); }
    static double value(ulonglong2 s) { return __hiloint2double(s.y, s.x); }
    void put(ulonglong2* slot, double v) const {
        ulonglong2 s = tagged(v);
        asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(slot), "l"(s.x), "l"(s.y) : "memory");
    }
    static ulonglong2 get(const ulonglong2* slot) {
        ulonglong2 s;
        asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];" : "=l"(s.x), "=l"(s.y) : "l"(slot) : "memory");
        return s;
    }

    // publish has a warp add up its sum for each logical block of this real one.
    void publish() const {
        const int warps = (spread() ? threads : blockDim.x) / 32;
        if (!spread()) {
            double v = warpReduce(lane() < warps ? ofWarps(warp())[lane()] : 0);
            if (lane() == 0 && blocks == 1) totals()[warp()] = v;
            if (lane() == 0 && blocks > 1) put(blockSlots(warp()) + blockIdx.x, v);
            return;
        }
#pragma unroll 1
        for (int block = blockIdx.x; block < blocks; block += gridDim.x) {
            ulonglong2 s = tagged(0);
            if (lane() < warps) {
                do s = get(warpSlots(warp()) + block * warps + lane());
                while (!current(s));
            }
            double v = warpReduce(value(s));
            if (lane() == 0) put(blockSlots(warp()) + block, v);
        }
    }

    template <bool Fence> void arriveAndWait() const {
        if (Fence) asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
        else asm volatile("red.relaxed.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
        const uint32 all = arrivals + gridDim.x;
        for (uint32 seen = arrivals; int(seen - all) < 0;) {
            if (Fence) asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
            else asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
        }
    }

    // addUp has a warp add the blocks' slots of its sum, once they all carry the tag.
    void addUp() const {
        constexpr int perLane = (maxBlocks + 31) / 32;
        ulonglong2 s[perLane];
        for (bool all = false; !all;) {
            all = true;
#pragma unroll
            for (int j = 0; j < perLane; j++) {
                s[j] = tagged(0);
                if (lane() + 32 * j < blocks) s[j] = get(blockSlots(warp()) + lane() + 32 * j);
            }
#pragma unroll
            for (int j = 0; j < perLane; j++) all &= current(s[j]);
        }
        double v = 0;
#pragma unroll
        for (int j = 0; j < perLane; j++) v += value(s[j]);
        v = warpReduce(v);
        if (lane() == 0) totals()[warp()] = v;
    }
};
