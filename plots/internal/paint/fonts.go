package paint

import (
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavumathtexgyre"
	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/sfnt"
	_ "gonum.org/v1/plot" // loads Liberation
	"gonum.org/v1/plot/font"
)

// symbolFonts have the mathematical characters that Liberation Sans lacks.
var symbolFonts = sync.OnceValue(func() (fonts []*sfnt.Font) {
	for _, file := range [][]byte{dejavusans.TTF, dejavumathtexgyre.TTF} {
		f, err := sfnt.Parse(file)
		if err != nil {
			panic(err) // the file is part of the program
		}
		fonts = append(fonts, f)
	}
	return fonts
})

// faceFor returns the first face that has a character. If none has, it is the
// text's own, and a viewer of SVG looks for another.
func faceFor(r rune, own font.Face) (face font.Face, found bool) {
	has := func(f *sfnt.Font) bool {
		glyph, _ := f.GlyphIndex(nil, r) // 0 after an error
		return glyph != 0
	}
	if r <= unicode.MaxASCII || r != '‖' && has(own.Face) { // Liberation's ‖ is like ll
		return own, true
	}
	for _, f := range symbolFonts() {
		if has(f) {
			return font.Face{Font: font.Font{Variant: "Sans", Size: own.Font.Size}, Face: f}, true
		}
	}
	return own, false
}

func lookUp(f font.Font) font.Face { return font.DefaultCache.Lookup(f, f.Size) }
