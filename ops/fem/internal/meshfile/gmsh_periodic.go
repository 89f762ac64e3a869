package meshfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A gmshLink says that an entity is a copy of its master.
type gmshLink struct {
	entity
	master int
	affine []float64       // the 4 × 4 matrix, by rows, that moves the master onto the entity; may be absent
	image  map[int32]int32 // the master's node for each node; Gmsh leaves it empty for transfinite surfaces
	absent bool            // it names nodes that were not saved
}

func (g *gmshFile) readPeriodic() {
	for n := g.count("the number of periodic links"); n > 0 && g.ok(); n-- {
		l := gmshLink{entity: g.entity(), master: g.integer("the master's tag"), image: map[int32]int32{}}
		entries := 0
		if g.blocks {
			entries = g.within(g.size("the size of a transformation"), 0, 16, "the size of a transformation")
		} else if g.peek() == "affine" {
			g.next()
			entries = 16
		}
		for range entries {
			l.affine = append(l.affine, g.coordinate())
		}
		for pairs := g.count("the number of periodic nodes"); pairs > 0 && g.ok(); pairs-- {
			own, master := g.places.at(g.size("a node tag")), g.places.at(g.size("a node tag"))
			if own == 0 || master == 0 {
				l.absent = true
			} else {
				l.image[own-1] = master - 1
			}
		}
		g.links = append(g.links, l)
	}
}

func (g *gmshFile) gluePeriodic(st *mesh.Stitcher) error {
	if len(g.links) == 0 {
		return nil
	}
	vertices := map[int][]int32{} // of the faces of each entity
	g.elements[st.Dim-1].each(func(run *gmshRun, _ int, nodes []int32) {
		vertices[run.entity] = append(vertices[run.entity], nodes[:len(run.kind.shape.Corners)]...)
	})
	glue, glued := st.Gluer(), map[[2]int]bool{}
	for _, l := range g.links {
		if l.dim != st.Dim-1 || glued[[2]int{l.tag, l.master}] {
			continue
		}
		glued[[2]int{l.tag, l.master}] = true
		own := vertices[l.tag]
		unmatched := func(v int32) bool { _, ok := l.image[v]; return !ok }
		if len(l.affine) == 16 && slices.ContainsFunc(own, unmatched) {
			g.match(l, own, vertices[l.master])
		}
		pairs, err := glue(l.image)
		if err == nil && l.absent && pairs == 0 { // one of the two bounds a part that is in no physical group
			continue
		}
		if err == nil && (l.absent || pairs == 0 || slices.ContainsFunc(own, unmatched)) {
			err = errors.New("their faces do not match on the boundary (mesh them alike, and save both by putting them in a physical group)")
		}
		if err != nil {
			return fmt.Errorf("cannot glue periodic entity %d to entity %d: %w; if one is only meant to copy the "+
				"other's mesh, delete the file's $Periodic section", l.tag, l.master, err)
		}
	}
	return nil
}

// match completes the image of a link: it moves each vertex of the master, and takes the nearest
// vertex of the entity if that is very near.
func (g *gmshFile) match(l gmshLink, own, master []int32) {
	skew := mesh.Vec{X: 1 / math.Pi, Y: 1 / math.E, Z: math.Sqrt2 / 5} // a direction along which few points of a mesh coincide
	height := func(v int32) float64 { return g.points[v].Dot(skew) }
	own = slices.Compact(slices.Sorted(slices.Values(own)))
	slices.SortStableFunc(own, func(a, b int32) int { return cmp.Compare(height(a), height(b)) })
	tolerance := 0.0
	for _, v := range own {
		tolerance = max(tolerance, 1e-7*g.points[v].Sub(g.points[own[0]]).Norm())
	}
	for i, v := range master {
		mesh.PollEvery(i)
		var coordinates ref.Point
		for r := range 3 {
			row := l.affine[4*r:]
			coordinates[r] = ref.Point(row).Vec().Dot(g.points[v]) + row[3]
		}
		moved := coordinates.Vec()
		at, nearest, least := moved.Dot(skew), int32(-1), tolerance
		k := sort.Search(len(own), func(k int) bool { return height(own[k]) >= at-tolerance })
		for ; k < len(own) && height(own[k]) <= at+tolerance; k++ {
			if d := g.points[own[k]].Sub(moved).Norm(); d <= least {
				nearest, least = own[k], d
			}
		}
		if nearest >= 0 {
			l.image[nearest] = v
		}
	}
}
