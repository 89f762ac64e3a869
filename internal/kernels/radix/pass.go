package radix

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/scan"
)

const (
	file    = "radix/pass.cu"
	threads = 256
)

// A List is keys on a GPU, with up to two columns of numbers that move with them.
// A column that is read and is the zero Array holds the places 0, 1, 2, … of the keys.
type List[K, A, B any] struct {
	Keys   device.Array[K]
	First  device.Array[A]
	Second device.Array[B]
}

// None is the type of a column that a list does not have.
type None struct{}

// A Digit is the bits of a key that one pass takes, as in pass.cu.
type Digit struct {
	coding      coding
	least       uint64 // the rank from which the keys are counted
	shift, bits int32
}

// Digits returns the fewest digits, but at least one, that cover the keys from 0 to greatest.
// They are of about one width, as a pass with fewer values writes longer runs.
func Digits(greatest uint64) (all []Digit) {
	const widest = 8
	total := bits.Len64(max(greatest, 1))
	for shift, left := 0, (total+widest-1)/widest; left > 0; left-- {
		width := (total - shift) / left
		all, shift = append(all, Digit{shift: int32(shift), bits: int32(width)}), shift+width
	}
	return all
}

// moved returns the size of E, and the name of a type as which a GPU can move it.
func moved[E any]() (size int, name string) {
	switch size = int(unsafe.Sizeof(*new(E))); size {
	case 0:
		return 0, "None"
	case 16:
		return size, "complex128"
	}
	return size, device.Unsigned(size)
}

// passKernels names the kernels of a pass, and returns the entries that a block of them takes.
func passKernels[K, A, B any]() (count, move string, tile int) {
	keySize, k := moved[K]()
	firstSize, a := moved[A]()
	secondSize, b := moved[B]()
	perThread := min(16, 128/max(keySize, firstSize, secondSize)) // whose widest column fills 32 KiB of shared memory
	return fmt.Sprintf("countDigits<%s, %d>", k, perThread),
		fmt.Sprintf("moveByDigit<%s, %s, %s, %d>", k, a, b, perThread), perThread * threads
}

// Prepare starts to compile what [Pass] needs.
func Prepare[K, A, B any](dev *device.Device) {
	count, move, _ := passKernels[K, A, B]()
	scan.Prepare(dev)
	device.Prepare(dev, file, count, move)
}

// Pass writes the entries of in to out, which is other memory, ordered stably by a digit of their keys.
func Pass[K, A, B any](out, in List[K, A, B], d Digit) {
	count, move, tile := passKernels[K, A, B]()
	dev, n := in.Keys.Device(), in.Keys.Len()
	tiles := (n + tile - 1) / tile
	starts, shape := device.Make[int64](dev, tiles<<d.bits), cuda.Blocks(tiles, threads)
	defer starts.Free()
	device.Kernel(dev, file, count).Launch(shape, starts, in.Keys, n, d)
	scan.Before(starts)
	device.Kernel(dev, file, move).Launch(shape, out.Keys, out.First, out.Second, starts, in.Keys, in.First, in.Second, n, d)
}

// extentOnGPU returns the least and the greatest rank of some keys.
func extentOnGPU(keys device.Column, c coding) (least, greatest uint64) {
	dev, n := keys.Device(), keys.Len()
	ends := device.Zeros[uint64](dev, 2)
	defer ends.Free()
	kernel := device.Kernel(dev, file, fmt.Sprintf("extent<%s>", device.Unsigned(keys.Size)))
	kernel.Launch(cuda.Cover(min(n, 1024*threads), threads), ends, keys.Bytes(), n, c)
	found := ends.Download()
	return ^found[0], found[1]
}

// sortOnGPU sorts x into keys. Unless A is None, places gets the index in x of each.
func sortOnGPU[K, A any](keys device.Array[K], places device.Array[A], x device.Column, c coding) {
	Prepare[K, A, None](x.Device())
	least, greatest := extentOnGPU(x, c)
	passes(keys, places, x, c, least, greatest)
}

// passes is sortOnGPU for ranks of a known extent. Integers that lie close together need few.
func passes[K, A any](keys device.Array[K], places device.Array[A], x device.Column,
	c coding, least, greatest uint64) {
	dev, n, digits := x.Device(), x.Len(), Digits(greatest-least)
	lists := [2]List[K, A, None]{{Keys: keys, First: places}, {Keys: device.Make[K](dev, n)}}
	if places.Len() > 0 {
		lists[1].First = device.Make[A](dev, n)
	}
	defer device.FreeAll(lists[1].Keys, lists[1].First)
	in := List[K, A, None]{Keys: device.As[K](x)}
	for k, d := range digits {
		out := lists[(len(digits)-1-k)%2] // so that the last pass writes the result
		d.coding, d.least = c, least
		Pass(out, in, d)
		in = out
	}
}
