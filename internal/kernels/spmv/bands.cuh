// A square matrix stored by diagonals; see bands.go.
#pragma once
#include "stream.cuh"

template <class T, int Count, bool Mirrored> struct Bands {
    const T* val;
    int64 stride;
    uint32 rows;
    int offsets[32];

    // product returns a row of the product with the vector whose entries x
    // gives. For a row past the end it returns any value.
    template <class X> T product(int64 row, X x, const T*) const {
        uint32 i = min(row, int64(rows - 1));
        T sum = 0;
#pragma unroll
        for (int t = 0; t < terms; t++) {
            uint32 j;
            T a = term(t, i, j);
            sum += a * x(j);
        }
        if (sum == sum) return sum;
        // The NaN may come from a gap in a band meeting an infinity in x.
        sum = 0;
#pragma unroll 1
        for (int t = 0; t < terms; t++) {
            uint32 j;
            T a = term(t, i, j);
            if (a != T(0)) sum += a * x(j);
        }
        return sum;
    }

  private:
    static constexpr int terms = Mirrored ? 2 * Count - 1 : Count;

    // term returns the entry of row i on the t-th diagonal from the left, and
    // its column. Outside the matrix that is a zero in column i.
    T term(int t, uint32 i, uint32& j) const {
        int k = Mirrored ? abs(t - (Count - 1)) : t;
        bool mirror = Mirrored && t < Count - 1;
        j = mirror ? i - offsets[k] : i + offsets[k];
        bool inside = j < rows;
        j = inside ? j : i;
        const T* at = val + k * stride + (mirror ? j : i);
        T a = Mirrored ? *at : loadOnce(at);  // a mirrored band is read twice
        return !mirror ? a : inside ? conj(a) : T(0);
    }
};
