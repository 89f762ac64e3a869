package worker

import (
	"fmt"
	"iter"
	"unsafe"
)

// languageSupport is never called. It uses the parts of Go for which the
// compiler calls into the runtime, so that the linker leaves those functions in
// the worker even if no library needs them. A cell that misses one still runs,
// after a slower link.
func languageSupport(z complex128, n int, text string, values []any, seq iter.Seq[int], stringer fmt.Stringer) []any {
	for i := range seq {
		defer func() { n += i }()
	}
	c := make(chan int, n)
	for range n {
		i, ok := <-c
		defer println(i, ok, cap(c), len(c))
	}
	if n < 0 {
		select {}
	}
	print(z, complex64(z), real(z), float32(n), n, uint(n), text, values, values[0], stringer, &n, n > 0)
	println()
	runes := []rune(text)
	return []any{
		1 / z, string(runes), []byte(text + text), []byte(text + text + text), []byte(text + text + text + text),
		[]byte(text + text + text + text + text), len([]rune(text)), min(text, text[n:]), max(text, text[n:]),
		min(real(z), imag(z)), max(real(z), imag(z)), [2]rune(runes), unsafe.Slice(&n, n), unsafe.String(new(byte), n),
		useMap(int32(n)), useMap(n), useMap(text), useMap(&n), useMap(z), useMap(complex64(z)), useMap(real(z)),
		useMap(float32(n)), useMap(int8(n)), useMap(int16(n)), useMap([2]int{}), useMap([3]int{}), useMap(struct{}{}),
		useMap(values[0]), useMap(stringer), useAppend(n), useAppend(text), useBytes([]byte(text)),
	}
}

//go:noinline
func useMap[K comparable](key K) any {
	small, large := map[K]int{key: 1}, map[K][256]int{key: {}}
	small[key] += large[key][0]
	_, inSmall := small[key]
	_, inLarge := large[key]
	delete(small, key)
	clear(large)
	return []any{small, large, small[key], inSmall, inLarge}
}

//go:noinline
func useAppend[E any](e E) any { return [][]E{appended(e), appendedWithCap(e)} }

//go:noinline
func appended[E any](e E) []E {
	var list []E
	for range 100 {
		list = append(list, e)
	}
	return list
}

//go:noinline
func appendedWithCap[E any](e E) []E {
	list := []E{e}
	for cap(list) < 100 {
		list = append(list, e)
	}
	return list
}

//go:noinline
func useBytes(b []byte) bool { return string(b)+"a" < string(b) }
