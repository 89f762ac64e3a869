package plots

import (
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/ops/stats"
)

// Trace draws the measurements of a Monte Carlo chain against their number, and
// their mean in a band of one standard error. The legend gives both, and the
// integrated autocorrelation time that the error allows for. The first warmUp
// measurements are drawn but left out of the mean. Where the rest has no mean,
// because of NaN or fewer than two values, only the chain is drawn.
func Trace(measurements Values, warmUp int) *Figure {
	chain := floats(measurements)
	f := counted(chain).XLabel("measurement")
	warmUp = max(0, min(warmUp, len(chain)))
	e, err := stats.Mean(chain[warmUp:])
	if err != nil {
		return f
	}
	b := band{span{float64(warmUp), float64(len(chain) - 1)}, span{e.Value - e.Err, e.Value + e.Err}, e.Short}
	e.Short = false // which the band's note says, to keep the legend short
	label := "mean " + strings.ReplaceAll(e.String(), "-", "−") + ", τ = " + scientific(e.Tau, 1, 0) + " ± " + scientific(e.TauErr, 1, 0)
	return f.add(layer{mark: b, role: guide, label: label, x: reach(), y: reach(b.y.lo, b.y.hi)})
}

// A band is a shaded rectangle with a line through its middle.
type band struct {
	x, y  span
	short bool
}

func (b band) note() string {
	if b.short {
		return "chain too short to trust the error"
	}
	return ""
}

func (b band) draw(v view, p pen) {
	v.drawBand(vg.Rectangle{Min: v.at(b.x.lo, b.y.lo), Max: v.at(b.x.hi, b.y.hi)}, v.at(0, b.y.at(0.5)).Y, p)
}

func (b band) key(v view, p pen) { v.drawBand(v.Rectangle, v.Center().Y, p) }

func (v view) drawBand(r vg.Rectangle, middle vg.Length, p pen) {
	v.FillPolygon(translucent(p.Color), v.ClipPolygonXY([]vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}))
	v.stroke(p.LineStyle, []vg.Point{{X: r.Min.X, Y: middle}, {X: r.Max.X, Y: middle}})
}
