package darcy

import (
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A stencilFace lies between a pressure node and the next.
type stencilFace struct {
	dof         int     // in the element
	step        int     // to the next node, or 0 if that is in another element
	side, point int     // where it is in that case
	weight      float64 // the square of its area
}

// stencil returns the faces around each pressure node of a quadrilateral or hexahedron, and the node beside each
// point of each side.
func stencil(el *ref.Element) (faces [][]stencilFace, beside [6][]int) {
	n, areas := el.Order+1, el.Means
	faces = make([][]stencilFace, n*len(areas))
	for node := range faces {
		for side := range el.Sides {
			below, high := ref.Power(n, side/2), side%2
			f := stencilFace{side: side, point: node%below + node/(below*n)*below}
			f.dof, f.weight = side/2*len(areas)*(n+1)+node+(node/(below*n)+high)*below, areas[f.point]*areas[f.point]
			if node/below%n != high*(n-1) {
				f.step = (2*high - 1) * below
			} else {
				beside[side] = append(beside[side], node)
			}
			faces[node] = append(faces[node], f)
		}
	}
	return faces, beside
}

// schurComplement approximates B D⁻¹ Bᵀ for the diagonal D of the mass operator, and sets scale to the size of
// each row. In B it replaces the slope at each open node by the difference of the two closed nodes beside it. That
// changes the product by a factor that depends neither on the mesh nor much on the order, and leaves a
// finite-volume Laplacian.
func schurComplement[T ops.Real](V *space.Space, scale, mass []T, pockets *space.Pockets) *sparse.Matrix[T] {
	m, numbers, turned := V.Mesh, V.Numbers(), V.Elements[0].Turned
	faces, beside := stencil(V.Elements[0])
	anchors := map[int]bool{}
	for _, nodes := range pockets.Nodes {
		anchors[int(nodes[0])] = true
	}
	return assemble[T](V.Dev, len(scale), func(p int, r *row) {
		e, sum := int(int32(p)/int32(len(faces))), 0.0
		own := faces[p-e*len(faces)]
		for i := range own {
			f := &own[i]
			dof, _ := space.Split(numbers[e*V.Stride+f.dof])
			conductance := f.weight / float64(mass[dof])
			sum += conductance
			if l := m.Links[m.Side(e, f.side)]; f.step != 0 {
				r.add(int32(p+f.step), -conductance)
			} else if l.Other != mesh.Outside {
				neighbour, facing := m.Split(l.Other)
				r.add(int32(neighbour*len(faces)+beside[facing][turned[l.Turn][f.point]]), -conductance)
			}
		}
		if r.add(int32(p), sum); anchors[p] {
			sum += r.tie(p)
		}
		scale[p] = T(sum)
	})
}
