package tensor

import (
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// bent is a map with one quadratic term in each coordinate, and its Jacobian.
func bent(x [3]float64, dim int, a float64) (y [3]float64, J [3][3]float64) {
	J[2][2] = 1
	for r := range dim {
		next := (r + 1) % dim
		y[r], J[r][r], J[r][next] = x[r]+a*x[r]*x[next], 1+a*x[next], a*x[r]
	}
	return y, J
}

// onGrid returns point i of a tensor-product grid.
func onGrid(along []float64, i int) (x [3]float64) {
	n := len(along)
	return [3]float64{along[i%n], along[i/n%n], along[i/n/n]}
}

// expected returns a quantity by its definition.
func expected(q Quantity, dim int, J [3][3]float64, w float64, v [3]float64) (entries []float64) {
	det := J[0][0]*(J[1][1]*J[2][2]-J[1][2]*J[2][1]) - J[0][1]*(J[1][0]*J[2][2]-J[1][2]*J[2][0]) + J[0][2]*(J[1][0]*J[2][1]-J[1][1]*J[2][0])
	all := map[Quantity][]float64{Volume: {w * v[0] * det}, InverseVolume: {w * v[0] / det}}
	for c := range dim {
		all[Covariant] = append(all[Covariant], w*(J[0][c]*v[0]+J[1][c]*v[1]+J[2][c]*v[2]))
		for r := range dim {
			if all[Jacobian] = append(all[Jacobian], J[r][c]); r >= c {
				all[Metric] = append(all[Metric], w*v[0]*(J[0][r]*J[0][c]+J[1][r]*J[1][c]+J[2][r]*J[2][c])/det)
			}
		}
	}
	return all[q]
}

func checkGeometry[T scalar.Real](t *testing.T, dev *device.Device, dim int, q Quantity, nodes, points []float64, isGiven bool) {
	const elements = 11
	r, spec := rand.New(rand.NewPCG(3, 3)), Spec{Dim: dim}
	values, slopes := Table{len(points), len(nodes), nil}, Table{len(points), len(nodes), nil}
	for i := range len(nodes) * len(points) {
		value, slope := Lagrange(nodes, i/len(points), points[i%len(points)])
		values.Values, slopes.Values = append(values.Values, value), append(slopes.Values, slope)
	}
	n, width := spec.cube(len(points)), 0
	if q == Covariant {
		width = dim
	} else if isGiven {
		width = 1
	}
	weights, given := random[float64](r, n), random[float64](r, elements*n*width)
	g := NewGeometry[T](dev, dim, q, values, slopes, weights)
	defer g.Free()
	x, want := []float64(nil), make([]T, elements*g.Size())
	for e := range elements {
		for i := range dim * spec.cube(len(nodes)) {
			y, _ := bent(onGrid(nodes, i%spec.cube(len(nodes))), dim, 0.05*float64(e))
			x = append(x, y[i/spec.cube(len(nodes))])
		}
		for i, w := range weights {
			_, J := bent(onGrid(points, i), dim, 0.05*float64(e))
			v := [3]float64{1}
			for k := range width {
				v[k] = given[(e*width+k)*n+i]
			}
			for k, entry := range expected(q, dim, J, w, v) {
				want[e*g.Size()+k*n+i] = T(entry)
			}
		}
	}
	got := device.Make[T](dev, len(want))
	g.Run(got, device.Upload(dev, x), device.Upload(dev, given))
	agree(t, got.Download(), want)
}

func TestGeometry(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		for q := Jacobian; q <= Covariant; q++ {
			for dim := 2; dim <= 3; dim++ {
				checkGeometry[float64](t, dev, dim, q, []float64{0, 0.5, 1}, []float64{0.1, 0.3, 0.4, 0.8, 0.9}, true)
				checkGeometry[float64](t, dev, dim, q, []float64{0, 0.5, 1}, []float64{0.3}, false)
				checkGeometry[float32](t, dev, dim, q, []float64{0, 0.1, 0.35, 0.65, 0.9, 1}, []float64{0.2, 0.7}, dim == 2)
			}
		}
	})
}
