// Reductions; see reduce.go.
#include "early.cuh"
#include "reduce.cuh"

// A block takes tiles of threads × depth packs; vec.go has the same numbers.
constexpr int threads = 256, depth = 2;

// A Pack is the adjacent elements of one wide load.
template <class T> struct alignas(16) Pack { T at[16 / sizeof(T)]; };
template <bool Whole, class T> Pack<T> loadPack(const T* first, int64 left) {
    Pack<T> pack;
    if constexpr (Whole) pack = *(const Pack<T>*)first;
    else for (int k = 0; k < 16 / sizeof(T); k++) pack.at[k] = k < left ? first[k] : T(0);
    return pack;
}

// A reduction turns elements into terms in double precision, and combines those.
struct Adding : Plus {
    static double neutral() { return 0; }
};
template <int Sign> struct Extreme {
    static double neutral() { return -Sign * __longlong_as_double(0x7FFll << 52); }
    double operator()(double a, double b) const { return (Sign > 0 ? a > b : a < b) || a != a ? a : b; }
};

inline double modulus(double x) { return fabs(x); }
inline double modulus(complex128 z) {
    double square = abs2(z);
    return square > 0x1p-900 && square < 0x1p900 ? sqrt(square) : abs(z);
}

#define REDUCTION(Name, Combine, operands, result) \
    struct Name : Combine { \
        template <class W> static auto term([[maybe_unused]] double scale, operands) { return result; } \
    }
#define UNARY W x
#define BINARY W x, W y

REDUCTION(Sum, Adding, UNARY, x);
REDUCTION(SumAbs, Adding, UNARY, modulus(x));
REDUCTION(SumSquares, Adding, UNARY, abs2(scale * x));
REDUCTION(Dot, Adding, BINARY, conj(x) * y);
REDUCTION(DotU, Adding, BINARY, x * y);
REDUCTION(Max, Extreme<1>, UNARY, x);
REDUCTION(Min, Extreme<-1>, UNARY, x);
REDUCTION(MaxAbs, Extreme<1>, UNARY, modulus(x));

// reduceTile adds this thread's elements of a tile, of which n exist. Whole says that all do, and are aligned.
template <class Op, bool Whole, class V, class... T> V reduceTile(V total, int64 n, double scale, const T*... tile) {
    constexpr int width = 16 * sizeof...(T) / (sizeof(T) + ...);
#pragma unroll
    for (int j = 0, at = threadIdx.x * width; j < depth; j++, at += threads * width) [&](Pack<T>... pack) {
#pragma unroll
        for (int k = 0; k < width; k++)
            if (Whole || at + k < n) total = Op()(total, Op::term(scale, Wide<T>(pack.at[k])...));
    }(loadPack<Whole>(tile + at, n - at)...);
    return total;
}

// reduce combines the tiles of each block into partials, and the block that
// finishes last combines those in a fixed order. *finished is 0 before and after.
template <class Op, class... T>
__global__ void __launch_bounds__(threads) reduce(int64 n, double scale, complex128* partials, uint32* finished, complex128* result, const T*... src) {
    constexpr int tile = threads * depth * 16 * sizeof...(T) / (sizeof(T) + ...);
    using V = decltype(Op::term(scale, Wide<T>(*src)...));
    const V neutral = Op::neutral();
    V total = neutral;
    awaitEarlier();
    int64 start = int64(blockIdx.x) * tile, stride = int64(gridDim.x) * tile;
    if (((uint64(src) % 16 == 0) && ...)) {
#pragma unroll 2
        for (; start + tile <= n; start += stride) total = reduceTile<Op, true>(total, tile, scale, (src + start)...);
    }
#pragma unroll 1
    for (; start < n; start += stride) total = reduceTile<Op, false>(total, n - start, scale, (src + start)...);
    total = blockReduce(total, neutral, Op());
    if (gridDim.x > 1) {
        __shared__ bool last;
        if (threadIdx.x == 0) {
            ((V*)partials)[blockIdx.x] = total;
            __threadfence();
            last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
            __threadfence();
        }
        __syncthreads();
        if (!last) return;
        total = neutral;
        for (int block = threadIdx.x; block < gridDim.x; block += threads) total = Op()(total, ((V*)partials)[block]);
        total = blockReduce(total, neutral, Op());
    }
    if (threadIdx.x == 0) *result = total;
}
