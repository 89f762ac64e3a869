// Floating-point functions of vectors. exp, log, sin and cos are within two units of the
// last place. They use only operations that IEEE 754 defines, so all CPUs get the same bits.

// The C library computes the lanes that count.
#define LIBRARY1(f, a) ({ vd r = a; FOR_LANES(l, m) r[l] = __builtin_##f(r[l]); r; })
#define LIBRARY2(f, a, b) ({ vd r = a, s = b; FOR_LANES(l, m) r[l] = __builtin_##f(r[l], s[l]); r; })
#define LIBRARY3(f, a, b, c) ({ vd r = a, s = b, t = c; for (int l = 0; l < W; l++) r[l] = __builtin_##f(r[l], s[l], t[l]); r; })

#if W > 2
#define BY_INSTRUCTION(f, V, instruction) \
  INLINE V f##_##V(V x) { V r; __asm__(instruction " %1, %0" : "=v"(r) : "v"(x)); return r; }
#else
#define BY_INSTRUCTION(f, V, instruction) \
  INLINE V f##_##V(V x) { return (V){__builtin_##f(x[0]), __builtin_##f(x[1])}; }
#endif
#if W == 8
#define ROUND "vrndscalepd "
#else
#define ROUND "vroundpd "
#endif
BY_INSTRUCTION(sqrt, vd, "vsqrtpd")
BY_INSTRUCTION(sqrt, vf, "vsqrtps")
BY_INSTRUCTION(rint, vd, ROUND "$8,")
BY_INSTRUCTION(floor, vd, ROUND "$9,")
BY_INSTRUCTION(ceil, vd, ROUND "$10,")
BY_INSTRUCTION(trunc, vd, ROUND "$11,")

#define SIGN ((i64)(1ULL << 63))
INLINE vd fabs_vd(vd x) { return (vd)((vi)x & ~SIGN); }
INLINE vf fabs_vf(vf x) { return (vf)((vh)x & 0x7fffffff); }
INLINE vd copysign_vd(vd x, vd sign) { return (vd)(((vi)x & ~SIGN) | ((vi)sign & SIGN)); }

// If neither is less, the bits of both together are NaN or the negative zero, as Go wants.
INLINE vd min_vd(vd a, vd b) { return (vd)(((vi)a & ~(b < a)) | ((vi)b & ~(a < b))); }
INLINE vf min_vf(vf a, vf b) { return (vf)(((vh)a & ~(b < a)) | ((vh)b & ~(a < b))); }
INLINE vd max_vd(vd a, vd b) { return -min_vd(-a, -b); }
INLINE vf max_vf(vf a, vf b) { return -min_vf(-a, -b); }

INLINE vi truncated(vd x) {
  const vi fits = fabs_vd(x) < 0x1p63;
  return __builtin_convertvector((vd)((vi)x & fits), vi) | (~fits & SIGN);
}

// Adding this rounds a small number to an integer, which is then in the low bits.
#define WHOLE_NUMBERS 0x1.8p52
// log 2, with a first part so short that its multiples are exact.
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

INLINE vd exp_vd(vd x) {
  x = blend_vd(x < -750, all_vd(-750), blend_vd(x > 750, all_vd(750), x));
  const vd shifted = x * 0x1.71547652b82fep0 + WHOLE_NUMBERS, k = shifted - WHOLE_NUMBERS;
  const vd r = (x - k * LN2_HIGH) - k * LN2_LOW, r2 = r * r, r4 = r2 * r2;
  const vd low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
  const vd middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
  const vd high = (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600 + r * (1. / 6227020800));
  // 2^k comes in two factors, each of which is in range.
  const vu biased = (vu)shifted - (vu)all_vd(WHOLE_NUMBERS) + 2 * 1023, half = biased >> 1;
  return (1 + (r + r2 * (low + r4 * (middle + r4 * high)))) * (vd)(half << 52) * (vd)((biased - half) << 52);
}

APART vd log_unusual(vi m, vd x, vd usual) { return blend_vd(m, LIBRARY1(log, x), usual); }
INLINE vd log_vd(vd x) {
  // x = 2^e·(1 + f) with 1 + f in [√½, √2), and log(1 + f) = 2 atanh(s).
  const vu root = (vu)all_vd(0x1.6a09e667f3bcdp-1), shifted = (vu)x + ((vu)all_vd(1) - root);
  const vd e = (vd)(shifted >> 52 | (vu)all_vd(0x1p52)) - (0x1p52 + 1023), f = (vd)((shifted << 12 >> 12) + root) - 1;
  const vd s = f / (2 + f), z = s * s, z2 = z * z, z4 = z2 * z2;
  const vd low = (2. / 3 + z * (2. / 5)) + z2 * (2. / 7 + z * (2. / 9));
  const vd middle = (2. / 11 + z * (2. / 13)) + z2 * (2. / 15 + z * (2. / 17));
  const vd series = z * (low + z4 * (middle + z4 * (2. / 19 + z * (2. / 21))));
  const vd result = e * LN2_HIGH + (f - (s * (f - series) - e * LN2_LOW));
  const vi unusual = ~((x >= 0x1p-1022) & (x < 0x1p1023));
  return RARE(any(unusual)) ? log_unusual(unusual, x, result) : result;
}

APART vd circle_far(vi m, vd x, vd near, int quarters) {
  return blend_vd(m, quarters ? LIBRARY1(cos, x) : LIBRARY1(sin, x), near);
}
// circle returns sin(x + quarters·π/2).
INLINE vd circle(vd x, int quarters) {
  const vd shifted = x * 0x1.45f306dc9c883p-1 + WHOLE_NUMBERS, k = shifted - WHOLE_NUMBERS;
  const vd r = ((x - k * 0x1.921fb544p0) - k * 0x1.0b4611a6p-34) - k * 0x1.3198a2e037073p-69;  // π/2 in three parts
  const vd z = r * r, z2 = z * z, z4 = z2 * z2;
  const vd odd = (-1. / 6 + z * (1. / 120)) + z2 * (-1. / 5040 + z * (1. / 362880)) +
                 z4 * ((-1. / 39916800 + z * (1. / 6227020800)) + z2 * (-1. / 1307674368000 + z * (1. / 355687428096000)));
  const vd even = (1. / 24 + z * (-1. / 720)) + z2 * (1. / 40320 + z * (-1. / 3628800)) +
                  z4 * ((1. / 479001600 + z * (-1. / 87178291200)) + z2 * (1. / 20922789888000));
  const vi turn = (vi)shifted + quarters, far = ~(fabs_vd(x) < 0x1p20);
  const vd sine = copysign_vd(r + r * z * odd, r), cosine = 1 - (z * .5 - z2 * even);
  const vd result = (vd)((vi)blend_vd(-(turn & 1), cosine, sine) ^ ((turn & 2) << 62));
  return RARE(any(far)) ? circle_far(far, x, result, quarters) : result;
}
INLINE vd sin_vd(vd x) { return circle(x, 0); }
INLINE vd cos_vd(vd x) { return circle(x, 1); }
