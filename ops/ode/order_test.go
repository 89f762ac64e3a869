package ode

import "testing"

func TestTwoFieldsOnARingBecomeABand(t *testing.T) {
	const n = 100
	linked := make([][]int32, 2*n+1) // the last is linked to nothing
	for k := range int32(2 * n) {
		field, i := k/n*n, k%n
		linked[k] = []int32{field + (i+1)%n, field + (i+n-1)%n, (k + n) % (2 * n)}
	}
	order := narrowOrder(linked)
	if got := envelope(linked, order); got > 10*2*n || len(order) != len(linked) {
		t.Errorf("the envelope of %v is %d", order, got)
	}
}
