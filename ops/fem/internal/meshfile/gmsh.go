package meshfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
)

// An entity is a Gmsh point, curve, surface, volume or physical group.
type entity struct{ dim, tag int }

// A gmshFile collects the sections of a file.
type gmshFile struct {
	*scanner
	blocks   bool      // version 4.1 lists nodes and elements in blocks, by entity
	binary   *encoding // nil for text
	points   []mesh.Vec
	places   tagTable
	groups   map[entity][]int    // a negative physical tag reverses the entity
	names    [4]map[string][]int // by dimension, the physical tags of each name
	elements [4]gmshElements     // by dimension
	links    []gmshLink
}

func readGmsh(s *scanner) (*mesh.Mesh, error) {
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
			if g.blocks && section != "meshformat" && section != "physicalnames" {
				g.startBinary(g.binary)
			}
			read()
			g.raw = nil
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
	if at := bytes.Index(g.text[g.at:], []byte(end)); g.binary != nil && at >= 0 { // bytes may look like a comment
		g.at += at
	}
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
	isBinary, size := g.between(0, 1, "the file type") == 1, g.integer("the data size")
	if !isBinary {
		return
	}
	if size != 8 && (size != 4 || !g.blocks) {
		g.failf("the data size is %d, need 8", size)
	}
	g.binary = &encoding{binary.LittleEndian, 4}
	if g.blocks && size == 8 {
		g.binary.size = 8
	}
	g.startBinary(g.binary)
	switch one := g.integer("the number 1"); one {
	case 1:
	case 1 << 24:
		g.binary.order = binary.BigEndian
	default:
		g.failf("the file is damaged: it says that it is binary, but %#x stands where the number 1 should", one)
	}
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
			if dim > 0 {
				g.list(nil, "a bounding entity")
			}
		}
	}
}
