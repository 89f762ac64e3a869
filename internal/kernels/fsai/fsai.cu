// The small systems of fsai.go, each of which some lanes solve together.
#include "reduce.cuh"
#include "spmv/csr.cuh"

template <class T> double size(T v) { return fabs(double(real(v))) + fabs(double(imag(v))); }

// solveRows takes Lanes threads for each row of g, which are more than its
// entries. Each holds a row of the small system m = L·U in registers, and
// elimination leaves the row of L⁻¹ in the place of what it has cleared.
template <class T, int Lanes>
__global__ void solveRows(const int64* gPtr, const int* gCol, T* gVal, T* scale,
                          int64 rows, const int64* rowPtr, const int* col, const T* val, double tiny) {
    const int64 i = threadIndex() / Lanes, first = i < rows ? gPtr[i] : 0;
    const int r = threadIdx.x % Lanes, team = threadIdx.x - r, last = i < rows ? gPtr[i + 1] - first : -1;
    const int most = warpReduce(last, [](int p, int q) { return max(p, q); });
    const int own = r < last ? gCol[first + r] : i;
    int64 from = r <= last ? rowPtr[own] : 0, end = r <= last ? rowPtr[own + 1] : 0;
    T m[Lanes], diagonal = T(0);
#pragma unroll
    for (int c = 0; c < Lanes; c++) {
        int j = shuffle(own, team + c);
        int64 at = c <= last ? findEntry(col, from, end, j) : -1;
        m[c] = at < 0 ? T(0) : val[at];
        if (at >= 0) from = at + 1;
        if (c == r) diagonal = m[c];
    }
    T pivot = T(0);
#pragma unroll
    for (int k = 0; k < Lanes; k++) {
        if (k > most) break;
        if (k == r) pivot = m[k], m[k] = T(1);
        T factor = m[k] / shuffle(pivot, team + k);
        if (r > k) m[k] = T(0);
#pragma unroll
        for (int c = 0; c < Lanes; c++)
            if (T above = shuffle(m[c], team + k); r > k) m[c] -= factor * above;
    }
    bool singular = warpReduce<Lanes>(int(r <= last && !(size(pivot) > tiny * size(diagonal))));
    if (r != last) return;
    scale[i] = T(1) / (singular ? diagonal : pivot);
#pragma unroll
    for (int c = 0; c < Lanes; c++)
        if (c < last) gVal[first + c] = singular ? T(0) : m[c];
}
