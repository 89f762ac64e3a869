//go:build !amd64

package tensor

import "github.com/gopherlab/gopherlab/internal/scalar"

func vectorContract[T scalar.Real](_, _ [][lanes]T, _ *matrix[T], _, _ int) bool { return false }

func vectorTranspose[T scalar.Real](_ [][lanes]T, _ []T, _ int, _ bool) int { return 0 }

func vectorElementwise[T scalar.Real](_ step, _, _, _ [][lanes]T) bool { return false }
