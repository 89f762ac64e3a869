// Package notebook reads and writes Jupyter notebooks (nbformat 4).
//
// Whatever this package does not interpret, such as metadata, attachments and
// the fields of later minor versions, is written back as it was read.
package notebook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Code is the [Cell.Type] of a cell that runs.
const Code = "code"

// A Notebook is the content of an .ipynb file.
type Notebook struct {
	Cells    []*Cell
	Metadata Object

	minor int
	rest  Object
}

// A Cell is code with its outputs, or text.
type Cell struct {
	Type     string // "code", "markdown" or "raw"
	ID       string // filled in on writing if it is missing or not unique
	Source   string
	Metadata Object
	Count    int // execution count; 0 if the cell has not run
	Outputs  []*Output

	rest Object
}

// New returns a notebook with one code cell for each source.
func New(sources ...string) *Notebook {
	nb := &Notebook{Metadata: Object{}}
	for _, source := range sources {
		nb.Cells = append(nb.Cells, NewCell(source))
	}
	return nb
}

// NewCell returns a code cell with the given tags.
func NewCell(source string, tags ...string) *Cell {
	c := &Cell{Type: Code, Source: source, Metadata: Object{}}
	if len(tags) > 0 {
		c.Metadata["tags"] = tags
	}
	return c
}

// HasTag reports whether the cell carries the tag, in any letter case.
func (c *Cell) HasTag(tag string) bool {
	var tags []string
	return c.Metadata.Get("tags", &tags) == nil && slices.ContainsFunc(tags, func(t string) bool { return strings.EqualFold(strings.TrimSpace(t), tag) })
}

// Sources returns the source of each code cell among cells.
func Sources(cells []*Cell) []string {
	var sources []string
	for _, c := range cells {
		if c.Type == Code {
			sources = append(sources, c.Source)
		}
	}
	return sources
}

var validID = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// assignIDs gives each cell a valid id of its own, and keeps those that are.
func (nb *Notebook) assignIDs() {
	owner := map[string]*Cell{}
	for _, c := range nb.Cells {
		if validID.MatchString(c.ID) && owner[c.ID] == nil {
			owner[c.ID] = c
		}
	}
	next := 0
	for _, c := range nb.Cells {
		for owner[c.ID] != c {
			next++
			if c.ID = fmt.Sprintf("cell-%d", next); owner[c.ID] == nil {
				owner[c.ID] = c
			}
		}
	}
}
