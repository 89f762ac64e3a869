package mesh

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

type orientation uint8

const (
	upright orientation = 1 << iota
	mirrored
)

// orientations tells for each element whether det J is positive, negative, or neither (0), at 2·degree+1
// points per axis. On the element's surface it may also vanish, as it does at a corner of 180°.
func (m *Mesh) orientations() []orientation {
	all := hostmem.Make[orientation](m.Elements())
	for k, b := range m.Blocks {
		if b.Affine() {
			m.WalkBlock(k, b.Samples(1), Needs{Jacobians: true}, func(el *Element) {
				all[el.Number] = affineOrientation(el)
			})
			continue
		}
		points := b.Spread(2*m.Degree, ref.Closed)
		if unsure := b.orientNearlyAffine(all, points.List); len(unsure) > 0 {
			m.Part(unsure).orientByPoints(all, points, m.Degree)
		}
	}
	return all
}

// orientNearlyAffine orients the elements that lie so near to an affine one that det J must have its sign at all the
// points, as most do in a fine mesh. It returns the others.
//
// In the coordinates of the affine element, J is the identity plus the sum of each node's displacement times the
// gradient of its polynomial. It is regular while the norm of that sum is below 1.
func (b *Block) orientNearlyAffine(all []orientation, points []ref.Point) (unsure []int32) {
	steepness := math.Inf(1) // the sum of the norms of those gradients, which for few elements is not worth finding
	if b.Count > 4*b.Len() {
		steepness = 0
		var jets []ref.Jet
		for _, p := range points {
			sum := 0.0
			jets = b.At(jets, p)
			for _, jet := range jets {
				sum += Vec{X: jet[1], Y: jet[2], Z: jet[3]}.Norm()
			}
			steepness = max(steepness, sum)
		}
	}
	corners, middle := ref.Find(b.Nodes.List, b.Corners), b.Lagrange(1, ref.Closed).At(nil, b.Centre)
	b.InChunks(b.Len(), func(lo, hi int) {
		for i, failed := lo, 0; i < hi && 2*failed < i-lo+8; i++ { // where most fail, trying is not worth it
			det, displacement := b.fromAffine(b.CoordsOf(i, i+1), corners, middle)
			switch {
			case !(displacement*steepness < 0.9):
				failed++
			case det > 0:
				all[b.Member(i)] = upright
			default:
				all[b.Member(i)] = mirrored
			}
		}
	})
	for i := range b.Count {
		if all[b.Member(i)] == 0 {
			unsure = append(unsure, int32(b.Member(i)))
		}
	}
	return unsure
}

// fromAffine returns det J of the affine element that fits an element's corners, whose polynomials have these jets
// at the centre, and in its coordinates the largest displacement of a node from it.
func (b *Block) fromAffine(coords []float64, corners []int, jets []ref.Jet) (det, displacement float64) {
	var centre, u, v, w Vec
	n := b.Len()
	for k, node := range corners {
		p, jet := Load(coords[node:], b.Dim, n), &jets[k]
		centre, u = centre.Add(p.Scale(jet[0])), u.Add(p.Scale(jet[1]))
		v, w = v.Add(p.Scale(jet[2])), w.Add(p.Scale(jet[3]))
	}
	if b.Dim == 2 {
		w = Vec{Z: 1}
	}
	det = u.Dot(v.Cross(w))
	u, v, w = v.Cross(w).Scale(1/det), w.Cross(u).Scale(1/det), u.Cross(v).Scale(1/det)
	for k := range b.Nodes.List {
		p, node := Load(coords[k:], b.Dim, n).Sub(centre), &b.Nodes.List[k]
		x, y, z := u.Dot(p)+b.Centre[0]-node[0], v.Dot(p)+b.Centre[1]-node[1], w.Dot(p)+b.Centre[2]-node[2]
		displacement = max(displacement, x*x+y*y+z*z)
	}
	return det, math.Sqrt(displacement)
}

// orientByPoints orients the elements from det J at the closed points of twice their degree.
func (b *Block) orientByPoints(all []orientation, points ref.Points, degree int) {
	inner, centre := make([]bool, len(points.List)), len(points.List)/2
	for q, c := range b.Lattice(2 * degree) {
		inner[q] = slices.Min(c[:b.Dim]) > 0 && slices.Max(c[:]) < 2*degree && (!b.Simplex || c[0]+c[1]+c[2] < 2*degree)
	}
	if b.Simplex {
		points.List, centre = append(points.List, b.Centre), len(inner)
	}
	b.walk(Element{}, points, Needs{Jacobians: true}, nil, func(el *Element) {
		all[el.Number] = orientationOf(el, el.Det(centre), inner)
	})
}

// affineOrientation takes an element as flat if det J is no more than the rounding of its terms.
func affineOrientation(el *Element) orientation {
	a, b, c := el.Jacobian(0)
	switch det := el.Det(0); {
	case !(det*det > 1e-30*a.Dot(a)*b.Dot(b)*c.Dot(c)):
		return 0
	case det < 0:
		return mirrored
	}
	return upright
}

func orientationOf(el *Element, centre float64, inner []bool) orientation {
	o, sign := upright, 1.0
	if centre < 0 {
		o, sign = mirrored, -1
	}
	slack := 1e-9 * sign * centre
	buffer := borrow(len(inner))
	defer buffers.Put(buffer)
	for q, det := range el.determinants(*buffer) {
		if det *= sign; !(det > slack) && (inner[q] || !(det > -slack)) {
			return 0
		}
	}
	return o
}
