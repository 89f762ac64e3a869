package stencil

import (
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
)

// slabLength is about how many values are made at a time, within a core's cache.
const slabLength = 1 << 16

// Sample returns so many lines of a length on a device. It has fill set one slab
// of whole lines after the other, from line first on, on the caller's goroutine.
func Sample(dev *device.Device, lines, length int, fill func(slab []float64, first int)) device.Array[float64] {
	all := device.Make[float64](dev, lines*length)
	step := slabLength/max(length, 1) + 1
	if dev.IsGPU() {
		stream(all, step*length, func(slab []float64, at int) { fill(slab, at/length) })
		return all
	}
	for first := 0; first < lines; first += step {
		fill(all.Data()[first*length:min(first+step, lines)*length], first)
	}
	return all
}

// stream has fill make dst in slabs of a size, and uploads each while the next ones are made.
func stream(dst device.Array[float64], size int, fill func(slab []float64, at int)) {
	type upload struct {
		slab    []float64
		done    sync.WaitGroup
		failure any // a panic, which goes on in the caller
	}
	var uploads [4]upload
	await := func(u *upload) {
		if u.done.Wait(); u.failure != nil {
			panic(u.failure)
		}
	}
	for k, at := 0, 0; at < dst.Len(); k, at = k+1, at+size {
		u, part := &uploads[k%len(uploads)], dst.Slice(at, min(at+size, dst.Len()))
		if await(u); u.slab == nil {
			u.slab = hostmem.Undefined[float64](part.Len())
		}
		u.slab = u.slab[:part.Len()]
		if fill(u.slab, at); at+size >= dst.Len() { // nothing is left to do meanwhile
			part.Write(u.slab)
			break
		}
		u.done.Go(func() {
			defer func() { u.failure = recover() }()
			part.Write(u.slab)
		})
	}
	for k := range uploads {
		await(&uploads[k])
	}
}
