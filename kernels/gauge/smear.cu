// One stage of the gradient flow or of stout smearing, the twin of smear.go.
#include "gauge/lattice.cuh"

// rectangles sums the paths of five links that close a 1×2 rectangle with link μ.
template <class T> Link rectangles(const Lattice& l, const T* links, const Site& s, int mu, int directions) {
    Link sum = zero<complex128>();
#pragma unroll 1
    for (int nu = 0; nu < directions; nu++) {
        if (nu == mu) continue;
        auto p = planeAt(l, links, s, mu, nu);
        sum = sum + p.template path<NU, NU, MU, -NU, -NU>();
        sum = sum + p.template path<NU, MU, MU, -NU, -MU>();
        sum = sum + p.template path<-MU, NU, MU, MU, -NU>();
        sum = sum + p.template path<-NU, -NU, MU, NU, NU>();
        sum = sum + p.template path<-NU, MU, MU, NU, -MU>();
        sum = sum + p.template path<-MU, -NU, MU, MU, NU>();
    }
    return sum;
}

struct Stage {
    double plaquette, rectangle, keep;
    int64 directions;
    bool save;
};

template <class T, bool Rectangles>
__global__ void __launch_bounds__(threads, Rectangles ? 2 : 3) smear(T* out, const T* links, complex128* memory, Lattice l, Stage stage) {
    Member m(l.dims << l.dims);
    Site s;
    if (!m.locate(l, m.index & ((1 << l.dims) - 1), s)) return;
    int mu = m.index >> l.dims;
    int64 number = linkNumber(l, mu, s.slot(l)), stride = int64(l.dims) * l.sites;
    if (mu >= stage.directions) return store(out, number, loadStored(links, number));

    Link sum = stage.plaquette * staples(l, links, s, mu, stage.directions);
    if (Rectangles) sum = sum + stage.rectangle * rectangles(l, links, s, mu, stage.directions);
    Link u = load(links, number), x = tracelessAntiHermitian(mulAdj(sum, u));
    // An element of the algebra is kept as three entries and two of the diagonal.
    complex128 packed[4] = {x[0][1], x[0][2], x[1][2], {x[0][0].im, x[1][1].im}};
    if (stage.keep != 0) SU3_EACH(k, 4) packed[k] += stage.keep * memory[k * stride + number];
    if (stage.save) SU3_EACH(k, 4) memory[k * stride + number] = packed[k];
    auto [a, b, c, d] = packed;
    x = {{{{0, d.re}, a, b}, {-conj(a), {0, d.im}, c}, {-conj(b), -conj(c), {0, -d.re - d.im}}}};
    store(out, number, times(expAlgebra(x), u));
}
