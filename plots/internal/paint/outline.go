package paint

import (
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outline returns the shapes of the glyphs of s, with the baseline starting at
// origin. Gonum's own text is resampled in a PNG and only Latin in a PDF.
func outline(face font.Face, origin vg.Point, s string) vg.Path {
	var (
		buf   sfnt.Buffer
		path  vg.Path
		prev  sfnt.GlyphIndex
		f     = face.Face
		em    = fixed.I(int(f.UnitsPerEm()))
		scale = face.Font.Size / vg.Length(em)
	)
	point := func(p fixed.Point26_6) vg.Point {
		return origin.Add(vg.Point{X: vg.Length(p.X) * scale, Y: -vg.Length(p.Y) * scale})
	}
	for _, r := range s {
		// Every error here leaves a zero value, which is the glyph for a
		// missing character, no kerning, no shape or no advance.
		glyph, _ := f.GlyphIndex(&buf, r)
		kern, _ := f.Kern(&buf, prev, glyph, em, xfont.HintingNone)
		origin.X += vg.Length(kern) * scale
		segments, _ := f.LoadGlyph(&buf, glyph, em, nil)
		for _, seg := range segments {
			a, b := point(seg.Args[0]), point(seg.Args[1])
			switch seg.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(a)
			case sfnt.SegmentOpLineTo:
				path.Line(a)
			case sfnt.SegmentOpQuadTo: // as a cubic, since PDF has no quadratics
				from := path[len(path)-1].Pos
				path.CubeTo(from.Add(a.Scale(2)).Scale(1.0/3), b.Add(a.Scale(2)).Scale(1.0/3), b)
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(a, b, point(seg.Args[2]))
			}
		}
		advance, _ := f.GlyphAdvance(&buf, glyph, em, xfont.HintingNone)
		origin.X += vg.Length(advance) * scale
		prev = glyph
	}
	return path
}
