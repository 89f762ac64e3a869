package foam

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Laplacian returns the system A·x = b that OpenFOAM makes of fvm::laplacian(gamma, field) == 0 with
// the scheme "Gauss linear uncorrected", on the default device. "corrected" has the same matrix. gamma has a
// value for each cell, or is nil for 1. As there, A is negative definite, or singular if no patch fixes
// a value, and a source s adds s·Volumes[i] to b.
func Laplacian[T ops.Scalar](field *Field, gamma []float64) (a *sparse.Matrix[T], b *ops.Vector[T], err error) {
	if field == nil || field.mesh == nil {
		panic("foam.Laplacian: the field is nil; ReadField returns nil beside its error")
	}
	m, cells := field.mesh, len(field.mesh.Volumes)
	if gamma == nil {
		gamma = slices.Repeat([]float64{1}, cells)
	}
	if len(gamma) != cells {
		panic(fmt.Sprintf("foam.Laplacian: gamma has %d values, but the mesh %d cells", len(gamma), cells))
	}
	if field.boundary == nil || len(field.Values) != cells {
		return nil, nil, errors.New("foam.Laplacian: the field must be a volScalarField from a file, which has its boundary conditions")
	}
	l := laplacian[T]{Field: field, gamma: gamma, matrix: sparse.NewBuilder[T](cells, cells),
		diagonal: make([]float64, cells), source: make([]float64, cells)}
	for face, neighbour := range m.neighbour {
		owner := m.owner[face]
		own, other := r3.Sub(m.faceCentres[face], m.Centres[owner]), r3.Sub(m.Centres[neighbour], m.faceCentres[face])
		weight := l.between(face, neighbour, m.along(face, own), m.along(face, other), r3.Norm(r3.Add(own, other)))
		l.couple(owner, neighbour, weight)
		l.couple(neighbour, owner, weight)
	}
	for _, p := range m.patches {
		if err := l.addPatch(p); err != nil {
			return nil, nil, fmt.Errorf("foam.Laplacian: the patch %s: %w", p.name, err)
		}
	}
	source := make([]T, cells)
	for i, d := range l.diagonal {
		l.matrix.Add(i, i, number[T](d))
		source[i] = number[T](l.source[i])
	}
	return l.matrix.Matrix(), ops.FromSlice(source), nil
}

func number[T ops.Scalar](v float64) T { return scalar.Narrow[T](complex(v, 0)) }

type laplacian[T ops.Scalar] struct {
	*Field
	matrix                  *sparse.Builder[T]
	gamma, diagonal, source []float64
}

// along returns the part of v along a face's normal.
func (m *Mesh) along(face int, v r3.Vec) float64 {
	return r3.Dot(m.areas[face], v) / max(r3.Norm(m.areas[face]), math.SmallestNonzeroFloat64)
}

// depth returns how far a face's plane is from the centre of its owner.
func (m *Mesh) depth(face int) float64 {
	return m.along(face, r3.Sub(m.faceCentres[face], m.Centres[m.owner[face]]))
}

// between returns the weight of a face, given the depths of its two cells and the distance between them.
// Like OpenFOAM it counts at least a twentieth of that, however skewed the face is.
func (l laplacian[T]) between(face, neighbour int, own, other, distance float64) float64 {
	area := r3.Norm(l.mesh.areas[face])
	if area == 0 {
		return 0
	}
	share := math.Abs(other) / (math.Abs(own) + math.Abs(other))
	return (share*l.gamma[l.mesh.owner[face]] + (1-share)*l.gamma[neighbour]) * area / max(own+other, distance/20)
}

func (l laplacian[T]) couple(cell, other int, weight float64) {
	l.matrix.Add(cell, other, number[T](weight))
	l.diagonal[cell] -= weight
}

func (l laplacian[T]) addPatch(p patch) error {
	m, kind, d := l.mesh, p.kind, l.condition(p)
	switch {
	case p.faces == 0:
		return nil
	case slices.Contains([]string{"empty", "wedge", "symmetry", "symmetryPlane"}, kind):
		return nil
	case d != nil && (kind != "cyclic" || d.word("patchType") == kind):
		kind = d.word("type")
	case kind != "cyclic":
		return fmt.Errorf("%s has no condition for it", l.path)
	}
	key := "value"
	switch kind {
	case "zeroGradient", "slip":
		return nil
	case "cyclic":
		return l.addCyclic(p)
	case "fixedValue", "totalPressure", "uniformFixedValue", "prghPressure", "prghTotalPressure":
	case "fixedGradient", "fixedFluxPressure":
		if key = "gradient"; kind == "fixedFluxPressure" && d.find(key) == nil {
			return nil
		}
	default:
		return fmt.Errorf("the condition %.40q is not known; make it fixedValue, fixedGradient, zeroGradient or cyclic",
			kind)
	}
	if kind == "totalPressure" && d.find(key) == nil {
		key = "p0"
	}
	values, err := l.values(d, key, p.faces, 1)
	if err != nil {
		return err
	}
	for k, v := range values {
		face := p.first + k
		cell := m.owner[face]
		weight := l.gamma[cell] * r3.Norm(m.areas[face])
		if key != "gradient" && weight != 0 {
			weight /= math.Abs(m.depth(face))
			l.diagonal[cell] -= weight
		}
		l.source[cell] -= weight * v
	}
	return nil
}

func (l laplacian[T]) addCyclic(p patch) error {
	m := l.mesh
	k := slices.IndexFunc(m.patches, func(q patch) bool { return q.name == p.partner && q.faces == p.faces })
	if k < 0 {
		return fmt.Errorf("its neighbourPatch %.40q is missing, or has not as many faces", p.partner)
	}
	for i := range p.faces {
		// Both halves take the figures of the same one, so that the matrix is exactly symmetric.
		own, other := p.first+i, m.patches[k].first+i
		first, second := min(own, other), max(own, other)
		l.couple(m.owner[own], m.owner[other], l.between(first, m.owner[second], m.depth(first), m.depth(second), 0))
	}
	return nil
}
