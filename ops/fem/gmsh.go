package fem

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernels"
)

// An entity is a Gmsh point, curve, surface, volume or physical group.
type entity struct{ dim, tag int }

// A gmshRun is a run of elements of one kind, entity and groups.
type gmshRun struct {
	kind       *gmshKind
	entity     int
	groups     []int // physical tags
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
			pollEvery(run.first + i)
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

// A gmshFile collects the sections of a file.
type gmshFile struct {
	*scanner
	blocks   bool // version 4.1 lists nodes and elements in blocks, by entity
	points   []Vec
	places   tagTable
	groups   map[entity][]int
	names    map[entity]string
	elements [4]gmshElements // by dimension
	links    []gmshLink
}

func readGmsh(s *scanner) (*Mesh, error) {
	g := &gmshFile{scanner: s, groups: map[entity][]int{}, names: map[entity]string{}}
	readers := map[string]func(){
		"meshformat": g.readFormat, "physicalnames": g.readNames, "entities": g.readEntities,
		"nodes": g.readNodes, "elements": g.readElements, "periodic": g.readPeriodic,
		"partitionedentities": func() { g.failf("partitioned Gmsh meshes are not supported") },
	}
	seen := map[string]bool{}
	for header := g.next(); len(header) > 0; header = g.next() {
		name, ok := strings.CutPrefix(string(header), "$")
		if !ok {
			g.unexpected(header, "a section such as $Nodes")
		}
		section := strings.ToLower(name)
		if read := readers[section]; read == nil {
			g.skipTo("$End" + name)
		} else {
			if seen[section] || (!seen["meshformat"] && section != "meshformat") {
				g.failf("section $%s is repeated or comes before $MeshFormat", name)
			}
			seen[section] = true
			read()
			g.expect("$End" + name)
		}
	}
	if !g.ok() {
		return nil, g.err
	}
	if !seen["elements"] {
		return nil, errors.New("the file is cut short: it has no $Elements section")
	}
	return g.mesh()
}

func (g *gmshFile) skipTo(end string) {
	for w := g.next(); !bytes.EqualFold(w, []byte(end)); w = g.next() {
		if len(w) == 0 {
			g.unexpected(w, fmt.Sprintf("%.40q", end))
			return
		}
	}
}

func (g *gmshFile) readFormat() {
	version := g.word()
	g.blocks = version == "4.1"
	if !g.blocks && version != "2.2" && version != "2.1" && version != "2" {
		g.failf("Gmsh format %.20q is not supported: export version 2.2 or 4.1", version)
	}
	if g.integer("the file type") != 0 {
		g.failf("binary Gmsh files are not supported: export as ASCII")
	}
	g.integer("the data size")
}

func (g *gmshFile) entity() entity {
	return entity{g.between(0, 3, "a dimension"), g.integer("a tag")}
}

func (g *gmshFile) readNames() {
	for n := g.count("the number of names"); n > 0 && g.ok(); n-- {
		group := g.entity()
		g.names[group] = g.quoted()
	}
}

// maxGroups limits the physical groups of one entity, each of which labels all its faces.
const maxGroups = 64

func (g *gmshFile) readEntities() {
	var counts [4]int
	for dim := range counts {
		counts[dim] = g.count("the number of entities")
	}
	for dim, n := range counts {
		for ; n > 0 && g.ok(); n-- {
			e := entity{dim, g.integer("an entity tag")}
			g.skip(3 * min(dim+1, 2)) // a point, or a bounding box
			if g.groups[e] = g.list(nil, "a physical tag"); len(g.groups[e]) > maxGroups {
				g.failf("entity %d is in %d physical groups, the limit is %d", e.tag, len(g.groups[e]), maxGroups)
			}
			for i, tag := range g.groups[e] {
				g.groups[e][i] = max(tag, -tag) // a sign only reverses the entity
			}
			if dim > 0 {
				g.list(nil, "a bounding entity")
			}
		}
	}
}

// inBlocks reads the frame of a section of version 4.1. It calls reserve with the number of items,
// and read with the header of each block.
func (g *gmshFile) inBlocks(what string, reserve func(total int), read func(e entity, kind, n int)) {
	blocks, total := g.count("the number of blocks"), g.count("the number of "+what)
	g.skip(2) // the range of the tags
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
	g.points, g.places = kernels.HostSlice[Vec](n)[:0], tagTable{dense: kernels.HostSlice[int32](2*n + 1), sparse: map[int]int32{}}
}

func (g *gmshFile) readNodes() {
	readTag := func() {
		tag := g.integer("a node tag")
		if g.places.at(tag) != 0 {
			g.failf("node %d is defined twice", tag)
		}
		g.places.add(tag)
	}
	readPoint := func() { g.points = append(g.points, Vec{g.coordinate(), g.coordinate(), g.coordinate()}) }
	if !g.blocks {
		n := g.count("the number of nodes")
		for g.reserveNodes(n); n > 0 && g.ok(); n-- {
			readTag()
			readPoint()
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
	tag := g.integer("a node tag")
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
				read(g.integer("an element tag"), kind, e.tag, groups)
			}
		})
		return
	}
	var tags, groups []int
	for left = g.count("the number of elements"); left > 0 && g.ok(); {
		tag, kind := g.integer("an element tag"), g.integer("an element type")
		tags = append(g.list(tags[:0], "a tag"), 0, 0) // the group and the entity, if they are given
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
		all.tags, all.nodes = kernels.HostSlice[int](n)[:0], kernels.HostSlice[int32](n * kind.nodes)[:0]
	}
	all.runs = append(all.runs, gmshRun{kind, entity, groups, len(all.tags), len(all.tags), len(all.nodes)})
	return &all.runs[len(all.runs)-1]
}
