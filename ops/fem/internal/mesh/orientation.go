package mesh

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

type orientation uint8

const (
	upright orientation = 1 << iota
	mirrored
)

// Geometry returns the kernel on dev for a quantity at a grid of points, for a block of quadrilaterals or hexahedra.
func Geometry[T scalar.Real](b *Block, dev *device.Device, q tensor.Quantity, rule ref.Points) *tensor.Geometry[T] {
	nodes, points := b.Nodes.Axes[0], rule.Axes[0]
	return tensor.NewGeometry[T](dev, b.Dim, q, ref.Table(nodes, points, false), ref.Table(nodes, points, true),
		rule.Weights)
}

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
		points.List = append(points.List, b.Centre)
		inner := make([]bool, len(points.List)-1)
		for q, c := range b.Lattice(2 * m.Degree) {
			inner[q] = slices.Min(c[:b.Dim]) > 0 && slices.Max(c[:]) < 2*m.Degree &&
				(!b.Simplex || c[0]+c[1]+c[2] < 2*m.Degree)
		}
		if b.Simplex {
			m.WalkBlock(k, points, Needs{Jacobians: true}, func(el *Element) {
				dets := borrow(len(inner))
				defer buffers.Put(dets)
				for q := range inner {
					(*dets)[q] = el.Det(q)
				}
				all[el.Number] = orientationOf(*dets, el.Det(len(inner)), inner)
			})
			continue
		}
		points.Weights = slices.Repeat([]float64{1}, len(inner))
		volumes := Geometry[float64](b, device.CPU, tensor.Volume, points)
		b.InChunks(len(inner), func(lo, hi int) {
			dets := borrow((hi - lo) * len(inner))
			defer buffers.Put(dets)
			volumes.Run(device.Wrap(*dets), device.Wrap(b.CoordsOf(lo, hi)), device.Array[float64]{})
			for i := lo; i < hi; i++ {
				own := (*dets)[(i-lo)*len(inner):][:len(inner)]
				all[b.Member(i)] = orientationOf(own, own[len(own)/2], inner)
			}
		})
	}
	return all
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

func orientationOf(dets []float64, centre float64, inner []bool) orientation {
	o, sign := upright, 1.0
	if centre < 0 {
		o, sign = mirrored, -1
	}
	slack := 1e-9 * sign * centre
	for q, det := range dets {
		if det *= sign; !(det > slack) && (inner[q] || !(det > -slack)) {
			return 0
		}
	}
	return o
}
