// Complex entries, whose parts lie side by side in memory. Indices and strides count entries.

typedef struct { vd re, im; } pairs_f64;
typedef struct { vf re, im; } pairs_f32;
#define IN(at) "m"(*(const f64(*)[2])(at))
#define OUT(at) "=m"(*(f64(*)[2])(at))

// FETCH returns the entries of every other lane, and PUT stores them.
#if W == 8
#define FETCH(at, l) ({ vd v; __asm__("vmovupd %1, %x0; vinsertf64x2 $1, %2, %0, %0; vinsertf64x2 $2, %3, %0, %0;" \
  "vinsertf64x2 $3, %4, %0, %0" : "=v"(v) : IN(at(l)), IN(at(l + 2)), IN(at(l + 4)), IN(at(l + 6))); v; })
#define PUT(at, l, v) __asm__("vmovupd %x4, %0; vextractf64x2 $1, %4, %1; vextractf64x2 $2, %4, %2;" \
  "vextractf64x2 $3, %4, %3" : OUT(at(l)), OUT(at(l + 2)), OUT(at(l + 4)), OUT(at(l + 6)) : "v"(v))
#elif W == 4
#define FETCH(at, l) \
  ({ vd v; __asm__("vmovupd %1, %x0; vinsertf128 $1, %2, %0, %0" : "=x"(v) : IN(at(l)), IN(at(l + 2))); v; })
#define PUT(at, l, v) __asm__("vmovupd %x2, %0; vextractf128 $1, %2, %1" : OUT(at(l)), OUT(at(l + 2)) : "x"(v))
#else
#define FETCH(at, l) ((vd){at(l)[0], at(l)[1]})
#define PUT(at, l, v) (at(l)[0] = v[0], at(l)[1] = v[1])
#endif

INLINE void prefetch(const void *p, const int bytes) {
  _Pragma("GCC unroll 32") for (int at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)p + 2048 + at);
}

// exchange turns the entries of the even and the odd lanes into their parts, and back.
#define FIRSTS(l) (l % 2 ? b : a)[l & ~1]
#define SECONDS(l) (l % 2 ? b : a)[l | 1]
INLINE pairs_f64 exchange(vd a, vd b) { return (pairs_f64){EACH(FIRSTS), EACH(SECONDS)}; }

#define AT_INDEX(l) (p + twice[l])
#define AT_STRIDE(l) (p + 2 * (l) * stride)
INLINE pairs_f64 gather_pairs_f64(const f64 *p, vi index) {
  const vi twice = index + index;
  return exchange(FETCH(AT_INDEX, 0), FETCH(AT_INDEX, 1));
}
INLINE pairs_f64 load_pairs_f64(const f64 *p, const i64 stride) {
  if (stride == 1) return (pairs_f64){load_f64(p, 2), load_f64(p + 1, 2)};
  return exchange(FETCH(AT_STRIDE, 0), FETCH(AT_STRIDE, 1));
}
#define LOWER(l) (l % 2 ? im : re)[l / 2]
#define UPPER(l) (l % 2 ? im : re)[(W + l) / 2]
INLINE void store_pairs_f64(f64 *p, const i64 stride, vd re, vd im) {
  if (stride == 1) {
    store_f64(p, 1, ~NONE, (vd)EACH(LOWER));
    store_f64(p + W, 1, ~NONE, (vd)EACH(UPPER));
  } else {
    const pairs_f64 entries = exchange(re, im);
    PUT(AT_STRIDE, 0, entries.re);
    PUT(AT_STRIDE, 1, entries.im);
  }
}
APART void scatter_pairs_f64(f64 *p, vi index, vi m, vd re, vd im) {
  const vi twice = index + index;
  const pairs_f64 entries = exchange(re, im);
  if (any(~m)) {
    FOR_LANES(l, m) AT_INDEX(l)[0] = re[l], AT_INDEX(l)[1] = im[l];
  } else {
    PUT(AT_INDEX, 0, entries.re);
    PUT(AT_INDEX, 1, entries.im);
  }
}

// An entry in single precision moves as one integer.
INLINE pairs_f32 halves(vi both) { return (pairs_f32){bits_f32(both), bits_f32((vi)((vu)both >> 32))}; }
INLINE vi joined(vf re, vf im) { return bits_u32(re) | bits_u32(im) << 32; }
INLINE pairs_f32 gather_pairs_f32(const f32 *p, vi index) { return halves(gather_i64((const i64 *)p, index)); }
INLINE pairs_f32 load_pairs_f32(const f32 *p, const i64 stride) { return halves(load_i64((const i64 *)p, stride)); }
INLINE void store_pairs_f32(f32 *p, const i64 stride, vf re, vf im) { store_i64((i64 *)p, stride, ~NONE, joined(re, im)); }
INLINE void scatter_pairs_f32(f32 *p, vi index, vi m, vf re, vf im) {
  scatter_i64((i64 *)p, index, m, joined(re, im));
}

APART pairs_f64 gather_pairs_rarely_f64(const f64 *p, vi index) { return gather_pairs_f64(p, index); }
APART pairs_f32 gather_pairs_rarely_f32(const f32 *p, vi index) { return gather_pairs_f32(p, index); }
