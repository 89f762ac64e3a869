package plots

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/internal/observe"
)

// cells returns how many cells of an image fit in a size: fewer than the dots of
// any format, so that none is lost, and few enough to keep files small.
func cells(size vg.Point) (w, h int) {
	const perInch, most = 160, 640 * 640
	x, y := size.X.Dots(perInch), size.Y.Dots(perInch)
	shrink := min(1, math.Sqrt(most/(x*y)))
	return max(1, int(x*shrink)), max(1, int(y*shrink))
}

// A raster divides a view into the cells of an image, from the bottom row up.
type raster struct {
	view
	w, h int
}

func newRaster(v view) raster {
	w, h := cells(v.Size())
	return raster{v, w, h}
}

// locate returns a point's position in cells.
func (r *raster) locate(p vg.Point) (x, y float64) {
	size := r.Size()
	return float64((p.X-r.Min.X)/size.X) * float64(r.w), float64((p.Y-r.Min.Y)/size.Y) * float64(r.h)
}

// A bitmap counts the marks on each cell of a view, where they are too many to
// draw one by one.
type bitmap struct {
	raster
	counts []uint32
}

func newBitmap(v view) *bitmap {
	r := newRaster(v)
	return &bitmap{r, make([]uint32, r.w*r.h)}
}

// block marks the cells that a rectangle touches.
func (b *bitmap) block(lo, hi vg.Point) {
	x0, y0 := b.locate(lo)
	x1, y1 := b.locate(hi)
	for j := max(0, int(y0)); j <= min(b.h-1, int(math.Floor(y1))); j++ {
		for i := max(0, int(x0)); i <= min(b.w-1, int(math.Floor(x1))); i++ {
			b.counts[j*b.w+i]++
		}
	}
}

func (b *bitmap) stroke(paths ...[]vg.Point) {
	for _, path := range paths {
		for k, to := range path {
			if k%65536 == 65535 {
				observe.Poll()
			}
			if from := path[max(k-1, 0)]; b.holds(from) && b.holds(to) {
				b.segment(from, to)
			} else if inside := b.ClipLinesXY([]vg.Point{from, to}); len(inside) == 1 && len(inside[0]) == 2 {
				b.segment(inside[0][0], inside[0][1])
			}
		}
	}
}

// segment marks the cells along a segment that lies inside the view.
func (b *bitmap) segment(from, to vg.Point) {
	const one = 1 << 32 // of fixed-point numbers
	fix := func(p vg.Point) (int64, int64) {
		x, y := b.locate(p)
		return int64(clamp(x, 0, float64(b.w)-0.5) * one), int64(clamp(y, 0, float64(b.h)-0.5) * one)
	}
	x, y := fix(from)
	x1, y1 := fix(to)
	steps := max(x1-x, x-x1, y1-y, y-y1)/one + 1
	dx, dy := (x1-x)/steps, (y1-y)/steps
	for range steps + 1 {
		b.counts[int(y>>32)*b.w+int(x>>32)] = 1
		x, y = x+dx, y+dy
	}
}

// draw paints the marked cells, from the strength palest for a single mark up to
// the full colour for the most, by the logarithm of their count.
func (b *bitmap) draw(c color.Color, palest float64) {
	var shades [32]color.RGBA
	for i := range shades {
		shades[i] = mix(b.paper, withAlpha(c, 255), span{palest, 1}.at(float64(i)/float64(len(shades)-1)))
	}
	img := image.NewRGBA(image.Rect(0, 0, b.w, b.h))
	top := math.Log(float64(max(2, slices.Max(b.counts))))
	for k, n := range b.counts {
		if n > 0 {
			img.SetRGBA(k%b.w, b.h-1-k/b.w, shades[int(math.Log(float64(n))/top*float64(len(shades)-1))])
		}
	}
	b.DrawImage(b.Rectangle, img)
}
