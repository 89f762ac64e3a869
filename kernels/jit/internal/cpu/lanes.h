// Vectors of W lanes, in the notation that GCC and Clang share. No system header
// is included, since immintrin.h alone takes longer to read than a kernel to compile.

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

#if defined __AVX512DQ__
#define W 8
#define EACH(F) {F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)}
#elif defined __AVX2__
#define W 4
#define EACH(F) {F(0), F(1), F(2), F(3)}
#else
#define W 2
#define EACH(F) {F(0), F(1)}
#endif

typedef i64 vi __attribute__((vector_size(8 * W)));  // any integer; a bool or a mask is 0 or -1
typedef u64 vu __attribute__((vector_size(8 * W)));
typedef f64 vd __attribute__((vector_size(8 * W)));
typedef f32 vf __attribute__((vector_size(4 * W)));
typedef i32 vh __attribute__((vector_size(4 * W)));

#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline, unused))
#define RARE(c) __builtin_expect(!!(c), 0)
#define USUALLY(c) __builtin_expect(!!(c), 1)
#define NONE ((vi){0})
#define SWAP(a, b) { vi t = a; a = b; b = t; }

#define SAME(l) x
INLINE vi all_vi(i64 x) { return (vi)EACH(SAME); }
INLINE vd all_vd(f64 x) { return (vd)EACH(SAME); }
INLINE vf all_vf(f32 x) { return (vf)EACH(SAME); }

#define LANE(l) l
INLINE vi from(i64 first, i64 stride) { return first + (vi)EACH(LANE) * stride; }

// lanes returns a bit for each lane of a mask.
INLINE unsigned lanes(vi m) {
#if W == 8
  return __builtin_ia32_cvtq2mask512((long long __attribute__((vector_size(64))))m);
#elif W == 4
  return __builtin_ia32_movmskpd256((vd)m);
#else
  return (m[0] & 1) | (m[1] & 2);
#endif
}
INLINE int any(vi m) { return lanes(m) != 0; }
#define FOR_LANES(l, m) for (unsigned rest = lanes(m), l; rest && (l = __builtin_ctz(rest), 1); rest &= rest - 1)

// small returns the low halves of the lanes.
INLINE vh small(vi x) { return __builtin_convertvector(x, vh); }

INLINE vi blend_vi(vi m, vi a, vi b) { return (m & a) | (~m & b); }
INLINE vd blend_vd(vi m, vd a, vd b) { return (vd)blend_vi(m, (vi)a, (vi)b); }
INLINE vf blend_vf(vi m, vf a, vf b) { return (vf)((small(m) & (vh)a) | (~small(m) & (vh)b)); }

INLINE vi bits_u64(vd x) { return (vi)x; }
INLINE vd bits_f64(vi x) { return (vd)x; }
INLINE vi bits_u32(vf x) { return __builtin_convertvector((vh)x, vi) & 0xffffffff; }
INLINE vf bits_f32(vi x) { return (vf)small(x); }

// Whether all from first to first + reach is in [0, n), at most limit, or at least limit.
#define HUGE (1LL << 62)
INLINE int inside(i64 first, i64 reach, i64 n) { return (u64)first < (u64)(n > reach ? n - reach : 0); }
INLINE int at_most(i64 first, i64 reach, i64 limit) { return first < HUGE && first + reach <= limit; }
INLINE int at_least(i64 first, i64 limit) { return first < HUGE && first >= limit; }
INLINE i64 least(i64 a, i64 b) { return a < b ? a : b; }

// short_of returns end, or the last whole vector's end before the point that is ahead of x by a distance.
INLINE i64 short_of(i64 end, i64 x, u64 distance) { return distance < end - x ? x + distance / W * W : end; }

// Integer division. A divisor of 0 has been reported, or is in a lane that does not count.
INLINE i64 quotient_i64(i64 a, i64 b, int is_unsigned) {
  return b == 0 ? 0 : is_unsigned ? (i64)((u64)a / b) : b == -1 ? -a : a / b;
}
INLINE i64 remainder_i64(i64 a, i64 b, int is_unsigned) {
  if (b > 0 && b < HUGE && (u64)a < 2 * b) return a < b ? a : a - b;
  return a - b * quotient_i64(a, b, is_unsigned);
}
INLINE i64 wrap_i64(i64 a, i64 n) {
  const i64 r = remainder_i64(a, n, 0);
  return r < 0 ? r + n : r;
}
INLINE int in_period(i64 first, i64 reach, i64 period) {
  return (u64)first < HUGE && period > 0 && inside(remainder_i64(first, period, 0), reach, period);
}

APART vi divide_lanes(vi a, vi b, int is_unsigned) {
  for (int l = 0; l < W; l++) a[l] = quotient_i64(a[l], b[l], is_unsigned);
  return a;
}
INLINE vi quotient_vi(vi a, vi b, int is_unsigned) {
  const vi sign_a = is_unsigned ? NONE : a < 0, sign_b = is_unsigned ? NONE : b < 0;
  const vi p = (a ^ sign_a) - sign_a, q = (b ^ sign_b) - sign_b, offset = (vi)all_vd(0x1p52);
  if (any((vi)((vu)(p | q) >> 51) != 0)) return divide_lanes(a, b, is_unsigned);
  // Such numbers are exact as floats, and their quotient never rounds up to the next integer.
  const vd exact = ((vd)(p | offset) - 0x1p52) / ((vd)(q | offset) - 0x1p52), nearest = exact + 0x1p52;
  const vi size = ((vi)nearest ^ offset) + (nearest - 0x1p52 > exact), sign = sign_a ^ sign_b;
  return (size ^ sign) - sign;
}
INLINE vi remainder_vi(vi a, vi b, int is_unsigned) { return a - b * quotient_vi(a, b, is_unsigned); }

APART vi wrap_far(vi a, vi n) {
  for (int l = 0; l < W; l++) a[l] = wrap_i64(a[l], n[l]);
  return a;
}
INLINE vi wrap_vi(vi a, vi n) {
  const vi near = a + (n & (a < 0)) - (n & (a >= n));
  return RARE(any((vu)near >= (vu)n)) ? wrap_far(a, n) : near;
}

INLINE vi multiply32(vi a, vi b) {
#if W > 2
  __asm__("vpmuludq %2, %1, %0" : "=v"(a) : "v"(a), "vm"(b));
  return a;
#else
  return a * b;
#endif
}

// Memory. load and store take lanes that are stride apart; gather has the index 0 in lanes that do not count,
// and some leaves those alone.
#define STRIDED(l) p[l * stride]
#define INDEXED(l) p[index[l]]
#define EVEN(l) 2 * l + (2 * l >= W)
#define WHOLE(T, p) (*(T(*)[W])(p))

#if W > 2
#define LOAD(T, V, instruction) __asm__(instruction " %1, %0" : "=v"(v) : "m"(WHOLE(const T, p)))
#else
#define LOAD(T, V, instruction) v = (V){p[0], p[1]}
#endif

#if W == 8
#define SOME(T, instruction) \
  __asm__(instruction " %1, %0%{%2%}%{z%}" : "=v"(v) : "m"(WHOLE(const T, p + first)), "Yk"((u8)lanes(m)))
#define STORE(T, instruction) \
  if (stride == 1) { __asm__(instruction " %1, %0%{%2%}" : "+m"(WHOLE(T, p)) : "v"(v), "Yk"((u8)lanes(m))); return; }
#else
#define SOME(T, instruction) v = gather_rarely_##T(p, m & from(first, 1))
#define STORE(T, instruction) \
  if (stride == 1 && sizeof(T) == sizeof v[0] && lanes(m) == (1 << W) - 1) { __builtin_memcpy(p, &v, sizeof v); return; }
#endif

#if defined __clang__
#define EVERY_OTHER(I, a, b) (__typeof__(a))EACH(STRIDED)
#else
#define EVERY_OTHER(I, a, b) __builtin_shuffle(a, b, (I)EACH(EVEN))
#endif

#define MEMORY(T, V, I, loading, storing)                                                    \
  INLINE V row_##T(const T *p) { V v; LOAD(T, V, loading); return v; }                       \
  INLINE V load_##T(const T *p, const i64 stride) {                                          \
    if (stride == 1) return row_##T(p);                                                      \
    if (stride == 2) return EVERY_OTHER(I, row_##T(p), row_##T(p + W - 1));                  \
    return (V)EACH(STRIDED);                                                                 \
  }                                                                                          \
  INLINE V gather_##T(const T *p, vi index) { return (V)EACH(INDEXED); }                     \
  APART V gather_rarely_##T(const T *p, vi index) { return gather_##T(p, index); }           \
  INLINE V some_##T(const T *p, i64 first, vi m) { V v; SOME(T, loading); return v; }        \
  APART void scatter_##T(T *p, vi index, vi m, V v) { FOR_LANES(l, m) p[index[l]] = v[l]; }  \
  INLINE void store_##T(T *p, const i64 stride, vi m, V v) {                                 \
    STORE(T, storing)                                                                        \
    if (lanes(m) == (1 << W) - 1) {                                                          \
      _Pragma("GCC unroll 8") for (int l = 0; l < W; l++) p[l * stride] = v[l];              \
    } else {                                                                                 \
      scatter_##T(p, from(0, stride), m, v);                                                 \
    }                                                                                        \
  }

MEMORY(i8, vi, vi, "vpmovsxbq", "vpmovqb")
MEMORY(u8, vi, vi, "vpmovzxbq", "vpmovqb")
MEMORY(i16, vi, vi, "vpmovsxwq", "vpmovqw")
MEMORY(u16, vi, vi, "vpmovzxwq", "vpmovqw")
MEMORY(i32, vi, vi, "vpmovsxdq", "vpmovqd")
MEMORY(u32, vi, vi, "vpmovzxdq", "vpmovqd")
MEMORY(i64, vi, vi, "vmovupd", "vmovupd")
MEMORY(u64, vi, vi, "vmovupd", "vmovupd")
MEMORY(f32, vf, vh, "vmovups", "vmovups")
MEMORY(f64, vd, vi, "vmovupd", "vmovupd")

// A large array of the kernel is an array of vectors, in which each lane has its own entries.
#define OWN_LANE(l) own[at[l]][l]
#define OWN(a, index) ({ const __typeof__(a[0]) *own = a; const vi at = index; (__typeof__(a[0]))EACH(OWN_LANE); })
#define SET_OWN(a, index, value) { const vi at = index; const __typeof__(a[0]) v = value; FOR_LANES(l, m) a[at[l]][l] = v[l]; }

// These are a launch of library.go and an ir.Fault.
#define STRANDS 8
#define NEXT x += W, strand = (strand + 1) % (STRANDS / W)
struct launch { i64 size[3], piece, epoch; const volatile i64 *interrupts; u64 *partials; };
struct fault { i64 site, index[3], values[8]; };

// report records the first of some lanes as having failed a check.
APART void report(struct fault *f, i64 site, vi m, i64 x, i64 y, i64 z, const vi *values, int count) {
  const int l = __builtin_ctz(lanes(m));
  f->site = site, f->index[0] = x + l, f->index[1] = y, f->index[2] = z;
  for (int k = 0; k < count; k++) f->values[k] = values[k][l];
}
APART int outside(struct fault *f, i64 site, vi m, i64 x, i64 y, i64 z, vi index, vi length) {
  m &= (vu)index >= (vu)length;
  if (any(m)) report(f, site, m, x, y, z, (vi[]){index, length}, 2);
  return any(m);
}

#define FAIL(site, m, ...) { const vi v[] = {__VA_ARGS__}; report(fault, site, m, x, y, z, v, sizeof v / sizeof *v - 1); return; }
#define BOUND(site, index, length) if (outside(fault, site, m, x, y, z, index, length)) return
#define POLL if (RARE(*interrupts != epoch)) { fault->site = -1; return; }
