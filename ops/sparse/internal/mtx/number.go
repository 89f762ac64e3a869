package mtx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
)

// maxPower bounds the decimal exponents of the fast path, so that neither half
// of a double-double product overflows or loses bits to underflow.
const maxPower = 250

// A doubleDouble is the unevaluated sum hi + lo, good to about 104 bits.
type doubleDouble struct{ hi, lo float64 }

// powerTable holds 10^e at index maxPower + e.
type powerTable [2*maxPower + 1]doubleDouble

// powersOfTen has a relative error below 2^-95: each step adds at most 2^-104.
var powersOfTen = sync.OnceValue(func() *powerTable {
	normal := func(a, b float64) doubleDouble { return doubleDouble{a + b, b - ((a + b) - a)} }
	t := new(powerTable)
	t[maxPower].hi = 1
	for e := range maxPower {
		up, down := t[maxPower+e], t[maxPower-e]
		p, q := float64(up.hi*10), down.hi/10
		t[maxPower+e+1] = normal(p, math.FMA(up.lo, 10, math.FMA(up.hi, 10, -p)))
		t[maxPower-e-1] = normal(q, (math.FMA(q, -10, down.hi)+down.lo)/10)
	}
	return t
})

// scale returns m × 10^e correctly rounded, for m < 10^19. It reports false in
// the rare case that the product is too near a tie for its error bound to decide.
func (t *powerTable) scale(m uint64, e int) (float64, bool) {
	if e < -maxPower || e > maxPower {
		return 0, false
	}
	p := t[maxPower+e]
	upper, lower := float64(int64(m>>32))*0x1p32, float64(uint32(m))
	mHi := upper + lower
	mLo := lower - (mHi - upper)
	hi := float64(mHi * p.hi)
	lo := math.FMA(mHi, p.hi, -hi) + (mHi*p.lo + mLo*p.hi)
	slack := hi * 0x1p-90
	v := hi + (lo + slack)
	return v, v == hi+(lo-slack)
}

// digits appends the decimal digits at b[i:] to m, which may wrap, and returns
// the position after them. Here and below, b ends in a line feed.
func digits(b []byte, i int, m uint64) (uint64, int) {
	for ; b[i]-'0' < 10; i++ {
		m = m*10 + uint64(b[i]-'0')
	}
	return m, i
}

// manyDigits is digits for long runs: it converts eight at a time.
func manyDigits(b []byte, i int, m uint64) (uint64, int) {
	for ; i+8 <= len(b); i += 8 {
		w := binary.LittleEndian.Uint64(b[i:]) ^ 0x3030303030303030
		if (w|(w+0x7676767676767676))&0x8080808080808080 != 0 {
			break
		}
		w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
		w = (w*100 + w>>16) & 0x0000ffff0000ffff
		m = m*1e8 + (w*10000+w>>32)&0xffffffff
	}
	return digits(b, i, m)
}

// plainNumber converts an ordinary decimal number at b[i:] and returns the
// position after it. It reports false for what must go to [anyNumber].
func (t *powerTable) plainNumber(b []byte, i int) (v float64, end int, ok bool) {
	var sign uint64
	if b[i] == '-' {
		sign = 1
	}
	start := i + int(sign)
	m, i := digits(b, start, 0)
	count, exp := i-start, 0
	if b[i] == '.' {
		point := i + 1
		for i++; m == 0 && count <= 1 && b[i] == '0'; i++ {
			count = 1 - (i + 1 - point) // leading zeros are not significant
		}
		m, i = manyDigits(b, i, m)
		count, exp = count+i-point, point-i
	}
	if c := b[i] | 0x20; c == 'e' || c == 'd' {
		negative := b[i+1] == '-'
		if negative || b[i+1] == '+' {
			i++
		}
		e, after := digits(b, i+1, 0)
		if after == i+1 || after > i+4 {
			return 0, 0, false
		}
		if i = after; negative {
			e = -e
		}
		exp += int(e)
	}
	if count < 1 || count > 19 || !endsField[b[i]] {
		return 0, 0, false
	}
	v, ok = t.scale(m, exp)
	return math.Float64frombits(math.Float64bits(v) | sign<<63), i, ok
}

// anyNumber converts every spelling of a number that C or Fortran prints.
func anyNumber(field string) (float64, error) {
	s := strings.ToLower(field)
	if s == "-nan" {
		s = "nan"
	}
	s = strings.Replace(s, "d", "e", 1)
	// Fortran drops the letter before an exponent of three digits: 1.5-100.
	if k := len(s) - 4; k > 0 && (s[k] == '+' || s[k] == '-') && strings.Contains(s, ".") && !strings.Contains(s, "e") {
		s = s[:k] + "e" + s[k:]
	}
	v, err := strconv.ParseFloat(s, 64)
	switch {
	case strings.Contains(s, ","):
		return 0, fmt.Errorf("%.40q is not a number: separate fields with spaces and write decimals with a point", field)
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%.40q is too large for float64", field)
	case err != nil || strings.Contains(s, "_"):
		return 0, fmt.Errorf("%.40q is not a number", field)
	}
	return v, nil
}

// wholeNumber converts a size or an index, which MATLAB may spell 1.0e+03.
func wholeNumber(field string) (int64, error) {
	v, err := anyNumber(field)
	switch {
	case err != nil:
		return 0, err
	case v != math.Trunc(v):
		return 0, fmt.Errorf("%.40q is not a whole number", field)
	case math.Abs(v) > 1<<53:
		return 0, fmt.Errorf("%.40q is too large for a size or an index", field)
	}
	return int64(v), nil
}
