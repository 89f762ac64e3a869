package plots

import (
	"image/color"
	"math"
)

// A colorMap gives a colour to each number from 0 to 1.
type colorMap struct {
	at     func(t float64) color.RGBA
	ink    color.RGBA // of lines drawn over it
	others []uint32   // of further kinds of line: colours that the map does not have
}

// viridis is the perceptually uniform map of van der Walt and Smith (CC0),
// through eleven of its colours.
var viridis = colorMap{func(t float64) color.RGBA {
	stops := [...]uint32{0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725}
	i := min(int(10*t), 9)
	return mix(rgb(stops[i]), rgb(stops[i+1]), 10*t-float64(i))
}, rgb(0xffffff), []uint32{0xff7f3f, 0xffa8e0, 0x000000}}

// diverging runs from blue through grey to red. Its lightness is linear in the
// distance from the middle, so values of opposite sign weigh the same.
func diverging(ends, middle float64) func(float64) color.RGBA {
	return func(t float64) color.RGBA {
		d, hue := math.Abs(2*t-1), 255.0
		if t > 0.5 {
			hue = 32
		}
		return oklch(middle+(ends-middle)*d, 0.145*math.Sin(0.68*math.Pi*d), hue)
	}
}

// cyclic goes once round the hues at one lightness, with red in the middle.
func cyclic(t, lightness float64) color.RGBA {
	return oklch(lightness, min(0.175*lightness, 0.5*(1-lightness)), 360*t-155)
}

// oklch converts a colour of Ottosson's Oklab space, with its hue in degrees, to sRGB.
func oklch(lightness, chroma, hue float64) color.RGBA {
	b, a := math.Sincos(hue * math.Pi / 180)
	cone := func(ka, kb float64) float64 {
		x := lightness + chroma*(ka*a+kb*b)
		return x * x * x
	}
	l, m, s := cone(0.3963377774, 0.2158037573), cone(-0.1055613458, -0.0638541728), cone(-0.0894841775, -1.2914855480)
	return color.RGBA{
		gamma(4.0767416621*l - 3.3077115913*m + 0.2309699292*s),
		gamma(-1.2684380046*l + 2.6097574011*m - 0.3413193965*s),
		gamma(-0.0041960863*l - 0.7034186147*m + 1.7076147010*s),
		255,
	}
}

func gamma(linear float64) uint8 {
	x := 12.92 * linear
	if linear > 0.0031308 {
		x = 1.055*math.Exp(math.Log(linear)/2.4) - 0.055
	}
	return uint8(255*clamp(x, 0, 1) + 0.5)
}

func clamp(x, lo, hi float64) float64 { return max(lo, min(x, hi)) }
