package geom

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
func (u Vector) Div() float64 { return u.Grad.X.X + u.Grad.Y.Y + u.Grad.Z.Z }

// Strain returns the symmetric part of the gradient.
func (u Vector) Strain() Mat {
	g := &u.Grad // as plain Go, copies of whole matrices would take several times as long
	xy, xz, yz := (g.X.Y+g.Y.X)/2, (g.X.Z+g.Z.X)/2, (g.Y.Z+g.Z.Y)/2
	return Mat{Vec{g.X.X, xy, xz}, Vec{xy, g.Y.Y, yz}, Vec{xz, yz, g.Z.Z}}
}

// A Flux is a Raviart–Thomas function at a point.
type Flux struct {
	Value Vec
	Div   float64
}
