package gauge

import (
	"iter"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// A Layout places the links of Count sites, from number First, in an array:
// entry i of link μ of site First+k is at μ·Direction + i·Entry + k·Site.
type Layout struct {
	First, Count           int
	Direction, Entry, Site int
}

// FileOrder returns the layout in which matrices follow each other, site by site.
func (l *Lattice) FileOrder(first, count int) Layout { return Layout{first, count, 9, 1, 9 * l.Dims} }

// Chunks yields the layouts in file order of one range of at most so many sites after the other.
func (l *Lattice) Chunks(sites int) iter.Seq[Layout] {
	return func(yield func(Layout) bool) {
		for first := 0; first < l.Sites && yield(l.FileOrder(first, min(sites, l.Sites-first))); {
			first += sites
		}
	}
}

// Strided returns the layout of all sites that has (μ·9 + i)·stride + site.
func (l *Lattice) Strided(stride int) Layout { return Layout{0, l.Sites, 9 * stride, stride, 1} }

// coverTransfer returns the shape that has a warp for each direction of 32 sites.
func (l *Lattice) coverTransfer(sites int) cuda.Shape { return cuda.Blocks((sites+31)/32, 32*l.Dims) }

// inFileOrder returns the links of some sites of a field on the CPU, without a copy.
func (f *Field[T]) inFileOrder(first, count int) device.Array[T] {
	return f.Data.Slice(9*f.Dims*first, 9*f.Dims*(first+count))
}

// To returns a copy of f on a device. It calls between, which may panic, now and then.
func (f *Field[T]) To(between func(), dev *device.Device) Field[T] {
	if dev.IsGPU() == f.onGPU() {
		return Field[T]{Lattice: f.Lattice, Data: f.Data.To(dev)}
	}
	const sites = 1 << 15 // whose links a GPU holds a second time
	out := NewField[T](dev, f.Lattice)
	for l := range f.Chunks(sites) {
		if between(); dev.IsGPU() {
			out.Gather(f.inFileOrder(l.First, l.Count), l)
		} else {
			f.Scatter(out.inFileOrder(l.First, l.Count), l)
		}
	}
	return out
}

// Gather copies links from an array on the device of f or on the CPU. It reports
// those that are not in SU(3), by site·Dims + μ.
func (f *Field[T]) Gather(from device.Array[T], l Layout) mat3.Failures {
	if dev := f.Data.Device(); dev.IsGPU() {
		if from.Device() != dev {
			from = from.To(dev)
			defer from.Free()
		}
		return mat3.OnGPU(dev, func(failures device.Array[mat3.Failures]) {
			f.kernel("transfer.cu", "gather", "").Launch(f.coverTransfer(l.Count), f.Data, from, f.gpu(), l, failures)
		})
	}
	links, entries := f.links(), from.Data()
	return mat3.OnCores(l.Count, 8*grain, func(lo, hi int) (failures mat3.Failures) {
		for mu := range f.Dims {
			for k := lo; k < hi; k++ {
				number, at := (l.First+k)*f.Dims+mu, mu*l.Direction+k*l.Site
				u := &links[number]
				for i := range 3 {
					u[i][0], u[i][1], u[i][2] = entries[at], entries[at+l.Entry], entries[at+2*l.Entry]
					at += 3 * l.Entry
				}
				if !(u.Defect() <= mat3.SpecialTolerance) {
					failures.Add(number)
				}
			}
		}
		return failures
	})
}

// Scatter copies links to an array on the device of f, or to one on the CPU that they fill.
func (f *Field[T]) Scatter(to device.Array[T], l Layout) {
	if dev := f.Data.Device(); dev.IsGPU() {
		near := to
		if to.Device() != dev {
			near = device.Make[T](dev, to.Len())
			defer near.Free()
		}
		f.kernel("transfer.cu", "scatter", "").Launch(f.coverTransfer(l.Count), near, f.Data, f.gpu(), l)
		to.CopyFrom(near)
		return
	}
	if l == f.FileOrder(l.First, l.Count) {
		to.CopyFrom(f.inFileOrder(l.First, l.Count))
		return
	}
	links, entries := f.links(), to.Data()
	parallel.For(l.Count, 8*grain, func(lo, hi int) {
		for mu := range f.Dims {
			for k := lo; k < hi; k++ {
				u, at := &links[(l.First+k)*f.Dims+mu], mu*l.Direction+k*l.Site
				for i := range 3 {
					entries[at], entries[at+l.Entry], entries[at+2*l.Entry] = u[i][0], u[i][1], u[i][2]
					at += 3 * l.Entry
				}
			}
		}
	})
}

// Cold sets every link to the unit matrix.
func (f *Field[T]) Cold() {
	if n := f.Data.Len() / 9; f.onGPU() {
		f.kernel("transfer.cu", "cold", "").Launch(cuda.Cover(n, threads), f.Data, n)
		return
	}
	mat3.Fill(f.Data, mat3.Identity[T]())
}

// Hot sets the links of count sites from number first, in the order of a file,
// to the matrices of [mat3.FillHaar].
func (f *Field[T]) Hot(first, count int, from mat3.Normals) {
	if f.onGPU() {
		f.kernel("transfer.cu", "hot", "").Launch(f.coverTransfer(count), f.Data, f.gpu(), f.FileOrder(first, count), from)
		return
	}
	mat3.FillHaar(f.inFileOrder(first, count), from)
}

// Transform takes each link U_μ(x) to g(x)·U_μ(x)·g(x+μ)†.
func (f *Field[T]) Transform(g device.Array[T]) {
	if f.onGPU() {
		f.kernel("transfer.cu", "transform", "").Launch(f.coverSites(), f.Data, g, f.gpu())
		return
	}
	rotations := hostmem.Cast[mat3.Mat[T]](g.Data())
	f.eachSite(func(c *cursor[T]) {
		u, scratch := c.scratch[:f.Dims], &c.scratch[4]
		for mu := range u {
			mat3.Product(&u[mu], mat3.Widen(scratch, &rotations[c.site]), c.link(&u[mu], mu, 0), mat3.Plain)
			mat3.Product(&u[mu], &u[mu], mat3.Widen(scratch, &rotations[c.site+c.shift(mu, 1)]), mat3.AdjointRight)
		}
		mat3.Reunitarize(u)
		for mu := range u {
			mat3.Convert(c.stored(mu, 0), &u[mu])
		}
	})
}
