// Elementwise operations; see map.go.
#include "early.cuh"
#include "vec/pack.cuh"

// Each operation takes two coefficients, of which it may use none.
#define OPERATION(Name, operands, result) \
    struct Name { \
        template <class C, class X = C, class Y = C> static auto of([[maybe_unused]] C a, [[maybe_unused]] C b operands) { return result; } \
    }
#define UNARY , X x
#define BINARY , X x, Y y

OPERATION(Fill, , a);
OPERATION(Convert, UNARY, x);
OPERATION(Scale, UNARY, a * x);
OPERATION(Conj, UNARY, conj(x));
OPERATION(RealPart, UNARY, real(x));
OPERATION(ImagPart, UNARY, imag(x));
OPERATION(Abs2, UNARY, abs2(Wide<X>(x)));
OPERATION(Axpy, BINARY, a * x + y);
OPERATION(Axpby, BINARY, a * x + b * y);
OPERATION(Axy, BINARY, a * (x * y));
OPERATION(Join, BINARY, Complex<X>(x, y));

template <class Op, int Width, bool Whole, class C, class D, class... S>
void mapShares(int64 n, C a, C b, D* tile, Share<S, Width>... in) {
#pragma unroll
    for (int j = 0; j < depth; j++) {
        Pack<D, Width> out;
#pragma unroll
        for (int k = 0; k < Width; k++) {
            out.at[k] = D(Op::of(a, b, in.packs[j].at[k]...));
            if (!Whole && place<Width>(j, k) < n) tile[place<Width>(j, k)] = out.at[k];
        }
        if constexpr (Whole) *(Pack<D, Width>*)(tile + place<Width>(j)) = out;
    }
}

template <class Op, class C, class D, class... S>
__global__ void __launch_bounds__(threads) map(int64 n, C a, C b, D* dst, const S*... src) {
    constexpr int width = packWidth<D, S...>, tile = threads * depth * width;
    awaitEarlier();
    int64 start = int64(blockIdx.x) * tile;
    n -= start;
    if (n >= tile && packable<width>(dst, src...)) mapShares<Op, width, true>(n, a, b, dst + start, loadShare<width, true>(src + start, n)...);
    else mapShares<Op, width, false>(n, a, b, dst + start, loadShare<width, false>(src + start, n)...);
}
