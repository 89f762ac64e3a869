package meshfile

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
)

// A gmshRun is a run of elements of one kind, entity and groups.
type gmshRun struct {
	kind       *gmshKind
	entity     int
	groups     []int // physical tags, which are negative if they reverse the elements
	first, end int   // in the tags of its dimension
	node       int   // the first in the nodes of its dimension
}

// gmshElements holds the elements of one dimension.
type gmshElements struct {
	runs  []gmshRun
	tags  []int
	nodes []int32
}

// each calls visit with every element's run, tag and nodes.
func (all *gmshElements) each(visit func(run *gmshRun, tag int, nodes []int32)) {
	for r := range all.runs {
		run := &all.runs[r]
		for i, tag := range all.tags[run.first:run.end] {
			mesh.PollEvery(run.first + i)
			visit(run, tag, all.nodes[run.node+i*run.kind.nodes:][:run.kind.nodes])
		}
	}
}

// A tagTable gives one more than the place of each node among the points, or 0.
type tagTable struct {
	dense  []int32 // for the tags from 0, which in most files are all
	sparse map[int]int32
	count  int32
}

func (t *tagTable) at(tag int) int32 {
	if uint(tag) < uint(len(t.dense)) {
		return t.dense[tag]
	}
	return t.sparse[tag]
}

func (t *tagTable) add(tag int) {
	if t.count++; uint(tag) < uint(len(t.dense)) {
		t.dense[tag] = t.count
	} else {
		t.sparse[tag] = t.count
	}
}

// inBlocks reads the frame of a section of version 4.1. It calls reserve with the number of items,
// and read with the header of each block.
func (g *gmshFile) inBlocks(what string, reserve func(total int), read func(e entity, kind, n int)) {
	blocks, total := g.count("the number of blocks"), g.count("the number of "+what)
	g.size("the lowest tag")
	g.size("the highest tag")
	reserve(total)
	found := 0
	for ; blocks > 0 && g.ok(); blocks-- {
		e, kind, n := g.entity(), g.integer("the type of a block"), g.count("the size of a block")
		read(e, kind, n)
		found += n
	}
	if found != total {
		g.failf("the file is damaged: it announces %d %s and has %d", total, what, found)
	}
}

// reserveNodes makes room for n nodes, or for as many as the rest of the file can hold.
func (g *gmshFile) reserveNodes(n int) {
	n = min(n, g.room()/4)
	g.points, g.places = hostmem.Make[mesh.Vec](n)[:0],
		tagTable{dense: hostmem.Make[int32](2*n + 1), sparse: map[int]int32{}}
}

// readNodes is told whether, in version 2.2, each node is followed by its entity and its place on that.
func (g *gmshFile) readNodes(placed bool) {
	readTag := func() {
		tag := g.size("a node tag")
		if g.places.at(tag) != 0 {
			g.failf("node %d is defined twice", tag)
		}
		g.places.add(tag)
	}
	readPoint := func() { g.points = append(g.points, g.point()) }
	if !g.blocks {
		n := g.count("the number of nodes")
		g.startBinary(g.binary)
		for g.reserveNodes(n); n > 0 && g.ok(); n-- {
			readTag()
			if readPoint(); placed {
				g.skip(g.entity().dim % 3) // a volume has no parameters
			}
		}
		return
	}
	g.inBlocks("nodes", g.reserveNodes, func(e entity, parametric, n int) {
		for i := 0; i < n && g.ok(); i++ {
			readTag()
		}
		for i := 0; i < n && g.ok(); i++ {
			readPoint()
			if parametric != 0 {
				g.skip(e.dim)
			}
		}
	})
}

func (g *gmshFile) node() int32 {
	tag := g.size("a node tag")
	place := g.places.at(tag)
	if place == 0 {
		g.failf("node %d is used but not defined", tag)
	}
	return place - 1
}

func (g *gmshFile) readElements() {
	var left int
	var run *gmshRun
	// read reads the nodes of an element, which starts a run unless it is like the last.
	read := func(tag, kind, entity int, groups []int) {
		if run == nil || run.kind.number != kind || run.entity != entity || !slices.Equal(run.groups, groups) {
			if run = g.startRun(tag, kind, entity, groups, left); run == nil {
				return
			}
		}
		all := &g.elements[run.kind.dim]
		for range run.kind.nodes {
			all.nodes = append(all.nodes, g.node())
		}
		all.tags, run.end, left = append(all.tags, tag), run.end+1, left-1
	}
	if g.blocks {
		g.inBlocks("elements", func(total int) { left = total }, func(e entity, kind, n int) {
			for groups := g.groups[e]; n > 0 && g.ok(); n-- {
				read(g.size("an element tag"), kind, e.tag, groups)
			}
		})
		return
	}
	var tags, groups []int
	left = g.count("the number of elements")
	g.startBinary(g.binary)
	for alike, kind, count := 0, 0, 0; left > 0 && g.ok(); alike-- {
		if g.raw != nil && alike == 0 { // a binary file gives these once for a run
			kind, alike, count = g.integer("an element type"), g.between(1, left, "the length of a run"),
				g.count("the number of tags")
		}
		tag := g.integer("an element tag")
		if g.raw == nil {
			kind, count = g.integer("an element type"), g.count("the number of tags")
		}
		for tags = tags[:0]; len(tags) < count && g.ok(); {
			tags = append(tags, g.integer("a tag"))
		}
		tags = append(tags, 0, 0) // the group and the entity, if they are given
		if group := max(tags[0], -tags[0]); group == 0 {
			groups = nil
		} else if groups == nil || groups[0] != group {
			groups = []int{group}
		}
		read(tag, kind, tags[1], groups)
	}
}

// startRun returns a new run for an element, after which there are at most so many left.
func (g *gmshFile) startRun(tag, number, entity int, groups []int, left int) *gmshRun {
	kind := gmshKinds()[number]
	if kind == nil {
		g.failf("element %d %s", tag, refusal(number))
		return nil
	}
	all := &g.elements[kind.dim]
	if all.runs == nil && kind.dim >= 2 { // these are usually most of the rest
		n := max(0, min(left, g.room()/kind.nodes))
		all.tags, all.nodes = hostmem.Make[int](n)[:0], hostmem.Make[int32](n * kind.nodes)[:0]
	}
	all.runs = append(all.runs, gmshRun{kind, entity, groups, len(all.tags), len(all.tags), len(all.nodes)})
	return &all.runs[len(all.runs)-1]
}
