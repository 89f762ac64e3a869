package main

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

type number interface{ ~int | ~float64 }

type meters float64

func sum[T number](xs ...T) (s T) {
	for _, x := range xs {
		s += x
	}
	return s
}

type tree[K cmp.Ordered, V any] struct {
	left, right *tree[K, V]
	key         K
	value       V
}

func (t *tree[K, V]) with(key K, value V) *tree[K, V] {
	switch {
	case t == nil:
		return &tree[K, V]{key: key, value: value}
	case key < t.key:
		t.left = t.left.with(key, value)
	default:
		t.right = t.right.with(key, value)
	}
	return t
}

func (t *tree[K, V]) all() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		var walk func(*tree[K, V]) bool
		walk = func(t *tree[K, V]) bool {
			return t == nil || walk(t.left) && yield(t.key, t.value) && walk(t.right)
		}
		walk(t)
	}
}

type set[T comparable] = map[T]struct{}

func apply[S ~[]E, E, R any](s S, f func(E) R) []R {
	type wrapped struct{ r R }
	out := make([]R, 0, len(s))
	for i := 0; i < len(s); i++ {
		out = append(out, wrapped{f(s[i])}.r)
	}
	return out
}

func drain[C ~chan E, E any](c C) (all []E) {
	for e := range c {
		all = append(all, e)
	}
	return
}

func count[N ~int](n N) (total N) {
	for i := N(0); i < n; i++ {
		total += i
	}
	return
}

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v T) { s.items = append(s.items, v) }

type names struct{ stack[string] }

func double(x int) int { return 2 * x }

func describe[T any](v T) string {
	switch any(v).(type) {
	case meters:
		return "meters"
	case fmt.Stringer:
		return "stringer"
	}
	return fmt.Sprintf("%T", v)
}

func main() {
	var index *tree[string, meters]
	for i, word := range strings.Fields("the quick brown fox") {
		index = index.with(word, meters(i))
	}
	all := maps.Collect(index.all())
	fmt.Println(slices.Sorted(maps.Keys(all)), sum(slices.Collect(maps.Values(all))...))
	next, stop := iter.Pull2(index.all())
	k, v, ok := next()
	fmt.Println(k, v, ok)
	k, _, _ = next()
	stop()
	fmt.Printf("%s %T %T\n", k, index, next)
	seen := set[meters]{1: {}}
	add := sum[meters]
	seen[add(1, 2)] = struct{}{}
	fmt.Println(seen, apply([]int{1, 2}, double), apply([]meters{1}, describe), count(5))
	c := make(chan meters, 2)
	c <- 1
	c <- 2.5
	close(c)
	fmt.Println(drain(c))
	var n names
	push := n.push
	push("a")
	n.stack.push("b")
	fmt.Printf("%+v %s\n", n, describe(n.stack))
	pairs := []struct {
		name string
		size meters
	}{{"b", 2}, {"a", 2}, {"c", 1}}
	slices.SortFunc(pairs, func(x, y struct {
		name string
		size meters
	}) int {
		return cmp.Or(cmp.Compare(x.size, y.size), strings.Compare(x.name, y.name))
	})
	fmt.Println(pairs, min(pairs[0].size, 3), *new(len(pairs)))
}
