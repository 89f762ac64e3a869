package plots_test

import (
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/ops/fit"
	"github.com/gopherlab/gopherlab/plots"
)

func TestAFitDrawsItself(t *testing.T) {
	res, err := fit.Polynomial(1, []float64{1, 2, 3, 4}, []float64{1, 3, 4, 8}, []float64{0.5, 0.5, 0.5, 0.5})
	if err != nil {
		t.Fatal(err)
	}
	f := plots.Fit(res, 0)
	svg, err := f.Encode("svg")
	if err != nil || !strings.Contains(string(svg), "2.20 ± 0.22") {
		t.Errorf("the legend lacks the slope: %v", err)
	}
	// At x = 0 the line is at -1.5 ± 0.61.
	if p := f.Plot(); p.X.Min > 0 || p.Y.Min > -2.1 || p.Y.Max < 8.5 {
		t.Errorf("the axes reach from x = %v, and from y = %v to %v", p.X.Min, p.Y.Min, p.Y.Max)
	}
	if shown := res.SimpleRender(); shown["image/png"] == nil || shown["text/plain"] != res.String() ||
		res.RenderMetadata() == nil {
		t.Error("a notebook does not get the picture and the parameters")
	}
}
