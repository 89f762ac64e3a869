package fem

import (
	"fmt"
	"math"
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
	all := make([]orientation, m.Elements())
	m.walk(m.cube(lobatto(n)), jacobians|concurrently, func(el *element) {
		slack := 1e-9 * math.Abs(el.det(el.points/2))
		o := upright | mirrored
		for q := range el.points {
			det, least := el.det(q), -slack
			if inner[q] {
				least = slack
			}
			if !(det > least) {
				o &^= upright
			}
			if !(-det > least) {
				o &^= mirrored
			}
		}
		all[el.number] = o
	})
	return all
}
