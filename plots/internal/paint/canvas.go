package paint

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Page is a drawing with its size and background.
type Page struct {
	Size       vg.Point
	Background color.Color
	Draw       func(draw.Canvas)
}

// Raster draws the page at a resolution in dots per inch.
func (p Page) Raster(dpi int) *image.RGBA {
	c := vgimg.NewWith(vgimg.UseWH(p.Size.X, p.Size.Y), vgimg.UseDPI(dpi), vgimg.UseBackgroundColor(p.Background))
	p.Draw(draw.New(raster{c}))
	return c.Image().(*image.RGBA)
}

// SVG draws the page as SVG, in which text stays text.
func (p Page) SVG() ([]byte, error) {
	c := &svg{Canvas: vgsvg.New(p.Size.X, p.Size.Y)}
	data, err := p.vector(c)
	// Gonum's canvas has no way to set these attributes. The patterns cannot occur
	// in the user's text, which is escaped. Arial and Helvetica have the widths of
	// Liberation Sans, and textLength holds any other font to them.
	doc := strings.NewReplacer(
		`style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`style="font-family:DejaVu Sans;`, `style="font-family:DejaVu Sans,sans-serif;`,
		`style="font-family:DejaVu Math TeX Gyre;`, `style="font-family:DejaVu Math TeX Gyre,math;`,
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
	).Replace(string(data))
	parts := strings.Split(doc, "<text ")
	for i, part := range parts[1:] {
		parts[i+1] = fmt.Sprintf(`<text xml:space="preserve" textLength="%.2f" lengthAdjust="spacingAndGlyphs" %s`, c.widths[i], part)
	}
	return []byte(strings.Join(parts, "")), err
}

// PDF draws the page as PDF, with text as outlines.
func (p Page) PDF() ([]byte, error) {
	return p.vector(pdf{vgpdf.New(p.Size.X, p.Size.Y)})
}

func (p Page) vector(c vg.CanvasWriterTo) ([]byte, error) {
	whole := draw.New(c)
	whole.SetColor(p.Background)
	whole.Fill(whole.Path())
	p.Draw(whole)
	var buf bytes.Buffer
	_, err := c.WriteTo(&buf)
	return buf.Bytes(), err
}

type raster struct{ *vgimg.Canvas }

func (c raster) FillString(face font.Face, at vg.Point, s string) { c.Fill(outline(face, at, s)) }

// DrawImage keeps the cells of an image sharp. It ignores the canvas's
// transform, which nothing but text changes.
func (c raster) DrawImage(r vg.Rectangle, img image.Image) {
	dots := func(l vg.Length) int { return int(math.Round(l.Dots(c.DPI()))) }
	_, top := c.Size()
	to := image.Rect(dots(r.Min.X), dots(top-r.Max.Y), dots(r.Max.X), dots(top-r.Min.Y))
	if !to.Empty() {
		imagedraw.Draw(c.Image(), to, resample(img, to.Dx(), to.Dy()), image.Point{}, imagedraw.Over)
	}
}

type svg struct {
	*vgsvg.Canvas
	widths []vg.Length // of each text
}

func (c *svg) FillString(face font.Face, at vg.Point, s string) {
	c.widths = append(c.widths, face.Width(s))
	c.Canvas.FillString(face, at, s)
}

func (c *svg) DrawImage(r vg.Rectangle, img image.Image) { c.Canvas.DrawImage(r, embedded(img)) }

type pdf struct{ *vgpdf.Canvas }

// SetColor keeps a translucent colour from darkening: gonum's PDF canvas takes
// channels that are multiplied by alpha for plain ones.
func (c pdf) SetColor(shade color.Color) {
	if shade != nil {
		shade = color.RGBA(color.NRGBAModel.Convert(shade).(color.NRGBA))
	}
	c.Canvas.SetColor(shade)
}

func (c pdf) FillString(face font.Face, at vg.Point, s string) {
	if path := outline(face, at, s); len(path) > 0 {
		c.Fill(path)
	}
}

// DrawImage turns the image the right way up, which gonum's PDF canvas does not.
func (c pdf) DrawImage(r vg.Rectangle, img image.Image) {
	c.Push()
	defer c.Pop()
	c.SetColor(color.Black) // opaque
	c.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(r, embedded(img))
}

// embedded prepares an image for a vector file. Viewers blur the pixels of a
// small image into each other, so each is repeated.
func embedded(img image.Image) image.Image {
	const enough = 600
	w, h := img.Bounds().Dx(), img.Bounds().Dy()
	return Compact(resample(img, w*max(1, enough/w), h*max(1, enough/h)))
}

// resample scales an image to w by h pixels without mixing colours.
func resample(img image.Image, w, h int) *image.RGBA {
	src := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	imagedraw.Draw(src, src.Rect, img, img.Bounds().Min, imagedraw.Src)
	columns := make([]int, w)
	for i := range columns {
		columns[i] = 4 * ((2*i + 1) * src.Rect.Dx() / (2 * w))
	}
	dst := image.NewRGBA(image.Rect(0, 0, w, h))
	for j := range h {
		from, to := src.Pix[(2*j+1)*src.Rect.Dy()/(2*h)*src.Stride:], dst.Pix[j*dst.Stride:]
		for i, k := range columns {
			*(*[4]byte)(to[4*i:]) = [4]byte(from[k:])
		}
	}
	return dst
}
