// What the kernels that compose.go puts together are made of.
#pragma once
#include "early.cuh"
#include "grid.cuh"
#include "spmv/bands.cuh"
#include "spmv/chain.cuh"
#include "spmv/slices.cuh"

constexpr int maxVars = 62, ringSize = 512;

// State is a machine's scalars between launches.
struct State {
    int64 stop, emitted;
    complex128 vars[maxVars];
    complex128 ring[ringSize];
};

template <class W> W narrow(complex128 z) {
    if constexpr (isComplex<W>) return z;
    else return z.re;
}

inline double binade(double x) { return x > 0 && isfinite(x) ? ldexp(1.0, ilogb(x)) : 1; }

// Scalars is a block's own copy of the state, in shared memory. Its first
// thread runs the logic; all blocks have the same sums, so they stay in step.
template <class W> struct Scalars {
    W vars[maxVars];
    int64 emitted;
    int stop;

    void load(const State* state) {
        if (threadIdx.x < maxVars) vars[threadIdx.x] = narrow<W>(state->vars[threadIdx.x]);
        if (threadIdx.x == maxVars) emitted = state->emitted, stop = 0;
        __syncthreads();
    }

    // store comes after a barrier, by which every block has loaded.
    void store(State* state) const {
        if (blockIdx.x != 0) return;
        if (threadIdx.x < maxVars) state->vars[threadIdx.x] = vars[threadIdx.x];
        if (threadIdx.x == maxVars) state->emitted = emitted, state->stop = stop;
    }

    void emit(State* state, W value) {
        if (blockIdx.x == 0) state->ring[emitted & (ringSize - 1)] = value;
        emitted++;
    }
};

// A Row is what the steps of a phase give for one row.
template <class T, int Stores, int Sums> struct Row {
    T stores[Stores + 1];
    Wide<T> terms[Sums + 1];
};

// takeRows does Tile rows, a stride apart. It works all of them out before it
// stores any, so that their loads are in flight together. A row past the end
// reads the last one and is then dropped.
template <int Tile, int Sums, class W, class Compute, class Store>
void takeRows(int64 first, int64 stride, int64 n, W* sums, Compute compute, Store store) {
    if (first - threadIdx.x % 32 >= n) return;
    decltype(compute(0, 0)) rows[Tile];
#pragma unroll
    for (int u = 0; u < Tile; u++) rows[u] = compute(first + u * stride, min(first + u * stride, n - 1));
#pragma unroll
    for (int u = 0; u < Tile; u++) {
        if (first + u * stride >= n) break;
        store(first + u * stride, rows[u]);
#pragma unroll
        for (int k = 0; k < Sums; k++) sums[k] += rows[u].terms[k];
    }
}

// sweep takes a grid through all rows, and returns the sums after a barrier.
// A row belongs to the same thread in every sweep, so only a product needs a
// Fence before it. Going backward starts on what the last sweep left in the cache.
template <int Tile, int Sums, bool Fence, class W, class Compute, class Store>
const W* sweep(Grid& grid, int64 n, bool backward, Compute compute, Store store) {
    constexpr int words = Sums * sizeof(W) / sizeof(double);
    const int stride = grid.size();
    grid.each([&](int first) {
        W sums[Sums + 1] = {};
        if (Tile > 1 && n <= stride) {
            takeRows<1, Sums>(first, 0, n, sums, compute, store);
        } else {
            const int steps = (n - 1) / (Tile * stride) + 1;
            for (int k = 0; k < steps; k++)
                takeRows<Tile, Sums>(first + int64(backward ? steps - 1 - k : k) * (Tile * stride), stride, n, sums, compute, store);
        }
        grid.offer<words>(first, (const double*)sums);
    });
    return (const W*)grid.collect<words, Fence>();
}
