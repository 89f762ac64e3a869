package fourier

// passes is Stockham's form of the transform, which needs no reordering: each pass splits every
// sequence into radix shorter ones, and so makes the batch wider.
type passes []pass

type pass struct {
	radix, m int          // the sequences have radix·m entries
	inverse  bool         // which is the same butterfly with inputs k and radix-k swapped
	twiddles []complex128 // radix-1 for each of m butterflies
	roots    []complex128 // of unity, of the order radix
	factors  factors
}

// fastRadix is the largest that has vector code.
const fastRadix = 5

// factors has the cosine and the sine of the first two roots, for two numbers at a time. A sine takes
// a number whose parts are swapped, and so also multiplies by -i.
type factors [4][4]float64

type fastPass = func(y, x, twiddles *complex128, factors *factors, m, s int)

func factorsOf(radix int, inverse bool) (f factors) {
	for k := range 2 {
		w := root(k+1, radix, inverse)
		cos, sin := real(w), -imag(w)
		if radix == 3 {
			cos = -0.5 // exactly
		}
		f[2*k], f[2*k+1] = [4]float64{cos, cos, cos, cos}, [4]float64{sin, -sin, sin, -sin}
	}
	return f
}

func newPasses(n int, radices []int, inverse bool) (all passes) {
	for _, r := range radices {
		all = append(all, pass{
			radix: r, m: n / r, inverse: inverse, factors: factorsOf(r, inverse),
			twiddles: tabulate(n/r*(r-1), func(i int) complex128 { return root(i/(r-1)*(i%(r-1)+1), n, inverse) }),
			roots:    tabulate(r, func(k int) complex128 { return root(k, r, inverse) }),
		})
		n /= r
	}
	return all
}

func (all passes) apply(dst, x []complex128, width int) {
	if len(all) == 0 {
		copy(dst, x)
		return
	}
	work := borrow(len(x))
	defer work.release()
	for i := range all {
		p, y := &all[i], work.data
		if i%2 == 1 || p.m == 1 { // the last pass can work in place
			y = dst
		}
		switch {
		case hasFast && p.radix == 4 && width == 1 && p.m%2 == 0:
			firstPass4(&y[:len(x)][0], &x[0], &p.twiddles[0], &p.factors, p.m)
		case hasFast && p.radix <= fastRadix:
			fastPasses[p.radix](&y[:len(x)][0], &x[0], &p.twiddles[0], &p.factors, p.m, width)
		case p.radix == 4 && width == 1:
			p.firstFour(y, x)
		case p.radix == 4:
			p.four(y, x, width)
		case p.radix == 2:
			p.two(y, x, width)
		case p.radix == 3:
			p.three(y, x, width)
		case p.radix == 5:
			p.five(y, x, width)
		default:
			p.odd(y, x, width)
		}
		x, width = y[:len(x)], width*p.radix
	}
}

// row returns entry j of all s sequences.
func row(x []complex128, j, s int) []complex128 { return x[j*s:][:s] }

func minusI(z complex128) complex128 { return complex(imag(z), -real(z)) }

func times(a float64, z complex128) complex128 { return complex(a*real(z), a*imag(z)) }

func butterfly(a, b, c, d complex128) (_, _, _, _ complex128) {
	a, c = a+c, a-c
	b, d = b+d, minusI(b-d)
	return a + b, c + d, a - b, c - d
}

// odds returns how far the second and the fourth input of a butterfly of four lie from its first.
func (p *pass) odds() (second, fourth int) {
	if p.inverse {
		return 3 * p.m, p.m
	}
	return p.m, 3 * p.m
}

func (p *pass) four(y, x []complex128, s int) {
	second, fourth := p.odds()
	for j := range p.m {
		x0, x1, x2, x3 := row(x, j, s), row(x, j+second, s), row(x, j+2*p.m, s), row(x, j+fourth, s)
		y0, y1, y2, y3 := row(y, 4*j, s), row(y, 4*j+1, s), row(y, 4*j+2, s), row(y, 4*j+3, s)
		if j == 0 {
			for q := range x0 {
				y0[q], y1[q], y2[q], y3[q] = butterfly(x0[q], x1[q], x2[q], x3[q])
			}
			continue
		}
		w := (*[3]complex128)(p.twiddles[3*j:])
		for q := range x0 {
			a, b, c, d := butterfly(x0[q], x1[q], x2[q], x3[q])
			y0[q] = a
			y1[q] = w[0] * b
			y2[q] = w[1] * c
			y3[q] = w[2] * d
		}
	}
}

// firstFour is four for a single sequence, whose inner loop would have one turn.
func (p *pass) firstFour(y, x []complex128) {
	second, fourth := p.odds()
	x0, x1, x2, x3 := x[:p.m], x[second:][:p.m], x[2*p.m:][:p.m], x[fourth:][:p.m]
	for j := range x0 {
		w, out := p.twiddles[3*j:3*j+3:3*j+3], y[4*j:4*j+4:4*j+4]
		a, b, c, d := butterfly(x0[j], x1[j], x2[j], x3[j])
		out[0] = a
		out[1] = w[0] * b
		out[2] = w[1] * c
		out[3] = w[2] * d
	}
}

func (p *pass) two(y, x []complex128, s int) {
	for j, w := range p.twiddles {
		x0, x1, y0, y1 := row(x, j, s), row(x, j+p.m, s), row(y, 2*j, s), row(y, 2*j+1, s)
		for q, a := range x0 {
			b := x1[q]
			y0[q], y1[q] = a+b, w*(a-b)
		}
	}
}

func (p *pass) three(y, x []complex128, s int) {
	sin := -imag(p.roots[1])
	for j := range p.m {
		x0, x1, x2 := row(x, j, s), row(x, j+p.m, s), row(x, j+2*p.m, s)
		y0, y1, y2 := row(y, 3*j, s), row(y, 3*j+1, s), row(y, 3*j+2, s)
		w1, w2 := p.twiddles[2*j], p.twiddles[2*j+1]
		for q, a := range x0 {
			sum, odd := x1[q]+x2[q], times(sin, minusI(x1[q]-x2[q]))
			even := a - times(0.5, sum)
			y0[q], y1[q], y2[q] = a+sum, w1*(even+odd), w2*(even-odd)
		}
	}
}

func (p *pass) five(y, x []complex128, s int) {
	c1, s1, c2, s2, m := real(p.roots[1]), -imag(p.roots[1]), real(p.roots[2]), -imag(p.roots[2]), p.m
	for j := range m {
		x0, x1, x2, x3, x4 := row(x, j, s), row(x, j+m, s), row(x, j+2*m, s), row(x, j+3*m, s), row(x, j+4*m, s)
		y0, y1, y2, y3, y4 := row(y, 5*j, s), row(y, 5*j+1, s), row(y, 5*j+2, s), row(y, 5*j+3, s), row(y, 5*j+4, s)
		w := (*[4]complex128)(p.twiddles[4*j:])
		for q, a := range x0 {
			sum1, diff1 := x1[q]+x4[q], minusI(x1[q]-x4[q])
			sum2, diff2 := x2[q]+x3[q], minusI(x2[q]-x3[q])
			y0[q] = a + sum1 + sum2
			even, odd := a+times(c1, sum1)+times(c2, sum2), times(s1, diff1)+times(s2, diff2)
			y1[q], y4[q] = w[0]*(even+odd), w[3]*(even-odd)
			even, odd = a+times(c2, sum1)+times(c1, sum2), times(s2, diff1)-times(s1, diff2)
			y2[q], y3[q] = w[1]*(even+odd), w[2]*(even-odd)
		}
	}
}

// odd is for any odd radix. It pairs inputs k and radix-k, which share a cosine and a sine.
func (p *pass) odd(y, x []complex128, s int) {
	var sums, diffs [largestRadix/2 + 1]complex128
	r := p.radix
	for j := range p.m {
		w := row(p.twiddles, j, r-1)
		for q := range s {
			first := x[j*s+q]
			total := first
			for k := 1; k <= r/2; k++ {
				a, b := x[(j+k*p.m)*s+q], x[(j+(r-k)*p.m)*s+q]
				sums[k], diffs[k] = a+b, minusI(b-a)
				total += a + b
			}
			y[r*j*s+q] = total
			for out := 1; out <= r/2; out++ {
				even, odd, angle := first, 0i, 0
				for k := 1; k <= r/2; k++ {
					angle += out
					if angle >= r {
						angle -= r
					}
					even += times(real(p.roots[angle]), sums[k])
					odd += times(imag(p.roots[angle]), diffs[k])
				}
				y[(r*j+out)*s+q], y[(r*j+r-out)*s+q] = w[out-1]*(even+odd), w[r-out-1]*(even-odd)
			}
		}
	}
}
