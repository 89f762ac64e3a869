// Go's arithmetic, for the CUDA C++ that is generated from Go.
#pragma once

namespace go {

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

template <class T> struct alignas(2 * sizeof(T)) Pair { T re, im; };
template <class T> __forceinline__ Pair<T> whole(Pair<T> p) { return p; }

template <class T> __forceinline__ T *global(T *p) {
    __builtin_assume(__isGlobal(p));
    return p;
}

__forceinline__ u64 bits_u64(f64 x) { return __double_as_longlong(x); }
__forceinline__ f64 bits_f64(u64 x) { return __longlong_as_double(x); }
__forceinline__ u32 bits_u32(f32 x) { return __float_as_uint(x); }
__forceinline__ f32 bits_f32(u32 x) { return __uint_as_float(x); }

// times is a product that the compiler never fuses with a sum.
__forceinline__ f64 times(f64 a, f64 b) { return __dmul_rn(a, b); }
__forceinline__ f32 times(f32 a, f32 b) { return __fmul_rn(a, b); }

// Written as halves, such a product becomes one instruction and not two.
__forceinline__ u64 wideProduct(u32 a, u32 b) { return u64(__umulhi(a, b)) << 32 | a * b; }

template <class T> __forceinline__ i64 truncated(T x) { return fabs(x) < T(0x1p63) ? i64(x) : i64(1ULL << 63); }

template <class T> __forceinline__ T plus(T a, T b) { return a + b; }
__forceinline__ i64 plus(i64 a, i64 b) { return u64(a) + u64(b); }
template <class T> __forceinline__ T least(T a, T b) { return a < b ? a : b; }
template <class T> __forceinline__ T most(T a, T b) { return a > b ? a : b; }
// If neither is less, the bits of both together are NaN or the negative zero, as Go wants.
__forceinline__ f64 least(f64 a, f64 b) { return a < b ? a : b < a ? b : bits_f64(bits_u64(a) | bits_u64(b)); }
__forceinline__ f32 least(f32 a, f32 b) { return a < b ? a : b < a ? b : bits_f32(bits_u32(a) | bits_u32(b)); }
__forceinline__ f64 most(f64 a, f64 b) { return -least(-a, -b); }
__forceinline__ f32 most(f32 a, f32 b) { return -least(-a, -b); }

// Integer division. A divisor of 0 has been reported, or its result is not used.
template <class T> __forceinline__ T quotient(T a, T b) { return b == 0 ? 0 : T(-1) < T(1) && b == T(-1) ? T(0 - u64(a)) : a / b; }
template <class T> __forceinline__ T remainder_of(T a, T b) {
    if (b > 0 && a > T(0) && u64(a) / 2 < u64(b)) return a < b ? a : a - b;  // as in (i + 1) % n
    return T(u64(a) - u64(b) * u64(quotient(a, b)));
}
template <class T> __device__ __noinline__ T wrapFar(T a, T n) {
    const T r = remainder_of(a, n);
    return r < 0 ? r + n : r;
}
template <class T> __forceinline__ T wrapOnce(T a, T n) { return a < 0 ? a + n : a >= n ? a - n : a; }
template <class T> __forceinline__ bool isNear(T a, T n) { return u64(wrapOnce(a, n)) < u64(n); }
template <class T> __forceinline__ T wrap(T a, T n) { return isNear(a, n) ? wrapOnce(a, n) : wrapFar(a, n); }

// field is the number at an offset within a Go value.
template <class T, class V> __forceinline__ T &field(V &value, int offset) { return *(T *)((char *)&value + offset); }

}  // namespace go
