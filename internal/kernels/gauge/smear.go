package gauge

import (
	"strconv"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
)

// A Stage of a flow or a smearing takes each link U to exp(X)·U. X is the
// traceless anti-Hermitian part of Ω·U†, plus Keep times the X that was saved.
// Ω is a weighted sum of the paths that lead where U does.
type Stage struct {
	Plaquette, Rectangle float64 // the weights of paths of three and of five links
	Keep                 float64
	Directions           int // only the first so many are changed or used
	Save                 bool
	Interim              bool // only another stage reads the result, so it is not reunitarised and a GPU leaves out its third rows
}

// memoryPerLink is the number of entries in which a stage saves X.
const memoryPerLink = 4

// NewMemory returns room for a stage to save X.
func (f *Field[T]) NewMemory() device.Array[complex128] {
	return device.Make[complex128](f.Data.Device(), f.Data.Len()/9*memoryPerLink)
}

var rectangles = [][]step{
	{stepNu, stepNu, stepMu, -stepNu, -stepNu}, {-stepNu, -stepNu, stepMu, stepNu, stepNu},
	{stepNu, stepMu, stepMu, -stepNu, -stepMu}, {-stepNu, stepMu, stepMu, stepNu, -stepMu},
	{-stepMu, stepNu, stepMu, stepMu, -stepNu}, {-stepMu, -stepNu, stepMu, stepMu, stepNu},
}

// Smear sets out, which is not f, to f after one stage. A stage that neither
// keeps nor saves needs no memory.
func (f *Field[T]) Smear(out *Field[T], memory device.Array[complex128], s Stage) {
	if f.onGPU() {
		var forces device.Array[complex128] // which the two links of a rectangle's long side share
		if s.Rectangle != 0 {
			forces = f.NewMemory()
			defer forces.Free()
			f.kernel("smear.cu", "lengthwise", "").Launch(f.coverLinks(), forces, f.Data, f.gpu(), s)
		}
		k := f.kernel("smear.cu", "smear", ", "+strconv.FormatBool(s.Rectangle != 0))
		k.Launch(f.coverLinks(), out.Data, f.Data, memory, forces, f.gpu(), s)
		return
	}
	smeared, saved := out.links(), hostmem.Cast[[memoryPerLink]complex128](memory.Data())
	f.eachSite(func(c *cursor[T]) {
		var x, scratch link
		for mu := range f.Dims {
			number := c.site*f.Dims + mu
			if mu >= s.Directions {
				smeared[number] = *c.stored(mu, 0)
				continue
			}
			u := c.link(&scratch, mu, 0)
			c.weightedPaths(&x, mu, &s)
			mat3.Product(&x, &x, u, mat3.AdjointRight)
			mat3.AlgebraPart(&x, &x)
			packed := pack(&x)
			if s.Keep != 0 {
				for k, z := range &saved[number] {
					packed[k] += scaled(s.Keep, z)
				}
			}
			if s.Save {
				saved[number] = packed
			}
			x = unpack(packed).Exp()
			result := c.scratch[:1]
			mat3.Product(&result[0], &x, u, mat3.Plain)
			if !s.Interim && !mat3.IsWide[T]() { // whose rounding errors would add up over a long flow
				mat3.Reunitarize(result)
			}
			mat3.Convert(&smeared[number], &result[0])
		}
	})
}

func (c *cursor[T]) weightedPaths(sum *link, mu int, s *Stage) {
	var long link
	c.staples(sum, mu, s.Directions)
	for nu := range s.Directions {
		if nu != mu && s.Rectangle != 0 {
			c.addPaths(&long, mu, nu, rectangles)
		}
	}
	s.weigh(sum, &long)
}

// weigh sets sum, of the paths of three links, to Ω, given the sum of the long ones.
func (s *Stage) weigh(sum, long *link) {
	for i := range 3 {
		for j := range 3 {
			sum[i][j] = scaled(s.Plaquette, sum[i][j]) + scaled(s.Rectangle, long[i][j])
		}
	}
}

// pack keeps an element of the algebra as three entries and two of the diagonal.
func pack(x *link) [memoryPerLink]complex128 {
	return [...]complex128{x[0][1], x[0][2], x[1][2], complex(imag(x[0][0]), imag(x[1][1]))}
}

func unpack(p [memoryPerLink]complex128) link {
	d0, d1 := real(p[3]), imag(p[3])
	return link{
		{complex(0, d0), p[0], p[1]},
		{-conj(p[0]), complex(0, d1), p[2]},
		{-conj(p[1]), -conj(p[2]), complex(0, -d0-d1)},
	}
}
