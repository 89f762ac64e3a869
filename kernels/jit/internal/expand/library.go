package expand

import (
	"github.com/gopherlab/gopherlab/internal/form"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// hint answers a call of package inkernel, and reports false for any other builtin.
func (x *expander) hint(name string, arguments []value) (results tuple, ok bool) {
	switch name {
	case form.OnGPU:
		return tuple{ir.Truth(x.GPU)}, true
	case form.Whole:
		x.whole = true
		return nil, true
	case form.Roomy:
		x.roomy = true
		return nil, true
	case form.Heavy:
		if x.GPU {
			x.heavy++
		}
		return nil, true
	case form.InRange:
		if index := arguments[0].(*ir.Node); x.GPU {
			x.vouched = append(x.vouched, x.size(index))
		}
		return arguments, true
	}
	return nil, false
}
