package fem

import (
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
)

// A Vec is a point or a vector, with the fields X, Y and Z. In 2D its Z is 0, and is ignored where you supply it.
type Vec = geom.Vec

// A Mat is a 3 × 3 matrix, whose rows X, Y and Z are vectors.
type Mat = geom.Mat

// Diag returns the diagonal matrix with these entries.
func Diag(x, y, z float64) Mat { return geom.Diag(x, y, z) }

// A Point is where a weak form is evaluated: its X, Y and Z, its Element with that one's Attribute, and on a
// boundary the outward unit Normal.
type Point = space.Point

// A Scalar is the Value and Grad of a function of an [H1] or [L2] space.
type Scalar = geom.Scalar

// A Vector is the Value and Grad of a function of a [VectorH1] space, with the methods Div and Strain.
type Vector = geom.Vector

// A Flux is the Value and Div of a function of an [RT] space.
type Flux = geom.Flux

// An InvertedError reports an element whose Jacobian determinant is not positive throughout.
type InvertedError = geom.InvertedError

// required panics if a function that has no default is missing.
func required(op string, missing bool) {
	if missing {
		panic(op + ": the function is nil")
	}
}
