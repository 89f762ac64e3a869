// Philox4x32-10 and its distributions. Their code is generated from that of package rng, and so has its bits.
#pragma once
#include "philox/philox_gen.cuh"
#include "scalar.cuh"

namespace philox {

// A Block is the four words that one counter gives.
struct Block {
    uint32 words[4];
    uint32 operator[](int i) const { return words[i]; }
};

// A Stream is a sequence of blocks, any of which can be computed at once.
struct Stream {
    uint64 key, lane, start;
    Block block(uint64 i) const { return go::philoxBlock<Block>(*this, i); }
};

// unit returns a number in [0, 1), with 24 or 53 random bits.
inline float unit(uint32 w) { return go::unit32<float>(w); }
inline double unit(uint32 a, uint32 b) { return go::unit64<double>(a, b); }

// exponential returns an exponential number of mean 1.
inline float exponential(uint32 w) { return go::exponential32<float>(w); }
inline double exponential(uint32 a, uint32 b) { return go::exponential64<double>(a, b); }

// normal returns two independent standard normal numbers.
inline float2 normal(uint32 a, uint32 b) { return go::normal32<float2>(a, b); }
inline double2 normal(Block w) { return go::normal64<double2>(w); }

// below returns an integer in [0, n).
inline uint64 below(Block w, uint64 n) { return go::below<uint64>(uint64(w[1]) << 32 | w[0], uint64(w[3]) << 32 | w[2], n); }

}  // namespace philox
