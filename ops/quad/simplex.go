package quad

import (
	"fmt"
	"slices"
)

// A SimplexRule is a quadrature rule on the triangle or tetrahedron whose corners are the origin and the
// ends of the unit vectors. Its points lie inside, and its weights are positive and sum to 1/2 or 1/6.
type SimplexRule struct {
	Points  [][3]float64 // on a triangle the third coordinate is 0
	Weights []float64
}

// maxSimplexDegree limits a rule to about 65 points along each axis.
const maxSimplexDegree = 127

// Triangle returns a rule that is exact for polynomials up to a total degree from 0 to 127.
func Triangle(degree int) SimplexRule { return simplexRule("quad.Triangle", 2, degree) }

// Tetrahedron returns a rule that is exact for polynomials up to a total degree from 0 to 127.
func Tetrahedron(degree int) SimplexRule { return simplexRule("quad.Tetrahedron", 3, degree) }

func simplexRule(op string, dim, degree int) (r SimplexRule) {
	if degree < 0 || degree > maxSimplexDegree {
		panic(fmt.Sprintf("%s: degree %d, need 0 to %d", op, degree, maxSimplexDegree))
	}
	for d := degree; d <= degree+2; d++ {
		for _, o := range symmetric[dim][d] {
			r.add(dim, o)
		}
		if r.Points != nil {
			return r
		}
	}
	return collapsed(dim, degree)
}

// An orbit is the points, all of one weight, whose barycentric coordinates are permutations of each other.
type orbit struct {
	weight float64 // as a share of the volume
	kind   int
	a, b   float64
}

// The kinds of orbit, by their coordinates. The last letter is what makes them sum to 1.
const (
	centre = iota
	aab
	abc
	aaab
	aabb
	aabc
)

func (r *SimplexRule) add(dim int, o orbit) {
	a, b := o.a, o.b
	coordinates := [][]float64{
		centre: slices.Repeat([]float64{1 / float64(dim+1)}, dim+1),
		aab:    {a, a, 1 - 2*a},
		abc:    {a, b, 1 - a - b},
		aaab:   {a, a, a, 1 - 3*a},
		aabb:   {a, a, 0.5 - a, 0.5 - a},
		aabc:   {a, a, b, 1 - 2*a - b},
	}[o.kind]
	first := len(r.Points)
	var choose func(p [3]float64, axis int, left []float64)
	choose = func(p [3]float64, axis int, left []float64) {
		if axis < dim {
			for i, x := range left {
				p[axis] = x
				choose(p, axis+1, slices.Concat(left[:i], left[i+1:]))
			}
		} else if !slices.Contains(r.Points[first:], p) {
			r.Points, r.Weights = append(r.Points, p), append(r.Weights, o.weight/float64(dim*(dim-1)))
		}
	}
	choose([3]float64{}, 0, coordinates)
}

// collapsed returns a product of Gauss–Legendre rules on a square or cube that is squeezed into the simplex.
// The Jacobian of that map raises the degree by one with each axis.
func collapsed(dim, degree int) SimplexRule {
	r := SimplexRule{[][3]float64{{}}, []float64{1}}
	for axis := range dim {
		lower, along := r, GaussLegendre((degree+axis)/2+1)
		r = SimplexRule{}
		for i, x := range along.Points {
			for k, p := range lower.Points {
				w := lower.Weights[k] * along.Weights[i]
				for below := range axis {
					p[below], w = p[below]*(1-x), w*(1-x)
				}
				p[axis] = x
				r.Points, r.Weights = append(r.Points, p), append(r.Weights, w)
			}
		}
	}
	return r
}
