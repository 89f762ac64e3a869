package gauge

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

type link = mat3.Wide

// A cursor is at one site of a field on the CPU.
type cursor[T mat3.Complex] struct {
	*Lattice
	links []mat3.Mat[T]
	site  int
	x     [4]int

	scratch [6]link // for links in single precision
}

func (f *Field[T]) links() []mat3.Mat[T] { return hostmem.Cast[mat3.Mat[T]](f.Data.Data()) }

func (f *Field[T]) cursor(site int) cursor[T] {
	return cursor[T]{Lattice: &f.Lattice, links: f.links(), site: site, x: f.Coordinates(site)}
}

// eachSite calls visit for each site, on all cores.
func (f *Field[T]) eachSite(visit func(c *cursor[T])) {
	parallel.For(f.Sites, grain, func(lo, hi int) {
		c := f.cursor(lo) // outside the loop, which would copy it for each site
		for ; c.site < hi; c.next() {
			visit(&c)
		}
	})
}

func (c *cursor[T]) next() {
	c.site++
	for mu := range 4 {
		if c.x[mu]++; c.x[mu] < c.Size[mu] {
			return
		}
		c.x[mu] = 0
	}
}

// shift returns the change of the site's number on a hop along μ.
func (c *cursor[T]) shift(mu, hop int) int {
	y, n := c.x[mu]+hop, c.Size[mu]
	for y < 0 {
		y += n
	}
	for y >= n {
		y -= n
	}
	return (y - c.x[mu]) * c.stride[mu]
}

// stored returns link μ of the site whose number is this one's plus shift.
func (c *cursor[T]) stored(mu, shift int) *mat3.Mat[T] { return &c.links[(c.site+shift)*c.Dims+mu] }

// link is stored in double precision, for which it may use scratch.
func (c *cursor[T]) link(scratch *link, mu, shift int) *link {
	return mat3.Widen(scratch, c.stored(mu, shift))
}

// staples sets sum to that of the paths of three links which lead where link μ
// of the site does, within the first directions axes.
func (c *cursor[T]) staples(sum *link, mu, directions int) {
	*sum = link{}
	ahead := c.shift(mu, 1)
	for nu := range directions {
		if nu == mu {
			continue
		}
		up, down := c.shift(nu, 1), c.shift(nu, -1)
		mat3.AddStaples(sum, &[6]*mat3.Mat[T]{
			c.stored(nu, 0), c.stored(mu, up), c.stored(nu, ahead),
			c.stored(nu, down), c.stored(mu, down), c.stored(nu, down+ahead),
		}, &c.scratch)
	}
}

// A step of a path in the plane of μ and ν; its negative goes back.
type step int8

const (
	stepMu step = 1
	stepNu step = 2
)

// reach is how far a path may lead from its site along an axis.
const reach = 2

// addPaths adds to sum the products of the links along paths from the site.
func (c *cursor[T]) addPaths(sum *link, mu, nu int, paths [][]step) {
	axes := [2]int{mu, nu}
	var shifts [2][2*reach + 1]int
	for hop := -reach; hop <= reach; hop++ {
		shifts[0][reach+hop], shifts[1][reach+hop] = c.shift(mu, hop), c.shift(nu, hop)
	}
	var first, scratch, product link
	for _, path := range paths {
		at, left := [2]int{reach, reach}, &product
		for i, s := range path {
			k, form := max(s, -s)-1, mat3.Plain
			if s < 0 {
				at[k]--
				form = mat3.AdjointRight
			}
			shift := shifts[0][at[0]] + shifts[1][at[1]]
			if s > 0 {
				at[k]++
			}
			if i > 0 {
				mat3.Product(&product, left, c.link(&scratch, axes[k], shift), form)
				left = &product
			} else if left = c.link(&first, axes[k], shift); s < 0 {
				mat3.Adjoint(&first, left)
				left = &first
			}
		}
		mat3.AddTo(sum, left)
	}
}

func scaled(s float64, z complex128) complex128 { return complex(s*real(z), s*imag(z)) }
