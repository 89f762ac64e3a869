package fem

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// An InvertedError reports an element whose Jacobian determinant is not positive throughout.
type InvertedError struct {
	Element int // counted from 0
	Tag     int // its number in a Gmsh file; else 0
}

// Error names the element.
func (e *InvertedError) Error() string {
	return elementName(e.Element, e.Tag) + " is inverted or flat: its Jacobian determinant is not positive everywhere"
}

func elementName(e, tag int) string {
	if tag != 0 {
		return fmt.Sprintf("element %d (counting from 0; Gmsh tag %d)", e, tag)
	}
	return fmt.Sprintf("element %d (counting from 0)", e)
}

type orientation uint8

const (
	upright orientation = 1 << iota
	mirrored
)

// orientations tells for each element whether det J is positive, negative, or neither (0), on a
// grid of 2·degree+1 points per axis. On the element's surface it may also vanish, as it does at
// a corner of 180°.
func (m *Mesh) orientations() []orientation {
	n := 2*m.degree + 1
	inner := make([]bool, power(n, m.dim))
	for q := range inner {
		inner[q] = true
		for axis := range m.dim {
			inner[q] = inner[q] && q/power(n, axis)%n%(n-1) != 0
		}
	}
	all := kernels.HostSlice[orientation](m.Elements())
	volumes := geometry[float64](m, kernels.CPU, tensor.Volume, quad.Rule{Points: lobatto(n), Weights: slices.Repeat([]float64{1}, n)})
	m.inChunks(len(inner), func(lo, hi int) {
		dets := borrow((hi - lo) * len(inner))
		defer buffers.Put(dets)
		volumes.Run(kernels.Wrap(*dets), kernels.Wrap(m.nodesOf(lo, hi)), kernels.Array[float64]{})
		for e := lo; e < hi; e++ {
			all[e] = orientationOf((*dets)[(e-lo)*len(inner):][:len(inner)], inner)
		}
	})
	return all
}

func orientationOf(dets []float64, inner []bool) orientation {
	o, sign := upright, 1.0
	if dets[len(dets)/2] < 0 {
		o, sign = mirrored, -1
	}
	slack := 1e-9 * sign * dets[len(dets)/2]
	for q, det := range dets {
		if det *= sign; !(det > slack) && (inner[q] || !(det > -slack)) {
			return 0
		}
	}
	return o
}
