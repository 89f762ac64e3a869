package fem

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
)

// attributes returns the physical tags of a run or, if no run has any, the tag of its entity.
func (run *gmshRun) attributes(anyGroups bool) []int {
	if !anyGroups {
		return []int{run.entity}
	}
	return run.groups
}

func (all *gmshElements) grouped() bool {
	return slices.ContainsFunc(all.runs, func(run gmshRun) bool { return len(run.groups) > 0 })
}

func (g *gmshFile) mesh() (*Mesh, error) {
	d, err := g.draft()
	if err != nil {
		return nil, err
	}
	st, err := d.build()
	if err != nil {
		return nil, err
	}
	grouped := g.elements[d.dim-1].grouped()
	g.elements[d.dim-1].each(func(run *gmshRun, _ int, nodes []int32) {
		st.label(nodes[:1<<(d.dim-1)], run.attributes(grouped)...) // Gmsh also saves curves and surfaces that bound nothing
	})
	st.finish(g.named(d.dim-1), g.named(d.dim))
	return st.Mesh, g.gluePeriodic(st)
}

// named returns the names of the groups of one dimension, if those are its attributes.
func (g *gmshFile) named(dim int) map[string][]int {
	if !g.elements[dim].grouped() {
		return nil
	}
	return g.names[dim]
}

func (g *gmshFile) draft() (*draft, error) {
	d := &draft{dim: 2}
	if len(g.elements[3].tags) > 0 {
		d.dim = 3
	}
	all := &g.elements[d.dim]
	if len(all.tags) == 0 {
		return nil, errors.New("the file has no surface or volume elements: mesh in 2D or 3D and, if there are " +
			"physical groups, put the surfaces or volumes in one too, since Gmsh then saves nothing else")
	}
	if err := checkElements(len(all.tags)); err != nil {
		return nil, err
	}
	d.degree = all.runs[0].kind.degree
	for _, run := range all.runs {
		if run.kind.degree != d.degree {
			return nil, fmt.Errorf("element %d has degree %d and element %d has degree %d: all must have the same",
				all.tags[0], d.degree, all.tags[run.first], run.kind.degree)
		}
	}
	g.addElements(d, all)
	d.points, d.toLobatto = g.points, lagrange(equispaced(d.degree+1), lobatto(d.degree+1))
	return d, nil
}

// addElements adds each element once: version 2.2 repeats one for each of its groups, and lists a
// quadrilateral backwards for a group that reverses its surface.
func (g *gmshFile) addElements(d *draft, all *gmshElements) {
	n, size, grouped := len(all.tags), power(d.degree+1, d.dim), all.grouped()
	corners := kernels.HostSlice[int32](n << d.dim)[:0]
	all.each(func(_ *gmshRun, _ int, nodes []int32) {
		for _, k := range cornerOrder[:1<<d.dim] {
			corners = append(corners, nodes[k])
		}
	})
	of := func(e int32) []int32 { return corners[e<<d.dim:][:1<<d.dim] }
	firsts := newIndex(n, corners, func(e int32) key {
		c := of(e)
		return newKey(c[0], min(c[1], c[2]), max(c[1], c[2]), c[len(c)-1])
	}).firsts
	d.corners, d.nodes = kernels.HostSlice[int32](len(corners))[:0], kernels.HostSlice[int32](n * size)[:0]
	d.surfaces, d.tags = kernels.HostSlice[int](n)[:0], all.tags[:0]
	e, kept := int32(-1), make([]int32, n) // the number that each element gets
	all.each(func(run *gmshRun, tag int, nodes []int32) {
		e++
		attributes, r := run.attributes(grouped), &d.regions
		if firsts[e] != e && (d.dim == 2 || slices.Equal(of(e), of(firsts[e]))) {
			class := &r.class[kept[firsts[e]]]
			if earlier := r.classes[*class]; len(attributes) > 0 && len(earlier) < maxGroups && !slices.Contains(earlier, attributes[0]) {
				*class = r.classOf(slices.Concat(earlier, attributes)...)
			}
			return
		}
		if len(attributes) == 0 {
			attributes = []int{0}
		}
		kept[e] = int32(len(r.class))
		r.class, d.tags, d.surfaces = append(r.class, r.classOf(attributes...)), append(d.tags, tag), append(d.surfaces, run.entity)
		own := d.nodes[len(d.nodes):][:size]
		for k, place := range run.kind.places {
			own[place] = nodes[k]
		}
		if len(nodes) < size {
			g.completeSerendipity(own, d.dim)
		}
		d.corners, d.nodes = append(d.corners, of(e)...), d.nodes[:len(d.nodes)+size]
	})
}

// completeSerendipity adds the face and body centres to a quadratic element that has only corners
// and edge midpoints.
func (g *gmshFile) completeSerendipity(nodes []int32, dim int) {
	var middle, high [27]uint // the axes along which each node is in the middle, or at the end
	for place := range nodes {
		for axis := range dim {
			i := uint(place / power(3, axis) % 3)
			middle[place] |= i & 1 << axis
			high[place] |= i >> 1 << axis
		}
	}
	for centre := range nodes {
		free := bits.OnesCount(middle[centre])
		if free < 2 {
			continue
		}
		weights := [2]float64{-0.25, 1 / float64(2*free-2)} // of corners and of midpoints
		var p Vec
		for place, node := range nodes {
			kind := bits.OnesCount(middle[place])
			if kind > 1 || middle[place]&^middle[centre] != 0 || high[place]&^middle[centre] != high[centre] {
				continue
			}
			p = p.Add(g.points[node].Scale(weights[kind]))
		}
		nodes[centre] = int32(len(g.points))
		g.points = append(g.points, p)
	}
}
