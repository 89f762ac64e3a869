// The survey of survey.go, whose threads gather their findings by atomics.
#include "spmv/csr.cuh"

constexpr int maxOffsets = 32, noOffset = -2147483647 - 1;

struct Findings {
    uint64 notFinite, asymmetric, zeroDiagonal;
    int inexact, tooMany;
    int offsets[maxOffsets];
};

// Findings only ever change one way, so a stale read costs an atomic at worst.
inline void addOffset(Findings* f, int offset) {
    for (int& slot : f->offsets) {
        int known = slot == noOffset ? atomicCAS(&slot, noOffset, offset) : slot;
        if (known == offset || known == noOffset) return;
    }
    f->tooMany = 1;
}

inline void lower(uint64& first, uint64 place) {
    if (place < first) atomicMin(&first, place);
}

// survey takes a thread for each entry, so that long rows cost no more than short ones,
// and one for each place on the diagonal.
template <class T> __global__ void survey(CSR<T> a, double tolerance, bool onlyIfBanded, Findings* f) {
    int64 k = threadIndex();
    if (onlyIfBanded && f->tooMany) return;
    if (k < min(a.rows, a.cols) && !isFinite(T(1) / a.at(k, k))) lower(f->zeroDiagonal, k << 32 | k);
    if (k >= a.ptr[a.rows]) return;
    int i = a.rowOf(k), j = a.col[k];
    T v = a.val[k];
    uint64 place = uint64(i) << 32 | j;
    if (!isFinite(v)) lower(f->notFinite, place);
    if (!f->tooMany) addOffset(f, j - i);
    if (a.rows != a.cols || f->asymmetric < place) return;
    T mirror = conj(a.at(j, i));
    if (v == mirror) return;
    if (!f->inexact) f->inexact = 1;
    if (abs(v - mirror) > tolerance * (abs(v) + sqrt(abs(a.at(i, i))) * sqrt(abs(a.at(j, j))))) lower(f->asymmetric, place);
}
