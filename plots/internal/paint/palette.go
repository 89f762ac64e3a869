package paint

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
)

// PNG encodes an image, and records its resolution so that it prints at its size.
func PNG(img *image.RGBA, dpi int) ([]byte, error) {
	var buf bytes.Buffer
	var encoder png.Encoder
	compact := Compact(img)
	if compact == image.Image(img) { // smooth gradients, where a thorough search for repeats takes thrice as long
		encoder.CompressionLevel = png.BestSpeed
	}
	if err := encoder.Encode(&buf, compact); err != nil {
		return nil, err
	}
	const afterHeader = 33 // the signature and the IHDR chunk
	perMetre := uint32(math.Round(float64(dpi) / 0.0254))
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(chunk, perMetre), perMetre), 1)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Insert(buf.Bytes(), afterHeader, chunk...), nil
}

// Compact returns the image in 256 colours where the eye cannot tell the
// difference, since that encodes several times faster and smaller.
func Compact(img *image.RGBA) image.Image {
	if small, banded := Quantize(img); banded < 0.004 {
		return small
	}
	return img
}

// A shade stands for the pixels whose colours agree in their six upper bits.
type shade struct {
	color.RGBA     // of the first such pixel
	count      int // pixels
	entry      int // the nearest entry of the palette so far
	distance   int // to that entry, squared
}

// Quantize returns the image in at most 256 colours, and the part of its pixels
// that lie in a smooth gradient and moved enough to show as bands. Each entry of
// the palette is the shade that those before it serve worst, so that a rare
// colour, such as a spike's, survives.
func Quantize(img *image.RGBA) (small *image.Paletted, banded float64) {
	var shades []shade
	index := make([]int32, 1<<18+1) // of a colour's shade, from 1
	eachRun(img.Pix, func(c color.RGBA, from, to int) {
		k := &index[bin(c)]
		if *k == 0 {
			shades = append(shades, shade{RGBA: c, distance: math.MaxInt32})
			*k = int32(len(shades))
		}
		shades[*k-1].count += to - from
	})
	small = image.NewPaletted(img.Rect, nil)
	for next := 0; len(small.Palette) < 256 && shades[next].distance > 0; {
		small.Palette = append(small.Palette, shades[next].RGBA)
		next = serve(shades, shades[next].RGBA, len(small.Palette)-1)
	}
	var before color.RGBA
	eachRun(img.Pix, func(c color.RGBA, from, to int) {
		s := &shades[index[bin(c)]-1]
		if s.distance > 6*6 && distance(c, before) < 8*8 {
			banded += float64(to-from) / float64(len(small.Pix))
		}
		before = c
		for i := from; i < to; i++ {
			small.Pix[i] = uint8(s.entry)
		}
	})
	return small, banded
}

// serve gives a new entry to the shades that are nearest to it, and returns the
// shade that is now served worst.
func serve(shades []shade, c color.RGBA, entry int) (worst int) {
	const common = 200 // pixels beyond which a shade gains no more weight
	cost := -1
	for i := range shades {
		s := &shades[i]
		if d := distance(s.RGBA, c); d < s.distance {
			s.distance, s.entry = d, entry
		}
		if w := s.distance * min(s.count, common); w > cost {
			worst, cost = i, w
		}
	}
	return worst
}

// distance is squared.
func distance(p, q color.RGBA) int {
	r, g, b, a := int(p.R)-int(q.R), int(p.G)-int(q.G), int(p.B)-int(q.B), int(p.A)-int(q.A)
	return r*r + g*g + b*b + a*a
}

// bin numbers the shades. Pixels are either opaque or clear.
func bin(c color.RGBA) int {
	if c.A == 0 {
		return 1 << 18
	}
	return int(c.R>>2)<<12 | int(c.G>>2)<<6 | int(c.B>>2)
}

// eachRun calls f for each run of equal pixels.
func eachRun(pix []byte, f func(c color.RGBA, from, to int)) {
	n := len(pix) / 4
	for from, to := 0, 0; from < n; from = to {
		p := [4]byte(pix[4*from:])
		for to++; to < n && [4]byte(pix[4*to:]) == p; {
			to++
		}
		f(color.RGBA{p[0], p[1], p[2], p[3]}, from, to)
	}
}
