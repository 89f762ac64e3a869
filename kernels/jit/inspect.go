package jit

import (
	"sync/atomic"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

var (
	latest atomic.Pointer[plan]
	moved  atomic.Int64
)

func (b *binding) count(points int) {
	if points > 0 {
		latest.Store(b.plan)
		bytes := 0
		for _, m := range b.traffic {
			bytes += m.size * min(b.grids[m.grid].Len, points*m.accesses)
		}
		moved.Add(int64(bytes))
	}
}

// LastSource returns the C or CUDA C++ of the kernel that was launched last, or "".
func LastSource() string {
	if p := latest.Load(); p != nil {
		return p.source
	}
	return ""
}

// Moved returns the bytes that all translated kernels so far have had to read and to write, if each
// entry that a launch uses is read once and written once. Timings divide that by the time.
func Moved() int64 { return moved.Load() }

// A stream is the loads from one field of a grid, or the stores to it.
type stream struct{ grid, size, accesses int }

func streams(p *ir.Program) (all []stream) {
	type key struct {
		memory *ir.Memory
		stores bool
	}
	numbers := map[key]int{}
	var visit func(list []ir.Statement, turns int)
	visit = func(list []ir.Statement, turns int) {
		ir.Walk(list, func(s ir.Statement) {
			var k key
			switch s := s.(type) {
			case ir.Let:
				k.memory = s.Memory
			case ir.Store:
				k = key{s.Memory, true}
			case *ir.Loop:
				if turns == 1 {
					visit(s.Body, 1<<20)
				}
			}
			if k.memory == nil || k.memory.Space != ir.Device {
				return
			}
			if _, seen := numbers[k]; !seen {
				plane := k.memory.Input.Source.(expand.Plane)
				numbers[k], all = len(all), append(all, stream{grid: plane.Grid, size: plane.Field.Size})
			}
			all[numbers[k]].accesses += turns
		})
	}
	visit(p.Body, 1)
	return all
}
