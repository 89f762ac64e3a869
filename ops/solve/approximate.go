package solve

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fsai"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
)

// approximateInverse builds SPAI: M⁻¹ = U·D⁻¹·L for triangular L and U with L·A·U ≈ D.
// The ones on their diagonals are not stored.
func approximateInverse[T ops.Scalar](a *spmv.Matrix[T]) *Built[T] {
	spalg.PrepareSort[T](a.Device())
	left, scale := fsai.Factor(a.CSR)
	right := left
	if observe.Poll(); a.Survey().Asymmetric != nil {
		adjoint := spalg.Adjoint(a.CSR)
		defer adjoint.Free()
		observe.Poll()
		var unused device.Array[T]
		right, unused = fsai.Factor(adjoint)
		defer right.Free()
		unused.Free()
	}
	lower, upper := spmv.NewMatrix(left), spmv.NewMatrix(spalg.Adjoint(right))
	apply := func(m *fuse.Machine[T], z, r fuse.Vec) func() {
		between, d := m.Temp(r.Len()), m.Bind(scale)
		return func() {
			m.Product(between, lower, r)
			m.Combine(between, fuse.Times(d, r).Plain(), fuse.Times(d, between).Plain())
			m.Product(z, upper, between)
			m.Combine(z, between.Plain(), z.Plain())
		}
	}
	p := fromSteps(a, apply, func() { device.FreeAll(lower, upper, scale) })
	p.steps = apply // on a GPU a whole solve is then one kernel
	return p
}

// fromSteps returns the preconditioner for a that runs some steps on a machine of its own.
func fromSteps[T ops.Scalar](a *spmv.Matrix[T], apply steps[T], free func()) *Built[T] {
	m := fuse.New[T](a.Device())
	standIn := device.Make[T](a.Device(), a.Rows) // until there are vectors to bind
	defer standIn.Free()
	out, in := m.Bind(standIn), m.Bind(standIn)
	program := m.Record(apply(m, out, in))
	return newBuilt(inverse[T]{
		apply: func(z, r *ops.Vector[T]) {
			m.Rebind(out, z)
			m.Rebind(in, r)
			program.Run()
		},
		free: func() {
			m.Free()
			free()
		},
	})
}
