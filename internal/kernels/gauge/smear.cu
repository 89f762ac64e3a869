// One stage of the gradient flow or of stout smearing, the twin of smear.go.
#include "gauge/lattice.cuh"
#include "stream.cuh"

struct Stage {
    double plaquette, rectangle, keep;
    int64 directions;
    bool save, interim;
};

// A Memory has an Algebra for each link, stored like the links.
struct Memory {
    complex128* entries;

    complex128* at(int64 number) const { return entries + (number >> 5) * (4 * 32) + (number & 31); }
    Algebra load(int64 number) const {
        Algebra x;
        SU3_EACH(k, 4) x.e[k] = loadOnce(at(number) + 32 * k);
        return x;
    }
    void store(int64 number, const Algebra& x) const { SU3_EACH(k, 4) storeOnce(at(number) + 32 * k, x.e[k]); }
};

// lengthwise stores the force on each link from the rectangles whose long side
// it begins. They pull on the next link along μ with the same force, moved there.
template <class T> __global__ void __launch_bounds__(threads, 3) lengthwise(Memory forces, const T* links, Lattice l, Stage stage) {
    Site s;
    int mu;
    if (!ownLink(l, s, mu) || mu >= stage.directions) return;
    Link sum = zero<complex128>();
    eachPlane(l, links, s, mu, stage.directions, [&](const Plane<T>& p) {
        sum = sum + p.template path<NU, MU, MU, -NU>();
        sum = sum + p.template path<-NU, MU, MU, NU>();
    });
    Link side = planeAt(l, links, s, mu, mu).template path<MU, MU>();
    forces.store(linkNumber(l, mu, s.slot(l)), Algebra::of(mulAdj(sum, side)));
}

// crosswise returns the weighted paths that go one step and two along ±ν, one along μ, and back.
template <int Nu, class T> Link crosswise(const Plane<T>& p, const Stage& stage) {
    Link top = stage.rectangle * p.template path<Nu, MU, -Nu>(0, Nu / NU);
    top = top + stage.plaquette * p.template path<MU>(0, Nu / NU);
    top = p.template path<Nu>() * top;
    return top * p.template path<-Nu>(1, Nu / NU);
}

// force returns the traceless anti-Hermitian part of Ω·U† for link μ of the site.
template <bool Rectangles, class T> Algebra force(const Lattice& l, const T* links, const Site& s, int mu, const Stage& stage, Memory forces) {
    int64 number = linkNumber(l, mu, s.slot(l));
    if (!Rectangles) {
        Link sum = staples(l, links, s, mu, stage.directions);
        Algebra x = Algebra::of(mulAdj(sum, load(links, number)));
        SU3_EACH(k, 4) x.e[k] *= stage.plaquette;
        return x;
    }
    Link sum = zero<complex128>();
    eachPlane(l, links, s, mu, stage.directions, [&](const Plane<T>& p) {
        sum = sum + crosswise<NU>(p, stage);
        sum = sum + crosswise<-NU>(p, stage);
    });
    Algebra x = Algebra::of(mulAdj(sum, load(links, number)));
    int64 previous = number + s.axis(l, mu).shift(-1);
    Link back = load(links, previous);
    x.add(stage.rectangle, Algebra::of(adjMul(back, forces.load(previous).matrix()) * back));
    x.add(stage.rectangle, forces.load(number));
    return x;
}

template <class T, bool Rectangles>
__global__ void __launch_bounds__(threads, 3) smear(T* out, const T* links, Memory memory, Memory forces, Lattice l, Stage stage) {
    Site s;
    int mu;
    if (!ownLink(l, s, mu)) return;
    int64 number = linkNumber(l, mu, s.slot(l));
    if (mu >= stage.directions) return store(out, number, loadStored(links, number));

    Algebra x = force<Rectangles>(l, links, s, mu, stage, forces);
    if (stage.keep != 0) x.add(stage.keep, memory.load(number));
    if (stage.save) memory.store(number, x);
    Link u = times(expAlgebra(x.matrix()), load(links, number));
    // Computing third rows amplifies rounding errors from one large step to the next.
    if (!stage.interim) u = reunitarize(u);
    SU3_EACH(k, 9) if (k < 6 || !stage.interim) storeOnce(linkAt(out, number) + 32 * k, T(u[k / 3][k % 3]));
}
