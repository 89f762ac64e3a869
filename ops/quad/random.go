package quad

import (
	_ "embed"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
)

// MonteCarlo integrates the kernel f over the box from lo to hi, on the default device, from n
// random points. The box may be infinite, and has at most 256 axes. The error falls as 1/√n. Short
// is set if it rests on a few points, as for a narrow peak or an infinite variance.
func MonteCarlo(g *rng.Generator, f func(x []float64) float64, lo, hi []float64, n int) (stats.Estimate, error) {
	const op = "quad.MonteCarlo"
	if n < 2 {
		panic(fmt.Sprintf("%s: an error needs at least 2 points, got %d", op, n))
	}
	b := newBox(op, f, lo, hi)
	defer b.ends.Free()
	lanes, onCube := g.Lanes(), b.f
	value := withPoint(b.axes, translated19(func(u []float64, _ []uint32, i, _ int) float64 {
		r := lanes.At(i)
		for k := range u {
			u[k] = r.Float64()
		}
		return onCube(u)
	}, &lanes, &onCube))
	// Deviations from a rough mean, in units of it, neither cancel nor leave the range of floats.
	m := momentsOf(min(n, 256), value, 0)
	m = momentsOf(n, value, m.mean)
	if !numbers.Finite(m.carriers) && numbers.Finite(m.mean) && m.err != 0 {
		m = momentsOf(n, value, m.mean)
	}
	return b.result(m.mean, m.err, !(m.carriers >= 25))
}

// moments describes the mean of some values. carriers is about how many of them make up its variance.
type moments struct{ mean, err, carriers float64 }

func momentsOf(n int, value func(i, _ int) float64, centre float64) moments {
	scale := 1.0
	if math.Abs(centre) > 1e-290 {
		scale = 1 / math.Abs(centre)
	}
	sums := ops.SumOver(n, translated20(func(i int) [3]float64 {
		d := value(i, 0) - centre
		square := (scale * d) * (scale * d)
		return [3]float64{d, square, square * square}
	}, &value, &centre, &scale))
	count := float64(n)
	shift := sums[0] / count
	variance := max(sums[1]/count-(scale*shift)*(scale*shift), 0)
	return moments{centre + shift, math.Sqrt(variance/(count-1)) / scale, sums[1] / sums[2] * sums[1]}
}

const (
	scramblings = 32
	// Student's t at 95% over the normal's, so that two errors cover as often as one expects.
	studentFactor = 2.0395 / 1.96
	indexBits     = 30
	// Each index of the kernel walks through many points of one scrambling. So many fill a GPU.
	mostWalkers = 1 << 13
)

// Sobol is [MonteCarlo] with points that spread more evenly, so that for a smooth f the error falls
// faster than 1/n. It takes 32 independent scramblings of Sobol's sequence, whose scatter gives the
// error. n is rounded up to a power of two, from 32 to 2³⁵.
func Sobol(g *rng.Generator, f func(x []float64) float64, lo, hi []float64, n int) (stats.Estimate, error) {
	const op = "quad.Sobol"
	if n < 2 || n > scramblings<<indexBits {
		panic(fmt.Sprintf("%s: %d points, but need from 2 to 2³⁵", op, n))
	}
	b := newBox(op, f, lo, hi)
	defer b.ends.Free()
	each := 1 << bits.Len(uint(n-1)/scramblings)
	means := b.sobolSums(g, each)
	floats.Scale(1/float64(each), means)
	mean := floats.Sum(means) / scramblings
	floats.AddConst(-mean, means)
	scatter := floats.Norm(means, 2)
	floats.Scale(1/scatter, means)
	carriers := math.Pow(floats.Norm(means, 4), -4) // 11 for a normal law, and 1 if one scrambling has hit a peak
	return b.result(mean, studentFactor*scatter/math.Sqrt(scramblings*(scramblings-1)), !(carriers >= 3))
}

// sobolSums returns the sum of f over the first points of each scrambling. A walker has those whose
// index ends in its own bits, and takes them in the order of Gray's code, in which one bit changes at a time.
func (b *box) sobolSums(g *rng.Generator, points int) []float64 {
	list := make([]uint32, 2*scramblings*b.axes)
	for i := range list {
		list[i] = uint32(g.Uint64())
	}
	walkers, onCube := min(max(points/32, 1), mostWalkers), b.f
	ownBits, steps, all := bits.Len(uint(walkers-1)), points/walkers, ops.NewGrid2[float64](walkers, scramblings)
	directions, seeds := ops.FromSlice(sobolDirections(b.axes)), ops.FromSlice(list)
	defer all.Free()
	defer directions.Free()
	defer seeds.Free()
	walk := withPoint(b.axes, translated21(func(u []float64, digits []uint32, i, scrambling int) (sum float64) {
		for bit := range ownBits {
			for k := range digits {
				digits[k] ^= directions.At(bit*len(u)+k) * uint32(i>>bit&1)
			}
		}
		first := 2 * scrambling * len(u)
		for step := range steps {
			bit := ownBits + bits.TrailingZeros32(uint32(step+1))
			for k := range u {
				u[k] = scramble(digits[k], seeds.At(first+2*k), seeds.At(first+2*k+1))
				digits[k] ^= directions.At(bit*len(u) + k)
			}
			sum += onCube(u)
		}
		return sum
	}, &ownBits, &directions, &steps, &seeds, &onCube))
	ops.For2(walkers, scramblings, translated22(func(i, s int) { all.Set(i, s, walk(i, s)) }, &all, &walk))
	sums := ops.SumAlong2(nil, all, 0)
	defer sums.Free()
	return sums.Host()
}

// scramble returns a number in (0, 1) for one whose binary digits are given in reverse. Each step
// changes a digit by those before it only, which is what keeps the points even (A. Owen's nested
// scrambling, by a hash as S. Laine and T. Karras proposed; the factors are N. Vegdahl's).
func scramble(x, offset, factor uint32) float64 {
	x ^= x * 0x3d20adea
	x = (x + offset) * (factor | 1)
	x ^= x * 0x05526c56
	x ^= x * 0x53a22864
	further := (x*0x9e3779b9 + factor) >> 12 // 20 more digits, for an f that is singular on a side
	return math.Float64frombits(0x3ff<<52|uint64(bits.Reverse32(x))<<20|uint64(further)) - (1 - epsilon/2)
}

//go:embed sobol.txt
var sobolTable string

// sobolDirections returns, for each bit of an index and then each axis, the reversed digits that the bit flips.
func sobolDirections(axes int) []uint32 {
	lines := strings.SplitN(sobolTable[strings.LastIndex(sobolTable, "#"):], "\n", axes+1) // axis k has line k
	all := make([]uint32, (indexBits+1)*axes)
	for k := range axes {
		var digits [indexBits]uint32
		for j := range digits {
			digits[j] = 1 << j
		}
		if k > 0 {
			directions(digits[:], strings.Fields(lines[k]))
		}
		for j, flipped := range digits {
			all[j*axes+k] = flipped
		}
	}
	return all
}

// directions sets the reversed direction numbers of an axis from its line of the table.
func directions(digits []uint32, fields []string) {
	polynomial, _ := strconv.Atoi(fields[0])
	degree := len(fields) - 1
	for j := range digits {
		if j < degree {
			m, _ := strconv.Atoi(fields[1+j])
			digits[j] = bits.Reverse32(uint32(m) << (31 - j))
			continue
		}
		digits[j] = digits[j-degree] << degree
		for back := 1; back <= degree; back++ {
			digits[j] ^= uint32(polynomial>>(degree-back)&1) * digits[j-back]
		}
	}
}
