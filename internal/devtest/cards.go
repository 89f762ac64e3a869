package devtest

import (
	"fmt"
	"os"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

// A Card is the counts and limits of a GPU by which the library shapes its launches.
type Card struct{ Multiprocessors, SharedPerBlock, L2 int }

// Cards are common GPUs that are smaller than the H100 on which the tests run.
var Cards = map[string]Card{
	"T4":      {40, 64 << 10, 4 << 20},
	"A100":    {108, 163 << 10, 40 << 20},
	"RTX4090": {128, 99 << 10, 72 << 20},
}

// Impose gives gpu the card's limits where they are lower than its own, and
// returns the function that lifts them. Nothing may use gpu meanwhile.
func (c Card) Impose(gpu *cuda.Context) (lift func()) {
	own := gpu.Properties
	gpu.Multiprocessors = min(own.Multiprocessors, c.Multiprocessors)
	gpu.SharedPerBlock, gpu.L2 = min(own.SharedPerBlock, c.SharedPerBlock), min(own.L2, c.L2)
	return func() { gpu.Properties = own }
}

// All tests of a package run with the limits of the card that GOPHERLAB_TEST_CARD names.
func init() {
	name := os.Getenv("GOPHERLAB_TEST_CARD")
	if name == "" {
		return
	}
	card, known := Cards[name]
	gpu, err := cuda.Open(0)
	if !known || err != nil {
		panic(fmt.Sprintf("GOPHERLAB_TEST_CARD=%s needs a GPU (%v) and one of %v", name, err, Cards))
	}
	card.Impose(gpu)
}
