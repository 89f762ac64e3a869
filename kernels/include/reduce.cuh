// Reductions over a warp and a block, in a fixed order.
#pragma once
#include "scalar.cuh"

// byWords maps each four bytes of v, which is of a plain type made of such words.
template <class V, class F> V byWords(V v, F f) {
    int words[sizeof(V) / 4];
    memcpy(words, &v, sizeof(V));
#pragma unroll
    for (int& w : words) w = f(w);
    memcpy(&v, words, sizeof(V));
    return v;
}

// shuffle returns v of another lane, whose number is taken modulo 32. The whole
// warp must call it, as it must the functions below.
template <class V> V shuffle(V v, int lane) {
    return byWords(v, [=](int w) { return __shfl_sync(~0u, w, lane); });
}

// shuffleXor returns v of the lane whose number is this one's xor mask.
template <class V> V shuffleXor(V v, int mask) {
    return byWords(v, [=](int w) { return __shfl_xor_sync(~0u, w, mask); });
}

struct Plus {
    template <class V> V operator()(V a, V b) const { return a + b; }
};

// warpReduce combines v over each group of Lanes adjacent lanes with a
// commutative op, and gives all of them the result.
template <int Lanes = 32, class V, class Op = Plus> V warpReduce(V v, Op op = Op()) {
#pragma unroll
    for (int mask = Lanes / 2; mask > 0; mask /= 2) v = op(v, shuffleXor(v, mask));
    return v;
}

// blockReduce combines v over a one-dimensional block of whole warps, and gives
// every thread the result. neutral is the value that op leaves unchanged.
template <class V, class Op = Plus> V blockReduce(V v, V neutral = V{}, Op op = Op()) {
    __shared__ V ofWarp[32];
    unsigned lane = threadIdx.x % 32;
    v = warpReduce(v, op);
    __syncthreads();  // an earlier call may still be reading
    if (lane == 0) ofWarp[threadIdx.x / 32] = v;
    __syncthreads();
    return warpReduce(lane < blockDim.x / 32 ? ofWarp[lane] : neutral, op);
}
