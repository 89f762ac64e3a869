package gauge

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// A Stage of a flow, a smearing or a trajectory takes each link U to exp(Drift·X)·U. X is the
// traceless anti-Hermitian part of Ω·U†, plus Keep times the X that was saved.
// Ω is a weighted sum of the paths that lead where U does.
type Stage struct {
	Plaquette, Rectangle float64 // the weights of paths of three and of five links
	Keep, Drift          float64
	Directions           int // only the first so many are changed or used
	Save                 bool
	// Only another stage reads an interim result, so it is not reunitarised, and a GPU leaves out its third rows.
	Interim bool
}

// A Memory has an element of the algebra for each link, stored like the links.
type Memory struct{ Data *ops.Vector[complex128] }

// NewMemory returns room for a stage to save X.
func (f *Field[T]) NewMemory() *Memory {
	return &Memory{newvec.Make[complex128](f.Data.Device(), len(mat3.Algebra{})*f.padded())}
}

// Free releases the memory.
func (m *Memory) Free() { m.Data.Free() }

func (m *Memory) at(number int) (x mat3.Algebra) {
	for k := range x {
		x[k] = m.Data.At(entry(number, k, len(x)))
	}
	return x
}

func (m *Memory) set(number int, x mat3.Algebra) {
	for k, z := range x {
		m.Data.Set(entry(number, k, len(x)), z)
	}
}

// Smear sets out, which is not f, to f after one stage. For a stage that neither
// keeps nor saves, memory may be nil.
func (f *Field[T]) Smear(out *Field[T], memory *Memory, stage Stage) {
	if memory == nil { // which would be compiled apart
		memory = &Memory{newvec.Make[complex128](f.Data.Device(), 0)}
	}
	members := f.Dims * f.corners()
	if stage.Rectangle == 0 {
		ops.For3(lanes, members, f.rows(), translated17(func(lane, member, row int) {
			if s, mu, inside := f.member(lane, member, row); inside {
				f.advance(out, memory, s, mu, &stage, func() mat3.Algebra {
					return f.force(s, mu, stage.Directions).Times(stage.Plaquette)
				})
			}
		}, &f, (*T)(nil), &out, &memory, &stage))
		return
	}
	forces := f.NewMemory()
	defer forces.Free()
	ops.For3(lanes, members, f.rows(), translated18(func(lane, member, row int) {
		inkernel.Whole()
		if s, mu, inside := f.member(lane, member, row); inside && mu < stage.Directions {
			forces.set(f.Number(s, mu), f.lengthwise(s, mu, stage.Directions))
		}
	}, &f, &stage, &forces, (*T)(nil)))
	ops.For3(lanes, members, f.rows(), translated19(func(lane, member, row int) {
		if s, mu, inside := f.member(lane, member, row); inside {
			f.advance(out, memory, s, mu, &stage, func() mat3.Algebra { return f.improvedForce(s, mu, &stage, forces) })
		}
	}, &f, (*T)(nil), &out, &memory, &stage, &forces))
}

// advance takes one link through a stage, given its force.
func (f *Field[T]) advance(out *Field[T], memory *Memory, s Site, mu int, stage *Stage, force func() mat3.Algebra) {
	inkernel.Whole()
	number := f.Number(s, mu)
	if mu >= stage.Directions {
		out.Set(number, f.Get(number))
		return
	}
	x := force()
	if stage.Keep != 0 {
		x = x.Plus(memory.at(number).Times(stage.Keep))
	}
	if stage.Save {
		memory.set(number, x)
	}
	u := x.Times(stage.Drift).Exp().Mul(f.load(number))
	switch {
	case !inkernel.OnGPU() && (stage.Interim || mat3.IsWide[T]()):
		out.store(number, u)
	case stage.Interim:
		out.setRows(number, mat3.Convert[T](u), 2)
	default: // Single precision, and computed third rows, add up rounding errors from step to step.
		out.store(number, mat3.Reunitarize(u))
	}
}

// force returns the traceless anti-Hermitian part of Ω·U† for the staples Ω.
func (f *Field[T]) force(s Site, mu, directions int) mat3.Algebra {
	sum := f.staples(s, mu, directions)
	return mat3.AlgebraOf(sum.MulAdj(f.load(f.Number(s, mu))))
}

// lengthwise returns the force on a link from the rectangles whose long side
// it begins. They pull on the next link along μ with the same force, moved there.
func (f *Field[T]) lengthwise(s Site, mu, directions int) mat3.Algebra {
	var sum link
	f.eachPlane(s, mu, directions, func(p plane[T]) {
		sum = sum.Add(p.path(0, 0, alongNu, alongMu, alongMu, -alongNu))
		sum = sum.Add(p.path(0, 0, -alongNu, alongMu, alongMu, alongNu))
	})
	return mat3.AlgebraOf(sum.MulAdj(f.plane(s, mu, mu).path(0, 0, alongMu, alongMu)))
}

// crosswise returns the weighted paths that go one step and two to a side, ±1 along ν, one along μ, and back.
func (p plane[T]) crosswise(side int32, stage *Stage) link {
	out := int(side) * alongNu
	top := mat3.Stretch(stage.Rectangle, p.path(0, side, out, alongMu, -out))
	top = top.Add(mat3.Stretch(stage.Plaquette, p.path(0, side, alongMu)))
	return p.path(0, 0, out).Mul(top).Mul(p.path(1, side, -out))
}

// improvedForce is force with the weights of a stage that has rectangles.
func (f *Field[T]) improvedForce(s Site, mu int, stage *Stage, lengthwise *Memory) mat3.Algebra {
	var sum link
	f.eachPlane(s, mu, stage.Directions, func(p plane[T]) {
		sum = sum.Add(p.crosswise(1, stage))
		sum = sum.Add(p.crosswise(-1, stage))
	})
	number, previous := f.Number(s, mu), f.Number(s.hop(mu, -1), mu)
	x := mat3.AlgebraOf(sum.MulAdj(f.load(number)))
	back := f.load(previous)
	moved := mat3.AlgebraOf(back.AdjMul(lengthwise.at(previous).Matrix()).Mul(back))
	return x.Plus(moved.Plus(lengthwise.at(number)).Times(stage.Rectangle))
}
