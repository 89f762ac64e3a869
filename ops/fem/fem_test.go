package fem_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
)

func near(t *testing.T, what string, got, want, tol float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tol*max(1, math.Abs(want))) {
		t.Errorf("%s = %.15g, want %.15g", what, got, want)
	}
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func bend(p fem.Vec) fem.Vec {
	x, y, z := p.X, p.Y, p.Z
	return fem.Vec{X: x + 0.1*y*y + 0.05*y*z, Y: y + 0.1*x*z + 0.05*x*x, Z: z + 0.1*x*y}
}

func box(dim, n int) *fem.Mesh { return fem.Box([]int{n, n, n}[:dim]...) }

func readText(t testing.TB, text string) (*fem.Mesh, error) {
	path := filepath.Join(t.TempDir(), "mesh")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return fem.ReadMesh(path)
}

// tumbled returns box(dim, n) with its elements in random order, each rotated at random.
func tumbled(t testing.TB, seed uint64, dim, n int) *fem.Mesh {
	r := rand.New(rand.NewPCG(seed, 0))
	elements, vertices := box(dim, n).Elements(), box(dim, n+1).Elements()
	var text strings.Builder
	fmt.Fprintf(&text, "MFEM mesh v1.0\ndimension\n%d\nelements\n%d\n", dim, elements)
	for _, e := range r.Perm(elements) {
		corners := [][3]int{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}[:1<<dim]
		for range 4 + r.IntN(8) {
			axes := r.Perm(dim)
			for i := range corners {
				c := &corners[i]
				c[axes[0]], c[axes[1]] = 1-c[axes[1]], c[axes[0]]
			}
		}
		fmt.Fprint(&text, 1, 2*dim-1)
		for _, c := range corners {
			fmt.Fprint(&text, " ", e%n+c[0]+(n+1)*(e/n%n+c[1]+(n+1)*(e/n/n+c[2])))
		}
		text.WriteString("\n")
	}
	fmt.Fprintf(&text, "boundary\n0\nvertices\n%d\n3\n", vertices)
	for v := range vertices {
		h := 1 / float64(n)
		fmt.Fprintln(&text, float64(v%(n+1))*h, float64(v/(n+1)%(n+1))*h, float64(v/(n+1)/(n+1))*h)
	}
	return must(readText(t, text.String()))
}

func noise(n int) *ops.Vector[float64] {
	r, x := rand.New(rand.NewPCG(uint64(n), 1)), make([]float64, n)
	for i := range x {
		x[i] = 2*r.Float64() - 1
	}
	return ops.FromSlice(x)
}

func inner[T ops.Real](x, y *ops.Vector[T]) (sum float64) {
	b := y.Host()
	for i, a := range x.Host() {
		sum += float64(a) * float64(b[i])
	}
	return sum
}

func energy[T ops.Real](a *fem.Operator[T], x *ops.Vector[T]) float64 {
	y := ops.Zeros[T](x.Len())
	a.Apply(y, x)
	return inner(x, y)
}

func swirl(p fem.Vec) fem.Vec {
	return fem.Vec{X: math.Sin(p.X + 2*p.Y + p.Z), Y: math.Cos(p.X - 3*p.Z + p.Y), Z: p.X * math.Exp(p.Y+p.Z)}
}
