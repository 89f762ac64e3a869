// Complex 3×3 matrices for kernels. T is complex64 or complex128, and the types
// have the layout of Go's su3.Mat, su3.Vec and su3.Mat2, so a batch is a plain
// array of them. Sums and products are computed in T; det, invert, project, exp
// and defect in double precision. The formulas are those of Go, in su3_gen.cuh.
#pragma once
#include "mat3/su3_gen.cuh"
#include "scalar.cuh"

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

// entries returns the matrix of f(i, j).
template <class F> auto entries(F f) -> Mat<decltype(f(0, 0))> {
    return {{{f(0, 0), f(0, 1), f(0, 2)}, {f(1, 0), f(1, 1), f(1, 2)}, {f(2, 0), f(2, 1), f(2, 2)}}};
}
#define SU3_ENTRIES(entry) entries([&](int i, int j) { return entry; })
#define SU3_WIDE(f, ...) convert<T>(go::f<Mat<complex128>>(__VA_ARGS__))

template <class D, class T> Mat<D> convert(const Mat<T>& a) { return SU3_ENTRIES(D(a[i][j])); }
template <class T> Mat<complex128> wide(const Mat<T>& a) { return convert<complex128>(a); }
template <class T> Mat<T> zero() { return SU3_ENTRIES(T(0)); }
template <class T> Mat<T> identity() { return SU3_ENTRIES(T(i == j)); }
template <class T> Mat<T> adj(const Mat<T>& a) { return SU3_ENTRIES(conj(a[j][i])); }
template <class T> Mat<T> operator+(const Mat<T>& a, const Mat<T>& b) { return SU3_ENTRIES(a[i][j] + b[i][j]); }
template <class T> Mat<T> operator-(const Mat<T>& a, const Mat<T>& b) { return SU3_ENTRIES(a[i][j] - b[i][j]); }
template <class T> Mat<T> operator*(T s, const Mat<T>& a) { return SU3_ENTRIES(s * a[i][j]); }
template <class T> Mat<T> operator*(Real<T> s, const Mat<T>& a) { return SU3_ENTRIES(s * a[i][j]); }
template <class T> Vec<T> col(const Mat<T>& a, int j) { return {{a[0][j], a[1][j], a[2][j]}}; }
template <class T> T trace(const Mat<T>& a) { return a[0][0] + a[1][1] + a[2][2]; }

template <class T> Mat<T> operator*(const Mat<T>& a, const Mat<T>& b) { return go::mul<Mat<T>>(a, b); }
template <class T> Vec<T> operator*(const Mat<T>& a, const Vec<T>& v) { return go::mulVec<Vec<T>>(a, v); }
template <class T> Mat2<T> operator*(const Mat2<T>& a, const Mat2<T>& b) { return go::mul2<Mat2<T>>(a, b); }
template <class T> Mat<T> mulAdj(const Mat<T>& a, const Mat<T>& b) { return a * adj(b); }
template <class T> Mat<T> adjMul(const Mat<T>& a, const Mat<T>& b) { return adj(a) * b; }
template <class T> Mat<T> outer(const Vec<T>& a, const Vec<T>& b) { return go::outer<Mat<T>>(a, b); }  // a·b†
template <class R, class T> Mat<T> realMul(const Mat<R>& r, const Mat<T>& b) {
    return SU3_WIDE(realMul, convert<double>(r), wide(b));
}

template <class T> T det(const Mat<T>& a) { return T(go::det<complex128>(wide(a))); }
template <class T> double defect(const Mat<T>& a) { return go::defect<double>(wide(a)); }
template <class T> Mat<T> gellMann(int k) { return SU3_WIDE(gellMann, int64(k)); }  // k is in 1..8
template <class T> Mat<T> tracelessAntiHermitian(const Mat<T>& a) { return SU3_WIDE(tracelessAntiHermitian, wide(a)); }
template <class T> Mat<T> exp(const Mat<T>& a) { return SU3_WIDE(matrixExp, wide(a)); }
// expAlgebra is a faster exp for a traceless anti-Hermitian matrix.
template <class T> Mat<T> expAlgebra(const Mat<T>& a) { return SU3_WIDE(algebraExp, wide(a)); }

// haar returns a Haar-random matrix, given a function that draws standard normals.
template <class T, class F> Mat<T> haar(F normal) {
    return SU3_WIDE(reunitarize, SU3_ENTRIES((i < 2 ? complex128{double(normal()), double(normal())} : complex128(0))));
}

// invert and project work in place. They leave a singular matrix as it is, and return false.
template <class T> struct Attempt {
    Mat<T> matrix;
    T ok;
    bool into(Mat<T>& a) const { return a = matrix, ok.re != 0; }
};
template <class T> bool invert(Mat<T>& a) { return go::invert<Attempt<T>>(a).into(a); }
template <class T> bool project(Mat<T>& a) { return go::project<Attempt<T>>(a).into(a); }

// The 18 reals go row by row, each real part before its imaginary part.
template <class T, class R> Mat<T> fromReals(const R* r) {
    return SU3_ENTRIES(T(r[6 * i + 2 * j], r[6 * i + 2 * j + 1]));
}
template <class R, class T> void toReals(R* r, const Mat<T>& a) {
    for (int k = 0; k < 9; k++) r[2 * k] = a[k / 3][k % 3].re, r[2 * k + 1] = a[k / 3][k % 3].im;
}

template <class T> void print(const Mat<T>& a) {
    for (auto& row : a.e)
        printf("[%.6g%+.6gi  %.6g%+.6gi  %.6g%+.6gi]\n",
               row[0].re, row[0].im, row[1].re, row[1].im, row[2].re, row[2].im);
}

}  // namespace su3
