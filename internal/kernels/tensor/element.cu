// One block takes BATCH elements through three steps: to the points, an operation at each point,
// and on to the result. The values stay in one shared tile, in which every contraction is done in
// place, a thread to a line. Global memory is touched in runs that span the whole batch, so the
// size of an element does not matter to it.
//
// gpu.go defines the Spec, the shape of a block and the tables in front of this text.
#ifdef SPECIALISED

#define INLINE __device__ __forceinline__

constexpr int POINTS = DIM == 2 ? Q * Q : Q * Q * Q;
constexpr int OPENS = DIM == 2 ? OPEN : OPEN * OPEN;  // nodes across one axis

// A View addresses one component of a batch.
struct View {
  T *data;
  int stride[3], element;
};

// A Batch holds what the threads of a block share. Successive sweeps start at successive threads.
struct Batch {
  T *tile;
  int count, turn;

  INLINE View part(int c) const { return {tile + c * PART, {1, ROW, PLANE}, ELEMENT}; }

  // row returns the place of entry i in a run of evenly spaced rows of Q entries.
  INLINE static unsigned row(unsigned i) { return i + i / Q * (ROW - Q); }

  // point returns the first component at point i of the batch.
  INLINE T *point(unsigned i) const {
    if constexpr (ELEMENT == POINTS / Q * ROW) return tile + row(i);
    const unsigned q = i % POINTS;
    return tile + i / POINTS * ELEMENT + row(q) + q / (Q * Q) * (PLANE - Q * ROW);
  }

  // entry returns entry i of an array of N components at the points.
  template <int N>
  INLINE T *entry(unsigned i) const {
    if constexpr (INTERLEAVED || N == 1) return point(i / N) + i % N * PART;
    if constexpr (PART == POINTS / Q * ROW && ELEMENT == N * PART) return tile + row(i);
    return point(i / (N * POINTS) * POINTS + i % POINTS) + i / POINTS % N * PART;
  }
};

// A scalar has no closed axis; component c of a flux is closed along axis c.
constexpr int NONE = 3;
__host__ __device__ constexpr int nodes(int closed, int axis) { return axis >= DIM ? 1 : axis == closed ? CLOSED : OPEN; }
__host__ __device__ constexpr int dofs(int form) { return form == SCALAR ? OPEN * OPENS : DIM * CLOSED * OPENS; }

INLINE View global(T *x, int closed) {
  const int nx = nodes(closed, 0), ny = nodes(closed, 1);
  if (closed == NONE) return {x, {1, nx, nx * ny}, dofs(SCALAR)};
  return {x + closed * CLOSED * OPENS, {1, nx, nx * ny}, dofs(FLUX)};
}

// sweep multiplies each of the NA × NB lines along AXIS by a ROWS × COLS table, or by its transpose.
template <int AXIS, int NA, int NB, int ROWS, int COLS, bool TRANSPOSE, bool ACCUMULATE>
INLINE void sweep(Batch &b, const T *table, View to, View from) {
  constexpr int A = AXIS == 0 ? 1 : 0, B = AXIS == 2 ? 1 : 2;
  constexpr int READ = TRANSPOSE ? ROWS : COLS, WRITE = TRANSPOSE ? COLS : ROWS;
  const unsigned first = (threadIdx.x + THREADS - b.turn) % THREADS;
  b.turn = (b.turn + (BATCH * NA * NB + 31) / 32 * 32) % THREADS;
#pragma unroll
  for (int pass = 0; pass < BATCH * NA * NB; pass += THREADS) {
    const unsigned line = first + pass;
    if (line >= b.count * NA * NB) break;
    const int i = line % NA, j = line / NA % NB, e = line / (NA * NB);
    const T *in = from.data + e * from.element + i * from.stride[A] + j * from.stride[B];
    T *out = to.data + e * to.element + i * to.stride[A] + j * to.stride[B];
    T u[READ];
#pragma unroll
    for (int k = 0; k < READ; k++) u[k] = in[k * from.stride[AXIS]];
#pragma unroll
    for (int m = 0; m < WRITE; m++) {
      T sum = u[0] * table[TRANSPOSE ? ROWS * m : m];
#pragma unroll
      for (int k = 1; k < READ; k++) sum = fma(u[k], table[TRANSPOSE ? k + ROWS * m : m + ROWS * k], sum);
      out[m * to.stride[AXIS]] = ACCUMULATE ? out[m * to.stride[AXIS]] + sum : sum;
    }
  }
}

// contract moves one component between nodes and points along AXIS. The axes below are at nodes,
// and those above at points.
template <int AXIS, int C, bool TRANSPOSE, bool ACCUMULATE = false>
INLINE void contract(Batch &b, View to, View from) {
  constexpr int NA = AXIS == 0 ? Q : nodes(C, 0);
  constexpr int NB = DIM == 2 ? 1 : AXIS == 2 ? nodes(C, 1) : Q;
  sweep<AXIS, NA, NB, Q, nodes(C, AXIS), TRANSPOSE, ACCUMULATE>(b, AXIS == C ? closedTable : openTable, to, from);
}

// stage contracts every component along AXIS. With x, the nodes of this stage are in global memory.
template <int FORM, int AXIS, bool TRANSPOSE, int C = 0>
INLINE void stage(Batch &b, T *x) {
  constexpr int closed = FORM == FLUX ? C : NONE;
  constexpr bool outer = AXIS == DIM - 1 && FORM != DIVERGENCE;
  const View atPoints = b.part(C), atNodes = outer ? global(x, closed) : atPoints;
  if constexpr (TRANSPOSE) contract<AXIS, closed, true, outer && ADD>(b, atNodes, atPoints);
  else contract<AXIS, closed, false>(b, atPoints, atNodes);
  if constexpr (FORM == FLUX && C + 1 < DIM) stage<FORM, AXIS, TRANSPOSE, C + 1>(b, x);
}

// The divergence of a flux is a scalar on the open nodes: the sum of each component's slope.
template <int C = 0>
INLINE void diverge(Batch &b, T *x) {
  sweep<C, OPEN, OPENS / OPEN, OPEN, CLOSED, false, (C > 0)>(b, slopeTable, b.part(0), global(x, C));
  __syncthreads();
  if constexpr (C + 1 < DIM) diverge<C + 1>(b, x);
}

// Threads that each wrote a line would write far apart, so the nodes gather behind the tile first.
template <int C = 0>
INLINE void divergeTransposed(Batch &b, T *x) {
  T *staged = b.tile + TILE;
  sweep<C, OPEN, OPENS / OPEN, OPEN, CLOSED, true, false>(b, slopeTable, global(staged, C), b.part(0));
  if constexpr (C + 1 < DIM) {
    divergeTransposed<C + 1>(b, x);
  } else {
    __syncthreads();
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < b.count * dofs(FLUX); i += THREADS) x[i] = ADD ? x[i] + staged[i] : staged[i];
  }
}

template <int FORM, int AXIS = DIM - 1>
INLINE void toPoints(Batch &b, T *x) {
  if constexpr (FORM == DIVERGENCE && AXIS == DIM - 1) diverge(b, x);
  stage<FORM, AXIS, false>(b, x);
  __syncthreads();
  if constexpr (AXIS > 0) toPoints<FORM, AXIS - 1>(b, x);
}

template <int FORM, int AXIS = 0>
INLINE void toNodes(Batch &b, T *x) {
  stage<FORM, AXIS, true>(b, x);
  if constexpr (AXIS + 1 < DIM || FORM == DIVERGENCE) __syncthreads();
  if constexpr (AXIS + 1 < DIM) toNodes<FORM, AXIS + 1>(b, x);
  else if constexpr (FORM == DIVERGENCE) divergeTransposed(b, x);
}

// move copies the first entries of N components at the points between the tile and global memory, WIDTH
// to a thread at a time. Every warp starts at a multiple of 128 bytes.
template <int N, bool STORE, int WIDTH, bool ALIGNED>
INLINE void move(Batch &b, T *values, unsigned entries) {
  struct alignas(WIDTH * sizeof(T)) Global { T v[WIDTH]; };
  struct alignas(ALIGNED ? WIDTH * sizeof(T) : sizeof(T)) Shared { T v[WIDTH]; };
  constexpr int LINE = 128 / sizeof(T);
  const int skew = (size_t)values / sizeof(T) % LINE;
#pragma unroll 8
  for (int pass = 0; pass < BATCH * N * POINTS + LINE - 1; pass += THREADS * WIDTH) {
    const unsigned i = threadIdx.x * WIDTH + pass - skew;
    if (i >= entries) continue;
    __builtin_assume(i < BATCH * N * POINTS);
    Global g;
    Shared s;
    if constexpr (STORE) s = *(Shared *)b.entry<N>(i);
    else g = *(Global *)(values + i);
#pragma unroll
    for (int k = 0; k < WIDTH; k++) STORE ? g.v[k] = s.v[k] : s.v[k] = g.v[k];
    if constexpr (STORE) *(Global *)(values + i) = g;
    else *(Shared *)b.entry<N>(i) = s;
  }
}

// transfer moves all entries, 16 bytes at a time where so many follow each other in both memories.
template <int N, bool STORE>
INLINE void transfer(Batch &b, T *values) {
  constexpr int WIDE = 16 / sizeof(T);
  constexpr bool BY_ROWS = N == 1 || !INTERLEAVED;
  constexpr bool PACKED = BY_ROWS && ROW == Q && ELEMENT == N * POINTS && (N == 1 || PART == POINTS);
  const unsigned entries = b.count * N * POINTS;
  if ((PACKED || (BY_ROWS && Q % WIDE == 0)) && (size_t)values % 16 == 0 && entries % WIDE == 0)
    move<N, STORE, WIDE, PACKED>(b, values, entries);
  else
    move<N, STORE, 1, true>(b, values, entries);
}

constexpr int CORNERS = 1 << DIM;
constexpr int GEOMETRY = OP == COPY ? 0 : OP == SCALE ? POINTS : OP == SYMMETRIC ? POINTS * DIM * (DIM + 1) / 2
                         : OP == STRAIGHT ? CORNERS * DIM : POINTS * DIM * DIM;

// monomials turns each coordinate's corner values into its coefficients of 1, x, y, xy, z, ...
INLINE void monomials(const Batch &b, T *to, const T *corners) {
  for (int i = THREADS - 1 - threadIdx.x; i < b.count * DIM; i += THREADS) {
    T v[CORNERS];
#pragma unroll
    for (int k = 0; k < CORNERS; k++) v[k] = corners[i * CORNERS + k];
#pragma unroll
    for (int bit = 1; bit < CORNERS; bit *= 2)
#pragma unroll
      for (int k = 0; k < CORNERS; k++)
        if (k & bit) v[k] -= v[k ^ bit];
#pragma unroll
    for (int k = 1; k < CORNERS; k++) to[i * CORNERS + k] = v[k];
  }
}

struct Jacobian {
  T m[3][3];

  INLINE void read(const T *g) {
#pragma unroll
    for (int k = 0; k < DIM * DIM; k++) m[k % DIM][k / DIM] = g[k * POINTS];
  }
  INLINE void compute(const T *coefficients, const T *points, unsigned q) {
    const T x = points[q % Q], y = points[q / Q % Q], z = points[q / (Q * Q)];
#pragma unroll
    for (int r = 0; r < DIM; r++) {
      const T *a = coefficients + r * CORNERS;
      if constexpr (DIM == 2) {
        m[r][0] = a[1] + a[3] * y, m[r][1] = a[2] + a[3] * x;
      } else {
        const T xy = a[3] + a[7] * z;
        m[r][0] = a[1] + a[5] * z + xy * y;
        m[r][1] = a[2] + a[6] * z + xy * x;
        m[r][2] = a[4] + a[6] * y + (a[5] + a[7] * y) * x;
      }
    }
  }
  INLINE T det() const {
    if constexpr (DIM == 2) return m[0][0] * m[1][1] - m[0][1] * m[1][0];
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) - m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
           m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
  }
};

// atPoint does OP at point q of an element, whose first component is own. g is the element's geometry.
INLINE void atPoint(T *own, unsigned q, const T *g, const T *points) {
  Jacobian J;
  T scale = 1;
  if constexpr (OP == SCALE) {
    scale = g[q];
  } else if constexpr (OP == SYMMETRIC) {
#pragma unroll
    for (int c = 0, k = 0; c < DIM; c++)
#pragma unroll
      for (int r = c; r < DIM; r++, k++) J.m[r][c] = J.m[c][r] = g[q + k * POINTS];
  } else {
    if constexpr (OP == STRAIGHT) J.compute(g, points, q);
    else J.read(g + q);
    scale = 1 / J.det();
  }
  T u[IN], squares = 0;
#pragma unroll
  for (int c = 0; c < IN; c++) u[c] = FROM == WEIGHTS ? scale : own[c * PART] * scale;
#pragma unroll
  for (int r = 0; r < IN; r++) {
    T v = u[r];
    if constexpr (FROM == WEIGHTS && OP == SYMMETRIC) {
      v = J.m[r][r];
    } else if constexpr (IN > 1 && OP != SCALE) {
      v = 0;
#pragma unroll
      for (int c = 0; c < IN; c++) v += (OP == PIOLA_T ? J.m[c][r] : J.m[r][c]) * u[c];
    }
    if constexpr (OP == MAGNITUDE) squares += v * v;
    else own[r * PART] = v;
  }
  if constexpr (OP == MAGNITUDE) *own = sqrt(squares);
}

template <int FORM, int N>
constexpr int SIZE = FORM == AT_POINTS ? N * POINTS : dofs(FORM);

template <int FORM, int N>
INLINE T *ofBatch(const T *x) {
  return const_cast<T *>(x) + (size_t)blockIdx.x * BATCH * SIZE<FORM, N>;
}

// prefetch asks the L2 cache for the source of a later block, whose first sweep then does not wait for memory.
INLINE void prefetch(const T *src, long long first, long long elements) {
  if (first + BATCH > elements) return;
  for (int i = threadIdx.x * (128 / sizeof(T)); i < BATCH * SIZE<FROM, IN>; i += THREADS * (128 / sizeof(T)))
    asm volatile("prefetch.global.L2 [%0];" ::"l"(src + first * SIZE<FROM, IN> + i));
}

// The threads that one multiprocessor holds, of which BLOCKS may ask for no more.
constexpr int RESIDENT = __CUDA_ARCH__ == 750 ? 1024 : 1536;

__global__ void __launch_bounds__(THREADS, BLOCKS * THREADS > RESIDENT ? RESIDENT / THREADS : BLOCKS)
element(T *__restrict__ dst, const T *__restrict__ src, const T *__restrict__ geometry, long long elements) {
  extern __shared__ __align__(16) T tile[];
  const long long left = elements - (long long)blockIdx.x * BATCH;
  Batch b = {tile, left < BATCH ? (int)left : BATCH, 0};
  const T *g = geometry + (size_t)blockIdx.x * BATCH * GEOMETRY;
  T *coefficients = tile + TILE, *points = coefficients + BATCH * GEOMETRY;
  if constexpr (AHEAD > 0) prefetch(src, ((long long)blockIdx.x + AHEAD) * BATCH, elements);
  if constexpr (OP == STRAIGHT) {
    if (threadIdx.x < Q) points[threadIdx.x] = pointTable[threadIdx.x];
    monomials(b, coefficients, g);
  }
  if constexpr (FROM == AT_POINTS) {
    transfer<IN, false>(b, ofBatch<FROM, IN>(src));
    __syncthreads();
  } else if constexpr (FROM != WEIGHTS) {
    toPoints<FROM>(b, ofBatch<FROM, IN>(src));
  }
  if constexpr (OP != COPY) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < b.count * POINTS; i += THREADS) {
      __builtin_assume(i < BATCH * POINTS);
      atPoint(b.point(i), i % POINTS, (OP == STRAIGHT ? coefficients : g) + i / POINTS * GEOMETRY, points);
    }
    __syncthreads();
  }
  if constexpr (TO == AT_POINTS) transfer<OUT, true>(b, ofBatch<TO, OUT>(dst));
  else toNodes<TO>(b, ofBatch<TO, OUT>(dst));
}

#endif
