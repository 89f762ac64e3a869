// Observables, with a result for each site. Their Go twins are in measure.go.
#include "gauge/lattice.cuh"

struct Hops {
    int along[4];
};

// loops sums Re tr/3 of the rectangles in the planes μ < ν with ν in [First, Last),
// whose sides are the given links, each of which spans its axis's hop.
template <class T, int First, int Last>
__global__ void __launch_bounds__(threads, 3) loops(double* out, const T* sides, Lattice l, Hops hops, double weight) {
    Site s;
    if (!ownSite(l, s)) return;
    double sum = 0;
#pragma unroll
    for (int nu = First; nu < Last; nu++) {
#pragma unroll
        for (int mu = 0; mu < nu; mu++) {
            auto p = planeAt(l, sides, s, mu, nu);
            Link a = times(p.link(p.mu), p.link(p.nu, p.mu.shift(pick(hops.along, mu))));
            Link b = times(p.link(p.nu), p.link(p.mu, p.nu.shift(pick(hops.along, nu))));
            sum += trace(mulAdj(a, b)).re;
        }
    }
    out[s.number(l)] = weight * sum;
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

// strength returns the field strength in a plane, from the four leaves of a clover.
template <class T> Link strength(const Plane<T>& p) {
    Link sum = p.template path<MU, NU, -MU, -NU>();
    sum = sum + p.template path<NU, -MU, -NU, MU>();
    sum = sum + p.template path<-MU, -NU, MU, NU>();
    sum = sum + p.template path<-NU, MU, NU, -MU>();
    return 0.25 * tracelessAntiHermitian(sum);
}

// inner returns -tr(a·b) for anti-Hermitian matrices.
inline double inner(const Link& a, const Link& b) {
    double sum = 0;
    SU3_EACH(i, 3) {
        sum += a[i][i].im * b[i][i].im;
        SU3_EACH(j, 3) if (j > i) sum += 2 * (a[i][j] * conj(b[i][j])).re;
    }
    return sum;
}

template <class T> __global__ void __launch_bounds__(threads, 2) clover(double* out, const T* links, Lattice l) {
    Site s;
    if (!ownSite(l, s)) return;
    double spatial = 0, temporal = 0, charge = 0;
    Link previous = zero<complex128>();
    // The planes come in dual pairs, oriented so that each pair adds to the charge.
#pragma unroll 1
    for (int k = 0; k < 6; k++) {
        int mu = 0x103020 >> 4 * k & 3, nu = 0x231231 >> 4 * k & 3;
        if (max(mu, nu) >= l.dims) continue;
        Link f = strength(planeAt(l, links, s, mu, nu));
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
