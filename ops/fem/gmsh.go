package fem

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// An entity is a Gmsh point, curve, surface, volume or physical group.
type entity struct{ dim, tag int }

// A gmshElement is an element of any dimension.
type gmshElement struct {
	tag, entity int
	kind        *gmshKind
	groups      []int // physical tags
	first       int   // of its nodes in gmshFile.nodes
}

// A gmshFile collects the sections of a file.
type gmshFile struct {
	*scanner
	blocks   bool // version 4.1 lists nodes and elements in blocks, by entity
	points   []Vec
	index    map[int]int32 // in points, by tag
	groups   map[entity][]int
	names    map[entity]string
	elements [4][]gmshElement // by dimension
	nodes    []int32
	links    []gmshLink
}

func readGmsh(s *scanner) (*Mesh, error) {
	g := &gmshFile{scanner: s, index: map[int]int32{}, groups: map[entity][]int{}, names: map[entity]string{}}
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
			if g.groups[e] = g.list("a physical tag"); len(g.groups[e]) > maxGroups {
				g.failf("entity %d is in %d physical groups, the limit is %d", e.tag, len(g.groups[e]), maxGroups)
			}
			if dim > 0 {
				g.list("a bounding entity")
			}
		}
	}
}

// inBlocks reads the frame of a section of version 4.1, and calls read with the header of each block.
func (g *gmshFile) inBlocks(what string, read func(e entity, kind, n int)) {
	blocks, total := g.count("the number of blocks"), g.count("the number of "+what)
	g.skip(2) // the range of the tags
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

func (g *gmshFile) readNodes() {
	readTag := func() {
		tag := g.integer("a node tag")
		if _, twice := g.index[tag]; twice {
			g.failf("node %d is defined twice", tag)
		}
		g.index[tag] = int32(len(g.index))
	}
	readPoint := func() { g.points = append(g.points, Vec{g.coordinate(), g.coordinate(), g.coordinate()}) }
	if !g.blocks {
		for n := g.count("the number of nodes"); n > 0 && g.ok(); n-- {
			readTag()
			readPoint()
		}
		return
	}
	g.inBlocks("nodes", func(e entity, parametric, n int) {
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
	i, ok := g.index[tag]
	if !ok {
		g.failf("node %d is used but not defined", tag)
	}
	return i
}

func (g *gmshFile) readElements() {
	if g.blocks {
		g.inBlocks("elements", func(e entity, kind, n int) {
			for ; n > 0 && g.ok(); n-- {
				g.readElement(gmshElement{tag: g.integer("an element tag"), entity: e.tag, groups: g.groups[e]}, kind)
			}
		})
		return
	}
	for n := g.count("the number of elements"); n > 0 && g.ok(); n-- {
		el := gmshElement{tag: g.integer("an element tag")}
		kind, tags := g.integer("an element type"), g.list("a tag")
		if len(tags) > 0 && tags[0] != 0 {
			el.groups = tags[:1]
		}
		if len(tags) > 1 {
			el.entity = tags[1]
		}
		g.readElement(el, kind)
	}
}

func (g *gmshFile) readElement(el gmshElement, kind int) {
	if el.kind = gmshKinds()[kind]; el.kind == nil {
		g.failf("element %d %s", el.tag, refusal(kind))
		return
	}
	el.first = len(g.nodes)
	for range el.kind.nodes {
		g.nodes = append(g.nodes, g.node())
	}
	g.elements[el.kind.dim] = append(g.elements[el.kind.dim], el)
}
