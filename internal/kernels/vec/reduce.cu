// Reductions; see reduce.go.
#include "early.cuh"
#include "reduce.cuh"
#include "vec/pack.cuh"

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

template <class Op, int Width, bool Whole, class V, class... T> V reduceShares(V total, int64 n, double scale, Share<T, Width>... in) {
#pragma unroll
    for (int j = 0; j < depth; j++)
#pragma unroll
        for (int k = 0; k < Width; k++)
            if (Whole || place<Width>(j, k) < n) total = Op()(total, Op::term(scale, Wide<T>(in.packs[j].at[k])...));
    return total;
}

// reduce combines the tiles of each block into partials, and the block that
// finishes last combines those in a fixed order. *finished is 0 before and after.
template <class Op, class... T>
__global__ void __launch_bounds__(threads) reduce(int64 n, double scale, complex128* partials, uint32* finished, complex128* result, const T*... src) {
    constexpr int width = packWidth<T...>, tile = threads * depth * width;
    using V = decltype(Op::term(scale, Wide<T>(*src)...));
    const V neutral = Op::neutral();
    V total = neutral;
    awaitEarlier();
    int64 start = int64(blockIdx.x) * tile, stride = int64(gridDim.x) * tile;
    if (packable<width>(src...)) {
#pragma unroll 2
        for (; start + tile <= n; start += stride) total = reduceShares<Op, width, true>(total, tile, scale, loadShare<width, true>(src + start, tile)...);
    }
    for (; start < n; start += stride) total = reduceShares<Op, width, false>(total, n - start, scale, loadShare<width, false>(src + start, n - start)...);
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
