//go:build !amd64

package spmv

import "github.com/gopherlab/gopherlab/internal/scalar"

// sumTermsWide takes no entries: there is no vector code for this processor.
func sumTermsWide[T scalar.Type]([]T, []term[T]) (done int, anyNaN bool) { return 0, false }

func (a rowwise[T]) productWide([]T, int, []T) (done int) { return 0 }
