// Cabibbo–Marinari updates of the links of one colour. update.go and subgroup.go have the method.
#include "gauge/lattice.cuh"
#include "philox/philox.cuh"

constexpr int drawsPerLink = 64;

// Members lists the links of one colour in a cell, four bits for each.
struct Members {
    uint64 corners, directions;
};

// An SU2 is the matrix [p q; -q* p*].
struct SU2 {
    complex128 p, q;
    double norm2() const { return abs2(p) + abs2(q); }
    friend SU2 operator*(SU2 a, SU2 b) { return {mulAdd(a.p * b.p, -a.q, conj(b.q)), mulAdd(a.p * b.q, a.q, conj(b.p))}; }
    friend SU2 operator*(double s, SU2 a) { return {s * a.p, s * a.q}; }
};

// pull returns the multiple of SU(2) along which the action pulls rows i and j of u.
inline SU2 pull(const Link& u, const Link& sum, int i, int j) {
    Link w = mulAdj(u, sum);
    return {conj(w[i][i]) + w[j][j], conj(w[j][i]) - w[i][j]};
}

inline void rotate(Link& u, SU2 a, int i, int j) {
    SU3_EACH(k, 3) {
        complex128 x = u[i][k], y = u[j][k];
        u[i][k] = mulAdd(a.p * x, a.q, y);
        u[j][k] = mulAdd(conj(a.p) * y, -conj(a.q), x);
    }
}

constexpr double negligible = 1e-200;  // a squared pull that has no direction

struct Draws {
    philox::Stream stream;
    uint64 next;

    void uniforms(double (&r)[4]) {
        auto block = stream.block(next++);
        SU3_EACH(k, 4) r[k] = (block[k] + 0.5) * 0x1p-32;
    }
};

// depth draws δ in [0, 2] with density √(δ(2-δ))·exp(-αδ).
inline double depth(Draws& draws, double alpha) {
    for (;;) {
        double r[4];
        draws.uniforms(r);
        double delta, bound;
        if (alpha > 2) {
            double c = cospi(2 * r[1]);
            delta = -(log(r[0]) + c * c * log(r[2])) / alpha;
            bound = 1 - delta / 2;
        } else {
            delta = -log1p(r[0] * expm1(-2 * alpha)) / alpha;
            bound = delta * (2 - delta);
        }
        if (!(r[3] * r[3] > bound)) return delta;
    }
}

inline SU2 thermal(SU2 v, Draws& draws, double beta) {
    double norm2 = v.norm2(), scale = rsqrt(norm2);
    if (norm2 < negligible) v = {1, 0}, norm2 = 0, scale = 1;
    double delta = depth(draws, fmax(fabs(beta) * (1.0 / 3) * norm2 * scale, negligible));
    double r[4];
    draws.uniforms(r);
    double radius2 = delta * (2 - delta), height = 2 * r[0] - 1;
    complex128 phase;
    sincospi(2 * r[1], &phase.im, &phase.re);
    SU2 x = {{1 - delta, sqrt(radius2) * height}, sqrt(radius2 * (1 - height * height)) * phase};
    return x * (copysign(scale, beta) * v);
}

inline SU2 reflection(SU2 v) {
    double norm2 = v.norm2();
    return norm2 < negligible ? SU2{1, 0} : (1 / norm2) * (v * v);
}

template <class T, bool Heat>
__global__ void __launch_bounds__(threads, 3) update(T* links, Lattice l, Members members, double beta, philox::Stream stream) {
    Member m(l.dims << l.dims >> 2);
    Site s;
    if (!m.locate(l, members.corners >> 4 * m.index & 15, s)) return;
    int mu = members.directions >> 4 * m.index & 15;
    Link sum = staples(l, links, s, mu, l.dims);
    int64 number = linkNumber(l, mu, s.slot(l));
    Link u = load(links, number);
    Draws draws = {stream, (uint64(s.number(l)) * l.dims + mu) * drawsPerLink};
    // Rows 0 and 1 are hit three times, with all rows moved up in between.
#pragma unroll(Heat ? 1 : 3)
    for (int hit = 0; hit < 3; hit++) {
        SU2 v = pull(u, sum, 0, 1);
        rotate(u, Heat ? thermal(v, draws, beta) : reflection(v), 0, 1);
        u = entries([&](int i, int j) { return u[(i + 1) % 3][j]; });
        sum = entries([&](int i, int j) { return sum[(i + 1) % 3][j]; });
    }
    store(links, number, reunitarize(u));
}
