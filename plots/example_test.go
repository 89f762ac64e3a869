package plots_test

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/plots"
)

func Example() {
	dir, err := os.MkdirTemp("", "figures")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	t, measured := []float64{0, 1, 2, 3}, []float64{1.02, 0.35, 0.14, 0.05}
	model := func(t float64) float64 { return math.Exp(-t) }
	f := plots.Overlay(plots.Scatter(t, measured), plots.Curve(model, 0, 3)).
		Label("measured", "model").Title("Decay").XLabel("time").LogY()
	fmt.Println(f, f.Save(filepath.Join(dir, "decay.pdf")))
	// Output: Figure: Decay <nil>
}

func ExampleFitOrder() {
	// The error of a central difference for the slope of exp at zero.
	h := []float64{0.1, 0.05, 0.025}
	errs := make([]float64, len(h))
	for i := range h {
		errs[i] = math.Sinh(h[i])/h[i] - 1
	}
	fmt.Printf("%.2f\n", plots.FitOrder(h, errs))
	// Output: 2.00
}

func ExampleSetTheme() {
	plots.SetTheme(plots.Dark)
	defer plots.SetTheme(plots.Light)
	background := plots.Series([]float64{1, 4, 9}).Image().At(0, 0)
	_, green, _, _ := background.RGBA()
	fmt.Println("dark:", green < 0x4000)
	// Output: dark: true
}
