package check

import (
	"fmt"
	"maps"
	"slices"
)

// A front end such as JupyterLab tells which cell it is running. A cell that runs again then
// replaces its earlier version, so that it means what it would after Restart and Run All. Cells
// are taken to stand in the order in which they first ran.

// A version is what the latest run of a cell has defined.
type version struct {
	cell  string // its ID
	names map[string]*Entity
}

// position returns a cell's place in the notebook. A new one is the last.
func (s *State) position(cell string) int {
	if i := slices.IndexFunc(s.versions, func(v version) bool { return v.cell == cell }); i >= 0 {
		return i
	}
	return len(s.versions)
}

// isAbove reports whether a definition is not known to come from this cell or a later one.
func (c *Cell) isAbove(e *Entity) bool {
	return e.from.ID == "" || c.Prev.position(e.from.ID) < c.Prev.position(c.From.ID)
}

// definedAbove returns what the cells above this one have last made of a name, or nil.
func (c *Cell) definedAbove(key string) *Entity {
	for _, v := range slices.Backward(c.Prev.versions[:c.Prev.position(c.From.ID)]) {
		if e := v.names[key]; e != nil {
			return e
		}
	}
	return nil
}

// withdraw deals with what the cell's earlier version defined and this one does not. A
// definition that it had replaced comes back. A method goes, since it acts without being named.
// Any other name stays, since its value may be dear, and its next use gets a warning.
func (c *Cell) withdraw() {
	at := c.Prev.position(c.From.ID)
	if at == len(c.Prev.versions) {
		return
	}
	earlier := c.Prev.versions[at].names
	for _, key := range slices.Sorted(maps.Keys(earlier)) { // a type before its methods
		e, above := c.Next.Names[key], c.definedAbove(key)
		switch {
		case c.Defined[key] || e == nil || e.from.ID != c.From.ID:
		case !e.IsVariable() && above != nil && !above.IsVariable():
			c.Next.Names[key], c.Changed[key] = above, true
			c.warn("%s is that of cell %d again, since this cell no longer defines it", key, above.from.Count)
		case e.Receiver() != "" && !c.Next.orphans[e.Receiver()]:
			delete(c.Next.Names, key)
			c.Changed[key] = true
			c.warn("%s is gone, since this cell no longer defines it", key)
		default:
			c.Next.orphans[key] = true
		}
	}
}

// noteVersion records what the cell defines, and warns if it uses what no cell defines any more.
func (c *Cell) noteVersion() {
	for _, s := range append(slices.Clip(c.Declarations), c.Statements) {
		for _, e := range c.References(s.Tree) {
			if c.Next.orphans[e.Key] && e.from != c.From {
				delete(c.Next.orphans, e.Key)
				c.Advice = append(c.Advice, fmt.Sprintf("%s is left from cell %d, which has been edited and "+
					"no longer defines it: Restart and Run All would not see it", e.Key, e.from.Count))
			}
		}
	}
	now := version{c.From.ID, map[string]*Entity{}}
	for key := range c.Defined {
		delete(c.Next.orphans, key)
		if e := c.Next.Names[key]; e != nil {
			now.names[key] = e
		}
	}
	if at := c.Prev.position(now.cell); now.cell != "" {
		c.Next.versions = slices.Replace(slices.Clone(c.Prev.versions), at, min(at+1, len(c.Prev.versions)), now)
	}
}
