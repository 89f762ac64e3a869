package main

import (
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

func philoxExports() []jit.Export {
	return []jit.Export{
		export("philoxBlock", translated1(philox.Stream.Block)),
		export("unit32", translated2(philox.Unit32)),
		export("unit64", translated3(philox.Unit64)),
		export("exponential32", translated4(philox.Exponential32)),
		export("exponential64", translated5(philox.Exponential64)),
		export("normal32", translated6(func(a, b uint32) (v [2]float32) {
			v[0], v[1] = philox.Normal32(a, b)
			return v
		})),
		export("normal64", translated7(func(w philox.Block) (v [2]float64) {
			v[0], v[1] = philox.Normal64(w)
			return v
		})),
		export("below", translated8(philox.Below)),
	}
}
