package gauge

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
)

// The batches of this file have a matrix for each link, in the order of a file.

// BlocksPerMomentum is the number of Philox blocks that a link's momentum takes.
const BlocksPerMomentum = 4

// Draw sets p to momenta with the weight exp(tr P²), from a stream in the order of a file.
func (l *Lattice) Draw(p *Memory, stream philox.Stream) {
	ops.For2(l.Sites, l.Dims, translated1(func(site, mu int) {
		inkernel.Brief()
		s := l.Site(site)
		var normals [2 * BlocksPerMomentum]float64
		for k := range BlocksPerMomentum {
			normals[2*k], normals[2*k+1] = philox.Normal64(stream.Block(uint64(l.inFile(s, mu)*BlocksPerMomentum + k)))
		}
		p.set(l.Number(s, mu), mat3.FromGenerators(normals))
	}, &l, &stream, &p))
}

// Kinetic returns -Σ tr P².
func (l *Lattice) Kinetic(p *Memory) float64 {
	return ops.SumOver(l.Links(), translated2(func(number int) float64 { return p.at(number).Inner(p.at(number)) }, &p))
}

// Kick adds to p a multiple of the traceless anti-Hermitian part of a batch.
func Kick[T ops.Complex](l *Lattice, p *Memory, weight float64, force *ops.Vector[T]) {
	ops.For(l.Links(), translated3(func(i int) {
		inkernel.Brief()
		number, x := l.fromFile(0, i), mat3.AlgebraOf(mat3.Convert[complex128](batch.At(force, i)))
		p.set(number, p.at(number).Plus(x.Times(weight)))
	}, &l, (*T)(nil), &force, &p, &weight))
}

// Export copies p into a batch.
func Export[T ops.Complex](l *Lattice, out *ops.Vector[T], p *Memory) {
	ops.For(l.Links(), translated4(func(i int) {
		inkernel.Brief()
		batch.Set(out, i, mat3.Convert[T](p.at(l.fromFile(0, i)).Matrix()))
	}, (*T)(nil), &out, &p, &l))
}

// Force sets p to a multiple of the traceless anti-Hermitian part of Ω·U†, for the staples Ω.
func (f *Field[T]) Force(p *Memory, weight float64) {
	ops.For3(lanes, f.Dims*f.corners(), f.rows(), translated5(func(lane, member, row int) {
		inkernel.Brief()
		if s, mu, inside := f.member(lane, member, row); inside {
			p.set(f.Number(s, mu), f.force(s, mu, f.Dims).Times(weight))
		}
	}, &f, &p, (*T)(nil), &weight))
}
