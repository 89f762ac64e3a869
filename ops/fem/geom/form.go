package geom

// A Point is a quadrature point, as a weak form sees it. Its X, Y and Z are its position.
type Point struct {
	Vec
	Normal    Vec // on a boundary, the outward unit normal
	Element   int
	Attribute int // of the element
}

// A Scalar is a scalar function at a point.
type Scalar struct {
	Value float64
	Grad  Vec
}

// A Vector is a vector function at a point.
type Vector struct {
	Value Vec
	Grad  Mat // row X is the gradient of Value.X
}

// Div returns the divergence.
func (u Vector) Div() float64 { return u.Grad.Trace() }

// Strain returns the symmetric part of the gradient.
func (u Vector) Strain() Mat { return u.Grad.Add(u.Grad.T()).Scale(0.5) }

// A Flux is a Raviart–Thomas function at a point.
type Flux struct {
	Value Vec
	Div   float64
}
