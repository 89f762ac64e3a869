package su3_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
	"github.com/gopherlab/gopherlab/ops/su3"
)

// In two dimensions the plaquette is known exactly: 0.4225 at β = 6.
func Example() {
	g := rng.New(1)
	u := su3.Cold[complex128](32, 32)
	var plaquettes []float64
	for range 120 {
		u.Sweep(g, 6, 1)
		plaquettes = append(plaquettes, u.Plaquette())
	}
	e, err := stats.Mean(plaquettes[20:])
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.2f, error below 0.002: %v\n", e.Value, e.Err < 0.002)
	// Output: 0.42, error below 0.002: true
}

func ExampleMat() {
	generator := su3.GellMann[complex128](2).Scale(0.5i)
	fmt.Println(generator.Exp())
	// Output:
	// [ 0.877583+0i  0.479426+0i  0+0i]
	// [-0.479426+0i  0.877583+0i  0+0i]
	// [        0+0i         0+0i  1+0i]
}

func ExampleInverse() {
	b := su3.FromSlice([]su3.Mat[complex64]{
		{{1e30, 0, 0}, {0, 2, 0}, {0, 0, 1e-30}},
		{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
	})
	_, err := su3.Inverse(b, b)
	fmt.Println(b.At(0).Col(2))
	fmt.Println(err)
	// Output:
	// [0+0i  0+0i  1e+30+0i]
	// su3.Inverse: index 1 (1 in all): matrix is singular to working precision, or not finite
}
