package quad

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
	"github.com/gopherlab/gopherlab/ops/stats"
)

const mostAxes = 256

// A box is an integrand moved onto the unit cube.
type box struct {
	op     string
	axes   int
	f      func(u []float64) float64 // a kernel, which overwrites u
	volume float64                   // by which the mean of f is multiplied
	ends   *ops.Vector[float64]      // the start and the width of each axis
}

func newBox(op string, f func(x []float64) float64, lo, hi []float64) *box {
	if len(lo) != len(hi) || len(lo) < 1 || len(lo) > mostAxes {
		panic(fmt.Sprintf("%s: lo has length %d and hi %d, but both need the same, from 1 to %d", op, len(lo), len(hi),
			mostAxes))
	}
	b := &box{op: op, axes: len(lo), volume: 1}
	var list []float64
	for k, start := range lo {
		width := hi[k] - start
		if math.IsNaN(width) || math.IsInf(width, -1) {
			panic(fmt.Sprintf("%s: axis %d is from %g to %g", op, k, start, hi[k]))
		}
		if numbers.Finite(width) {
			b.volume *= width
		} else if numbers.Finite(hi[k]) {
			start, width = hi[k], -width
		}
		list = append(list, start, width)
	}
	ends := ops.FromSlice(list)
	b.ends = ends
	b.f = translated1(func(u []float64) float64 {
		for k := range u {
			u[k] = ends.At(2*k) + ends.At(2*k+1)*u[k]
		}
		return f(u)
	}, &ends, &f)
	if slices.ContainsFunc(list, func(x float64) bool { return math.IsInf(x, 0) }) {
		b.f = translated2(func(u []float64) float64 {
			stretch := 1.0
			for k := range u {
				x, slope := unbounded(u[k], ends.At(2*k), ends.At(2*k+1))
				u[k], stretch = x, stretch*slope
			}
			return f(u) * stretch
		}, &ends, &f)
	}
	return b
}

// unbounded maps (0, 1) onto an axis that may be infinite, and returns the slope of the map if it is.
func unbounded(u, start, width float64) (x, slope float64) {
	switch v := 1 - u; {
	case math.IsInf(start, 0):
		return (u - v) / (4 * u * v), (u*u + v*v) / (4 * u * u * v * v)
	case math.IsInf(width, 0):
		return start + math.Copysign(u/v, width), 1 / (v * v)
	}
	return start + width*u, 1
}

// withPoint returns a kernel that gives at the room for a point and its binary digits.
// A length that is known when the kernel is compiled lets a GPU keep the point in registers.
func withPoint(axes int, at func(u []float64, digits []uint32, i, j int) float64) func(i, j int) float64 {
	exact := [...]func(i, j int) float64{
		translated3(func(i, j int) float64 { return at(new([1]float64)[:], new([1]uint32)[:], i, j) }, &at),
		translated4(func(i, j int) float64 { return at(new([2]float64)[:], new([2]uint32)[:], i, j) }, &at),
		translated5(func(i, j int) float64 { return at(new([3]float64)[:], new([3]uint32)[:], i, j) }, &at),
		translated6(func(i, j int) float64 { return at(new([4]float64)[:], new([4]uint32)[:], i, j) }, &at),
		translated7(func(i, j int) float64 { return at(new([5]float64)[:], new([5]uint32)[:], i, j) }, &at),
		translated8(func(i, j int) float64 { return at(new([6]float64)[:], new([6]uint32)[:], i, j) }, &at),
		translated9(func(i, j int) float64 { return at(new([7]float64)[:], new([7]uint32)[:], i, j) }, &at),
		translated10(func(i, j int) float64 { return at(new([8]float64)[:], new([8]uint32)[:], i, j) }, &at),
		translated11(func(i, j int) float64 { return at(new([9]float64)[:], new([9]uint32)[:], i, j) }, &at),
		translated12(func(i, j int) float64 { return at(new([10]float64)[:], new([10]uint32)[:], i, j) }, &at),
		translated13(func(i, j int) float64 { return at(new([11]float64)[:], new([11]uint32)[:], i, j) }, &at),
		translated14(func(i, j int) float64 { return at(new([12]float64)[:], new([12]uint32)[:], i, j) }, &at),
	}
	switch {
	case axes <= len(exact):
		return exact[axes-1]
	case axes <= 32:
		return translated15(func(i, j int) float64 {
			return at(new([32]float64)[:axes], new([32]uint32)[:axes], i, j)
		}, &at, &axes)
	}
	return translated16(func(i, j int) float64 {
		return at(new([mostAxes]float64)[:axes], new([mostAxes]uint32)[:axes], i, j)
	}, &at, &axes)
}

func sumOver(n int, term func(i, _ int) float64) float64 {
	return ops.SumOver(n, translated17(func(i int) float64 { return term(i, 0) }, &term))
}

// result turns the mean over the unit cube, and its error, into the integral. No error is below rounding.
func (b *box) result(mean, err float64, doubtful bool) (stats.Estimate, error) {
	if err > 0 {
		err = max(err, 4*epsilon*math.Abs(mean))
	}
	e := stats.Estimate{Value: b.volume * mean, Err: math.Abs(b.volume) * err, Short: doubtful}
	if !numbers.Finite(e.Value) || !numbers.Finite(e.Err) {
		return e, fmt.Errorf("%s: the sum is %v: f is not finite at some point, or overflows", b.op, e)
	}
	return e, nil
}

// Tensor integrates the kernel f over the box from lo to hi, on the default device, by Gauss's rule
// with the given number of points along every axis. It suits smooth integrands in a few dimensions.
// The error is the largest difference from three coarser rules, so for those it is generous.
func Tensor(f func(x []float64) float64, lo, hi []float64, points int) (stats.Estimate, error) {
	const op = "quad.Tensor"
	if points < 4 || points > 10_000 || math.Pow(float64(points), float64(len(lo))) > 1<<40 {
		panic(fmt.Sprintf("%s: %d points along each of %d axes, but need 4 to 10,000, and at most 2⁴⁰ in all", op, points,
			len(lo)))
	}
	b := newBox(op, f, lo, hi)
	defer b.ends.Free()
	mean, err := b.gauss(points), 0.0
	for _, fewer := range []int{points - 1, min(points-2, points*3/4), min(points-3, points*2/3)} {
		err = max(err, math.Abs(mean-b.gauss(fewer)))
	}
	return b.result(mean, max(err, 4*epsilon*float64(b.axes)*math.Abs(mean)), mean == 0 && err == 0)
}

func (b *box) gauss(points int) float64 {
	rule, f := GaussLegendre(points), b.f
	nodes, weights := ops.FromSlice(rule.Points), ops.FromSlice(rule.Weights)
	defer nodes.Free()
	defer weights.Free()
	all := int(math.Pow(float64(points), float64(b.axes)))
	return sumOver(all, withPoint(b.axes, translated18(func(u []float64, _ []uint32, i, _ int) float64 {
		weight := 1.0
		for k := range u {
			u[k], weight = nodes.At(i%points), weight*weights.At(i%points)
			i /= points
		}
		return weight * f(u)
	}, &nodes, &points, &weights, &f)))
}
