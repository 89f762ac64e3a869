// The twin of stencil.go: one thread builds one row.
#include "scalar.cuh"

struct Grid {
    int64 dim, n;
    double diffusivity;
};

inline int64 entriesBefore(Grid g, int row) {
    int64 count = (2 * g.dim + 1) * row;
    for (int axis = 0, s = 1; axis < g.dim; axis++, s *= g.n) {
        int period = s * g.n;
        count -= int64(row / period) * 2 * s + min(row % period, s) + max(row % period - (period - s), 0);
    }
    return count;
}

inline double harmonicMean(double a, double b) {
    double small = fmin(a, b), large = fmax(a, b);
    return small * (2 / (1 + small / large));
}

template <class T>
__global__ void build(int64* rowPtr, int* col, T* val, int64 rows, Grid g,
                      const double* k, bool hasK, const double* v, bool hasV) {
    if (threadIndex() >= rows) return;
    int row = threadIndex(), n = g.n;
    int64 at = entriesBefore(g, row), diagonalAt = 0;
    double diagonal = 0;
    for (int s = -g.dim; s <= g.dim; s++) {
        if (s == 0) {
            diagonalAt = at++;
            continue;
        }
        int side = s < 0 ? -1 : 1, axis = s * side - 1;
        int stride = axis == 0 ? 1 : axis == 1 ? n : n * n;
        bool inside = unsigned(row / stride % n + side) < unsigned(n);
        double weight = g.diffusivity;
        if (hasK) weight = inside ? harmonicMean(k[row], k[row + side * stride]) : k[row];
        if (hasV) {
            double inflow = -side * v[row * g.dim + axis];
            weight += (inflow < 0 ? 0 : inflow) / (n + 1);  // fmax would hide a NaN
        }
        diagonal += weight;
        if (inside) col[at] = row + side * stride, val[at++] = T(-weight);
    }
    col[diagonalAt] = row, val[diagonalAt] = T(diagonal);
    rowPtr[row + 1] = at;
}
