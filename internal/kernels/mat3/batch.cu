// Applies a function of su3.cuh to each item of arrays. A warp moves its 32
// items through shared memory, so that global accesses are coalesced.
#include "mat3/failures.cuh"
#include "mat3/normals.cuh"

using namespace su3;

constexpr int threads = 128;

template <int Bytes> struct Word { typedef float Type; };
template <> struct Word<8> { typedef double Type; };
template <> struct Word<16> { typedef complex128 Type; };

// A Warp knows its items, and has two stages that hold 32 of Bytes each.
template <int Bytes0, int Bytes1 = 0> struct Warp {
    int lane = threadIdx.x % 32, count;
    int64 first = threadIndex() - lane;
    char* stage[2];

    explicit Warp(int64 n) : count(int(min(n - (threadIndex() - threadIdx.x % 32), 32ll))) {
        __shared__ complex128 memory[threads / 32][2 * (Bytes0 + Bytes1)];
        stage[0] = (char*)memory[threadIdx.x / 32];
        stage[1] = stage[0] + 32 * Bytes0;
    }
    bool active() const { return lane < count; }
    template <class V> V& mine(int s) const { return ((V*)stage[s])[lane]; }

    template <class V> void copy(V* to, const V* from) const {
        typedef typename Word<alignof(V)>::Type W;
        constexpr int words = sizeof(V) / sizeof(W);
        W held[words];
        SU3_EACH(k, words) if (32 * k + lane < words * count) held[k] = ((const W*)from)[32 * k + lane];
        SU3_EACH(k, words) if (32 * k + lane < words * count) ((W*)to)[32 * k + lane] = held[k];
    }
    template <class V> void fetch(int s, const void* array) const { copy((V*)stage[s], (const V*)array + first); }
    template <class V> void flush(void* array) const {
        __syncwarp();
        copy((V*)array + first, (const V*)stage[0]);
    }
    template <class V> void store(void* array, const V& v) const {
        __syncwarp();
        if (active()) mine<V>(0) = v;
        flush<V>(array);
    }
};

template <class A, class B> constexpr int larger = sizeof(A) > sizeof(B) ? sizeof(A) : sizeof(B);

// The overloads of run learn the types of the items from the signature of F.

template <auto F, class O, class A> void run(O (*)(const A&), void* out, const void* a, const void*, int64 n, Failures*) {
    Warp<larger<O, A>> warp(n);
    warp.template fetch<A>(0, a);
    __syncwarp();
    O result;
    if (warp.active()) result = F(A(warp.template mine<A>(0)));
    warp.store(out, result);
}

template <auto F, class O, class A, class B> void run(O (*)(const A&, const B&), void* out, const void* a, const void* b, int64 n, Failures*) {
    Warp<larger<O, A>, sizeof(B)> warp(n);
    warp.template fetch<A>(0, a);
    warp.template fetch<B>(1, b);
    __syncwarp();
    O result;
    if (warp.active()) result = F(A(warp.template mine<A>(0)), B(warp.template mine<B>(1)));
    warp.store(out, result);
}

template <auto F, class A> void run(bool (*)(A&), void* out, const void* a, const void*, int64 n, Failures* failures) {
    Warp<sizeof(A)> warp(n);
    warp.template fetch<A>(0, a);
    __syncwarp();
    if (warp.active() && !F(warp.template mine<A>(0))) failures->add(threadIndex());
    if (out) warp.template flush<A>(out);
}

template <auto F> __global__ void __launch_bounds__(threads) each(void* out, const void* a, const void* b, int64 n, Failures* failures) {
    run<F>(F, out, a, b, n, failures);
}

template <int J, class T> Vec<T> column(const Mat<T>& a) { return col(a, J); }
template <class T> bool check(Mat<T>& a) { return isSpecial(a); }

template <class T> __global__ void __launch_bounds__(threads) fillHaar(T* out, Normals normals, int64 n) {
    Warp<sizeof(Mat<T>)>(n).store(out, normals.haar<T>(threadIndex()));
}

// fill writes eight entries a thread, in blocks of a multiple of nine threads.
template <class T> __global__ void fill(T* out, const __grid_constant__ Mat<T> a, int64 n) {
    T entry = (&a.e[0][0])[threadIdx.x % 9];
    int64 first = int64(blockIdx.x) * 8 * blockDim.x + threadIdx.x;
    SU3_EACH(k, 8) if (first + k * blockDim.x < n) out[first + k * blockDim.x] = entry;
}

// cast converts n reals, of which either array may hold pairs.
template <class D, class S> __global__ void cast(D* out, const S* a, int64 n) {
    int64 first = int64(blockIdx.x) * (4 * threads) + threadIdx.x;
    S held[4];
    SU3_EACH(k, 4) if (first + k * threads < n) held[k] = a[first + k * threads];
    SU3_EACH(k, 4) if (first + k * threads < n) out[first + k * threads] = D(held[k]);
}
