package space

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
)

// A swept is a continuous space whose vertices are numbered along its sweep, like its other nodes.
type swept struct {
	space *Space
	to    []int32 // the new number of each vertex, where both count from 1
}

// Swept returns, for a solver's own use, a continuous space with the same functions in which neighbouring vertices
// have close numbers too. restore takes the dofs of a scalar function there to those in s.
func (s *Space) Swept() (other *Space, restore func(dofs []float64)) {
	if s.sweep == nil {
		return s, func([]float64) {}
	}
	w := mesh.Once(&s.swept, func() swept {
		linear, count := s.Linear(), int32(0)
		to, numbers := hostmem.Make[int32](linear.Nodes+1), linear.Numbers()
		for _, e := range s.sweep {
			for _, number := range numbers[int(e)*linear.Stride:][:linear.Stride] {
				if number > 0 && to[number] == 0 {
					count++
					to[number] = count
				}
			}
		}
		w := swept{s.renumbered(to), to}
		if s.Order > 1 {
			w.space.linear.Store(new(linear.renumbered(to)))
		}
		return w
	})
	other = new(*w.space)
	other.Points = s.Points
	return other, func(dofs []float64) {
		vertices := slices.Clone(dofs[:len(w.to)-1])
		for i, number := range w.to[1:] {
			dofs[i] = vertices[number-1]
		}
	}
}

// renumbered returns the space in which the first nodes have other numbers.
func (s *Space) renumbered(to []int32) *Space {
	numbers := slices.Clone(s.Numbers())
	for i, number := range numbers {
		if int(number) < len(to) {
			numbers[i] = to[number]
		}
	}
	n := &Numbering{Mesh: s.Mesh, Family: s.Family, Order: s.Order, Elements: s.Elements, Stride: s.Stride,
		Nodes: s.Nodes, sweep: s.sweep}
	n.numbers.Store(&numbers)
	return &Space{Numbering: n, Dev: s.Dev, Components: s.Components, placed: new(placed), geometry: s.geometry}
}
