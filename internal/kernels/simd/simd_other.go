//go:build !amd64

package simd

import "github.com/gopherlab/gopherlab/internal/scalar"

func vectorMap[R scalar.Real](operation, []R, []R, []R, *[4]R) int { return 0 }

func vectorGather[R scalar.Real](*lanes, reduction, []R, []R) int { return 0 }

func vectorReshape[D, S scalar.Type](reshaping, []D, []S, []S) int { return 0 }
