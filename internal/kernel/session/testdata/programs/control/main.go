package main

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"
)

const size = 1 << 4

var trace []string

func note(what string) int {
	trace = append(trace, what)
	return len(trace)
}

func guarded(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("recovered: %v", r)
		}
	}()
	f()
	return nil
}

func collatz(n int) (steps int) {
again:
	if n == 1 {
		return
	}
	steps++
	if n%2 == 0 {
		n /= 2
		goto again
	}
	n = 3*n + 1
	goto again
}

func first(a, b <-chan int) int {
	select {
	case x := <-a:
		return x
	case x, ok := <-b:
		if !ok {
			return -1
		}
		return x
	}
}

func stage(ctx context.Context, in <-chan int, f func(int) int) <-chan int {
	out := make(chan int)
	go func() {
		defer close(out)
		for x := range in {
			select {
			case out <- f(x):
			case <-ctx.Done():
				return
			}
		}
	}()
	return out
}

func main() {
	a, b := note("a"), note("b")
	a, b = b, a+b
	fmt.Println(a, b, trace, collatz(27))
	u, v := make([]float64, size), make([]float64, size)
	u[size/2] = 1
	for range 100 {
		for i := 1; i < size-1; i++ {
			v[i] = 0.5*u[i] + 0.25*(u[i-1]+u[i+1])
		}
		u, v = v, u
	}
	total, last := 0.0, -1
	for last = range u {
		total += math.Sqrt(u[last])
	}
	fmt.Println(total, last, 7/2, 7/2.0, -7%3, a/2*2, float32(1)/3, 1<<a, uint8(b)<<7, 'x', 1e3)
	var later []func() int
	for i := 0; i < 3; i++ {
		later = append(later, func() int { a++; return i*a + note("later") })
	}
	for _, f := range later {
		b += f() + a
	}
	fmt.Println(a, b)
	p := &b
	for i := 0; i < 2000; i++ {
		b++
		*p += b % 3
	}
	fmt.Println(b)
rows:
	for i := range 4 {
		switch {
		case i == 0:
			fallthrough
		case i == 1:
			continue rows
		case i == 3:
			break rows
		}
		fmt.Println("row", i)
	}
	fmt.Println(guarded(func() { _ = u[last+1] }), guarded(func() { panic(size) }), guarded(func() {}))
	ctx, cancel := context.WithCancel(context.Background())
	in := make(chan int)
	out := stage(ctx, stage(ctx, in, collatz), func(x int) int { return x * size })
	in <- 6
	fmt.Println(<-out)
	in <- 7
	fmt.Println(first(nil, out))
	cancel()
	close(in)
	fmt.Println(first(nil, out), ctx.Err())
	var wg sync.WaitGroup
	var mu sync.Mutex
	squares := map[int]int{}
	for i := range 8 {
		wg.Add(1)
		go func(k int, d time.Duration) {
			defer wg.Done()
			time.Sleep(d)
			mu.Lock()
			squares[k] = k * k
			mu.Unlock()
		}(i, time.Millisecond)
	}
	wg.Wait()
	if a, ok := squares[7]; ok {
		fmt.Println(a, len(squares))
	}
	var z complex128 = 1 + 2i
	z /= complex(0, float64(a))
	fmt.Println(a, z, []byte("hé"), string(rune(size+64)))
}
