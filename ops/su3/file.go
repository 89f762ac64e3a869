package su3

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/input"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gaugefile"
)

// ReadFile reads a NERSC, ILDG or MILC file of either precision onto the default
// device. The format is recognised by content. It is an error if the length or
// the checksum is wrong, if a link is not in SU(3), or if the plaquette or link
// trace in a NERSC header is not that of the data.
//
// The extents are needed for an ILDG file that does not state them, as
// LatticeQCD.jl writes. Any other file is checked against them, if they are given.
func ReadFile[T ops.Complex](path string, extents ...int) (*Field[T], error) {
	return readPath[T]("su3.ReadFile", path, extents, func(gaugefile.Header) error { return nil })
}

// LoadRun reads what [Field.SaveRun] wrote, in the same precision. On the same
// kind of device, the run goes on with the bits of one that never stopped.
func LoadRun[T ops.Complex](path string) (*Field[T], *rng.Generator, error) {
	g := new(rng.Generator)
	f, err := readPath[T]("su3.LoadRun", path, nil, func(h gaugefile.Header) error {
		if h.Generator == nil {
			return errors.New("the file holds no generator; read it with ReadFile")
		}
		if mat3.IsWide[T]() != (h.Bits == 64) {
			return fmt.Errorf("the run is in complex%d, not %T; ReadFile can convert its field", 2*h.Bits, T(0))
		}
		return g.UnmarshalBinary(h.Generator)
	})
	if err != nil {
		return nil, nil, err
	}
	return f, g, nil
}

func readPath[T ops.Complex](op, path string, dims []int, accept func(gaugefile.Header) error) (*Field[T], error) {
	file, size, err := input.OpenRegular(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", op, err)
	}
	defer file.Close()
	f, err := read[T](io.NewSectionReader(file, 0, size), dims, accept)
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", op, path, err)
	}
	return f, nil
}

func read[T ops.Complex](file *io.SectionReader, dims []int, accept func(gaugefile.Header) error) (*Field[T], error) {
	r, err := gaugefile.Open(file, dims)
	if err != nil {
		return nil, err
	}
	l, err := newLattice(r.Dims)
	dev, deviceErr := ops.Current()
	if err := errors.Join(err, deviceErr, accept(r.Header)); err != nil {
		return nil, err
	}
	f := makeField[T](dev, l)
	if err := f.decode(r); err != nil {
		f.Free()
		return nil, err
	}
	return f, nil
}

// inChunks offers visit room for the links from one site on after the other, until it returns false:
// on the host, and near the field, which on the CPU is the same.
func (f *Field[T]) inChunks(visit func(host, near *ops.Vector[T], site int) bool) {
	sites, width := min(1<<13, f.Sites()), 9*f.links.Dims
	host := newvec.Make[T](ops.CPU(), width*sites)
	near := host
	if f.Device().IsGPU() {
		near = newvec.Make[T](f.Device(), width*sites)
		defer near.Free()
	}
	for site := 0; site < f.Sites(); site += sites {
		observe.Poll()
		n := width * min(sites, f.Sites()-site)
		if !visit(host.Slice(0, n), near.Slice(0, n), site) {
			return
		}
	}
}

func (f *Field[T]) decode(r *gaugefile.Reader) (err error) {
	var failures batch.Failures
	f.inChunks(func(host, near *ops.Vector[T], site int) bool {
		if err = gaugefile.Read(r, hostmem.Cast[Mat[T]](device.Of(host).Data())); err == nil {
			device.Of(near).CopyFrom(device.Of(host))
			failures.Merge(f.links.Gather(near, site))
		}
		return err == nil
	})
	// The first of these is the cause of any later one.
	if err := cmp.Or(err, r.Verify(), linkError(&f.links.Lattice, failures)); err != nil {
		return err
	}
	return errors.Join(agree("PLAQUETTE", r.Plaquette, f.Plaquette), agree("LINK_TRACE", r.LinkTrace, f.LinkTrace))
}

// agree checks a figure of a header. The NERSC checksum alone would pass data
// in the wrong order, or extents that are exchanged.
func agree(key string, stated *gaugefile.Figure, measure func() float64) error {
	if stated == nil {
		return nil
	}
	if got := measure(); !(math.Abs(got-stated.Value) <= stated.Unit+1e-5) {
		return fmt.Errorf("the file is corrupt: its header has %s = %v, but its data give %.10f", key, stated.Value, got)
	}
	return nil
}

// WriteNERSC writes a field of four dimensions with three rows a link,
// big-endian, in its own precision. Like the other writers it replaces the file
// atomically: after a failure, an earlier file is as it was.
func (f *Field[T]) WriteNERSC(path string) error {
	return f.write("su3.WriteNERSC", path, true, func(w io.Writer, links gaugefile.Links[T]) error {
		return gaugefile.WriteNERSC(w, links, f.Plaquette(), f.LinkTrace())
	})
}

// WriteILDG writes a field of four dimensions in its own precision, with a
// SciDAC checksum.
func (f *Field[T]) WriteILDG(path string) error {
	return f.write("su3.WriteILDG", path, true, func(w io.Writer, links gaugefile.Links[T]) error {
		return gaugefile.WriteLIME(w, links, nil)
	})
}

// SaveRun writes f and the state of g to one file, for [LoadRun]. [ReadFile]
// reads it too; in four dimensions it is an ILDG file.
func (f *Field[T]) SaveRun(path string, g *rng.Generator) error {
	return f.write("su3.SaveRun", path, false, func(w io.Writer, links gaugefile.Links[T]) error {
		state, err := g.MarshalBinary()
		if err != nil {
			return err
		}
		return gaugefile.WriteLIME(w, links, state)
	})
}

func (f *Field[T]) write(op, path string, needsFour bool, encode func(io.Writer, gaugefile.Links[T]) error) error {
	if f.use(op).Dims != 4 && needsFour {
		return fmt.Errorf("%s: the format has four dimensions, but the field has the extents %v; use SaveRun", op, f.Dims())
	}
	links := gaugefile.Links[T]{Dims: f.Dims(), Chunks: f.hostChunks}
	if err := safefile.Stream(path, 0o666, func(w io.Writer) error { return encode(w, links) }); err != nil {
		return fmt.Errorf("%s: %w", op, err)
	}
	return nil
}

func (f *Field[T]) hostChunks(yield func([]Mat[T]) bool) {
	f.inChunks(func(host, near *ops.Vector[T], site int) bool {
		f.links.Scatter(near, site)
		device.Of(host).CopyFrom(device.Of(near))
		return yield(hostmem.Cast[Mat[T]](device.Of(host).Data()))
	})
}
