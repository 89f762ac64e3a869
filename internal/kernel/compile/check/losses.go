package check

import (
	"fmt"
)

// warnOfLosses names what the cell's definitions have broken or left behind.
func (c *Cell) warnOfLosses() {
	for _, key := range c.Changed.Sorted() {
		e, was := c.Next.Names[key], c.Prev.Names[key]
		switch {
		case e == nil || was == nil:
		case e.Broken != "" && was.Broken == "":
			c.warn("%s no longer compiles, and cannot be used until it does: %s", key, e.Broken)
		case e.IsVariable() && !c.Defined[key]:
			if name := c.Next.OutdatedType(e); name != "" && c.Prev.OutdatedType(was) == "" {
				c.warn("%s keeps its value, of the earlier type %s; declare it again to use the new one", key, name)
			}
		}
	}
}

func (c *Cell) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}
