package meshfile

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// attributes returns the physical tags of a run or, if no run has any, the tag of its entity.
func (run *gmshRun) attributes(anyGroups bool) []int {
	if !anyGroups {
		return []int{run.entity}
	}
	if !slices.ContainsFunc(run.groups, func(tag int) bool { return tag < 0 }) {
		return run.groups
	}
	tags := slices.Clone(run.groups)
	for i, tag := range tags {
		tags[i] = max(tag, -tag)
	}
	return tags
}

func (all *gmshElements) grouped() bool {
	return slices.ContainsFunc(all.runs, func(run gmshRun) bool { return len(run.groups) > 0 })
}

func (g *gmshFile) mesh() (*mesh.Mesh, error) {
	d, err := g.draft()
	if err != nil {
		return nil, err
	}
	st, err := d.Build()
	if err != nil {
		return nil, err
	}
	faces := &g.elements[st.Dim-1]
	grouped := faces.grouped()
	faces.each(func(run *gmshRun, _ int, nodes []int32) {
		for i, a := range run.attributes(grouped) {
			vertices := nodes[:len(run.kind.shape.Corners)]
			if grouped && run.groups[i] < 0 {
				vertices = slices.Clone(vertices)
				slices.Reverse(vertices)
			}
			st.Label(vertices, a) // Gmsh also saves curves and surfaces that bound nothing
		}
	})
	return st.Finish(g.named(st.Dim-1), g.named(st.Dim)), g.gluePeriodic(st)
}

// named returns the names of the groups of one dimension, if those are its attributes.
func (g *gmshFile) named(dim int) map[string][]int {
	if !g.elements[dim].grouped() {
		return nil
	}
	return g.names[dim]
}

func (g *gmshFile) draft() (*mesh.Draft, error) {
	all := &g.elements[3]
	if len(all.tags) == 0 {
		all = &g.elements[2]
	}
	if len(all.tags) == 0 {
		return nil, errors.New("the file has no surface or volume elements: mesh in 2D or 3D and, if there are " +
			"physical groups, put the surfaces or volumes in one too, since Gmsh then saves nothing else")
	}
	d := &mesh.Draft{Degree: all.runs[0].kind.degree}
	for _, run := range all.runs {
		if run.kind.degree != d.Degree {
			return nil, fmt.Errorf("element %d has degree %d and element %d has degree %d: all must have the same",
				all.tags[0], d.Degree, all.tags[run.first], run.kind.degree)
		}
		if err := d.Widen(run.kind.shape); err != nil {
			return nil, err
		}
	}
	g.addElements(d, all)
	d.Points, d.ToClosed = g.points, fromNodes(d.Degree, ref.Even)
	return d, nil
}

// repeats returns for each element the first with the same corners, or nil if there can be no other. Version
// 2.2 repeats an element for each of its groups, and lists it backwards for a group that reverses its entity.
func (g *gmshFile) repeats(all *gmshElements) []int32 {
	if g.blocks {
		return nil
	}
	keys := hostmem.Make[mesh.Face](len(all.tags))[:0]
	all.each(func(run *gmshRun, _ int, nodes []int32) {
		own := nodes[:len(run.kind.shape.Corners)]
		if len(own) == 8 { // no other element has both ends of a diagonal through it
			low := slices.Index(own, slices.Min(own))
			own = []int32{own[low], own[[8]int{6, 7, 4, 5, 2, 3, 0, 1}[low]]}
		}
		keys = append(keys, mesh.NewFace(own...))
	})
	return mesh.Firsts(len(keys), all.nodes, func(e int32) mesh.Key { return keys[e].Key() })
}

// addElements adds each element once.
func (g *gmshFile) addElements(d *mesh.Draft, all *gmshElements) {
	n, size, grouped, firsts := len(all.tags), d.Widest.Count(d.Degree), all.grouped(), g.repeats(all)
	d.Corners, d.Tags = hostmem.Make[int32](n * len(d.Widest.Corners))[:0], all.tags[:0]
	d.Entities, d.Regions.Class = hostmem.Make[int](n)[:0], hostmem.Make[int32](n)[:0]
	if d.Degree > 1 {
		d.Nodes = hostmem.Make[int32](n * size)[:0]
	}
	e, r := -1, &d.Regions
	all.each(func(run *gmshRun, tag int, nodes []int32) {
		e++
		attributes := run.attributes(grouped)
		if firsts != nil && int(firsts[e]) == e {
			firsts[e] = int32(len(r.Class)) // from now on, the number that it has got
		} else if firsts != nil {
			class := &r.Class[firsts[firsts[e]]]
			earlier := r.Classes[*class]
			if len(attributes) > 0 && len(earlier) < maxGroups && !slices.Contains(earlier, attributes[0]) {
				*class = r.ClassOf(slices.Concat(earlier, attributes)...)
			}
			return
		}
		if len(attributes) == 0 {
			attributes = []int{0}
		}
		r.Class, d.Tags, d.Entities = append(r.Class, r.ClassOf(attributes...)), append(d.Tags, tag),
			append(d.Entities, run.entity)
		if d.Add(run.kind.shape, nodes); d.Degree == 1 {
			return
		}
		own := d.Nodes[len(d.Nodes):][:size]
		d.Nodes = d.Nodes[:len(d.Nodes)+size]
		for k, place := range run.kind.places {
			own[place] = nodes[k]
		}
		if len(nodes) < run.kind.shape.Count(d.Degree) {
			g.completeSerendipity(own, run.kind.dim)
		}
	})
}

// completeSerendipity adds the face and body centres to a quadratic element that has only corners
// and edge midpoints.
func (g *gmshFile) completeSerendipity(nodes []int32, dim int) {
	var middle, high [27]uint // the axes along which each node is in the middle, or at the end
	for place := range nodes {
		for axis := range dim {
			i := uint(place / ref.Power(3, axis) % 3)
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
		var p mesh.Vec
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
