package spmv

import "github.com/gopherlab/gopherlab/internal/scalar"

// A Handle is a [Matrix] without its methods. sparse.Matrix embeds one, so the
// library can reach its memory with [Of] and users cannot.
type Handle[T scalar.Type] struct{ matrix *Matrix[T] } //nolint:unused // through Holder

func (h *Handle[T]) held() **Matrix[T] { return &h.matrix } //nolint:unused // through Holder

// A Holder is a *sparse.Matrix.
type Holder[T scalar.Type] interface{ held() **Matrix[T] }

// Of returns the memory of a matrix, which is nil for the zero one.
func Of[T scalar.Type](h Holder[T]) *Matrix[T] { return *h.held() }

// Hold makes a new matrix take over arrays that are known to be valid.
func Hold[T scalar.Type](h Holder[T], a CSR[T]) { *h.held() = NewMatrix(a) }

// Need is [Of] for the matrix that op calls name, which must not be nil.
func Need[T scalar.Type, M any, P interface {
	*M
	Holder[T]
}](op, name string, a P) *Matrix[T] {
	if a == nil || *a.held() == nil {
		panic(op + ": " + name + " is nil; a constructor that fails returns nil beside its error")
	}
	return *a.held()
}
