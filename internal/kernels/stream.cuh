// Loads and stores of data that will not be needed again soon, which the
// caches then give up first.
#pragma once
#include "scalar.cuh"

template <class T> T loadOnce(const T* p) { return __ldcs(p); }
inline complex64 loadOnce(const complex64* p) {
    float2 v = __ldcs((const float2*)p);
    return {v.x, v.y};
}
inline complex128 loadOnce(const complex128* p) {
    double2 v = __ldcs((const double2*)p);
    return {v.x, v.y};
}

template <class T> void storeOnce(T* p, T v) { __stcs(p, v); }
inline void storeOnce(complex64* p, complex64 v) { __stcs((float2*)p, make_float2(v.re, v.im)); }
inline void storeOnce(complex128* p, complex128 v) { __stcs((double2*)p, make_double2(v.re, v.im)); }
