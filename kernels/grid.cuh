// Barriers and sums across the blocks of a cooperative launch; see grid.go.
#pragma once
#include "reduce.cuh"

// A Grid has a fixed number of logical blocks, which the real ones take in
// turn, so that sums do not depend on how many blocks a GPU can run at once.
//
// A barrier is one write and one read: every logical block publishes its sums
// tagged with the barrier's number, and every real block waits until it has
// seen that tag on all of them. Slots alternate between two sets, since no
// block can be two barriers ahead of another.
struct Grid {
    static constexpr int maxBlocks = 132, maxSums = 8;

    ulonglong2* slots;
    uint32 tag;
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
        if (warp() < max(Sums, 1)) {
            double v = Sums == 0 ? 0 : warpReduce(lane() < blockDim.x / 32 ? ofWarp[warp()][lane()] : 0);
            if (lane() == 0 && blocks == 1) totals()[warp()] = v;
            if (lane() == 0 && blocks > 1) {
                if (Fence && warp() == 0) fence();
                // The tag is in both words, as only eight bytes are sure to arrive together.
                uint64 high = uint64(tag) << 32;
                asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(row() + block),
                             "l"(high | uint32(__double2loint(v))), "l"(high | uint32(__double2hiint(v))) : "memory");
            }
        }
        if (block + gridDim.x < blocks) __syncthreads();
    }

    // collect waits until all logical blocks have published, and returns their
    // sums, which stay valid until the next publish.
    template <int Sums, bool Fence> const double* collect() {
        if (blocks > 1 && warp() < max(Sums, 1)) {
            constexpr int each = (maxBlocks + 31) / 32;
            uint64 lo[each], hi[each];
            for (bool all = false; !all;) {
                all = true;
#pragma unroll
                for (int j = 0; j < each; j++)
                    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];" : "=l"(lo[j]), "=l"(hi[j])
                                 : "l"(row() + min(lane() + 32 * j, blocks - 1)) : "memory");
#pragma unroll
                for (int j = 0; j < each; j++) all &= (lo[j] >> 32 == tag) & (hi[j] >> 32 == tag);
            }
            if (Fence && warp() == 0) fence();
            if (Sums > 0) {
                double v = 0;
#pragma unroll
                for (int j = 0; j < each; j++) v += lane() + 32 * j < blocks ? __hiloint2double(hi[j], lo[j]) : 0;
                v = warpReduce(v);
                if (lane() == 0) totals()[warp()] = v;
            }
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
    static void fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
    static double* totals() {
        __shared__ __align__(16) double t[maxSums];
        return t;
    }
    ulonglong2* row() const { return slots + (tag % 2 * maxSums + warp()) * maxBlocks; }
};
