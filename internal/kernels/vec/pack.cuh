// Access to arrays in packs of adjacent elements, which are one wide load or
// store where the array's address allows it.
#pragma once
#include "scalar.cuh"

// A block takes tiles of threads × depth packs; vec.go has the same numbers.
constexpr int threads = 256, depth = 2;

// packWidth is how many of the largest of the types fit in 16 bytes.
template <class... T> constexpr int packWidth = ((sizeof(T) == 16) || ...) ? 1 : ((sizeof(T) == 8) || ...) ? 2 : 4;

template <class T, int Width> struct alignas(Width * sizeof(T)) Pack { T at[Width]; };

// A Share is one thread's elements of a tile.
template <class T, int Width> struct Share { Pack<T, Width> packs[depth]; };

template <int Width, class... T> bool packable(const T*... p) { return ((uint64(p) % (Width * sizeof(T)) == 0) && ...); }

// place returns the index within a tile of element k of this thread's pack j.
template <int Width> int place(int j, int k = 0) { return (j * threads + threadIdx.x) * Width + k; }

// loadShare reads from a tile of which n elements exist. Whole says that all do,
// and that the tile is packable.
template <int Width, bool Whole, class T> Share<T, Width> loadShare(const T* tile, int64 n) {
    Share<T, Width> s;
#pragma unroll
    for (int j = 0; j < depth; j++) {
        if constexpr (Whole) {
            s.packs[j] = *(const Pack<T, Width>*)(tile + place<Width>(j));
        } else {
#pragma unroll
            for (int k = 0; k < Width; k++) s.packs[j].at[k] = place<Width>(j, k) < n ? tile[place<Width>(j, k)] : T(0);
        }
    }
    return s;
}
