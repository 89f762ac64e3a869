package fuse

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A structure is all that the kernel for some phases depends on.
type structure struct {
	dev    *device.Device
	scalar string
	loop   bool
	phases string
}

// matricesOf returns the matrices of some phases, each once.
func matricesOf[T scalar.Type](phases []*phase[T]) (matrices []*spmv.Matrix[T]) {
	for _, ph := range phases {
		for _, s := range ph.steps {
			if s.matrix != nil {
				number(&matrices, s.matrix)
			}
		}
	}
	return matrices
}

// A description is equal for two lists of phases only if they differ in nothing
// but lengths and data.
type description []byte

func describe[T scalar.Type](phases []*phase[T], matrices []*spmv.Matrix[T]) description {
	d := make(description, 0, 1024).numbers(len(matrices))
	for _, a := range matrices {
		d = d.text(a.OnDevice().CType())
	}
	for _, ph := range phases {
		d = d.numbers(len(ph.steps), len(ph.logic), min(1, max(ph.n-phases[0].n, phases[0].n-ph.n)))
		for _, s := range ph.steps {
			d = d.numbers(int(s.kind), slices.Index(matrices, s.matrix), len(s.terms)).vec(s.dst).vec(s.gather).vec(s.chunks).scalar(s.sum)
			d = d.text(s.part.Source)
			for _, t := range s.terms {
				d = d.vec(t.vec).scalar(t.coef)
			}
		}
		for _, s := range ph.logic {
			d = d.numbers(int(s.stop)).scalar(s.when).scalar(s.target).scalar(s.value)
		}
	}
	return d
}

func (d description) numbers(values ...int) description {
	for _, v := range values {
		d = binary.AppendVarint(d, int64(v))
	}
	return d
}

func (d description) text(s string) description { return append(d.numbers(len(s)), s...) }

func (d description) vec(v Vec) description { return d.numbers(v.arrays[:]...) }

func (d description) scalar(s *Scalar) description {
	switch {
	case s == nil:
		return d.numbers(-1)
	case s.kind != derived:
		return d.numbers(int(s.kind), s.index, int(math.Float64bits(s.value)))
	case s.a == s.b:
		return d.numbers(int(derived)).text(s.op.cuda).scalar(s.a).scalar(nil)
	}
	return d.numbers(int(derived)).text(s.op.cuda).scalar(s.a).scalar(s.b)
}
