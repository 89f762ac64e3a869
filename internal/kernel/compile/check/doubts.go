package check

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// Doubts follows, through a replay of cells, which variables may not get the values that they
// had. It goes by the code alone, and names too many rather than too few. Its zero value is ready.
type Doubts struct {
	causes  []string
	doubted map[string]int       // the number of its cause, by the name of a variable
	linked  map[string]goast.Set // the variables with which each may share memory
}

// Add adds a cause that no variable is known to depend on.
func (d *Doubts) Add(cause string) { d.causes = append(d.causes, cause) }

// Repeated follows a cell that has run as it did before, as far as one of its steps.
func (d *Doubts) Repeated(c *Cell, until int) {
	c.Next.Lock()
	defer c.Next.Unlock()
	d.follow(c, c.Steps[:min(until+1, len(c.Steps))])
}

// CutShort follows a cell that has got as far as one step this time, and another the first time.
func (d *Doubts) CutShort(c *Cell, now, first int, what string) {
	c.Next.Lock()
	defer c.Next.Unlock()
	from, to := min(now, first, len(c.Steps)), min(max(now, first)+1, len(c.Steps))
	d.follow(c, c.Steps[:from])
	place := fmt.Sprint("cell ", c.From.Count)
	if from < to && c.Steps[from].Stmt != nil {
		place = c.From.At(c.offset(c.Steps[from].Stmt.Pos())).String()
	}
	d.Add(place + " " + what)
	for i, st := range c.Steps[:to] {
		_, spawns := st.Stmt.(*ast.GoStmt) // its goroutine has been stopped too
		if i >= from || spawns {
			d.doubt(c.effectsOf(st).changes, len(d.causes)-1)
		}
	}
}

func (d *Doubts) follow(c *Cell, steps []*Step) {
	for _, st := range steps {
		e, cause := c.effectsOf(st), -1
		for _, name := range d.withLinked(e.reads).Sorted() {
			if i, ok := d.doubted[name]; ok {
				cause = i
			}
		}
		for _, name := range st.Names() {
			delete(d.doubted, name.Name)
			delete(d.linked, name.Name)
		}
		d.link(e.sets, e.holds)
		if e.chance != "" && len(e.changes)+len(st.Names()) > 0 {
			text := fmt.Sprintf("cell %d calls %s, which gives other results each time", c.From.Count, e.chance)
			if cause = slices.Index(d.causes, text); cause < 0 {
				cause = len(d.causes)
				d.Add(text)
			}
		}
		if cause >= 0 {
			for _, name := range st.Names() {
				d.doubted[name.Name] = cause
			}
			d.doubt(e.changes, cause)
		}
	}
}

func (d *Doubts) link(these, those goast.Set) {
	if d.linked == nil {
		d.linked, d.doubted = map[string]goast.Set{}, map[string]int{}
	}
	for a := range these {
		for b := range those {
			d.linked[a], d.linked[b] = with(d.linked[a], b), with(d.linked[b], a)
		}
	}
}

func with(s goast.Set, name string) goast.Set {
	if s == nil {
		s = goast.Set{}
	}
	s[name] = true
	return s
}

func (d *Doubts) withLinked(names goast.Set) goast.Set {
	all := maps.Clone(names)
	for queue := names.Sorted(); len(queue) > 0; queue = queue[1:] {
		for other := range d.linked[queue[0]] {
			if !all[other] && d.linked[other][queue[0]] { // or else it has been declared again
				all[other], queue = true, append(queue, other)
			}
		}
	}
	return all
}

func (d *Doubts) doubt(names goast.Set, cause int) {
	d.link(nil, nil)
	for name := range d.withLinked(names) {
		if _, known := d.doubted[name]; !known {
			d.doubted[name] = cause
		}
	}
}

// String returns a line for each cause, with the variables that it has put in doubt.
func (d *Doubts) String() (text string) {
	for i, cause := range d.causes {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(d.doubted)), func(name string) bool {
			return d.doubted[name] != i
		})
		if len(names) > 0 {
			cause += "; these may now differ: " + strings.Join(names, ", ")
		}
		text += cause + "\n"
	}
	return text
}
