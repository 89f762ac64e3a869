// See Geometry in geometry.go. A thread computes one point, from the N^DIM nodes of its element,
// which its neighbours read too. tables holds the values and the slopes, Q rows of N each, and the weights.
enum { JACOBIAN, VOLUME, INVERSE_VOLUME, METRIC, COVARIANT };

// gradient returns the derivatives of one coordinate. The tables start at the point's rows.
template <int DIM, int N>
__device__ void gradient(double (&d)[3], const double *x, const double *const (&values)[3], int toSlopes) {
  d[0] = d[1] = d[2] = 0;
#pragma unroll (N < 4 ? N : 1)
  for (int k = 0; k < (DIM == 2 ? 1 : N); k++) {
    double plane = 0, alongX = 0, alongY = 0;
#pragma unroll (N < 6 ? N : 1)
    for (int j = 0; j < N; j++, x += N) {
      double value = 0, slope = 0;
#pragma unroll
      for (int i = 0; i < N; i++) value += values[0][i] * x[i], slope += values[0][toSlopes + i] * x[i];
      plane += values[1][j] * value, alongX += values[1][j] * slope, alongY += values[1][toSlopes + j] * value;
    }
    const double z = DIM == 2 ? 1 : values[2][k];
    d[0] += z * alongX, d[1] += z * alongY;
    if (DIM == 3) d[2] += values[2][toSlopes + k] * plane;
  }
}

template <class T, int DIM, int N>
__global__ void geometry(T *__restrict__ dst, const double *__restrict__ nodes, const double *__restrict__ given,
                         int isGiven, const double *__restrict__ tables, int quantity, int Q, long long n) {
  const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  constexpr int NODES = DIM == 2 ? N * N : N * N * N;
  const int points = DIM == 2 ? Q * Q : Q * Q * Q, q = i % points;
  const long long e = i / points;
  const double *const values[3] = {tables + q % Q * N, tables + q / Q % Q * N, tables + q / (Q * Q) * N};
  double J[3][3] = {{}, {}, {0, 0, 1}};
#pragma unroll
  for (int r = 0; r < DIM; r++) gradient<DIM, N>(J[r], nodes + (e * DIM + r) * NODES, values, Q * N);

  const auto at = [=](int k, int entries) { return (e * entries + k) * points + q; };
  const double det = J[0][0] * (J[1][1] * J[2][2] - J[1][2] * J[2][1]) - J[0][1] * (J[1][0] * J[2][2] - J[1][2] * J[2][0]) +
                     J[0][2] * (J[1][0] * J[2][1] - J[1][1] * J[2][0]);
  double scale = tables[2 * Q * N + q];
  if (isGiven && quantity != COVARIANT) scale *= given[i];
  if (quantity == INVERSE_VOLUME || quantity == METRIC) scale /= det;
  if (quantity == VOLUME) dst[i] = scale * det;
  if (quantity == INVERSE_VOLUME) dst[i] = scale;
#pragma unroll
  for (int c = 0, entry = 0; c < DIM; c++) {
    double covariant = 0;
#pragma unroll
    for (int r = 0; r < DIM; r++) {
      if (quantity == JACOBIAN) dst[at(r + DIM * c, DIM * DIM)] = J[r][c];
      if (quantity == COVARIANT) covariant += J[r][c] * given[at(r, DIM)];
      if (quantity == METRIC && r >= c)
        dst[at(entry++, DIM * (DIM + 1) / 2)] = scale * (J[0][r] * J[0][c] + J[1][r] * J[1][c] + J[2][r] * J[2][c]);
    }
    if (quantity == COVARIANT) dst[at(c, DIM)] = scale * covariant;
  }
}
