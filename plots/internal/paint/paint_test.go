package paint

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func picture(at func(x, y int) color.RGBA) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 256, 256))
	for k := range 256 * 256 {
		img.SetRGBA(k%256, k/256, at(k%256, k/256))
	}
	return img
}

func TestPNGKeepsARareColourAndItsResolution(t *testing.T) {
	red := color.RGBA{255, 0, 0, 255}
	img := picture(func(x, y int) color.RGBA { return color.RGBA{0, uint8(x), uint8(y / 8), 255} })
	img.SetRGBA(7, 9, red)
	data, err := PNG(img, 254)
	if err != nil {
		t.Fatal(err)
	}
	back, err := png.Decode(bytes.NewReader(data))
	if _, small := back.(*image.Paletted); err != nil || !small || back.At(7, 9) != red {
		t.Errorf("got a %T without the red pixel: %v", back, err)
	}
	if !bytes.Contains(data, []byte("pHYs\x00\x00\x27\x10")) {
		t.Error("the resolution is not 10,000 dots a metre")
	}
}

func TestOnlyRichGradientsKeepAllColours(t *testing.T) {
	g := rand.New(rand.NewPCG(1, 2))
	noise := picture(func(int, int) color.RGBA { return color.RGBA{uint8(g.Int()), uint8(g.Int()), 0, 255} })
	if _, small := Compact(noise).(*image.Paletted); !small {
		t.Error("noise keeps all colours")
	}
	smooth := picture(func(x, y int) color.RGBA { return color.RGBA{uint8(x), uint8(y), 0, 255} })
	if _, small := Compact(smooth).(*image.Paletted); small {
		t.Error("a gradient is cut into bands")
	}
}

func TestSVGImagesFillTheirRectangle(t *testing.T) {
	data, err := Page{vg.Point{X: 50, Y: 10}, color.White, func(c draw.Canvas) {
		c.DrawImage(c.Rectangle, image.NewRGBA(image.Rect(0, 0, 1, 1)))
	}}.SVG()
	if err != nil || !strings.Contains(string(data), `preserveAspectRatio="none" xlink:href="data:image/png;`) {
		t.Errorf("%v in %.600s", err, data)
	}
}

func TestPDFKeepsTheHueOfATranslucentColour(t *testing.T) {
	data, err := Page{vg.Point{X: 10, Y: 10}, color.White, func(c draw.Canvas) {
		c.SetColor(color.NRGBA{R: 255, A: 80})
	}}.PDF()
	if err != nil {
		t.Fatal(err)
	}
	_, stream, _ := bytes.Cut(data, []byte("stream\n"))
	r, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	if page, err := io.ReadAll(r); err != nil || !bytes.Contains(page, []byte("1.000 0.000 0.000 rg")) {
		t.Errorf("%v in %s", err, page)
	}
}
