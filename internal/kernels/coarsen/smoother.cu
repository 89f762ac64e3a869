// The steps of smoother.go and mutual.go. Each reduces over a row, which a whole block shares if it is long.
#include "coarsen/rows.cuh"

__global__ void listLongRows(int* longRows, int64 rows, const int64* rowPtr) {
    if (int64 i = threadIndex(); i < rows && rowPtr[i + 1] - rowPtr[i] > shortRow) longRows[1 + atomicAdd(longRows, 1)] = i;
}

template <class T> __global__ void measure(ROWS_OF(T), T* weight, double* unit, T* mass, double noise, double dominance) {
    EACH_ROW({
        T diagonal = T(0);
        double sum = 0;
        for (int64 k = team.first; k < team.end; k += team.size) {
            sum += magnitude(val[k]);
            if (col[k] == i) diagonal = val[k];
        }
        sum = team.reduce(sum), diagonal = team.reduce(diagonal);
        if (!team.leads()) return;
        double size = magnitude(diagonal), carried = magnitude(mass[i]);
        bool real = size > noise * carried;
        mass[i] = T(fmax(carried, sum));
        weight[i] = real ? T(conj(Wide<T>(diagonal)) / size / sum) : T(0);
        unit[i] = real && size <= dominance * (sum - size) ? 1 / sqrt(size) : 0;
    });
}

template <class T> double coupling(const double* unit, int64 i, int j, T v) { return magnitude(v) * (unit[i] * unit[j]); }

template <class T> bool kept(const double* unit, const double* bar, int64 i, int j, T v) {
    double c = coupling(unit, i, j, v);
    return (c > 0) & ((j == i) | ((c >= bar[i]) & (c >= bar[j])));
}

template <class T> __global__ void setBars(ROWS_OF(T), double* bar, const double* unit, double theta) {
    EACH_ROW({
        double peak = 0;
        for (int64 k = team.first; k < team.end; k += team.size) {
            double c = coupling(unit, i, col[k], val[k]);
            peak = fmax(peak, col[k] == i ? 0 : c);
        }
        peak = team.reduce(peak, Greatest());
        if (team.leads()) bar[i] = theta * peak;
    });
}

template <class T> __global__ void countStrong(ROWS_OF(T), int64* counts, const double* unit, const double* bar) {
    EACH_ROW({
        int count = 0;
        for (int64 k = team.first; k < team.end; k += team.size) count += kept(unit, bar, i, col[k], val[k]);
        count = team.reduce(count);
        if (team.leads()) counts[i] = bar[i] > 0 ? count : 0;
    });
}

template <class T>
__global__ void fillSmoother(ROWS_OF(T), RESULT(T, out), const double* unit, const double* bar, const T* weight, double omega) {
    EACH_ROW({
        if (outPtr[i] == outPtr[i + 1]) return;
        T weak = T(0), factor = Real<T>(-omega) * weight[i];
        int64 next = outPtr[i], diagonalAt = -1;
        for (int64 k = team.first, from = team.begin; from < team.end; k += team.size, from += team.size) {
            bool keep = k < team.end && kept(unit, bar, i, col[k], val[k]);
            int64 at = next + team.before(keep);
            next += team.reduce(int(keep));
            if (keep) outCol[at] = col[k], outVal[at] = factor * val[k];
            if (keep && col[k] == i) diagonalAt = at;
            if (!keep && k < team.end && unit[col[k]] > 0) weak += val[k];
        }
        weak = team.reduce(weak);
        if (diagonalAt >= 0) outVal[diagonalAt] += T(1) + factor * weak;
    });
}

template <class T> __global__ void keepMutual(int64 rows, const int* longRows, const int64* rowPtr, const int* col, T* val, MATRIX(T, a)) {
    auto size = [&](int r, int c) {
        int64 at = findEntry(aCol, aPtr[r], aPtr[r + 1], c);
        return at < 0 ? 0 : magnitude(aVal[at]);
    };
    EACH_ROW({
        T moved = T(0);
        int64 diagonalAt = -1;
        for (int64 k = team.first; k < team.end; k += team.size) {
            if (col[k] == i) diagonalAt = k;
            if (double share = size(col[k], i) / size(i, col[k]); share < 1) {
                T part = val[k] * Real<T>(share);
                moved += val[k] - part, val[k] = part;
            }
        }
        moved = team.reduce(moved);
        if (diagonalAt >= 0) val[diagonalAt] += moved;
    });
}
