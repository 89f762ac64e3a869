// A block's prefix sum.
#pragma once
#include "reduce.cuh"

// sumBefore returns the sum of v over the threads before this one in a block of whole warps.
template <class V> V sumBefore(V v) {
    __shared__ V ofWarp[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    V sum = 0;
    for (int mask = 1; mask < 32; mask *= 2) {  // v covers a group of lanes that doubles
        V other = shuffleXor(v, mask);
        if (lane & mask) sum += other;
        v += other;
    }
    __syncthreads();  // an earlier call may still be reading
    if (lane == 0) ofWarp[warp] = v;
    __syncthreads();
    for (unsigned w = 0; w < warp; w++) sum += ofWarp[w];
    return sum;
}
