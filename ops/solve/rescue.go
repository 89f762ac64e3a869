package solve

import (
	"fmt"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A checkpoint is an x whose true residual is known.
type checkpoint[T ops.Scalar] struct {
	x          *ops.Vector[T]
	residual   float64
	iterations int
}

func (d *driver[T]) checkpoint() *checkpoint[T] {
	return &checkpoint[T]{d.vector(d.x).Clone(), d.res.Residual, d.res.Iterations}
}

func (c *checkpoint[T]) update(d *driver[T]) {
	ops.Copy(c.x, d.vector(d.x))
	c.residual, c.iterations = d.res.Residual, d.res.Iterations
}

// restore goes back to c, unless x is at least as good.
func (c *checkpoint[T]) restore(d *driver[T]) {
	if !(d.res.Residual <= c.residual) {
		ops.Copy(d.vector(d.x), c.x)
		d.gauge.read()
		d.res.Residual = c.residual
	}
}

// salvage leaves in x the best that a failed solve has passed, given the best
// start of a cycle, and the result before the last one.
func (d *driver[T]) salvage(best *checkpoint[T], stop fuse.Stop, before *Result) {
	res := d.res
	if res.Residual <= best.residual && (stop == outOfIterations && d.opt.MaxIter < longRun || stop == small) {
		return
	}
	// The first iterate that comes near the lowest estimate is the least likely to have misled it.
	estimates, lowest := res.History[before.Iterations+1:], best.residual
	for _, estimate := range estimates {
		if estimate < lowest {
			lowest = estimate
		}
	}
	if 2*lowest < best.residual && !(res.Residual < 2*lowest) && best.iterations == before.Iterations {
		d.replay(best.x, 1+slices.IndexFunc(estimates, func(e float64) bool { return e <= 1.5*lowest }))
	}
	if res.Residual > best.residual && isFinite(res.Residual) {
		d.shorten(best.x)
	}
	best.restore(d)
}

// replay runs the last cycle again from its start, for so many iterations, and keeps
// the better x. Keeping every iterate in case it is the best would slow all solves.
func (d *driver[T]) replay(start *ops.Vector[T], iterations int) {
	last := d.checkpoint()
	defer last.x.Free()
	ops.Copy(d.vector(d.x), start)
	d.gauge.read()
	d.aim(int(d.real(d.iterations)) + iterations)
	defer func() { d.between = d.report }()
	d.between = func() {
		d.Records()
		observe.Poll()
	}
	d.cycle()
	d.between()
	if d.measure(); isFinite(last.residual) {
		last.restore(d)
	}
}

// shorten moves x to the point on the line from start that has the smallest residual.
// CG's residual may rise while its error falls, so the direction is worth keeping.
func (d *driver[T]) shorten(start *ops.Vector[T]) {
	x := d.vector(d.x)
	r, change := like(x), like(x)
	defer device.FreeAll(r, change)
	d.a.Apply(r, start)
	ops.Sub(r, d.vector(d.b), r)
	d.a.Apply(change, ops.Sub(x, x, start))
	length := ops.Norm2(change)
	step := scalar.Widen(ops.Dot(ops.ScaleReal(change, 1/length, change), r)) / complex(length, 0)
	ops.Axpy(x, scalar.Narrow[T](step), x, start)
	d.measure()
}

// refine goes on with x in two parts, itself and a correction, whose sum has
// twice the digits. If that sum meets the default tolerance, then rounding it is
// the best that T can do, and the solve has converged whatever residual that leaves.
func (d *driver[T]) refine() error {
	res, x, b := d.res, d.vector(d.x), d.vector(d.b)
	start, correction := d.checkpoint(), like(x)
	rest := ops.ScaleReal(nil, d.real(d.unit), d.vector(d.r))
	defer device.FreeAll(start.x, correction, rest)

	d.mayRound, d.aimLower = false, true
	d.Rebind(d.x, correction)
	d.Rebind(d.b, rest)
	d.ownB = b
	err := d.iterate()
	d.Rebind(d.x, x)
	d.Rebind(d.b, b)
	ops.Add(x, x, correction)

	switch d.measure(); {
	case d.converged():
		return nil
	case err == nil && d.isOnlyRounding():
		res.Notes = append(res.Notes, fmt.Sprintf("x met the tolerance %.3g before it was rounded to %T, which raised its residual to %.3g",
			res.Tol, T(0), res.Residual))
		res.Tol = 2 * res.Residual
		return nil
	case err == nil:
		err = d.explain(d.precisionLimit())
	}
	start.restore(d)
	return err
}

// isOnlyRounding reports whether rounding x explains its residual, and is harmless.
// It is not if the part of b that drives x is as small: then the rounding of A's own
// entries decides x, as for a singular matrix with b outside its range.
func (d *driver[T]) isOnlyRounding() bool {
	x, b := d.vector(d.x), d.vector(d.b)
	direction := ops.ScaleReal(nil, 1/ops.Norm2(x), x)
	defer direction.Free()
	drive := cmplx.Abs(scalar.Widen(ops.Dot(direction, b))) / ops.Norm2(b)
	norm := d.res.Residual * d.res.NormFactor
	return norm < 8*rounding(d.a, x, d.size) && norm/d.size(b) < drive/4
}
