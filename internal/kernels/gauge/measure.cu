// Observables, with a result for each site. Their Go twins are in measure.go.
#include "gauge/lattice.cuh"
#include "reduce.cuh"

struct Hops {
    int along[4];
};

// closed returns Re tr(a·b†) for matrices of SU(3), from two rows of each.
inline double closed(const Link& a, const Link& b) {
    Link m = mulAdj(a, b);
    return m[0][0].re + m[1][1].re + cofactor(m, 2).re;
}

// loops sums Re tr/3 of the rectangles in the planes μ < ν with ν in [First, Last),
// whose sides are the given links, each of which spans its axis's hop.
// It gives a sum for each site, or with ByBlock for each block.
template <class T, int First, int Last, bool ByBlock>
__global__ void __launch_bounds__(threads, 3) loops(double* out, const T* sides, Lattice l, Hops hops, double weight) {
    Site s;
    bool inside = ownSite(l, s);
    double sum = 0;
    if (inside) SU3_EACH(nu, Last) SU3_EACH(mu, nu) if (nu >= First) {
        auto p = planeAt(l, sides, s, mu, nu);
        Link a = times(p.link(p.mu), p.link(p.nu, p.mu.shift(hops.along[mu])));
        Link b = times(p.link(p.nu), p.link(p.mu, p.nu.shift(hops.along[nu])));
        sum += closed(a, b);
    }
    if (ByBlock) sum = blockReduce(sum);
    if (ByBlock ? threadIdx.x == 0 : inside) out[ByBlock ? blockIdx.x : s.number(l)] = weight * sum;
}

template <class T> __global__ void traces(double* out, const T* links, Lattice l) {
    if (threadIndex() >= l.sites) return;
    int slot = siteOf(l, threadIndex()).slot(l);
    double sum = 0;
    for (int mu = 0; mu < l.dims; mu++) sum += trace(convert<complex128>(loadStored(links, linkNumber(l, mu, slot)))).re;
    out[threadIndex()] = sum / (3 * l.dims);
}

// line multiplies u by the links along an axis that lie from to to-1 steps from a slot.
template <class T> Link line(Link u, const T* links, const Lattice& l, int slot, Axis axis, int from, int to) {
    slot -= axis.place(axis.x);
    axis.x = axis.moved(from % axis.size);
    for (int step = from; step < to; step++) {
        u = times(u, load(links, linkNumber(l, axis.mu, slot + axis.place(axis.x))));
        axis.x = axis.moved(1);
    }
    return u;
}

template <class T> __global__ void polyakov(complex128* out, const T* links, Lattice l, int64 n) {
    if (threadIndex() >= n) return;
    Site s = siteOf(l, threadIndex());
    Axis time = s.axis(l, l.dims - 1);
    out[threadIndex()] = trace(line(identity<complex128>(), links, l, s.slot(l), time, 0, time.size)) / 3.0;
}

template <class T>
__global__ void __launch_bounds__(threads) extend(complex128* lines, const T* links, Lattice l, int mu, int from, int to) {
    Site s;
    if (!ownSite(l, s)) return;
    int slot = s.slot(l);
    int64 number = linkNumber(l, mu, slot);
    store(lines, number, line(from == 0 ? identity<complex128>() : load(lines, number), links, l, slot, s.axis(l, mu), from, to));
}

// strength returns four times the field strength in a plane. Two leaves of its
// clover share the link along μ from the site, and two the link that leads there.
template <class T> Algebra strength(const Plane<T>& p) {
    auto sides = [&](int m) {
        Link upper = p.template path<NU, MU, -NU>(m);
        return upper - p.template path<-NU, MU, NU>(m);
    };
    Link ahead = sides(0);
    Algebra f = Algebra::of(mulAdj(p.template path<MU>(), ahead));
    Link behind = sides(-1);
    f.add(1, Algebra::of(adjMul(behind, p.template path<MU>(-1))));
    return f;
}

// inner returns -tr(a·b)/16.
inline double inner(const Algebra& a, const Algebra& b) {
    double sum = (a.e[3].re * b.e[3].im + a.e[3].im * b.e[3].re) / 2;
    SU3_EACH(k, 4) sum += (a.e[k] * conj(b.e[k])).re;
    return sum / 8;
}

template <class T> __global__ void __launch_bounds__(threads, 3) clover(double* out, const T* links, Lattice l) {
    Site s;
    if (!ownSite(l, s)) return;
    double spatial = 0, temporal = 0, charge = 0;
    Algebra previous = {};
    // The planes come in dual pairs, oriented so that each pair adds to the charge.
#pragma unroll 1
    for (int k = 0; k < 6; k++) {
        int mu = 0x103020 >> 4 * k & 3, nu = 0x231231 >> 4 * k & 3;
        if (max(mu, nu) >= l.dims) continue;
        Algebra f = strength(planeAt(l, links, s, mu, nu));
        double energy = inner(f, f);
        if (max(mu, nu) == l.dims - 1) temporal += energy;
        else spatial += energy;
        if (k % 2 == 1 && l.dims == 4) charge += inner(f, previous);
        previous = f;
    }
    out += s.number(l);
    out[0] = spatial;
    out[l.sites] = temporal;
    out[2 * int64(l.sites)] = charge * 0.025330295910584444;  // 1/4π²
}
