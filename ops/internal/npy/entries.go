package npy

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// LoadEntries is [Load] for all that a vector can hold, and rounds no integer. Structs are NumPy's records, and
// arrays further axes, which the shape that it returns lacks. A struct may also be a last axis of numbers.
func LoadEntries[T any](dev *device.Device, file io.ReaderAt, size int64,
) (x device.Array[T], shape []int, err error) {
	t := reflect.TypeFor[T]()
	if t.Kind() <= reflect.Complex128 {
		return loadWith(dev, file, size, func(h *header) (decoder[T], error) {
			if _, err := locate(nil, t, *h, 0); err != nil {
				return nil, err
			}
			convert, err := converter(dtypeOf[T](), h.dtype)
			if convert == nil {
				return nil, err
			}
			return func(dst []T, raw []byte) error { return convert(hostmem.Cast[byte](dst), raw) }, err
		})
	}
	r := io.NewSectionReader(file, 0, size)
	h, err := readHeader(r, size)
	if err != nil {
		return x, nil, err
	}
	numbers, axes, err := layout(t, h)
	if err != nil {
		return x, nil, err
	}
	data, err := h.readData(r)
	if err != nil {
		return x, nil, err
	}
	shape = h.shape[:len(h.shape)-len(axes)]
	x = device.Make[T](dev, h.entries/product(axes))
	for c, column := range device.Columns(x) {
		observe.Poll()
		if err := fillColumn(column, numbers[c], data, h.size*product(axes)); err != nil {
			x.Free()
			return x, nil, err
		}
	}
	return x, shape, nil
}

// layout returns where a file has the numbers of a struct or an array t, and the last axes that they take up.
func layout(t reflect.Type, h *header) (numbers []field, axes []int, err error) {
	axes, item := peel(t)
	if item.Kind() == reflect.Struct && h.fields == nil {
		fields, _ := device.FieldsOf(item)
		axes, item = append(axes, len(fields)), reflect.TypeFor[float64]() // or any other number
	}
	if !slices.Equal(axes, h.shape[max(len(h.shape)-len(axes), 0):]) || product(axes) == 0 {
		return nil, nil, fmt.Errorf("the array has the shape %v, which for a %v must end in %v", h.shape, t, axes)
	}
	for n := 0; n < product(axes) && err == nil; n++ {
		numbers, err = locate(numbers, item, *h, n*h.size)
	}
	return numbers, axes, err
}

// fillColumn takes one number from each of the records in data, which have a size.
func fillColumn(column device.Column, number field, data []byte, size int) error {
	convert, err := converter(dtypeFor(column.Kind, column.Size), number.item.dtype)
	if err != nil {
		return err
	}
	width, host := number.item.size, aligned(column.Bytes().Len())
	err = cmp.Or(parallel.Partials(column.Len(), pieceLength, func(lo, hi int) error {
		dst := host[lo*column.Size : hi*column.Size]
		raw := dst
		if convert != nil {
			raw = aligned((hi - lo) * width)
		}
		device.CopyStrided(raw, width, data[lo*size+number.offset:], size, width, hi-lo)
		number.item.toLittleEndian(raw)
		if convert == nil {
			return nil
		}
		return convert(dst, raw)
	})...)
	column.Bytes().Write(host)
	return err
}

// saveRecords writes the entries of an array that is stored in planes, one after another.
func saveRecords[T any](w io.Writer, x device.Array[T]) error {
	length := max(1, slabBytes/sizeOf[T]())
	buffer := aligned(min(length, x.Len()) * sizeOf[T]())
	for lo := 0; lo < x.Len(); lo += length {
		observe.Poll()
		slab := x.Slice(lo, min(lo+length, x.Len()))
		columns, size, offset := device.Columns(slab), 0, 0
		for _, c := range columns {
			size += c.Size
		}
		for _, c := range columns {
			device.CopyStrided(buffer[offset:], size, c.Bytes().OnHost(), c.Size, c.Size, slab.Len())
			offset += c.Size
		}
		if _, err := w.Write(buffer[:size*slab.Len()]); err != nil {
			return err
		}
	}
	return nil
}
