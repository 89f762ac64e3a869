// Complex 3×3 matrices for kernels. T is complex64 or complex128, and the types
// have the layout of Go's su3.Mat, su3.Vec and su3.Mat2, so a batch is a plain
// array of them. Sums and products are computed in T; det, invert, project, exp
// and defect in double precision.
#pragma once
#include "scalar.cuh"

#define SU3_EACH(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)

namespace su3 {

// Mat is indexed by row and then column. It is uninitialised unless given a value.
template <class T> struct Mat {
    T e[3][3];
    T* operator[](int i) { return e[i]; }
    const T* operator[](int i) const { return e[i]; }
};

template <class T> struct Mat2 {
    T e[2][2];
    T* operator[](int i) { return e[i]; }
    const T* operator[](int i) const { return e[i]; }
};

template <class T> struct Vec {
    T e[3];
    T& operator[](int i) { return e[i]; }
    const T& operator[](int i) const { return e[i]; }
};

// mulAdd returns sum + a·b in four fused operations.
template <class T> T mulAdd(T sum, T a, T b) {
    return {fma(-a.im, b.im, fma(a.re, b.re, sum.re)), fma(a.im, b.re, fma(a.re, b.im, sum.im))};
}

// entries returns the matrix of f(i, j).
template <class F> auto entries(F f) {
    Mat<decltype(f(0, 0))> c;
    SU3_EACH(i, 3) SU3_EACH(j, 3) c[i][j] = f(i, j);
    return c;
}

template <class T> Mat<T> zero() { return entries([](int, int) { return T(0); }); }
template <class T> Mat<T> identity() { return entries([](int i, int j) { return T(i == j); }); }
template <class D, class T> Mat<D> convert(const Mat<T>& a) { return entries([&](int i, int j) { return D(a[i][j]); }); }
template <class T> Mat<T> adj(const Mat<T>& a) { return entries([&](int i, int j) { return conj(a[j][i]); }); }

template <class T> Mat<T> operator+(const Mat<T>& a, const Mat<T>& b) { return entries([&](int i, int j) { return a[i][j] + b[i][j]; }); }
template <class T> Mat<T> operator-(const Mat<T>& a, const Mat<T>& b) { return entries([&](int i, int j) { return a[i][j] - b[i][j]; }); }
template <class T> Mat<T> operator*(T s, const Mat<T>& a) { return entries([&](int i, int j) { return s * a[i][j]; }); }
template <class T> Mat<T> operator*(Real<T> s, const Mat<T>& a) { return entries([&](int i, int j) { return s * a[i][j]; }); }

template <class T> Mat<T> mul(const Mat<T>& a, const Mat<T>& b) {
    return entries([&](int i, int j) { return mulAdd(mulAdd(a[i][0] * b[0][j], a[i][1], b[1][j]), a[i][2], b[2][j]); });
}
template <class T> Mat<T> operator*(const Mat<T>& a, const Mat<T>& b) { return mul(a, b); }
template <class T> Mat<T> mulAdj(const Mat<T>& a, const Mat<T>& b) { return a * adj(b); }
template <class T> Mat<T> adjMul(const Mat<T>& a, const Mat<T>& b) { return adj(a) * b; }

// realMul multiplies by a Mat<float> or a Mat<double>.
template <class R, class T> Mat<T> realMul(const Mat<R>& r, const Mat<T>& b) {
    return entries([&](int i, int j) { return Real<T>(r[i][0]) * b[0][j] + Real<T>(r[i][1]) * b[1][j] + Real<T>(r[i][2]) * b[2][j]; });
}

template <class T> Vec<T> mulVec(const Mat<T>& a, const Vec<T>& v) {
    Vec<T> c;
    SU3_EACH(i, 3) c[i] = mulAdd(mulAdd(a[i][0] * v[0], a[i][1], v[1]), a[i][2], v[2]);
    return c;
}
template <class T> Vec<T> operator*(const Mat<T>& a, const Vec<T>& v) { return mulVec(a, v); }

template <class T> Mat2<T> mul2(const Mat2<T>& a, const Mat2<T>& b) {
    Mat2<T> c;
    SU3_EACH(i, 2) SU3_EACH(j, 2) c[i][j] = mulAdd(a[i][0] * b[0][j], a[i][1], b[1][j]);
    return c;
}
template <class T> Mat2<T> operator*(const Mat2<T>& a, const Mat2<T>& b) { return mul2(a, b); }

// outer returns a·b†.
template <class T> Mat<T> outer(const Vec<T>& a, const Vec<T>& b) { return entries([&](int i, int j) { return a[i] * conj(b[j]); }); }
template <class T> Vec<T> col(const Mat<T>& a, int j) { return {{a[0][j], a[1][j], a[2][j]}}; }
template <class T> T trace(const Mat<T>& a) { return a[0][0] + a[1][1] + a[2][2]; }

// cofactor returns entry j of the cross product of the first two rows.
template <class T> T cofactor(const Mat<T>& a, int j) {
    int p = (j + 1) % 3, q = (j + 2) % 3;
    return mulAdd(a[0][p] * a[1][q], -a[0][q], a[1][p]);
}

template <class T> T det(const Mat<T>& a) {
    auto w = convert<complex128>(a);
    return T(mulAdd(mulAdd(cofactor(w, 0) * w[2][0], cofactor(w, 1), w[2][1]), cofactor(w, 2), w[2][2]));
}

// toReals writes 18 reals: row by row, each real part before its imaginary part.
template <class R, class T> void toReals(R* r, const Mat<T>& a) {
    SU3_EACH(k, 9) r[2 * k] = a[k / 3][k % 3].re, r[2 * k + 1] = a[k / 3][k % 3].im;
}
template <class T, class R> Mat<T> fromReals(const R* r) {
    return entries([&](int i, int j) { return T(r[6 * i + 2 * j], r[6 * i + 2 * j + 1]); });
}

template <class T> void print(const Mat<T>& a) {
    for (auto& row : a.e)
        printf("[%.6g%+.6gi  %.6g%+.6gi  %.6g%+.6gi]\n", row[0].re, row[0].im, row[1].re, row[1].im, row[2].re, row[2].im);
}

// gellMann returns λ_k for k from 1 to 8.
template <class T> Mat<T> gellMann(int k) {
    const Real<T> s = 0.57735026918962576451;  // 1/√3
    T a(k == 1, -(k == 2)), b(k == 4, -(k == 5)), c(k == 6, -(k == 7));
    T three(k == 3), eight(k == 8 ? s : 0);
    return {{{eight + three, a, b}, {conj(a), eight - three, c}, {conj(b), conj(c), -(eight + eight)}}};
}

template <class T> Mat<T> tracelessAntiHermitian(const Mat<T>& a) {
    Real<T> mean = trace(a).im * Real<T>(1.0 / 3), half = 0.5;
    return entries([&](int i, int j) { return i == j ? T(0, a[i][i].im - mean) : half * (a[i][j] - conj(a[j][i])); });
}

// complete returns the matrix of SU(3) that has the first two rows of a.
template <class T> Mat<T> complete(Mat<T> a) {
    SU3_EACH(j, 3) a[2][j] = conj(cofactor(a, j));
    return a;
}

// reunitarize makes the first two rows orthonormal and completes them. It
// removes rounding errors from a matrix of SU(3).
template <class T> Mat<T> reunitarize(const Mat<T>& m) {
    auto a = convert<complex128>(m);
    auto normalize = [](complex128* v) {
        double s = rsqrt(abs2(v[0]) + abs2(v[1]) + abs2(v[2]));
        SU3_EACH(j, 3) v[j] *= s;
    };
    normalize(a[0]);
    complex128 overlap = mulAdj(a, a)[1][0];
    SU3_EACH(j, 3) a[1][j] = mulAdd(a[1][j], -overlap, a[0][j]);
    normalize(a[1]);
    return convert<T>(complete(a));
}

// haar returns a Haar-random matrix, given a function that draws standard normals.
template <class T, class F> Mat<T> haar(F normal) {
    Mat<complex128> a = zero<complex128>();
    for (int k = 0; k < 6; k++) a[k / 3][k % 3] = {double(normal()), double(normal())};
    return convert<T>(reunitarize(a));
}

// defect is the distance from SU(3): the Frobenius norm of a†a - 1 plus |det a - 1|.
template <class T> double defect(const Mat<T>& a) {
    auto w = convert<complex128>(a), gram = adjMul(w, w) - identity<complex128>();
    double sum = 0;
    SU3_EACH(i, 3) SU3_EACH(j, 3) sum += abs2(gram[i][j]);
    return sqrt(sum) + sqrt(abs2(det(w) - complex128(1)));
}

}  // namespace su3

#include "mat3/functions.cuh"
