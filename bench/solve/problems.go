package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gopherlab/gopherlab/internal/parallel"
)

// A problem is a matrix in plain CSR on the host, with a right-hand side.
type problem struct {
	ptr []int32
	col []int32
	val []float64
	b   []float64
}

func (p *problem) rows() int { return len(p.b) }

// noise returns a number in [0, 1) that depends only on its arguments.
func noise(i, j int) float64 {
	var g rand.PCG
	g.Seed(uint64(i)*0x9e3779b97f4a7c15, uint64(j))
	return float64(g.Uint64()>>11) / (1 << 53)
}

// diffusion returns the matrix of a graph with a different coefficient on every
// edge. neighbours appends those of a node, and a negative number for each wall
// that it touches. wind adds convection, which makes the matrix nonsymmetric.
func diffusion(n int, wind float64, neighbours func(dst []int, i int) []int) *problem {
	p := &problem{ptr: make([]int32, n+1), b: make([]float64, n)}
	eachRow := func(do func(i int, walls int, cols []int)) {
		parallel.For(n, 4096, func(lo, hi int) {
			var cols []int
			for i := lo; i < hi; i++ {
				cols = neighbours(append(cols[:0], i), i)
				slices.Sort(cols)
				walls, _ := slices.BinarySearch(cols, 0)
				do(i, walls, slices.Compact(cols[walls:]))
			}
		})
	}
	eachRow(func(i, _ int, cols []int) { p.ptr[i+1] = int32(len(cols)) })
	for i := range n {
		p.ptr[i+1] += p.ptr[i]
	}
	p.col, p.val = make([]int32, p.ptr[n]), make([]float64, p.ptr[n])
	eachRow(func(i, walls int, cols []int) {
		col, val, diagonal := p.col[p.ptr[i]:], p.val[p.ptr[i]:], float64(walls)*(1+wind)
		for k, j := range cols {
			if col[k] = int32(j); j != i {
				val[k] = -0.5 - noise(min(i, j), max(i, j))
				if j < i {
					val[k] -= wind
				}
				diagonal -= val[k]
			}
		}
		val[slices.Index(cols, i)], p.b[i] = diagonal, 2*noise(i, -1)-1
	})
	return p
}

// around calls visit with the cells within reach of c in a cube, and whether they are inside.
func around(c [3]int, side, reach int, visit func(cell [3]int, inside bool)) {
	for z := c[2] - reach; z <= c[2]+reach; z++ {
		for y := c[1] - reach; y <= c[1]+reach; y++ {
			for x := c[0] - reach; x <= c[0]+reach; x++ {
				visit([3]int{x, y, z}, min(x, y, z) >= 0 && max(x, y, z) < side)
			}
		}
	}
}

// sevenPoint couples each cell of a cube to those across its faces.
func sevenPoint(side int, wind float64) *problem {
	return diffusion(side*side*side, wind, func(dst []int, i int) []int {
		for _, stride := range [3]int{1, side, side * side} {
			below, above := i-stride, i+stride
			if i/stride%side == 0 {
				below = -1
			}
			if i/stride%side == side-1 {
				above = -1
			}
			dst = append(dst, below, above)
		}
		return dst
	})
}

// boxStencil couples each cell of a cube to the 26 around it.
func boxStencil(side int) *problem {
	return diffusion(side*side*side, 0, func(dst []int, i int) []int {
		around([3]int{i % side, i / side % side, i / side / side}, side, 1, func(c [3]int, inside bool) {
			if dst = append(dst, -1); inside {
				dst[len(dst)-1] = c[0] + side*(c[1]+side*c[2])
			}
		})
		return dst
	})
}

// cloud couples scattered points, one in each cell of a cube of 2^bits a side,
// to all within 1.5 cells. They are numbered along a space-filling curve, and
// have about 14 neighbours, as the vertices of a tetrahedral mesh do.
func cloud(bits int) *problem {
	side, n := 1<<bits, 1<<(3*bits)
	spread := make([]int, side) // the bits of a coordinate, three places apart
	for x := range spread {
		for bit := range bits {
			spread[x] |= x >> bit & 1 << (3 * bit)
		}
	}
	number := func(c [3]int) int { return spread[c[0]] | spread[c[1]]<<1 | spread[c[2]]<<2 }
	points := make([][3]float64, n)
	for k := range n {
		c := [3]int{k % side, k / side % side, k / side / side}
		for axis := range c {
			points[number(c)][axis] = float64(c[axis]) + noise(k, axis)
		}
	}
	return diffusion(n, 0, func(dst []int, i int) []int {
		p := points[i]
		around([3]int{int(p[0]), int(p[1]), int(p[2])}, side, 2, func(c [3]int, inside bool) {
			if !inside {
				dst = append(dst, -1)
				return
			}
			q := points[number(c)]
			if x, y, z := p[0]-q[0], p[1]-q[1], p[2]-q[2]; x*x+y*y+z*z < 1.5*1.5 {
				dst = append(dst, number(c))
			}
		})
		return dst
	})
}

// hubs is a random graph whose degrees follow a power law, from 5 to tens of thousands.
func hubs(n int) *problem {
	edges, place := make([][]int, n), rand.New(rand.NewPCG(1, 1)).Perm(n)
	for i := range n {
		for k := range 5 {
			j := place[int(float64(n)*math.Pow(noise(i, k), 3))]
			edges[i], edges[j] = append(edges[i], j), append(edges[j], i)
		}
	}
	edges[0] = append(edges[0], -1)
	return diffusion(n, 0, func(dst []int, i int) []int { return append(dst, edges[i]...) })
}
