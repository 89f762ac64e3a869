// The inverse, projection and exponential of su3.cuh. Their Go twins, in
// inverse.go and group.go, describe the methods.
#pragma once
#include "mat3/su3.cuh"

namespace su3 {
namespace detail {

typedef Mat<complex128> Wide;

inline double abs1(complex128 z) { return fabs(z.re) + fabs(z.im); }

inline double sum1(const Wide& a) {
    double sum = 0;
    SU3_EACH(i, 3) SU3_EACH(j, 3) sum += abs1(a[i][j]);
    return sum;
}

// magnitude is the high word of the larger part of z, without the sign.
inline int magnitude(complex128 z) { return max(__double2hiint(z.re) & 0x7fffffff, __double2hiint(z.im) & 0x7fffffff); }

// toUnit returns the power of two that takes the largest part of x, y and z to [1, 2).
inline double toUnit(complex128 x, complex128 y, complex128 z) {
    int exponent = max(magnitude(x), max(magnitude(y), magnitude(z))) >> 20;
    return __hiloint2double((2046 - min(max(exponent, 1), 2045)) << 20, 0);
}

inline void swapIf(bool swap, complex128& a, complex128& b) {
    complex128 x = a, y = b;
    a = swap ? y : x;
    b = swap ? x : y;
}

// eliminate inverts a in place. Rows are exchanged by selection, so that a stays in registers.
inline void eliminate(Wide& a) {
    bool swapped[3][3];
    SU3_EACH(k, 3) {
        SU3_EACH(i, 3) if (i > k) {
            swapped[k][i] = abs1(a[i][k]) > abs1(a[k][k]);
            SU3_EACH(j, 3) swapIf(swapped[k][i], a[k][j], a[i][j]);
        }
        complex128 reciprocal = (1 / abs2(a[k][k])) * conj(a[k][k]);
        SU3_EACH(j, 3) a[k][j] = j == k ? reciprocal : a[k][j] * reciprocal;
        SU3_EACH(i, 3) if (i != k) {
            complex128 f = -a[i][k];
            SU3_EACH(j, 3) a[i][j] = j == k ? f * reciprocal : mulAdd(a[i][j], f, a[k][j]);
        }
    }
    SU3_EACH(i, 3) {
        swapIf(swapped[1][2], a[i][1], a[i][2]);
        swapIf(swapped[0][2], a[i][0], a[i][2]);
        swapIf(swapped[0][1], a[i][0], a[i][1]);
    }
}

// invertWide replaces a, whose entries have the accuracy of T, by its inverse.
// It returns false if a is singular, or the inverse has a part of high word ceiling or more.
template <class T> bool invertWide(Wide& a, int ceiling = 0x7ff00000) {
    double rows[3], cols[3];
    SU3_EACH(i, 3) {
        rows[i] = toUnit(a[i][0], a[i][1], a[i][2]);
        SU3_EACH(j, 3) a[i][j] *= rows[i];
    }
    SU3_EACH(j, 3) {
        cols[j] = toUnit(a[0][j], a[1][j], a[2][j]);
        SU3_EACH(i, 3) a[i][j] *= cols[j];
    }
    eliminate(a);
    bool regular = sum1(a) < (sizeof(T) == 16 ? 0x1p50 : 0x1p22);
    int largest = 0;
    SU3_EACH(i, 3) SU3_EACH(j, 3) {
        a[i][j] = rows[j] * (cols[i] * a[i][j]);
        largest = max(largest, magnitude(a[i][j]));
    }
    return regular && largest < ceiling;
}

constexpr double inverseFactorial(int k) {
    double factorial = 1;
    for (; k > 1; k--) factorial *= k;
    return 1 / factorial;
}

// taylor takes Horner's rule from term K down, modulo x³ = p·x + det.
// In the algebra, p is real and det is imaginary.
template <int K, bool Algebra> void taylor(complex128 (&c)[3], complex128 p, complex128 det) {
    constexpr double term = inverseFactorial(K);
    complex128 top = c[2];
    c[2] = c[1];
    c[1] = Algebra ? c[0] + p.re * top : mulAdd(c[0], top, p);
    c[0] = Algebra ? complex128(term - det.im * top.im, det.im * top.re) : mulAdd(complex128(term), top, det);
    if constexpr (K > 0) taylor<K - 1, Algebra>(c, p, det);
}

// exponential is exp; with Algebra, it takes x to be traceless and anti-Hermitian.
template <bool Algebra> Wide exponential(Wide x) {
    complex128 mean = Algebra ? complex128(0) : (1.0 / 3) * trace(x);
    if (!Algebra) SU3_EACH(i, 3) x[i][i] -= mean;
    int exponent = __double2hiint(sum1(x)) >> 20 & 0x7ff;
    int halvings = exponent < 0x7ff ? max(exponent - 1023, 0) : 0;
    if (halvings > 0) {
        double shrink = ldexp(1.0, -halvings);
        x = shrink * x;
        mean *= shrink;
    }
    Wide square = x * x;
    if (Algebra) square = entries([&](int i, int j) { return i < j ? square[i][j] : i > j ? conj(square[j][i]) : complex128(square[i][i].re); });
    complex128 c[3] = {0, 0, 0};
    taylor<18, Algebra>(c, 0.5 * trace(square), det(x));
    if (!Algebra) {
        complex128 factor = ::exp(mean.re) * complex128(cos(mean.im), sin(mean.im));
        SU3_EACH(k, 3) c[k] *= factor;
    }
    Wide e = entries([&](int i, int j) { return mulAdd(mulAdd(i == j ? c[0] : complex128(0), c[1], x[i][j]), c[2], square[i][j]); });
#pragma unroll 1
    for (; halvings > 0; halvings--) e = e * e;
    return e;
}

}  // namespace detail

// invert replaces a by its inverse. If a is singular to working precision, or
// its inverse does not fit T, it leaves a as it is and returns false.
template <class T> bool invert(Mat<T>& a) {
    auto w = convert<complex128>(a);
    bool ok = detail::invertWide<T>(w, sizeof(T) == 16 ? 0x7ff00000 : 0x47efffff);
    if (ok) a = convert<T>(w);
    return ok;
}

// project replaces a by the unitary factor of its polar decomposition, divided
// by the cube root of its determinant. A singular a stays, and gives false.
template <class T> bool project(Mat<T>& a) {
    using namespace detail;
    auto x = convert<complex128>(a);
    double size = sum1(x), change = 1;
    x = (size > 0x1p960 ? 0x1p-64 : size < 0x1p-960 ? 0x1p64 : 1.0) * x;
#pragma unroll 1
    for (int step = 0; change > 1e-8 && step < 30; step++) {
        auto y = x;
        if (!invertWide<T>(y) && step == 0) return false;
        double balance = sqrt(sum1(y)) * rsqrt(sum1(x));
        auto p = (0.5 * balance) * x, q = (0.5 / balance) * adj(y);
        x = p + q;
        change = sum1(p - q);
    }
    if (isnan(change)) return false;
    complex128 d = det(x), root;
    sincospi(atan2(d.im, d.re) * (-1 / (3 * 3.14159265358979323846)), &root.im, &root.re);
    a = convert<T>(root * x);
    return true;
}

// exp returns the exponential of any matrix.
template <class T> Mat<T> exp(const Mat<T>& a) { return convert<T>(detail::exponential<false>(convert<complex128>(a))); }

// expAlgebra is a faster exp for a traceless anti-Hermitian matrix.
template <class T> Mat<T> expAlgebra(const Mat<T>& a) { return convert<T>(detail::exponential<true>(convert<complex128>(a))); }

}  // namespace su3
