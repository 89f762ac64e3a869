// Package paint turns a drawing into the bytes of a PNG, SVG or PDF file. It
// wraps gonum's canvases so that text and images look the same in all three.
package paint

import (
	"image/color"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Style returns the style of a figure's text. Its only markup is a formula
// between dollar signs. Unicode's superscripts and subscripts are set as such.
func Style(size vg.Length, c color.Color, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color:   c,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign:  x,
		YAlign:  y,
		Handler: typesetter{text.Plain{Fonts: font.DefaultCache}},
	}
}

// dollars matches an escaped dollar sign, or what may be a formula: it neither
// starts nor ends as the text between two prices or units does.
var dollars = regexp.MustCompile(`\\\$|\$(?:[^$\s\\)\]/,.;:]|\\.)(?:(?:[^$\\]|\\.)*(?:[^$\s\\(]|\\.))?\$`)

// A part of a line is a formula, which has been set, or else plain text.
type part struct {
	source  string
	formula *box
}

// parts splits a line at its formulas. One that cannot be set stays as it was typed.
func parts(line string, f font.Font) (all []part) {
	if !strings.Contains(line, "$") {
		return []part{{source: line}}
	}
	done := 0
	for _, at := range dollars.FindAllStringIndex(line, -1) {
		source := line[at[0]:at[1]]
		next, _ := utf8.DecodeRuneInString(line[at[1]:])
		goesOn := unicode.IsDigit(next) || isLatin(next) && len(source) > 3 // as $5-$10 and $HOME/$USER do
		if source == `\$` || goesOn && !strings.ContainsAny(source, `\^_`) {
			continue
		}
		if b, ok := formula(source[1:len(source)-1], f); ok {
			all, done = append(all, part{source: line[done:at[0]]}, part{source, &b}), at[1]
		}
	}
	return append(all, part{source: line[done:]})
}

func setLine(line string, f font.Font) (b box) {
	for _, p := range parts(line, f) {
		if p.formula != nil {
			b.add(*p.formula)
		} else {
			b.add(plain(strings.ReplaceAll(p.source, `\$`, "$"), f))
		}
	}
	return b
}

// overhang is how far a line reaches above and below one of ordinary text.
func (b box) overhang(size vg.Length) (above, below vg.Length) {
	return max(0, b.ascent-0.95*size), max(0, b.descent-0.32*size)
}

// typesetter is gonum's plain text handler with symbols and formulas.
type typesetter struct{ text.Plain }

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	b, e := setLine(line, f), t.Extents(f)
	above, below := b.overhang(f.Size)
	return b.width, e.Ascent + above, e.Descent + below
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
	// The last baseline is where gonum puts it, which its axes rely on.
	y := sty.Height(txt)*vg.Length(sty.YAlign) - t.Extents(sty.Font).Ascent + size
	for i := len(lines) - 1; i >= 0; i-- {
		b := setLine(lines[i], sty.Font)
		above, below := b.overhang(size)
		b.draw(c, vg.Point{X: vg.Length(sty.XAlign) * b.width, Y: y + below})
		y += below + 1.15*size + above
	}
}

// Centered draws text so that the middle of a line of digits is at the height of a point.
func Centered(c vg.Canvas, sty text.Style, at vg.Point, txt string) {
	sty.YAlign = text.YBottom
	lift := 0.44*sty.Font.Size + (sty.Height(txt)-sty.Height("0"))/2
	sin, cos := math.Sincos(sty.Rotation)
	sty.Handler.Draw(c, txt, sty, at.Sub(vg.Point{X: vg.Length(-sin), Y: vg.Length(cos)}.Scale(lift)))
}

// Bold draws text in bold, to the right of a point.
func Bold(c vg.Canvas, sty text.Style, at vg.Point, txt string) {
	sty.Font.Weight, sty.XAlign = xfont.WeightBold, text.XLeft
	sty.Handler.Draw(c, txt, sty, at)
}

// Wrap breaks the lines of a text that are wider than room, at spaces outside formulas.
func Wrap(sty text.Style, txt string, room vg.Length) string {
	if sty.Width(txt) <= room {
		return txt
	}
	var lines []string
	for line := range strings.SplitSeq(txt, "\n") {
		var width vg.Length
		for i, word := range words(line, sty.Font) {
			if width += sty.Width(" " + word); i > 0 && width <= room {
				lines[len(lines)-1] += " " + word
			} else {
				lines, width = append(lines, word), sty.Width(word)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func words(line string, f font.Font) []string {
	words := []string{""}
	for _, p := range parts(line, f) {
		more := []string{p.source}
		if p.formula == nil {
			more = strings.Split(p.source, " ")
		}
		words[len(words)-1] += more[0]
		words = append(words, more[1:]...)
	}
	return words
}
