package paint

import (
	"math"
	"slices"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A box is typeset text, whose origin is the start of its baseline.
type box struct {
	width, ascent, descent vg.Length
	runs                   []run
	shapes                 vg.Path // accents, rules and stretched signs
}

// A run is characters of one face on one baseline.
type run struct {
	text string
	face font.Face
	at   vg.Point
}

// put places another box in b.
func (b *box) put(other box, at vg.Point) {
	for _, r := range other.runs {
		r.at = r.at.Add(at)
		b.runs = append(b.runs, r)
	}
	b.shapes = append(b.shapes, moved(other.shapes, at.Add)...)
	b.width = max(b.width, at.X+other.width)
	b.ascent, b.descent = max(b.ascent, other.ascent+at.Y), max(b.descent, other.descent-at.Y)
}

// add places another box at the end of b.
func (b *box) add(other box) { b.put(other, vg.Point{X: b.width}) }

// rule adds a horizontal line that is centred on a height.
func (b *box) rule(from, to, y, thickness vg.Length) {
	r := vg.Rectangle{Min: vg.Point{X: from, Y: y - thickness/2}, Max: vg.Point{X: to, Y: y + thickness/2}}
	b.shapes, b.ascent = append(b.shapes, r.Path()...), max(b.ascent, r.Max.Y)
}

// outline returns the shapes of all that is in the box.
func (b box) outline() vg.Path {
	path := slices.Clone(b.shapes)
	for _, r := range b.runs {
		path = append(path, outline(r.face, r.at, r.text)...)
	}
	return path
}

func (b box) draw(c vg.Canvas, at vg.Point) {
	for _, r := range b.runs {
		c.FillString(r.face, r.at.Add(at), r.text)
	}
	if len(b.shapes) > 0 {
		c.Fill(moved(b.shapes, at.Add))
	}
}

// accent adds a combining mark to the glyphs of a path in b. Fonts place marks by
// tables that package sfnt does not read.
func (b *box) accent(mark rune, over vg.Path, f font.Font) {
	face, _ := faceFor(mark, lookUp(f))
	shape := outline(face, vg.Point{}, string(mark))
	if len(shape) == 0 || len(over) == 0 {
		return
	}
	own, base := bounds(shape), bounds(over)
	shift := vg.Point{X: (base.Min.X + base.Max.X - own.Min.X - own.Max.X) / 2}
	if own.Min.Y > 0.3*f.Size { // it stands above its letter
		shift.Y = base.Max.Y + 0.09*f.Size - own.Min.Y
		if f.Style != 0 {
			shift.X += 0.08 * f.Size // along the slant
		}
	}
	b.shapes, b.ascent = append(b.shapes, moved(shape, shift.Add)...), max(b.ascent, own.Max.Y+shift.Y)
}

// stretched returns a sign as tall as from bottom to top.
func (b box) stretched(bottom, top vg.Length) box {
	path := b.outline()
	if len(path) == 0 {
		return b
	}
	ink := bounds(path)
	return box{width: b.width, ascent: top, descent: -bottom, shapes: moved(path, func(p vg.Point) vg.Point {
		return vg.Point{X: p.X, Y: bottom + (p.Y-ink.Min.Y)/ink.Size().Y*(top-bottom)}
	})}
}

func moved(path vg.Path, to func(vg.Point) vg.Point) vg.Path {
	path = slices.Clone(path)
	for i := range path {
		part := &path[i]
		part.Pos, part.Control = to(part.Pos), slices.Clone(part.Control)
		for j, p := range part.Control {
			part.Control[j] = to(p)
		}
	}
	return path
}

func bounds(path vg.Path) vg.Rectangle {
	far := vg.Point{X: vg.Length(math.Inf(1)), Y: vg.Length(math.Inf(1))}
	r := vg.Rectangle{Min: far, Max: far.Scale(-1)}
	for _, part := range path {
		if p := part.Pos; part.Type != vg.CloseComp {
			r.Min = vg.Point{X: min(r.Min.X, p.X), Y: min(r.Min.Y, p.Y)}
			r.Max = vg.Point{X: max(r.Max.X, p.X), Y: max(r.Max.Y, p.Y)}
		}
	}
	return r
}

// Scripts have this size, and stand at these heights, relative to the font's size.
const scriptSize, superscriptRise, subscriptRise = 0.72, 0.38, -0.16

// scripts are set as small ordinary characters, since the fonts' own do not match each other.
var scripts = []struct {
	from, to []rune
	rise     vg.Length
}{
	{[]rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏᵖᵀᐟ"), []rune("0123456789+−=()nikpT/"), superscriptRise},
	{[]rune("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ"), []rune("0123456789+−=()aehijklmnoprstx"), subscriptRise},
}

// glyphFor returns the character that is drawn for r, with its font and the height of its baseline.
func glyphFor(r rune, f font.Font) (rune, font.Font, vg.Length) {
	if !unicode.IsGraphic(r) {
		return ' ', f, 0
	}
	for _, s := range scripts {
		if i := slices.Index(s.from, r); i >= 0 {
			rise := s.rise * f.Size
			f.Size *= scriptSize
			return s.to[i], f, rise
		}
	}
	return r, f, 0
}

// plain sets text that has no markup.
func plain(s string, f font.Font) (b box) {
	own := lookUp(f)
	var open run // which the next character may join
	var text []rune
	var last vg.Path // the last letter, once it has a mark
	finish := func() {
		if open.text = string(text); open.text != "" {
			size := open.face.Font.Size
			letters := []run{{text: open.text, face: open.face}}
			b.put(box{open.face.Width(open.text), 0.72 * size, 0.2 * size, letters, nil}, open.at)
		}
		text = text[:0]
	}
	for _, r := range s {
		r, sized, rise := glyphFor(r, f)
		face, found := faceFor(r, font.Face{Font: sized, Face: own.Face})
		if found && unicode.Is(unicode.Mn, r) {
			if len(text) > 0 {
				letter := string(text[len(text)-1])
				finish()
				last = outline(open.face, vg.Point{X: b.width - open.face.Width(letter), Y: open.at.Y}, letter)
			}
			before := len(b.shapes)
			b.accent(r, last, f)
			last = append(last, b.shapes[before:]...)
			continue
		}
		if len(text) == 0 || face != open.face || rise != open.at.Y {
			finish()
			open = run{face: face, at: vg.Point{X: b.width, Y: rise}}
		}
		text = append(text, r)
	}
	finish()
	return b
}
