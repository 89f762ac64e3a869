// Barriers and sums across the blocks of a cooperative launch; see grid.go.
#pragma once
#include "reduce.cuh"

// A Grid has a fixed number of logical blocks, which the real ones take in
// turn, so that sums do not depend on how many blocks a GPU can run at once.
//
// At a barrier each logical block writes its sums and adds one to a counter,
// and each real block waits for the counter and then reads all sums. Waiting on
// the sums themselves is slower, since the readers hold the writers up. Sums
// carry the barrier's tag, so that they need no fence, and alternate between
// two sets of slots, since no block can be two barriers ahead of another.
struct Grid {
    static constexpr int maxBlocks = 132, maxSums = 8;

    ulonglong2* slots;
    uint32* counter;      // which is 0 at the launch
    uint32* nextCounter;  // which this launch clears for the next
    uint32 tag, arrivals;
    int blocks;

    // publish offers the Sums numbers that each thread has for a logical block.
    // With Fence, what the block has written is visible after the next collect.
    template <int Sums, bool Fence> void publish(int block, const double* mine) {
        __shared__ double ofWarp[maxSums][32];
#pragma unroll
        for (int k = 0; k < Sums; k++) {
            double v = warpReduce(mine[k]);
            if (lane() == 0) ofWarp[k][warp()] = v;
        }
        __syncthreads();
        if (Sums > 0 && warp() < Sums) {
            double v = warpReduce(lane() < blockDim.x / 32 ? ofWarp[warp()][lane()] : 0);
            if (lane() == 0 && blocks == 1) totals()[warp()] = v;
            // The tag is in both words, as only eight bytes are sure to arrive together.
            uint64 high = uint64(tag) << 32;
            if (lane() == 0 && blocks > 1)
                asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(row() + block),
                             "l"(high | uint32(__double2loint(v))), "l"(high | uint32(__double2hiint(v))) : "memory");
        }
        if (threadIdx.x == 0 && blocks > 1) {
            if (Fence) asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
            else asm volatile("red.relaxed.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
        }
        if (block + gridDim.x < blocks) __syncthreads();
    }

    // collect waits until all logical blocks have published, and returns their
    // sums, which stay valid until the next publish.
    template <int Sums, bool Fence> const double* collect() {
        if (arrivals == 0 && threadIndex() == 0) *nextCounter = 0;
        arrivals += blocks;
        for (uint32 seen = arrivals - 1; threadIdx.x == 0 && blocks > 1 && int(seen - arrivals) < 0;) {
            if (Fence) asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
            else asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
        }
        if (Sums > 0 && blocks > 1) {
            __syncthreads();
            if (warp() < Sums) addUp();
        }
        tag++;
        __syncthreads();
        return totals();
    }

    // sync is a barrier after which every block sees what all have written.
    void sync() {
        for (int block = blockIdx.x; block < blocks; block += gridDim.x) publish<0, true>(block, nullptr);
        collect<0, true>();
    }

  private:
    static int lane() { return threadIdx.x % 32; }
    static int warp() { return threadIdx.x / 32; }
    static double* totals() {
        __shared__ __align__(16) double t[maxSums];
        return t;
    }
    ulonglong2* row() const { return slots + (tag % 2 * maxSums + warp()) * maxBlocks; }

    // addUp has a warp add the slots of its sum, once they all carry the tag.
    void addUp() const {
        constexpr int each = (maxBlocks + 31) / 32;
        uint64 lo[each], hi[each];
        for (bool all = false; !all;) {
            all = true;
#pragma unroll
            for (int j = 0; j < each; j++) {
                lo[j] = hi[j] = uint64(tag) << 32;
                if (lane() + 32 * j < blocks)
                    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];" : "=l"(lo[j]), "=l"(hi[j]) : "l"(row() + lane() + 32 * j) : "memory");
            }
#pragma unroll
            for (int j = 0; j < each; j++) all &= (lo[j] >> 32 == tag) & (hi[j] >> 32 == tag);
        }
        double v = 0;
#pragma unroll
        for (int j = 0; j < each; j++) v += __hiloint2double(hi[j], lo[j]);
        v = warpReduce(v);
        if (lane() == 0) totals()[warp()] = v;
    }
};
