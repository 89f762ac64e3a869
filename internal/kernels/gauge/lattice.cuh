// Where the links of a lattice lie on a GPU, and products of links along paths.
//
// A site's slot is its number with x fastest, but with the even x of each row
// before the odd ones. Link μ of a slot has the number μ·sites + slot. Groups
// of 32 links are stored entry by entry, so neighbouring threads read
// neighbouring addresses. Slots fit 32 bits; all offsets have 64.
#pragma once
#include "mat3/su3.cuh"

using namespace su3;

typedef Mat<complex128> Link;

constexpr int threads = 128;
constexpr int lanes = 16;  // adjacent threads that take the same place in adjacent cells

// Lattice is the twin of gpuLattice in lattice.go.
struct Lattice {
    int size[4];    // 1 past the last dimension
    int stride[4];  // between neighbouring sites; 0 where size is 1
    int dims, sites;
    int cells;  // with those that fill up the last tiles
    int tileY, tileZ, tilesY;
};

inline int pick(const int (&a)[4], int mu) { return mu < 2 ? (mu == 0 ? a[0] : a[1]) : (mu == 2 ? a[2] : a[3]); }

// An Axis is one coordinate of a site.
struct Axis {
    int mu, x, size, stride;

    int place(int y) const { return (mu == 0 ? (y & 1) * ((size + 1) / 2) + (y >> 1) : y) * stride; }
    // moved returns the coordinate after a hop of at most size sites, or two.
    int moved(int hop) const {
        int y = x + hop;
        return hop < 0 ? (y < 0 ? y + size : y) : (y >= size ? y - size : y);
    }
    // shift returns the change of slot.
    int shift(int hop) const { return place(moved(hop)) - place(x); }
};

struct Site {
    int x[4];

    Axis axis(const Lattice& l, int mu) const { return {mu, pick(x, mu), pick(l.size, mu), pick(l.stride, mu)}; }
    int number(const Lattice& l) const { return x[0] + x[1] * l.stride[1] + x[2] * l.stride[2] + x[3] * l.stride[3]; }
    int slot(const Lattice& l) const { return number(l) - x[0] + axis(l, 0).place(x[0]); }
};

inline Site siteOf(const Lattice& l, uint32 number) {
    Site s;
    SU3_EACH(mu, 3) s.x[mu] = number % l.size[mu], number /= l.size[mu];
    s.x[3] = number;
    return s;
}

// Stencils give each cell of 2×2×2×2 sites a number of members, with a thread
// for each. A block then covers whole cells and finds most neighbours in its
// L1 cache. Cells are taken in tiles along y and z, so that the cells at the next t
// come soon enough to find theirs in L2.
struct Member {
    uint32 cell;
    int index;

    explicit Member(uint32 members) {
        uint32 group = uint32(uint64(threadIndex()) / lanes);
        cell = group / members * lanes + threadIdx.x % lanes;
        index = group % members;
    }
    // locate finds the site at a corner of the cell, if the lattice has it.
    bool locate(const Lattice& l, int corner, Site& s) const {
        uint32 rest = cell;
        auto take = [&](uint32 count) {
            uint32 digit = rest % count;
            rest /= count;
            return int(digit);
        };
        s.x[0] = take((l.size[0] + 1) / 2);
        s.x[1] = take(l.tileY);
        s.x[2] = take(l.tileZ);
        s.x[3] = take((l.size[3] + 1) / 2);
        s.x[1] += take(l.tilesY) * l.tileY;
        s.x[2] += rest * l.tileZ;
        bool inside = cell < l.cells;
        SU3_EACH(mu, 4) {
            s.x[mu] = 2 * s.x[mu] + (corner >> mu & 1);
            inside &= s.x[mu] < l.size[mu];
        }
        return inside;
    }
};

// ownSite finds this thread's site in a launch with a thread for each.
inline bool ownSite(const Lattice& l, Site& s) {
    Member m(1 << l.dims);
    return m.locate(l, m.index, s);
}

// ownLink finds this thread's link in a launch with a thread for each.
inline bool ownLink(const Lattice& l, Site& s, int& mu) {
    Member m(l.dims << l.dims);
    mu = m.index >> l.dims;
    return m.locate(l, m.index & ((1 << l.dims) - 1), s);
}

inline int64 linkNumber(const Lattice& l, int mu, int slot) { return int64(mu) * l.sites + slot; }

template <class T> T* linkAt(T* links, int64 number) { return links + (number >> 5) * (9 * 32) + (number & 31); }

template <class T> Mat<T> loadStored(const T* links, int64 number) {
    const T* p = linkAt(links, number);
    return entries([&](int i, int j) { return p[(3 * i + j) * 32]; });
}

// load reads two rows, since computing the third is cheaper than reading it.
template <class T> Link load(const T* links, int64 number) { return complete(convert<complex128>(loadStored(links, number))); }

template <class T, class S> void store(T* links, int64 number, const Mat<S>& u) {
    T* p = linkAt(links, number);
    SU3_EACH(k, 9) p[k * 32] = T(u[k / 3][k % 3]);
}

// times multiplies matrices of SU(3), which takes only two rows of a.
inline Link times(const Link& a, const Link& b) { return complete(a * b); }

// An Algebra is a traceless anti-Hermitian matrix, kept as the three entries
// above its diagonal and the first two on it.
struct Algebra {
    complex128 e[4];

    // of returns the traceless anti-Hermitian part of a.
    static Algebra of(const Link& a) {
        Link x = tracelessAntiHermitian(a);
        return {{x[0][1], x[0][2], x[1][2], {x[0][0].im, x[1][1].im}}};
    }
    Link matrix() const {
        auto [a, b, c, d] = e;
        return {{{{0, d.re}, a, b}, {-conj(a), {0, d.im}, c}, {-conj(b), -conj(c), {0, -d.re - d.im}}}};
    }
    void add(double weight, const Algebra& x) { SU3_EACH(k, 4) e[k] += weight * x.e[k]; }
};

// The steps of a path in a plane; their negatives go back.
enum { MU = 1, NU = 2 };

// A Plane holds the paths that start at one site and go along two axes.
template <class T> struct Plane {
    const Lattice& l;
    const T* links;
    int slot;
    Axis mu, nu;

    Link link(const Axis& along, int shift = 0) const { return load(links, linkNumber(l, along.mu, slot + shift)); }

    // path multiplies the links along steps that start m sites along μ and n along ν.
    template <int... Steps> Link path(int m = 0, int n = 0) const {
        Link product;
        bool first = true;
        auto walk = [&](int step) {
            m -= step == -MU, n -= step == -NU;
            Link u = link(step == MU || step == -MU ? mu : nu, (m ? mu.shift(m) : 0) + (n ? nu.shift(n) : 0));
            m += step == MU, n += step == NU;
            if (step < 0) u = adj(u);
            product = first ? u : times(product, u);
            first = false;
        };
        (walk(Steps), ...);
        return product;
    }
};

template <class T> Plane<T> planeAt(const Lattice& l, const T* links, const Site& s, int mu, int nu) {
    return {l, links, s.slot(l), s.axis(l, mu), s.axis(l, nu)};
}

// eachPlane calls visit for the planes of link μ of the site, within the first directions axes.
template <class T, class F> void eachPlane(const Lattice& l, const T* links, const Site& s, int mu, int directions, F visit) {
#pragma unroll 1
    for (int k = 1; k < 4; k++) {
        int nu = mu ^ k;  // so that the threads of a block work in the same planes
        if (nu < directions) visit(planeAt(l, links, s, mu, nu));
    }
}

// staples sums the paths of three links that lead where link μ of the site does.
template <class T> Link staples(const Lattice& l, const T* links, const Site& s, int mu, int directions) {
    Link sum = zero<complex128>();
    eachPlane(l, links, s, mu, directions, [&](const Plane<T>& p) {
        sum = sum + p.template path<NU, MU, -NU>();
        sum = sum + p.template path<-NU, MU, NU>();
    });
    return sum;
}
