package mat3

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

// vectorised returns a result of each function that has a version with vector instructions.
func vectorised[T Complex](matrices []Wide) (results []any) {
	n := len(matrices)
	a, b := make([]Mat[T], n), make([]Mat[T], n)
	for k := range n {
		Convert(&a[k], &matrices[k])
		Convert(&b[k], &matrices[(k+1)%n])
	}
	for form := Plain; form <= AdjointRight; form++ {
		c := append([]Mat[T]{}, b...)
		products(c, a, c, form)
		results = append(results, c)
	}
	var scratch [6]Wide
	sum := matrices[0]
	AddStaples(&sum, &[6]*Mat[T]{&a[0], &a[1], &a[2], &a[3], &a[4], &a[5]}, &scratch)
	results = append(results, sum, Closed(&[4]*Mat[T]{&a[0], &a[1], &a[2], &a[3]}, &scratch))
	for i := range 3 {
		blocks, mixed := make([]Mat2[complex128], n-1), append([]Wide{}, matrices...)
		Blocks(blocks, matrices, matrices[1:], i, (i+1)%3)
		MixRows(mixed, blocks, i, (i+1)%3)
		results = append(results, blocks, mixed)
	}
	return results
}

func TestVectorInstructionsKeepTheBits(t *testing.T) {
	defer func(was bool) { useAVX = was }(useAVX)
	if !useAVX {
		t.Skip("no AVX")
	}
	holds(t, func(t *rapid.T, r *rand.Rand) {
		matrices := make([]Wide, 6+r.IntN(70))
		for k := range matrices {
			matrices[k] = normal(r)
		}
		var results [2][]any
		for k := range results {
			useAVX = k == 0
			results[k] = append(vectorised[complex64](matrices), vectorised[complex128](matrices)...)
		}
		for k, want := range results[1] {
			if got := results[0][k]; !reflect.DeepEqual(got, want) {
				t.Fatalf("result %d is\n%v\nwant\n%v", k, got, want)
			}
		}
	})
}
