package work

import "github.com/gopherlab/gopherlab/ops"

// Patches returns the two chemicals of [GrayScott] at the start.
func Patches(n int) (u, v *ops.Grid2[float64]) {
	u, v = ops.NewGrid2[float64](n, n), ops.NewGrid2[float64](n, n)
	ops.For2(n, n, func(i, j int) {
		if (i/8)*(j/8)%5 == 1 {
			u.Set(i, j, 0.5)
			v.Set(i, j, 0.25)
		} else {
			u.Set(i, j, 1)
		}
	})
	return u, v
}

func laplace(u *ops.Grid2[float64], i, j int) float64 {
	return u.Wrap(i-1, j) + u.Wrap(i+1, j) + u.Wrap(i, j-1) + u.Wrap(i, j+1) - 4*u.At(i, j)
}

// GrayScott is two chemicals that react and diffuse on a periodic square.
func GrayScott(n int) Simulation {
	u, v := Patches(n)
	nextU, nextV := ops.Like(u), ops.Like(v)
	du, dv, feed, kill := 0.16, 0.08, 0.035, 0.06
	step := func() {
		ops.For2(n, n, func(i, j int) {
			a, b := u.At(i, j), v.At(i, j)
			nextU.Set(i, j, a+du*laplace(u, i, j)-a*b*b+feed*(1-a))
			nextV.Set(i, j, b+dv*laplace(v, i, j)+a*b*b-(feed+kill)*b)
		})
		u, v, nextU, nextV = nextU, nextV, u, v
	}
	return Simulation{step, func() float64 { return Squares(v.Vector()) }}
}

// Heat2 is the heat equation on a periodic square.
func Heat2(n int) Simulation {
	_, u := Patches(n)
	next, rate := ops.Like(u), 0.1
	step := func() {
		ops.For2(n, n, func(i, j int) { next.Set(i, j, u.At(i, j)+rate*laplace(u, i, j)) })
		u, next = next, u
	}
	return Simulation{step, func() float64 { return Squares(u.Vector()) }}
}

// Blocks returns the temperature of [Heat3] at the start.
func Blocks(n int) *ops.Grid3[float64] {
	u := ops.NewGrid3[float64](n, n, n)
	ops.For3(n, n, n, func(i, j, k int) { u.Set(i, j, k, float64((i/4*7+j/8*3+k/16)%11-5)) })
	return u
}

// Heat3 is the heat equation on a periodic cube.
func Heat3(n int) Simulation {
	u := Blocks(n)
	next, rate := ops.Like(u), 0.1
	step := func() {
		ops.For3(n, n, n, func(i, j, k int) {
			c := u.At(i, j, k)
			around := u.Wrap(i-1, j, k) + u.Wrap(i+1, j, k) + u.Wrap(i, j-1, k) + u.Wrap(i, j+1, k) +
				u.Wrap(i, j, k-1) + u.Wrap(i, j, k+1)
			next.Set(i, j, k, c+rate*(around-6*c))
		})
		u, next = next, u
	}
	return Simulation{step, func() float64 { return Squares(u.Vector()) }}
}

// Wave is a membrane with fixed edges, whose right half is slower.
func Wave(n int) Simulation {
	_, u := Patches(n)
	before, speed := u.Clone(), ops.Like(u)
	ops.For2(n, n, func(i, j int) { speed.Set(i, j, 0.5-0.2*float64(2*i/n)) })
	step := func() {
		ops.For2(n, n, func(i, j int) {
			if i == 0 || j == 0 || i == n-1 || j == n-1 {
				return
			}
			c, here := speed.At(i, j), u.At(i, j)
			bend := u.At(i-1, j) + u.At(i+1, j) + u.At(i, j-1) + u.At(i, j+1) - 4*here
			before.Set(i, j, 2*here-before.At(i, j)+c*c*bend)
		})
		u, before = before, u
	}
	return Simulation{step, func() float64 { return Squares(u.Vector()) }}
}
