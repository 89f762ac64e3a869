// The twin of residual.go.
#include "scalar.cuh"
#include "spmv/csr.cuh"

struct LongSum {
    double high, low = 0, doubt = 0;

    void add(double a, double b) {
        double product = __dmul_rn(a, b), sum = __dadd_rn(high, product), taken = sum - high;
        double lost = (high - (sum - taken)) + (product - taken) + fma(a, b, -product);
        doubt += fabs(low) + fabs(lost), low += lost, high = sum;
    }

    double value() const {
        double sum = high + low, bound = 0x1p-52 * doubt;
        return fabs(sum) < bound ? copysign(bound, sum) : sum;
    }
};

template <class T> __global__ void residual(CSR<T> a, T* r, const T* b, const T* x) {
    int64 i = threadIndex();
    if (i >= a.rows) return;
    LongSum re{real(b[i])}, im{imag(b[i])};
#pragma unroll 4
    for (int64 k = a.ptr[i], end = a.ptr[i + 1]; k < end; k++) {
        T p = a.val[k], u = x[a.col[k]];
        re.add(-real(p), real(u));
        if constexpr (isComplex<T>) re.add(p.im, u.im), im.add(-p.re, u.im), im.add(-p.im, u.re);
    }
    if constexpr (isComplex<T>) r[i] = T(re.value(), im.value());
    else r[i] = re.value();
}
