// Package paint turns a drawing into the bytes of a PNG, SVG or PDF file. It
// wraps gonum's canvases so that text and images look the same in all three.
package paint

import (
	"image/color"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	_ "gonum.org/v1/plot" // loads the fonts
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Style returns the style of a figure's text. Text is never markup, but Unicode
// superscripts and subscripts, as in ‖r‖₂ and 10⁻⁸, are set as such.
func Style(size vg.Length, c color.Color, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color:   c,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign:  x,
		YAlign:  y,
		Handler: typesetter{text.Plain{Fonts: font.DefaultCache}},
	}
}

// A form derives a character that the font lacks from one that it has.
type form struct {
	size    vg.Length // relative to the font's size
	rise    vg.Length // of the baseline, relative to the font's size
	stretch float64   // vertical; negative turns the glyph over
}

var upright = form{1, 0, 1}

var derived = []struct {
	from, to []rune
	form
}{
	{[]rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏᵖᵀᐟ"), []rune("0123456789+−=()nikpT/"), form{0.72, 0.38, 1}},
	{[]rune("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ"), []rune("0123456789+−=()aehijklmnoprstx"), form{0.72, -0.16, 1}},
	{[]rune("⟨⟩"), []rune("‹›"), form{1, -0.38, 2.5}},
	{[]rune("∇"), []rune("∆"), form{1, 0.69, -1}},
	{[]rune("‖∥"), []rune("‖‖"), form{1, -0.2, 1.4}}, // the font's is like ll
	{[]rune("⋅∈∝"), []rune("·ϵα"), upright},
}

// A run is a stretch of a line in one form.
type run struct {
	text []rune
	form
}

func runs(line string) []run {
	var all []run
	for _, r := range line {
		r, f := derive(r)
		if n := len(all); n == 0 || all[n-1].form != f {
			all = append(all, run{form: f})
		}
		last := &all[len(all)-1]
		last.text = append(last.text, r)
	}
	return all
}

func derive(r rune) (rune, form) {
	if !unicode.IsGraphic(r) {
		return ' ', upright
	}
	for _, d := range derived {
		for i, from := range d.from {
			if r == from {
				return d.to[i], d.form
			}
		}
	}
	return r, upright
}

// typesetter is gonum's plain text handler with the derived characters.
type typesetter struct{ text.Plain }

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, r := range runs(line) {
		face := t.Fonts.Lookup(f, f.Size*r.size)
		width += face.Width(string(r.text))
	}
	e := t.Extents(f)
	return width, e.Ascent, e.Descent
}

func (t typesetter) Draw(c vg.Canvas, txt string, sty text.Style, at vg.Point) {
	if strings.TrimSpace(txt) == "" {
		return
	}
	c.Push()
	defer c.Pop()
	c.SetColor(sty.Color)
	c.Translate(at)
	if sty.Rotation != 0 {
		c.Rotate(sty.Rotation)
	}
	size, lines := sty.Font.Size, t.Lines(txt)
	// The first baseline is where gonum puts it, which its axes rely on.
	y := sty.Height(txt)*vg.Length(sty.YAlign) - t.Extents(sty.Font).Ascent + vg.Length(len(lines))*size
	for _, line := range lines {
		width, _, _ := t.Box(line, sty.Font)
		x := vg.Length(sty.XAlign) * width
		for _, r := range runs(line) {
			face := t.Fonts.Lookup(sty.Font, size*r.size)
			r.draw(c, face, vg.Point{X: x, Y: y + r.rise*size})
			x += face.Width(string(r.text))
		}
		y -= size * 1.1
	}
}

func (r run) draw(c vg.Canvas, face font.Face, at vg.Point) {
	if r.stretch == 1 {
		c.FillString(face, at, string(r.text))
		return
	}
	c.Push()
	c.Translate(at)
	c.Scale(1, r.stretch)
	c.FillString(face, vg.Point{}, string(r.text))
	c.Pop()
}

// Centered draws a line of text with the middle of its digits at the height of a point.
func Centered(c vg.Canvas, sty text.Style, at vg.Point, line string) {
	sty.YAlign = text.YBottom
	at.Y -= 0.44 * sty.Font.Size
	sty.Handler.Draw(c, line, sty, at)
}

// Bold draws text in bold, to the right of a point.
func Bold(c vg.Canvas, sty text.Style, at vg.Point, txt string) {
	sty.Font.Weight, sty.XAlign = xfont.WeightBold, text.XLeft
	sty.Handler.Draw(c, txt, sty, at)
}
