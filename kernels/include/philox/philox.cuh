// Philox4x32-10 and its distributions, with the same bits as package philox.
#pragma once
#include "scalar.cuh"

namespace philox {

// A Block is the four words that one counter gives.
struct Block {
    uint32 words[4];
    uint32 operator[](int i) const { return words[i]; }
};

// A Stream is a sequence of blocks, any of which can be computed at once.
struct Stream {
    uint64 key, lane, start;

    Block block(uint64 i) const {
        i += start;
        uint32 c0 = i, c1 = i >> 32, c2 = lane, c3 = lane >> 32, k0 = key, k1 = key >> 32;
#pragma unroll
        for (int round = 0; round < 10; round++) {
            // Written as halves, a product becomes one instruction and not two.
            uint32 p = c0, q = c2;
            c0 = __umulhi(0xCD9E8D57u, q) ^ c1 ^ k0, c1 = 0xCD9E8D57u * q;
            c2 = __umulhi(0xD2511F53u, p) ^ c3 ^ k1, c3 = 0xD2511F53u * p;
            k0 += 0x9E3779B9u, k1 += 0xBB67AE85u;
        }
        return {{c0, c1, c2, c3}};
    }
};

namespace detail {

// Operations that the compiler neither fuses nor approximates.
inline float mul(float a, float b) { return __fmul_rn(a, b); }
inline float add(float a, float b) { return __fadd_rn(a, b); }
inline float quotient(float a, float b) { return __fdiv_rn(a, b); }
inline float root(float a) { return __fsqrt_rn(a); }
inline double mul(double a, double b) { return __dmul_rn(a, b); }
inline double add(double a, double b) { return __dadd_rn(a, b); }
inline double quotient(double a, double b) { return __ddiv_rn(a, b); }
inline double root(double a) { return __dsqrt_rn(a); }

constexpr double pi = 3.14159265358979323846, ln2 = 0.693147180559945309417;
constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

// The Taylor coefficients, in powers of x², of 2·atanh(x)/x, sin(x)/x and cos(x).
struct Log {
    static constexpr int inSingle = 5, inDouble = 10;
    static constexpr double term(int k) { return 2.0 / (2 * k + 1); }
};
template <int Odd> struct Circle {
    static constexpr int inSingle = 5, inDouble = 9;
    static constexpr double term(int k) { return (k % 2 ? -1 : 1) / factorial(2 * k + Odd); }
};

template <class Series, int K = 0, class R> R polynomial(R x) {
    constexpr R term = Series::term(K);
    if constexpr (K + 1 == (sizeof(R) == 4 ? Series::inSingle : Series::inDouble)) return term;
    else return add(mul(polynomial<Series, K + 1>(x), x), term);
}

inline uint64 join(uint32 low, uint32 high) { return uint64(high) << 32 | low; }
inline double oneToTwo(uint32 a, uint32 b) { return __longlong_as_double(1023ll << 52 | join(a, b) >> 12); }

template <class R> R minusLog(R m, R halvings) {
    R s = quotient(add(m, R(-1)), add(m, R(1)));
    return add(mul(halvings, R(ln2)), -mul(s, polynomial<Log>(mul(s, s))));
}

template <class Pair, class R> Pair boxMuller(R exponential, R angle, uint32 turn) {
    R r = root(add(exponential, exponential)), square = mul(angle, angle);
    R x = mul(r, polynomial<Circle<0>>(square)), y = mul(r, mul(angle, polynomial<Circle<1>>(square)));
    if (turn & 1) x = -x;
    return turn & 2 ? Pair{y, x} : Pair{x, y};
}

}  // namespace detail

// unit returns a number in [0, 1), with 24 or 53 random bits.
inline float unit(uint32 w) { return detail::mul(float(w >> 8), 0x1p-24f); }
inline double unit(uint32 a, uint32 b) { return detail::mul(double(detail::join(a, b) >> 11), 0x1p-53); }

// exponential returns an exponential number of mean 1.
inline float exponential(uint32 w) {
    constexpr int root = 0x3F3504F3;
    int shifted = __float_as_int(float(int(w >> 1 | 1))) - root;
    return detail::minusLog(__int_as_float((shifted & 0x7FFFFF) + root), float(31 - (shifted >> 23)));
}
inline double exponential(uint32 a, uint32 b) {
    constexpr int64 root = 0x3FE6A09E667F3BCD;
    int64 shifted = __double_as_longlong(detail::add(detail::oneToTwo(a, b), 0x1p-53 - 1)) - root;
    return detail::minusLog(__longlong_as_double((shifted & ((1ll << 52) - 1)) + root), double(-int(shifted >> 52)));
}

// normal returns two independent standard normal numbers.
inline float2 normal(uint32 a, uint32 b) {
    using namespace detail;
    return boxMuller<float2>(exponential(a), mul(float(int(b) >> 1 | 1), float(pi / 4 * 0x1p-30)), b);
}
inline double2 normal(Block w) {
    using namespace detail;
    return boxMuller<double2>(exponential(w[0], w[1]), mul(add(oneToTwo(w[2], w[3]), -1.5), pi / 2), w[2]);
}

// below returns an integer in [0, n).
inline uint64 below(Block w, uint64 n) {
    uint64 high = detail::join(w[2], w[3]), spill = __umul64hi(detail::join(w[0], w[1]), n);
    return __umul64hi(high, n) + (high * n + spill < spill);
}

}  // namespace philox
