package geom

import "fmt"

// An InvertedError reports an element whose Jacobian determinant is not positive throughout.
type InvertedError struct {
	Element int // counted from 0
	Tag     int // its number in a Gmsh file; else 0
}

// Error names the element.
func (e *InvertedError) Error() string {
	tag := ""
	if e.Tag != 0 {
		tag = fmt.Sprintf("; Gmsh tag %d", e.Tag)
	}
	return fmt.Sprintf("element %d (counting from 0%s) is inverted or flat: its Jacobian determinant is not positive everywhere",
		e.Element, tag)
}
