//go:build !amd64

package simd

import "github.com/gopherlab/gopherlab/kernels"

func vectorMap[R kernels.Real](operation, []R, []R, []R, *[4]R) int { return 0 }

func vectorGather[R kernels.Real](*lanes, reduction, []R, []R) int { return 0 }

func vectorReshape[D, S kernels.Scalar](reshaping, []D, []S, []S) int { return 0 }
