// The four scalar types, with one set of functions for real and complex ones.
#pragma once

typedef long long int64;  // Go's int and int64
typedef unsigned long long uint64;
typedef unsigned int uint32;

// Complex has the layout of Go's complex numbers. Like a double, it is
// uninitialised unless given a value.
template <class R> struct alignas(2 * sizeof(R)) Complex {
    R re, im;

    Complex() = default;
    constexpr Complex(R re, R im = 0) : re(re), im(im) {}
    template <class S> constexpr explicit Complex(Complex<S> z) : re(z.re), im(z.im) {}

    friend Complex operator-(Complex a) { return {-a.re, -a.im}; }
    friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    friend Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
    friend Complex operator*(R a, Complex b) { return {a * b.re, a * b.im}; }
    friend Complex operator*(Complex a, R b) { return b * a; }
    friend Complex operator/(Complex a, R b) { return {a.re / b, a.im / b}; }
    // The divisor is scaled first, so that its square cannot overflow or vanish.
    friend Complex operator/(Complex a, Complex b) {
        R scale = fmax(fabs(b.re), fabs(b.im));
        b = b / scale;
        return a / scale * Complex(b.re, -b.im) / (b.re * b.re + b.im * b.im);
    }
    friend bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    friend bool operator!=(Complex a, Complex b) { return !(a == b); }

    template <class B> Complex& operator+=(B b) { return *this = *this + b; }
    template <class B> Complex& operator-=(B b) { return *this = *this - b; }
    template <class B> Complex& operator*=(B b) { return *this = *this * b; }
    template <class B> Complex& operator/=(B b) { return *this = *this / b; }
};

typedef Complex<float> complex64;
typedef Complex<double> complex128;

template <class T> struct ScalarTraits {
    typedef T Real;
    typedef double Wide;
    static constexpr bool isComplex = false;
};
template <class R> struct ScalarTraits<Complex<R>> {
    typedef R Real;
    typedef complex128 Wide;
    static constexpr bool isComplex = true;
};

template <class T> using Real = typename ScalarTraits<T>::Real;  // the type of a real part
template <class T> using Wide = typename ScalarTraits<T>::Wide;  // T in double precision
template <class T> constexpr bool isComplex = ScalarTraits<T>::isComplex;

template <class R> R real(R x) { return x; }
template <class R> R imag(R) { return 0; }
template <class R> R conj(R x) { return x; }
template <class R> R abs2(R x) { return x * x; }

template <class R> R real(Complex<R> z) { return z.re; }
template <class R> R imag(Complex<R> z) { return z.im; }
template <class R> Complex<R> conj(Complex<R> z) { return {z.re, -z.im}; }
template <class R> R abs2(Complex<R> z) { return z.re * z.re + z.im * z.im; }
template <class R> R abs(Complex<R> z) { return hypot(z.re, z.im); }

// threadIndex is this thread's number in a one-dimensional grid of threadCount.
inline int64 threadIndex() { return int64(blockIdx.x) * blockDim.x + threadIdx.x; }
inline int64 threadCount() { return int64(gridDim.x) * blockDim.x; }
