package fem

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func (s *functions[T, U]) boundaryDofs(attributes []int) []int {
	return s.core.DofsOn(s.mesh.core.SidesOf(s.op("BoundaryDofs"), attributes))
}

// held returns the sides on which a function of a space is given. The whole boundary must not include a seam.
func held(op string, s *space.Space, attributes []int) []int32 {
	if s.Family == ref.L2 {
		panic(op + ": an L2 space has no boundary dofs")
	}
	sides := s.Mesh.Conditioned(op, attributes, s.Family == ref.H1)
	if len(attributes) == 0 {
		if err := s.Mesh.CheckSeams(sides); err != nil {
			panic(fmt.Sprintf("%s: %v", op, err))
		}
	}
	return sides
}

// Fix prescribes the function, or for RT its normal component, on the boundaries with these attributes, or on the
// whole boundary if none is given, to be that of x. It returns the system to solve in place of A x = b, whose rows
// and columns for those dofs have nothing off the diagonal. A, b and x do not change.
func (a *Operator[T]) Fix(b, x *ops.Vector[T], attributes ...int) (*Operator[T], *ops.Vector[T]) {
	const op = "fem.Operator.Fix"
	sides := held(op, a.space, attributes)
	t, factorised := a.linear.(*space.Tensor[T])
	if !factorised {
		return a.fix(op, b, x, a.space.DofsOn(sides), nil)
	}
	return a.fix(op, b, x, a.space.DofsOn(sides), t.Without(a.space.Trace(sides)))
}

// FixDofs is [Operator.Fix] for any dofs, such as one component on a boundary, or the pressure at one node.
func (a *Operator[T]) FixDofs(b, x *ops.Vector[T], dofs ...int) (*Operator[T], *ops.Vector[T]) {
	const op = "fem.Operator.FixDofs"
	if i := slices.IndexFunc(dofs, func(dof int) bool { return dof < 0 || dof >= a.dofs }); i >= 0 {
		panic(fmt.Sprintf("%s: dof %d of %d", op, dofs[i], a.dofs))
	}
	return a.fix(op, b, x, dofs, nil)
}

// fix is given the fixed operator if there is a faster one, which has ones on the diagonal of those rows.
func (a *Operator[T]) fix(op string, b, x *ops.Vector[T], dofs []int, faster linear[T]) (*Operator[T], *ops.Vector[T]) {
	check(op, "b", b, a.space.Dev, a.dofs)
	check(op, "x", x, a.space.Dev, a.dofs)
	f, result := &fixed[T]{whole: a, diagonal: zeros[T](a.space.Dev, a.dofs)}, *a
	for _, dof := range slices.Compact(slices.Sorted(slices.Values(dofs))) {
		f.dofs = append(f.dofs, int32(dof))
	}
	values := slices.Repeat([]T{1}, len(f.dofs))
	if result.fixed, result.linear = f, faster; faster == nil {
		// Rows of the size of the others do not drown those in the norm of a residual, whatever the units.
		own := a.Diagonal().Host()
		for i, dof := range f.dofs {
			if own[dof] != 0 {
				values[i] = own[dof]
			}
		}
		result.linear = f
	}
	space.Put(f.diagonal, f.dofs, values)
	return &result, f.rhs(b, x)
}

// RHS returns, for an operator that Fix has made, the right-hand side for another b and x, such as those of the
// next time step.
func (a *Operator[T]) RHS(b, x *ops.Vector[T]) *ops.Vector[T] {
	const op = "fem.Operator.RHS"
	if a.fixed == nil {
		panic(op + ": the operator has no fixed dofs: use the one that Fix returns")
	}
	check(op, "b", b, a.space.Dev, a.dofs)
	check(op, "x", x, a.space.Dev, a.dofs)
	if a.fixed.whole.fixed != nil {
		b = a.fixed.whole.RHS(b, x)
	}
	return a.fixed.rhs(b, x)
}

// A fixed is an operator with some rows and columns cut down to a diagonal.
type fixed[T ops.Real] struct {
	whole    *Operator[T]
	dofs     []int32
	diagonal *ops.Vector[T] // of those, which is not zero; zero for the others
}

// through sets y to the whole operator times a part of x: the fixed one or the other. On the fixed rows it is
// the diagonal times x instead.
func (f *fixed[T]) through(y, x *ops.Vector[T], given bool) {
	d := f.diagonal
	part := ops.Map2(nil, x, d, translated1(func(x, d T) T {
		if (d != 0) == given {
			return x
		}
		return 0
	}, (*T)(nil), &given))
	defer part.Free()
	f.whole.linear.Apply(y, part)
	ops.For(y.Len(), translated2(func(i int) {
		if d.At(i) != 0 {
			y.Set(i, d.At(i)*x.At(i))
		}
	}, &d, (*T)(nil), &y, &x))
}

func (f *fixed[T]) rhs(b, x *ops.Vector[T]) *ops.Vector[T] {
	y := ops.Like(b)
	f.through(y, x, true)
	return ops.Map3(y, y, b, f.diagonal, translated3(func(y, b, d T) T {
		if d != 0 {
			return y
		}
		return b - y
	}, (*T)(nil)))
}

func (f *fixed[T]) Apply(y, x *ops.Vector[T]) { f.through(y, x, false) }

func (f *fixed[T]) Diagonal() *ops.Vector[T] {
	own := f.whole.Diagonal()
	return ops.Map2(own, own, f.diagonal, translated4(func(own, d T) T {
		if d != 0 {
			return d
		}
		return own
	}, (*T)(nil)))
}

func (f *fixed[T]) Matrix() *sparse.Matrix[T] { return f.cut(f.whole.Matrix()) }

// cut takes over the matrix of the whole operator, or of its first dofs, and returns that of the fixed one.
func (f *fixed[T]) cut(whole *sparse.Matrix[T]) *sparse.Matrix[T] {
	n, _ := whole.Dims()
	numbers := mesh.NewSets(f.whole.dofs)
	for _, dof := range f.dofs {
		numbers[dof] = -1
	}
	return added(selected(whole, numbers[:n], n), sparse.Diag(f.diagonal.Slice(0, n)))
}

// An Interior is the dofs of a space that are not held at zero on a boundary. Eigenproblems need it, since the
// rows that Fix leaves would add modes of their own.
type Interior[T ops.Real] struct {
	space   *space.Space
	numbers []int32            // of each dof among these, or -1
	dofs    *ops.Vector[int32] // the reverse
}

func (s *functions[T, U]) interior(attributes []int) *Interior[T] {
	return newInterior[T](s.core.Space, s.core.DofsOn(held(s.op("Interior"), s.core.Space, attributes)))
}

func newInterior[T ops.Real](s *space.Space, held []int) *Interior[T] {
	numbers, dofs := hostmem.Make[int32](s.Dofs()), hostmem.Make[int32](s.Dofs())[:0]
	for _, dof := range held {
		numbers[dof] = -1
	}
	for dof := range numbers {
		if numbers[dof] == 0 {
			numbers[dof], dofs = int32(len(dofs)), append(dofs, int32(dof))
		}
	}
	return &Interior[T]{s, numbers, newvec.Place(s.Dev, dofs)}
}

// Dofs returns how many there are.
func (in *Interior[T]) Dofs() int { return in.dofs.Len() }

// Matrix assembles the rows and columns of an operator that belong to these dofs.
func (in *Interior[T]) Matrix(a *Operator[T]) *sparse.Matrix[T] {
	if a.dofs != len(in.numbers) || a.space.Mesh != in.space.Mesh || a.space.Dev != in.space.Dev {
		panic(fmt.Sprintf("fem.Interior.Matrix: a %v is not on this space, which has %d dofs", a, len(in.numbers)))
	}
	return selected(a.Matrix(), in.numbers, in.Dofs())
}

// selected is [space.Select] that frees the whole matrix.
func selected[T ops.Real](whole *sparse.Matrix[T], numbers []int32, n int) *sparse.Matrix[T] {
	defer whole.Free()
	return space.Select(whole, numbers, n)
}

// Restrict returns these dofs of a vector of the space.
func (in *Interior[T]) Restrict(x *ops.Vector[T]) *ops.Vector[T] {
	check("fem.Interior.Restrict", "x", x, in.space.Dev, len(in.numbers))
	y, dofs := zeros[T](in.space.Dev, in.Dofs()), in.dofs
	ops.For(y.Len(), translated5(func(i int) { y.Set(i, x.At(int(dofs.At(i)))) }, &y, &x, &dofs))
	return y
}

// Extend returns the vector of the space that has y in these dofs, and zero in the others.
func (in *Interior[T]) Extend(y *ops.Vector[T]) *ops.Vector[T] {
	check("fem.Interior.Extend", "y", y, in.space.Dev, in.Dofs())
	x, dofs := zeros[T](in.space.Dev, len(in.numbers)), in.dofs
	ops.For(y.Len(), translated6(func(i int) { x.Set(int(dofs.At(i)), y.At(i)) }, &x, &dofs, &y))
	return x
}
