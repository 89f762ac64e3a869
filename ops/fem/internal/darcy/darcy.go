// Package darcy solves the mixed form of u = -k ∇p, div u = f.
//
// With a scalar k on quadrilaterals or hexahedra it iterates on the whole system, without a matrix. In all
// other cases it eliminates each element's unknowns, and solves for pressures on the faces.
package darcy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// Vec is a point or a vector.
type Vec = geom.Vec

const op = "fem.RT.SolveDarcy"

// A Problem is a fem.Darcy.
type Problem struct {
	Permeability, Source, Pressure func(p Vec) float64
	Walls                          []int
	Velocity                       func(p Vec) Vec
	Permeabilities, Pressures      map[int]float64
	ElementPermeabilities          []float64
	Tensor                         func(p Vec) geom.Mat
	ElementTensors                 []geom.Mat
}

// A Solution has the dofs of the velocity and of the pressure.
type Solution struct {
	Velocity, Pressure []float64
	Result             *solve.Result

	// On twisted hexahedra at order 0, the velocity in each element is a constant, Drift, plus the function
	// that has the element's six dofs in Rest. Otherwise these are nil.
	Drift []Vec
	Rest  []float64
}

// loads is the right-hand side, with pressures counted from a datum.
type loads[T ops.Real] struct {
	open, walls    space.Trace
	forces, fluxes []float64 // for each entry of those: the integral of -p v·n; the dof of the given velocity
	sources        *ops.Vector[T]
	pockets        *space.Pockets
}

// Solve returns the solution in an RT space and its L2. One that has not converged comes with the error.
func Solve[T ops.Real](V, P *space.Space, d Problem, opt solve.Options) (*Solution, error) {
	kind, ok := cmp.Or[solve.Preconditioner](opt.Precond, solve.AMG).(solve.Kind)
	if !ok {
		return nil, errors.New("the preconditioner must be a kind, such as solve.AMG, and not a built one")
	}
	opt.Precond = kind
	k, err := newPermeability(V.Mesh, d)
	if err != nil {
		return nil, err
	}
	b, datum, err := newLoads[T](V, P, d)
	if err != nil {
		return nil, err
	}
	defer b.sources.Free()
	var x *Solution
	if twisted := V.Order == 0 && V.Mesh.Dim == 3 && V.Mesh.Twisted(); twisted || !V.Factorised() || k.anisotropic() {
		x, err = solveHybrid(V, P, k, b, twisted, opt)
	} else {
		x, err = solveSaddle(V, k, b, opt)
	}
	if x != nil {
		x.Pressure = space.Convert(x.Pressure, datum)
		b.pockets.Centre(x.Pressure)
	}
	return x, err
}

// tightening returns by how much to go below the usual tolerance. The residuals of the cells add up along the
// mesh, and the flux through a permeable part that a tight one limits is smaller than its residual suggests,
// by up to the contrast.
func tightening(V *space.Space, k *permeability) float64 {
	return math.Pow(float64(V.Mesh.Elements()), 1/float64(V.Mesh.Dim)) * float64(V.Order+1) * k.most / k.least
}

func newLoads[T ops.Real](V, P *space.Space, d Problem) (b *loads[T], datum float64, err error) {
	m, b := V.Mesh, new(loads[T])
	if len(d.Walls) > 0 {
		b.walls = V.Trace(m.Conditioned(op, d.Walls, false))
	}
	open, err := openings(m, d, b.walls.Sides)
	if err != nil {
		return nil, 0, err
	}
	// Pressures are taken relative to one on the boundary, or an ambient pressure would use up the tolerance.
	if len(open) > 0 {
		m.WalkSides(open[0].sides[:1], m.Widest.Side.Spread(0, ref.Open),
			mesh.Needs{Given: mesh.Scalars(open[0].pressure)},
			func(_ int, el *mesh.Element) { datum = el.Given[0] })
	}
	var sides []int32
	for _, o := range open {
		sides = append(sides, o.sides...)
		b.forces = append(b.forces, V.FluxLoad(V.Trace(o.sides),
			func(p Vec) float64 { return datum - o.pressure(p) })...)
	}
	b.open, b.pockets, b.sources = V.Trace(sides), space.NewPockets(P, sides),
		newvec.Zeros[T](V.Dev, P.Dofs())
	if d.Source != nil {
		space.AddLoad(P, b.sources, space.Everywhere, space.Scalar(d.Source))
	}
	var inflows []space.Inflow
	if d.Velocity != nil {
		b.fluxes = V.AtTrace(b.walls, m.Vectors(d.Velocity))
		means := V.Elements[0].Means
		for i, flux := range b.fluxes {
			inflows = append(inflows, space.Inflow{Node: int32(P.First(int(b.walls.Local[i]) / V.Stride)),
				Flux: -means[i%len(means)] * flux})
		}
	}
	return b, datum, space.Balance(b.pockets, b.sources, inflows, "pressure", space.Magnitudes[T](P, d.Source))
}

// An opening is a part of the boundary with its pressure.
type opening struct {
	sides    []int32
	pressure func(p Vec) float64
}

// openings divides up the boundary that is not walls. No part is empty.
func openings(m *mesh.Mesh, d Problem, walls []int32) (open []opening, err error) {
	constants := map[int32]float64{}
	isWall := func(side int32) bool {
		_, found := slices.BinarySearch(walls, side)
		return found
	}
	for _, a := range slices.Sorted(maps.Keys(d.Pressures)) {
		p, sides := d.Pressures[a], []int32(nil)
		for _, side := range m.Conditioned(op, []int{a}, false) {
			switch earlier, given := constants[side]; {
			case isWall(side):
				return nil, fmt.Errorf("boundary %d has a pressure, but some of it is a wall", a)
			case !given:
				constants[side], sides = p, append(sides, side)
			case earlier != p:
				return nil, fmt.Errorf("boundary %d has the pressure %g, but shares a face with one that has %g", a, p,
					earlier)
			}
		}
		open = append(open, opening{sides, func(Vec) float64 { return p }})
	}
	rest := opening{m.SidesOf(op, nil), d.Pressure}
	rest.sides = slices.DeleteFunc(rest.sides, func(side int32) bool {
		_, given := constants[side]
		return given || isWall(side)
	})
	if err := m.CheckSeams(rest.sides); err != nil {
		return nil, err
	}
	if rest.pressure == nil {
		rest.pressure = func(Vec) float64 { return 0 }
	}
	return slices.DeleteFunc(append(open, rest), func(o opening) bool { return len(o.sides) == 0 }), nil
}
