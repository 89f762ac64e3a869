package plots_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
	"github.com/gopherlab/gopherlab/plots"
)

var galleryDir = flag.String("gallery", "", "save every kind of figure in this `folder`, to look at")

func tabulate[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

// sampled evaluates f at the cell centres of the square from -1 to 1.
func sampled[T any](n int, f func(x, y float64) T) []T {
	return tabulate(n*n, func(k int) T {
		return f(float64(2*(k%n)+1)/float64(n)-1, float64(2*(k/n)+1)/float64(n)-1)
	})
}

func normals(n int, seed uint64) []float64 {
	g := rand.New(rand.NewPCG(seed, 0))
	return tabulate(n, func(int) float64 { return g.NormFloat64() })
}

func gaussian(x float64) float64 { return math.Exp(-x*x/2) / math.Sqrt(2*math.Pi) }

func ripple(x, y float64) float64 { return math.Sin(4*x+y) * math.Cos(3*y) * math.Exp(-x*x/2) }

func bump(x, y float64) float64 { return math.Exp(-3*(x-0.3)*(x-0.3) - 6*(y-0.4)*(y-0.4)) }

func vortices(n int) (u, v []float64) {
	return sampled(n, func(x, y float64) float64 { return math.Sin(math.Pi*x) * math.Cos(math.Pi*y/2+0.3) }),
		sampled(n, func(x, y float64) float64 { return -2 * math.Cos(math.Pi*x) * math.Sin(math.Pi*y/2+0.3) })
}

// ring returns a vortex on a sector of an annulus, or of a tube.
func ring(elements ...int) *fem.VectorField {
	m, err := fem.Box(elements...).Warp(3, func(p fem.Vec) fem.Vec {
		sin, cos := math.Sincos(4.5*p.Y + 1.2)
		return fem.Vec{X: (1 + p.X) * cos, Y: (1 + p.X) * sin, Z: p.Z}
	})
	if err != nil {
		panic(err)
	}
	space := fem.NewRT[float64](m, 1)
	return space.Field(space.Project(func(p fem.Vec) fem.Vec {
		rr := p.X*p.X + p.Y*p.Y
		return fem.Vec{X: -p.Y / rr, Y: p.X / rr, Z: p.Z}
	}))
}

var gallery = map[string]func() *plots.Figure{
	"field": func() *plots.Figure { return plots.Field(ring(3, 12)) },
	"field3d": func() *plots.Figure {
		return plots.Panels(2, plots.Field(ring(3, 12, 3)), plots.Mesh(fem.Box(4, 3, 2)))
	},
	"spy": func() *plots.Figure {
		return plots.Panels(2, plots.Spy(sparse.Poisson2D[float32](5)), plots.Spy(sparse.Poisson3D[complex128](20)))
	},
	"convergence": func() *plots.Figure {
		return plots.Convergence(solved(1, solve.Options{}), solved(1, solve.Options{Precond: solve.DIC}))
	},
	"trace": func() *plots.Figure {
		chain := normals(3000, 1)
		chain[0] = 25
		for i := 1; i < len(chain); i++ {
			chain[i] += 0.9 * chain[i-1]
		}
		return plots.Trace(chain, 200)
	},
	"lines": func() *plots.Figure {
		return plots.Overlay(plots.Curve(math.J0, 0, 20), plots.Curve(math.J1, 0, 20).Dashed()).
			Label("J₀", "J₁").Title("Bessel functions").XLabel("x").YLabel("⟨∇·u⟩, ‖r‖₂, β ≈ 10⁻⁸")
	},
	"errorbars": func() *plots.Figure {
		x := []int{1, 2, 3, 4, 5, 6}
		return plots.Overlay(
			plots.ErrorBars(x, []float64{0.4, 0.62, 0.8, 0.9, 1.1, 1.2}, []float64{0.02, 0.03, 0.04, 0.06, 0.1, 0.2}).Joined(),
			plots.Scatter(x, []float32{0.3, 0.4, 0.5, 0.5, 0.6, 0.7})).Label("measured", "other").HLine(1, "limit").XLabel("r / a")
	},
	"cloud": func() *plots.Figure { return plots.Scatter(normals(2e4, 1), normals(2e4, 2)).EqualAxes(true) },
	"order": func() *plots.Figure {
		h := []float64{0.25, 0.125, 0.0625, 0.03125, 0.015625}
		return plots.Overlay(tabulate(3, func(p int) *plots.Figure {
			errs := tabulate(len(h), func(i int) float64 { return math.Pow(h[i], float64(p+1)) * (1 + h[i]) })
			return plots.Order(h, errs).Label(fmt.Sprint("RT", p))
		})...)
	},
	"histogram": func() *plots.Figure { return plots.Histogram(normals(5000, 1)).Density(gaussian, "exact") },
	"heatmap":   func() *plots.Figure { return plots.Heatmap(sampled(16, bump), 16, 16).ColorLabel("temperature") },
	"signed": func() *plots.Figure {
		u := sampled(128, ripple)
		return plots.Overlay(plots.Heatmap(u, 128, 128), plots.Contour(u, 128, 128)).Extent(-1, 1, -1, 1).XLabel("x").YLabel("y").Title("Ripple")
	},
	"contour": func() *plots.Figure { return plots.Contour(sampled(64, ripple), 64, 64).Extent(0, 2, 0, 1) },
	"arrows":  func() *plots.Figure { u, v := vortices(64); return plots.Arrows(u, v, 64, 64) },
	"streamlines": func() *plots.Figure {
		u, v := vortices(64)
		return plots.Streamlines(u, v, 64, 64).Extent(-1, 1, -1, 1)
	},
	"complex": func() *plots.Figure {
		z := sampled(200, func(x, y float64) complex128 {
			z := complex(2*x, 2*y)
			return (z*z - 1) * cmplx.Pow(z-1i, 2) / (z*z + 1 + 1i)
		})
		return plots.Complex(z, 200, 200).Extent(-2, 2, -2, 2).XLabel("Re z").YLabel("Im z")
	},
	"panels": func() *plots.Figure {
		u, v := vortices(32)
		return plots.Panels(2,
			plots.Slice(normals(8*8*8*8, 1), []int{8, 8, 8, 8}),
			plots.Overlay(plots.Heatmap(sampled(32, bump), 32, 32), plots.Streamlines(u, v, 32, 32)).Title("Flow"),
			plots.Histogram(normals(300, 1)).Density(nil, "estimate").XLabel("x"),
			plots.Heatmap(sampled(32, bump), 32, 32).LogColor()).Title("Four panels")
	},
	"symbols": func() *plots.Figure {
		return plots.Overlay(plots.Curve(math.Sqrt, 0, 1), plots.Curve(math.Sin, 0, 1)).
			Label(`$\sqrt{x^2+1} - \frac{1}{2}\sin\theta$`, `$\langle\bar\psi\psi\rangle$, $\vec v\cdot\hat n$`).
			Title("error ∝ h², x ∈ Ω; ℏ, ℝ, ⊗, ≪, 𝒪, ψ̄").
			XLabel(`$\|u-u_h\|_{L^2} \le C\,h^{p+1}$, $\left(\frac{\partial u}{\partial t}\right)^2$ in $\mathbb{R}^3$`).
			YLabel(`$\beta_c = \sum_{i=1}^N \int_0^\infty e^{-x_i^2}\,\mathrm{d}x$, $\mathcal{O}(N \log N)$`)
	},
	"layers": func() *plots.Figure {
		u, v := vortices(64)
		p := sampled(64, bump)
		return plots.Overlay(plots.Heatmap(p, 64, 64).Extent(-1, 1, -1, 1), plots.Streamlines(u, v, 64, 64),
			plots.Contour(p, 64, 64)).Label("pressure", "flow", "isobars").ColorRange(0.1, 0.8)
	},
	"column": func() *plots.Figure {
		const long = "the relative error of the pressure in the energy norm, after ten steps of refinement"
		return plots.ErrorBars([]int{1, 2, 3}, []float64{1, 2, 4}, []float64{0.5, 0.5, 2}).YRange(0, 3).
			XLabel(long).YLabel(long).Label(long).Size(3.4, 2.4)
	},
	"columnpanels": func() *plots.Figure {
		return plots.Panels(2, plots.Heatmap(sampled(32, bump), 32, 32).ColorLabel("heat"),
			plots.Heatmap(sampled(32, ripple), 32, 32).ColorRange(-0.5, 0.5)).Extent(0, 1, 0, 1).Size(3.4, 2.4)
	},
	"colored": func() *plots.Figure {
		x, y := normals(2e4, 1), normals(2e4, 2)
		r := tabulate(len(x), func(i int) float64 { return math.Hypot(x[i], y[i]) })
		return plots.Panels(2, plots.Scatter(x[:200], y[:200]).ColorBy(x[:200]), plots.Scatter(x, y).ColorBy(r))
	},
	"cutaway": func() *plots.Figure {
		u := tabulate(24, func(k int) []float64 {
			return sampled(32, func(x, y float64) float64 { return bump(x, y) * math.Sin(float64(k)/8) })
		})
		block := func() *plots.Figure { return plots.Heatmap(slices.Concat(u...), 32, 32, 24) }
		return plots.Panels(2, block(), block().Extent(-1, 1, -1, 1, 0, 1.5).View(-60, 15).XLabel("length").ZLabel("height"),
			block().View(0, 30), block().View(130, -20))
	},
	"crowded": func() *plots.Figure {
		return plots.Overlay(tabulate(10, func(i int) *plots.Figure {
			return plots.Curve(func(x float64) float64 { return 1e6 * math.Sin(x+float64(i)/2) }, 0, 7).Label(fmt.Sprint("phase ", i))
		})...)
	},
	"awkward": func() *plots.Figure {
		holed := sampled(16, bump)
		holed[40] = math.NaN()
		return plots.Panels(3,
			plots.Residuals("", []float64{1, 1e-2, 1e-5, 0}), plots.Series([]float64{1, 2, math.NaN(), 3, math.Inf(1), 1, 2}),
			plots.Series([]float64{}), plots.Heatmap([]int{3, 3, 3, 3}, 2, 2), plots.Heatmap(holed, 16, 16),
			plots.Histogram([]int{1, 2, 2, 3, 3, 3, 5}))
	},
}

func TestEveryKindSavesInEveryFormat(t *testing.T) {
	for name, draw := range gallery {
		t.Run(name, func(t *testing.T) {
			f := draw()
			if img, err := png.Decode(bytes.NewReader(encode(t, f, "png"))); err != nil || img.Bounds().Dx() < 900 {
				t.Errorf("the PNG is damaged or small: %v", err)
			}
			svgText(t, encode(t, f, "svg"))
			if pdf := encode(t, f, "pdf"); !bytes.HasPrefix(pdf, []byte("%PDF-")) || !bytes.Contains(pdf, []byte("%%EOF")) {
				t.Error("the PDF is damaged")
			}
			if *galleryDir != "" {
				path := filepath.Join(*galleryDir, name)
				if err := errors.Join(f.Save(path+".png"), f.Save(path+".svg"), f.Save(path+".pdf"), f.Theme(plots.Dark).Save(path+"-dark.png")); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func encode(t *testing.T, f *plots.Figure, format string) []byte {
	t.Helper()
	data, err := f.Encode(format)
	if err != nil {
		t.Fatal(err)
	}
	if len(data) >= 1e6 {
		t.Errorf("the %s takes %d bytes", format, len(data))
	}
	return data
}

// svgText checks that an SVG is well formed, with finite numbers, and returns its
// pieces of text, each followed by "|".
func svgText(t interface{ Fatal(...any) }, svg []byte) (text string) {
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				text += string(token) + "|"
			}
		case xml.StartElement:
			for _, a := range token.Attr {
				if v := []byte(a.Value); a.Name.Local != "href" && (bytes.Contains(v, []byte("NaN")) || bytes.Contains(v, []byte("Inf"))) {
					t.Fatal("not finite in the SVG: ", token)
				}
			}
		}
	}
}
