package npy

import (
	"cmp"
	"io"
	"math/bits"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// slabBytes is how much is read or written between two polls, and how much of an
// array on a GPU is on the host at a time.
const slabBytes = 16 << 20

// An Array is the content of a .npy file.
type Array struct {
	Dtype string // kind and bytes, such as "f8"
	Shape []int
	Data  []byte // little-endian, with the last index running fastest
}

// Text returns an array that holds one ASCII string.
func (a *Array) Text() string { return strings.ReplaceAll(string(a.Data), "\x00", "") }

// Read reads a .npy file, which is known to hold no more than limit bytes.
func Read(r io.Reader, limit int64) (*Array, error) {
	h, err := readHeader(r, limit)
	if err != nil {
		return nil, err
	}
	data, err := h.readData(r)
	if err != nil {
		return nil, err
	}
	h.toLittleEndian(data)
	return &Array{h.dtype, h.shape, data}, nil
}

// readData returns the entries that follow h, with the last index running fastest.
func (h *header) readData(r io.Reader) ([]byte, error) {
	data := aligned(h.entries * h.size)
	for slab := range slices.Chunk(data, slabBytes) {
		observe.Poll()
		if _, err := io.ReadFull(r, slab); err != nil {
			return nil, truncated(err)
		}
	}
	if h.transposed {
		data = transpose(data, h.shape, h.size)
	}
	return data, nil
}

// aligned returns bytes that can be cast to any type of number.
func aligned(bytes int) []byte {
	return hostmem.Cast[byte](hostmem.Undefined[uint64]((bytes + 7) / 8))[:bytes]
}

// Load is [Read] and [Values] onto a device, on all cores, for a file of size
// bytes. Unless that is in Fortran's order, it needs little memory besides the result.
func Load[T scalar.Type](dev *device.Device, file io.ReaderAt, size int64) (x device.Array[T], shape []int, err error) {
	return loadWith(dev, file, size, func(h *header) (decoder[T], error) { return decoderOf[T](h.dtype) })
}

func loadWith[T any](dev *device.Device, file io.ReaderAt, size int64,
	decoderFor func(*header) (decoder[T], error)) (x device.Array[T], shape []int, err error) {
	r := io.NewSectionReader(file, 0, size)
	h, err := readHeader(r, size)
	if err != nil {
		return x, nil, err
	}
	decode, err := decoderFor(h)
	if err != nil {
		return x, nil, err
	}
	start, _ := r.Seek(0, io.SeekCurrent)
	data := io.NewSectionReader(file, start, size-start)
	if !h.transposed {
		x, err = load(dev, h, data, decode)
		return x, h.shape, err
	}
	if x, err = load(device.CPU, h, data, decode); err != nil {
		return x, nil, err
	}
	bytes := hostmem.Cast[byte](x.Data())
	return device.Place(dev, hostmem.Cast[T](transpose(bytes, h.shape, len(bytes)/h.entries))), h.shape, nil
}

// load returns the entries in the order of the file.
func load[T any](dev *device.Device, h *header, data io.ReaderAt, decode decoder[T]) (device.Array[T], error) {
	x := device.Make[T](dev, h.entries)
	for lo, slab := range slabs(x) {
		err := cmp.Or(parallel.Partials(len(slab), pieceLength, func(from, to int) error {
			return readPiece(slab[from:to], h, data, lo+from, decode)
		})...)
		if err != nil {
			x.Free()
			return x, err
		}
		if dev.IsGPU() {
			x.Slice(lo, lo+len(slab)).Write(slab)
		}
	}
	return x, nil
}

// slabs yields the starts of the slabs of x, each with its memory on the CPU or
// else with a buffer of its length. It polls before each.
func slabs[T any](x device.Array[T]) func(yield func(lo int, slab []T) bool) {
	return func(yield func(int, []T) bool) {
		length := slabBytes / sizeOf[T]()
		var buffer []T
		if x.Device().IsGPU() {
			buffer = hostmem.Undefined[T](min(length, x.Len()))
		}
		for lo := 0; lo < x.Len(); lo += length {
			observe.Poll()
			hi, slab := min(lo+length, x.Len()), buffer
			if buffer == nil {
				slab = x.Data()[lo:]
			}
			if !yield(lo, slab[:hi-lo]) {
				return
			}
		}
	}
}

// readPiece fills dst with the entries from first on.
func readPiece[T any](dst []T, h *header, data io.ReaderAt, first int, decode decoder[T]) error {
	raw := hostmem.Cast[byte](dst)
	if decode != nil {
		scratch := scratches.Get().(*[pieceLength]complex128)
		defer scratches.Put(scratch)
		raw = hostmem.Cast[byte](scratch[:])[:len(dst)*h.size]
	}
	if n, err := data.ReadAt(raw, int64(first*h.size)); n < len(raw) {
		return truncated(err)
	}
	h.toLittleEndian(raw)
	if decode == nil {
		return nil
	}
	return decode(dst, raw)
}

func (h *header) toLittleEndian(data []byte) {
	if !h.bigEndian {
		return
	}
	size := h.size
	switch h.dtype[0] {
	case 'U':
		size = 4
	case 'c':
		size = (size + 1) / 2
	}
	switch size {
	case 4:
		words := hostmem.Cast[uint32](data)
		for i, w := range words {
			words[i] = bits.ReverseBytes32(w)
		}
	case 8:
		words := hostmem.Cast[uint64](data)
		for i, w := range words {
			words[i] = bits.ReverseBytes64(w)
		}
	default:
		for number := range slices.Chunk(data, size) {
			slices.Reverse(number)
		}
	}
}
