package cases

import (
	"errors"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"
	"sort"
	"testing"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

func TestControlFlow(t *testing.T) {
	agree(t, 0, func(*data) func(int) [4]int {
		return func(i int) (r [4]int) {
			for n := i + 1; n != 1; r[0]++ { // Collatz
				if n%2 == 0 {
					n /= 2
					continue
				}
				n = 3*n + 1
			}
			k := 0
		again:
			if k += 7; k%5 == i%5 {
				goto done
			}
			if r[1]++; k < i {
				goto again
			}
			r[2] = -1
		done:
			for j, v := range []int{4, 2, i} {
				r[3] = 10*r[3] + j*v
			}
			return
		}
	})
}

func TestOrderOfEvaluation(t *testing.T) {
	agree(t, 0, func(*data) func(int) [6]int {
		return func(i int) (r [6]int) {
			x := i
			next := func() int { x++; return x }
			r[0] = next()*10 + next()
			r[1] = x + next()
			a := [3]int{1, 2, 3}
			k := i % 2
			k, a[k] = 2, 9
			r[2] = a[0]*100 + a[1]*10 + a[k]
			for j, v := range a { // over a copy
				a[2] = 50
				r[3] += j * v
			}
			var each [3]func() int
			for j := 0; j < 3; j++ {
				each[j] = func() int { return j }
			}
			r[4] = each[i%3]()
			if i > 5 && next() > 100 || next()%2 == 0 {
				r[5] = x
			}
			return r
		}
	})
}

type vec struct{ x, y float64 }

func (a vec) dot(b vec) float64 { return a.x*b.x + a.y*b.y }
func (a *vec) scale(s float64)  { a.x, a.y = s*a.x, s*a.y }
func (a vec) norm() float64     { return math.Sqrt(a.dot(a)) }

type body struct {
	vec
	*data
}

type box[T any] struct{ v T }

func (b box[T]) apply(f func(T) T) box[T] { return box[T]{f(b.v)} }

func longer[T interface{ norm() float64 }](a, b T) T { return pick(a.norm() > b.norm(), a, b) }

func sum[T number](values ...T) (s T) {
	for _, v := range values {
		s += v
	}
	return s
}

func shifted(by float64) func(float64) float64 { return func(x float64) float64 { return x + by } }

var gravity = 9.81

func fall(t float64) (float64, error) {
	if t < 0 {
		return 0, errors.New("before the start")
	}
	return gravity * t * t / 2, nil
}

func normOf[T interface{ norm() float64 }](v T) func(int) float64 {
	return func(i int) float64 { return v.norm() + float64(i) }
}

func TestFunctionsAndMethods(t *testing.T) {
	agree(t, 1e-13, func(d *data) func(int) [9]float64 {
		given, bound, generic := shifted(2.5), vec{3, 4}.dot, normOf(&vec{5, 12})
		table := [3]func(float64) float64{math.Abs, twice[float64], given}
		return func(i int) (r [9]float64) {
			b := body{vec{float64(i), 2}, d}
			b.scale(0.5)
			r[0] = b.norm() + b.grid.Wrap(i, b.shift)
			r[1] = box[float64]{r[0]}.apply(given).apply(shifted(float64(i))).v
			r[2] = longer(b.vec, vec{30, 1}).x + longer(&b.vec, &vec{50, 1}).y
			r[3] = sum(1, 2, r[2]) + sum[float64]() + sum(r[:i%3]...)
			r[4] = bound(b.vec) + vec.dot(b.vec, b.vec)
			r[5] = table[i%3](-1.5)
			if v, err := fall(float64(i - 20)); err == nil {
				r[6] = v
			}
			r[7], r[8] = generic(i), slices.Max(r[:3])+float64(sort.Search(90, func(k int) bool { return k*k > i }))
			return r
		}
	})
}

type gate struct {
	open  bool
	level int
}

func (g gate) pass(x int) int { return pick(g.open, x+g.level, 0) }

func TestAMethodValueInALoop(t *testing.T) {
	agree(t, 0, func(*data) func(int) int {
		g := gate{true, 3}
		pass := g.pass
		g.level = 100 // after the receiver has been copied
		return func(i int) (total int) {
			for k := range i {
				total += pass(k)
			}
			return total + pass(1)
		}
	})
}

func TestLargeArrays(t *testing.T) {
	agree(t, 0, func(d *data) func(int) [3]int {
		return func(i int) [3]int {
			var counts [64][2]int
			for k := range i {
				counts[k*k%64][k%2]++
			}
			kept, w := counts, d.weights
			counts[i%64][0], w[i%50] = -1, 7
			view := kept[10 : 20+i%30]
			return [3]int{kept[i%64][0] + len(view), view[i%10][1], int(w[3] + d.weights[i%50]*8)}
		}
	})
}

func TestGridsAreChosenInTheKernel(t *testing.T) {
	agree(t, 0, func(d *data) func(int) [3]float64 {
		grids := [2]*ops.Grid2[float64]{d.grid, ops.Linspace(0, 11, 12).Grid2(3, 4)}
		return func(i int) [3]float64 {
			a, b := grids[0], grids[1]
			for range i % 4 {
				a, b = b, a
			}
			nx, ny := a.Dims()
			return [3]float64{a.Wrap(i, -i), float64(nx*100 + ny + b.Len()), grids[i%2].Vector().At(i % 12)}
		}
	})
}

func TestStructsInVectors(t *testing.T) {
	agree(t, 0, func(d *data) func(int) point {
		view := d.points.Slice(5, 90)
		return func(i int) point {
			p := view.At(i % view.Len())
			p.alive = !p.alive && p != view.At(0)
			return p
		}
	})
}

var unusual = [...]float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2, math.Inf(1), math.Inf(-1), math.NaN(), 1e-300, 1e300, -2.5, 700, -740}

func argument(i int) float64 {
	if i < len(unusual) {
		return unusual[i]
	}
	return math.Ldexp(float64(i%37-18)+0.3, i%13-9)
}

func TestMath(t *testing.T) {
	agree(t, 1e-12, func(*data) func(int) [44]float64 {
		return func(i int) [44]float64 {
			x, y := argument(i), argument((i*7+3)%points)
			fraction, exponent := math.Frexp(x)
			whole, part := math.Modf(x)
			sin, cos := math.Sincos(x)
			return [...]float64{
				math.Exp(x), math.Log(x), math.Sin(x), math.Cos(x), sin, cos, math.Tan(x), math.Tanh(x), math.Sinh(x), math.Cosh(x),
				math.Atan(x), math.Atan2(x, y), math.Asin(x), math.Acos(x), math.Asinh(x), math.Pow(x, y), math.Pow(x, 3), math.Pow(x, -2),
				math.Hypot(x, y), math.Cbrt(x), math.Log2(x), math.Log10(x), math.Log1p(x), math.Expm1(x), math.Exp2(x), math.Erf(x),
				math.Mod(x, y), math.Round(x), math.RoundToEven(x), math.Ceil(x), math.Trunc(x), math.Max(x, y), math.Dim(x, y),
				math.Copysign(y, float64(i-9)), fraction, float64(exponent), whole, part, math.FMA(x, y, 1), math.Nextafter(x, y),
				math.Pow10(i - 150), math.Erfinv(x), math.Gamma(x), float64(math.Float32frombits(math.Float32bits(float32(x)) &^ 0xff)),
			}
		}
	})
}

func TestElementaryFunctionsAreAccurate(t *testing.T) {
	const n = 100_000
	for _, f := range []struct {
		f        func(float64) float64
		from, to float64
	}{{math.Exp, -700, 700}, {math.Exp, -1, 1}, {math.Log, 0.5, 2}, {math.Log, 1e-3, 1e9}, {math.Sin, -10, 10}, {math.Cos, -1e3, 1e3}} {
		x := ops.Linspace(f.from, f.to, n)
		got := ops.Map(nil, x, f.f).Host()
		for i, at := range x.Host() {
			// Go's own are within one unit, but for sines near their zeros.
			if want := f.f(at); math.Abs(got[i]-want) > 3*0x1p-52*math.Abs(want)+1e-25 {
				t.Fatalf("at %v: %v, want %v", at, got[i], want)
			}
		}
	}
}

func TestComplexNumbers(t *testing.T) {
	agree(t, 1e-11, func(d *data) func(int) [9]complex128 {
		return func(i int) [9]complex128 {
			z, w := d.points.At(i%d.n).z, complex(argument(i+20), 0.7)
			return [...]complex128{z*w - 2i, z / w, cmplx.Exp(z), cmplx.Sqrt(z), cmplx.Log(w), cmplx.Pow(z, 1.5+0.1i),
				complex(cmplx.Abs(z), cmplx.Phase(z)), cmplx.Conj(-z), cmplx.Tan(z / 8)}
		}
	})
	agree(t, 0, func(*data) func(int) [2]complex128 { // division by and of zeros and infinities
		edges := [...]float64{0, 1, -2, math.Inf(1)}
		return func(i int) [2]complex128 {
			z, w := complex(edges[i&3], edges[i>>2&3]), complex(edges[i>>4&3], pick(i>>6&1 == 0, 0, math.Inf(-1)))
			return [2]complex128{z / w, complex128(complex64(z) / complex64(w))}
		}
	})
}

func TestBits(t *testing.T) {
	agree(t, 0, func(d *data) func(int) [10]uint64 {
		return func(i int) [10]uint64 {
			x, y := d.start(i).u64>>(i%64), d.start(i+9).u64
			hi, lo := bits.Mul64(x, y)
			total, carry := bits.Add64(x, y, 1)
			quotient, _ := bits.Div64(x>>33, y, 1<<40)
			return [...]uint64{hi, lo, total + carry, quotient, uint64(bits.Len64(x)), uint64(bits.TrailingZeros32(uint32(x))),
				bits.RotateLeft64(y, i-100), bits.Reverse64(x), uint64(float64(x)), uint64(float32(x >> 1))}
		}
	})
}

func TestLanesHaveTheSameBitsEverywhere(t *testing.T) {
	agree(t, 0, func(*data) func(int) [6]float64 {
		lanes := rng.New(7).Lanes()
		return func(i int) [6]float64 {
			r, total := lanes.At(i), 0.0
			for range i % 5 {
				total += r.NormFloat64() + float64(r.Float32())
			}
			return [...]float64{total, r.Float64(), r.NormFloat64(), float64(r.IntN(i + 1)), r.ExpFloat64(), lanes.At(-i).Float64()}
		}
	})
}

func TestValuesOfSU3(t *testing.T) {
	agree(t, 1e-10, func(*data) func(int) [2]su3.Mat[complex128] {
		return func(i int) [2]su3.Mat[complex128] {
			a := su3.GellMann[complex128](1 + i%8).Scale(complex(0, float64(i)/100)).Exp()
			b, err := a.Add(su3.Identity[complex128]().Scale(2)).Inverse()
			if err != nil {
				panic("singular")
			}
			return [...]su3.Mat[complex128]{a.Mul(b).MulAdj(a), b.TracelessAntiHermitian().Scale(a.Det() + b.Trace())}
		}
	})
}

func described[T int8 | int | int64 | float32 | complex128](x T) (kind int, value float64) {
	switch v := any(x).(type) {
	case int8, int:
		kind = 1
	case int64:
		kind, value = 2, float64(v)
	case complex128:
		if imag(v) == 0 {
			break
		}
		kind, value = 3, imag(v)
	default:
		kind, value = 4, float64(any(x).(float32))
	}
	if p, ok := any(&x).(*int); ok {
		*p++
		value = float64(any(x).(int))
	}
	return kind, value
}

func TestGenericCodeAsksForItsType(t *testing.T) {
	agree(t, 0, func(*data) func(int) [5][2]float64 {
		both := func(kind int, value float64) [2]float64 { return [2]float64{float64(kind), value} }
		return func(i int) [5][2]float64 {
			return [...][2]float64{both(described(int8(i))), both(described(i)), both(described(int64(i))),
				both(described(float32(i) / 3)), both(described(complex(1, float64(i%3))))}
		}
	})
	agree(t, 0, func(d *data) func(int) [2]complex64 {
		return func(i int) [2]complex64 {
			p := d.points.At(i % d.n)
			return [...]complex64{scalar.Conj(complex64(p.z)), scalar.Narrow[complex64](scalar.Widen(scalar.Conj(p.mass)))}
		}
	})
}
