// Links to and from other layouts, and gauge transformations: the twins of transfer.go.
#include "gauge/lattice.cuh"
#include "mat3/failures.cuh"

struct Layout {
    int64 first, count;
    int64 direction, entry, site;
};

// ownLink finds this thread's link in the field and its first entry in the layout.
// Adjacent threads take the links that are nearest in the layout.
inline bool ownLink(const Lattice& l, const Layout& layout, int64& number, int64& offset, int64& index) {
    int64 i = threadIndex();
    bool bySite = layout.site == 1;
    int64 k = bySite ? i % layout.count : i / l.dims;
    int mu = bySite ? i / layout.count : i % l.dims;
    number = linkNumber(l, mu, siteOf(l, layout.first + k).slot(l));
    offset = mu * layout.direction + k * layout.site;
    index = (layout.first + k) * l.dims + mu;
    return i < layout.count * l.dims;
}

template <class T> __global__ void gather(T* links, const T* from, Lattice l, Layout layout, Failures* failures) {
    int64 number, offset, index;
    if (!ownLink(l, layout, number, offset, index)) return;
    auto u = entries([&](int i, int j) { return from[offset + (3 * i + j) * layout.entry]; });
    if (!isSpecial(u)) failures->add(index);
    store(links, number, u);
}

template <class T> __global__ void scatter(T* to, const T* links, Lattice l, Layout layout) {
    int64 number, offset, index;
    if (!ownLink(l, layout, number, offset, index)) return;
    auto u = loadStored(links, number);
    SU3_EACH(k, 9) to[offset + k * layout.entry] = u[k / 3][k % 3];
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
