package space

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Part is the slots of a jet that an integrand uses.
type Part int

// The parts.
const (
	Scalars Part = 1 << iota // the value, or for RT the divergence
	Vectors                  // the gradient, or for RT the value
	Both    = Scalars | Vectors
)

// slots returns the first slot of the part, and how many it has.
func (p Part) slots(dim int) (first, n int) {
	return [...]int{Vectors: 1, Both: 0}[p], [...]int{Scalars: 1, Vectors: dim, Both: 1 + dim}[p]
}

// A basis is a space's basis functions at the points of a rule, for kernels. An integrand has an entry for each of
// its slots in each component, the slots fastest.
type basis struct {
	part                     Part
	dofs, stride, components int
	slots, width             int // the slots in use, and the entries
	points                   int
	piola                    bool
	numbers                  *ops.Vector[int32]
	jets                     *ops.Vector[float64] // (slot, dof, point, side): the four slots begin with those in use
}

func (s *Space) basis(d *domain, degree int, part Part) *basis {
	el := s.Elements[d.block]
	rule, points := d.rule(degree)
	first, slots := part.slots(el.Dim)
	jets := append(el.Jets(points), make([]ref.Jet, span)...) // a whole span can be read from any dof on
	for i, whole := range jets {
		jets[i] = ref.Jet{}
		copy(jets[i][:], whole[first:][:slots])
	}
	return &basis{part: part, dofs: el.Dofs(), stride: s.Stride, components: s.Components, slots: slots,
		width: slots * s.Components, points: len(rule.List), piola: s.Family == ref.RT, numbers: s.placedNumbers(),
		jets: place(s.Dev, hostmem.Cast[float64](jets))}
}

func (s *Space) placedNumbers() *ops.Vector[int32] {
	return mesh.Once(&s.placed.numbers, func() *ops.Vector[int32] { return place(s.Dev, s.Numbers()) })
}

// size returns the dofs of all components in an element.
func (b *basis) size() int { return b.dofs * b.components }

// at returns where the slots of a basis function start in jets.
func (b *basis) at(side, q, i int) int { return 4 * ((side*b.points+q)*b.dofs + i) }

// interpolate returns the slots at a point of the component whose first dof in local is at first.
func (b *basis) interpolate(local *ops.Vector[float64], first, side, q int) (jet ref.Jet) {
	for i := range b.dofs {
		dof := local.At(first + i*b.components*tile)
		for slot := range jet {
			jet[slot] += dof * b.jets.At(b.at(side, q, i)+slot)
		}
	}
	return jet
}

// spread is the transpose of interpolate, and adds to local.
func (b *basis) spread(local *ops.Vector[float64], first, side, q int, jet ref.Jet) {
	for i := range b.dofs {
		at := first + i*b.components*tile
		sum := local.At(at)
		for slot := range jet {
			sum += jet[slot] * b.jets.At(b.at(side, q, i)+slot)
		}
		local.Set(at, sum)
	}
}
