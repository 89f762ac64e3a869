// Fills of arrays with random numbers; see fill.go.
#include "early.cuh"
#include "philox/philox.cuh"

using namespace philox;

// Values are the numbers that one block gives.
template <class R> struct alignas(16) Values {
    static constexpr int count = 16 / sizeof(R);
    R at[count];
};

template <class R> struct Affine { R offset[2], scale[2], top[2], gain[2]; };

struct Uniform {
    static Values<float> of(Block w, float) { return {{unit(w[0]), unit(w[1]), unit(w[2]), unit(w[3])}}; }
    static Values<double> of(Block w, double) { return {{unit(w[0], w[1]), unit(w[2], w[3])}}; }
    template <class R> static R limit(R v, R gain, R top) {
        v = go::times(v, gain);
        return v > top ? top : v;
    }
};

struct Unlimited {
    template <class R> static R limit(R v, R, R) { return v; }
};

struct Normal : Unlimited {
    static Values<float> of(Block w, float) {
        float2 a = normal(w[0], w[1]), b = normal(w[2], w[3]);
        return {{a.x, a.y, b.x, b.y}};
    }
    static Values<double> of(Block w, double) {
        double2 a = normal(w);
        return {{a.x, a.y}};
    }
};

struct Exponential : Unlimited {
    static Values<float> of(Block w, float) { return {{exponential(w[0]), exponential(w[1]), exponential(w[2]), exponential(w[3])}}; }
    static Values<double> of(Block w, double) { return {{exponential(w[0], w[1]), exponential(w[2], w[3])}}; }
};

template <class Law, class R> Values<R> draw(Block w, const Affine<R>& map) {
    Values<R> v = Law::of(w, R());
#pragma unroll
    for (int k = 0; k < v.count; k++)
        v.at[k] = Law::limit(go::times(v.at[k], map.scale[k % 2]) + map.offset[k % 2], map.gain[k % 2], map.top[k % 2]);
    return v;
}

constexpr int threads = 256;

// fill sets dst[i] to value skip+i of the stream. A thread takes each blocks.
template <class Law, class R>
__global__ void __launch_bounds__(threads) fill(R* dst, int64 n, Stream stream, int skip, Affine<R> map, int each) {
    constexpr int count = Values<R>::count;
    int64 first = int64(blockIdx.x) * each * threads, start = first * count - skip, block = first + threadIdx.x;
    awaitEarlier();
    if (start >= 0 && start + each * threads * count <= n && uint64(dst + start) % 16 == 0) {
        Values<R>* out = (Values<R>*)(dst + start) + threadIdx.x;
#pragma unroll 2
        for (int j = 0; j < each; j++) out[j * threads] = draw<Law>(stream.block(block + j * threads), map);
        return;
    }
    // Out of step with the alignment, or at an end, a warp trades values so that it still writes runs.
    __shared__ Values<R> drawn[threads];
    const int lane = threadIdx.x % 32;
    for (; each > 0 && (block - lane) * count - skip < n; each--, block += threads) {
        drawn[threadIdx.x] = draw<Law>(stream.block(block), map);
        __syncwarp();
#pragma unroll
        for (int k = lane; k < lane + 32 * count; k += 32)
            if (int64 i = (block - lane) * count - skip + k; i >= 0 && i < n) dst[i] = drawn[threadIdx.x - lane + k / count].at[k % count];
        __syncwarp();
    }
}

template <class R> __global__ void integers(R* dst, int64 n, Stream stream, int64 low, uint64 span) {
    int64 i = threadIndex();
    if (i < n) dst[i] = R(low + int64(below(stream.block(i), span)));
}
