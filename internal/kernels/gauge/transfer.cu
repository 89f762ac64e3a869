// Links to and from other layouts, and gauge transformations: the twins of transfer.go.
#include "gauge/lattice.cuh"
#include "mat3/failures.cuh"
#include "mat3/normals.cuh"

struct Layout {
    int64 first, count;
    int64 direction, entry, site;
};

// A Transfer is a thread's part in a block that has a warp for each direction of
// 32 sites. Where the layout has whole matrices in a row, they pass through
// shared memory, so that both sides are coalesced.
template <class T> struct Transfer {
    int64 number, index;  // of the link in the field, and in a file
    int64 start, entry;   // the block's first entry in the layout; the step between a link's
    int64 own;            // the link's first entry, from start
    int count;            // the block's entries
    bool inside, staged;

    Transfer(const Lattice& l, const Layout& layout) {
        int lane = threadIdx.x % 32, mu = threadIdx.x / 32;
        int64 first = 32 * int64(blockIdx.x), site = layout.first + first + lane;
        inside = first + lane < layout.count, staged = layout.entry == 1 && layout.direction == 9 && layout.site == 9 * l.dims;
        number = linkNumber(l, mu, inside ? siteOf(l, site).slot(l) : 0), index = site * l.dims + mu;
        start = first * layout.site, entry = layout.entry, own = mu * layout.direction + lane * layout.site;
        count = 9 * l.dims * int(min(layout.count - first, 32ll));
    }
    // stage leaves a gap after every 36 entries, against bank conflicts.
    static T& stage(int k) {
        __shared__ T entries[32 * 37];
        return entries[k + k / 36];
    }
    template <class F> void eachStaged(F f) const {
        SU3_EACH(k, 9) if (int i = k * blockDim.x + threadIdx.x; i < count) f(stage(i), start + i);
    }
};

template <class T> __global__ void __launch_bounds__(threads) gather(T* links, const T* __restrict__ from, Lattice l, Layout layout, Failures* failures) {
    Transfer<T> t(l, layout);
    if (t.staged) t.eachStaged([&](T& staged, int64 i) { staged = from[i]; });
    __syncthreads();
    if (!t.inside) return;
    auto u = t.staged ? entries([&](int i, int j) { return t.stage(t.own + 3 * i + j); })
                      : entries([&](int i, int j) { return from[t.start + t.own + (3 * i + j) * t.entry]; });
    store(links, t.number, u);
    if (!isSpecial(u)) failures->add(t.index);
}

template <class T> __global__ void __launch_bounds__(threads) scatter(T* to, const T* links, Lattice l, Layout layout) {
    Transfer<T> t(l, layout);
    if (t.inside) {
        auto u = loadStored(links, t.number);
        if (t.staged) SU3_EACH(k, 9) t.stage(t.own + k) = u[k / 3][k % 3];
        else SU3_EACH(k, 9) to[t.start + t.own + k * t.entry] = u[k / 3][k % 3];
    }
    __syncthreads();
    if (t.staged) t.eachStaged([&](T& staged, int64 i) { to[i] = staged; });
}

template <class T> __global__ void __launch_bounds__(threads) hot(T* links, Lattice l, Layout layout, Normals normals) {
    Transfer<T> t(l, layout);
    if (t.inside) store(links, t.number, normals.haar<T>(t.index - layout.first * l.dims));
}

template <class T> __global__ void cold(T* links, int64 n) {
    if (threadIndex() < n) store(links, threadIndex(), identity<T>());
}

template <class T> __global__ void __launch_bounds__(threads) transform(T* links, const Mat<T>* g, Lattice l) {
    Site s;
    if (!ownSite(l, s)) return;
    int here = s.number(l);
    auto at = [&](int number) { return complete(convert<complex128>(g[number])); };
    Link left = at(here);
#pragma unroll 1
    for (int mu = 0; mu < l.dims; mu++) {
        Axis axis = s.axis(l, mu);
        int64 number = linkNumber(l, mu, s.slot(l));
        Link right = at(here + (axis.moved(1) - axis.x) * axis.stride);
        store(links, number, reunitarize(mulAdj(left * load(links, number), right)));
    }
}
