package space

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// Pockets are the connected pieces of a mesh on which no condition holds a scalar's level. In each, only its
// differences are determined, and only if the sources balance.
type Pockets struct {
	Nodes    [][]int32 // of each, in ascending order
	Elements []int     // the first of each
	volumes  []float64 // the integral of each basis function
}

// NewPockets returns the pieces that have none of the held sides.
func NewPockets(s *Space, held []int32) *Pockets {
	m, p := s.Mesh, new(Pockets)
	if len(held) > 0 && s.Family == ref.L2 && len(held) == len(m.Outer()) {
		return p
	}
	pieces := m.Pieces()
	sets := mesh.NewSets(pieces.Count + 1) // set 0 is all that is held
	for _, side := range held {
		e, _ := m.Split(side)
		sets.Join(0, pieces.Of[e]+1)
	}
	if _, count := slices.Clone(sets).Number(); count == 1 {
		return p
	}
	pieceOf := hostmem.Make[int32](s.Nodes + 1)
	for local, number := range s.Numbers() { // a continuous function also joins pieces that share only a corner
		if piece := pieces.Of[local/s.Stride] + 1; pieceOf[number] == 0 {
			pieceOf[number] = piece
		} else if number > 0 {
			sets.Join(pieceOf[number], piece)
		}
	}
	pocketOf, count := sets.Number()
	p.Nodes, p.Elements = make([][]int32, count-1), make([]int, count-1)
	for node, piece := range pieceOf[1:] {
		if k := pocketOf[piece] - 1; k >= 0 {
			p.Nodes[k] = append(p.Nodes[k], int32(node))
		}
	}
	for e := m.Elements() - 1; e >= 0; e-- {
		if k := pocketOf[pieces.Of[e]+1] - 1; k >= 0 {
			p.Elements[k] = e
		}
	}
	volumes := newvec.Zeros[float64](s.Dev, s.Nodes)
	defer volumes.Free()
	AddLoad(s, volumes, Everywhere, Given{})
	p.volumes = volumes.Host()
	return p
}

// An Inflow is what enters at a node besides its load.
type Inflow struct {
	Node int32
	Flux float64
}

// Balance makes the loads and inflows of each pocket sum to zero, by adding a constant density to the loads. More
// than quadrature can explain is an error, which says that what is not given. magnitudes returns the loads of the
// source's modulus.
func Balance[T ops.Real](p *Pockets, loads *ops.Vector[T], inflows []Inflow, what string, magnitudes func() []T) error {
	if len(p.Nodes) == 0 {
		return nil
	}
	values := loads.Host()
	entering, passing := make([]float64, len(values)), make([]float64, len(values))
	for _, in := range inflows {
		entering[in.Node], passing[in.Node] = entering[in.Node]+in.Flux, passing[in.Node]+math.Abs(in.Flux)
	}
	for k, nodes := range p.Nodes {
		var net, gross, whole float64
		for _, i := range nodes {
			net, gross, whole = net+float64(values[i])+entering[i], gross+math.Abs(float64(values[i]))+passing[i],
				whole+p.volumes[i]
		}
		if math.Abs(net) > 0.01*gross { // but the source may cancel within each element
			all, sizes := 0.0, magnitudes()
			for _, i := range nodes {
				all += float64(sizes[i])
			}
			gross = max(gross, all)
		}
		if math.Abs(net) > 0.01*gross {
			where := "this mesh"
			if len(nodes) < len(values) {
				where = "the separate piece of the mesh that holds " + mesh.ElementName(p.Elements[k], 0)
			}
			return fmt.Errorf("no boundary of %s has a given %s, so sources and inflow must sum to zero, but they sum to %.6g", where, what, net)
		}
		for _, i := range nodes {
			values[i] -= T(net / whole * p.volumes[i])
		}
	}
	loads.SetHost(values)
	return nil
}

// Magnitudes returns a function that computes, once, the load of the modulus of f, which may be nil.
func Magnitudes[T ops.Real](s *Space, f func(p Vec) float64) func() []T {
	return sync.OnceValue(func() []T {
		loads := newvec.Zeros[T](s.Dev, s.Dofs())
		defer loads.Free()
		if f != nil {
			AddLoad(s, loads, Everywhere, Scalar(func(p Vec) float64 { return math.Abs(f(p)) }))
		}
		return loads.Host()
	})
}

// Centre gives the function with these dofs the mean zero in each pocket.
func (p *Pockets) Centre(dofs []float64) {
	for _, nodes := range p.Nodes {
		var sum, whole float64
		for _, i := range nodes {
			sum, whole = sum+p.volumes[i]*dofs[i], whole+p.volumes[i]
		}
		for _, i := range nodes {
			dofs[i] -= sum / whole
		}
	}
}
