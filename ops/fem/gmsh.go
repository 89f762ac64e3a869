package fem

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// An entity is a Gmsh point, curve, surface, volume or physical group.
type entity struct{ dim, tag int }

// A gmshFile collects the sections of a file.
type gmshFile struct {
	*scanner
	blocks   bool // version 4.1 lists nodes and elements in blocks, by entity
	points   []Vec
	places   tagTable
	groups   map[entity][]int
	names    [4]map[string][]int // by dimension, the physical tags of each name
	elements [4]gmshElements     // by dimension
	links    []gmshLink
}

func readGmsh(s *scanner) (*Mesh, error) {
	g := &gmshFile{scanner: s, groups: map[entity][]int{}, names: [4]map[string][]int{{}, {}, {}, {}}}
	readers := map[string]func(){
		"meshformat": g.readFormat, "physicalnames": g.readNames, "entities": g.readEntities,
		"nodes": func() { g.readNodes(false) }, "parametricnodes": func() { g.readNodes(true) },
		"elements": g.readElements, "periodic": g.readPeriodic,
		"partitionedentities": func() { g.failf("partitioned Gmsh meshes are not supported") },
	}
	seen := map[string]bool{}
	for header := g.next(); len(header) > 0; header = g.next() {
		name, ok := strings.CutPrefix(string(header), "$")
		if !ok {
			g.unexpected(header, "a section such as $Nodes")
		}
		section := strings.ToLower(name)
		switch read, once := readers[section], strings.TrimPrefix(section, "parametric"); {
		case section == "nod": // how version 1 starts
			g.refuseVersion("1")
		case read == nil, section == "entities" && seen["meshformat"] && !g.blocks: // in 2.2 the elements name their groups
			g.skipTo("$End" + name)
		case seen[once] || !seen["meshformat"] && section != "meshformat":
			g.failf("section $%s is repeated or comes before $MeshFormat", name)
		default:
			seen[once] = true
			read()
			g.expect("$End" + name)
		}
	}
	if !g.ok() {
		return nil, g.err
	}
	if !seen["elements"] {
		return nil, errors.New("the file has no $Elements section: it is cut short, or was saved before meshing")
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
		g.refuseVersion(version)
	}
	if g.integer("the file type") != 0 {
		g.failf("binary Gmsh files are not supported: export as ASCII")
	}
	g.integer("the data size")
}

func (g *gmshFile) refuseVersion(version string) {
	g.failf("Gmsh format %.20q is not supported: export version 2.2 or 4.1", version)
}

func (g *gmshFile) entity() entity {
	return entity{g.between(0, 3, "a dimension"), g.integer("a tag")}
}

func (g *gmshFile) readNames() {
	for n := g.count("the number of names"); n > 0 && g.ok(); n-- {
		group := g.entity()
		name := g.quoted()
		g.names[group.dim][name] = append(g.names[group.dim][name], group.tag)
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
