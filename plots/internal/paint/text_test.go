package paint

import (
	"image/color"
	"strings"
	"testing"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/property"
)

var sample = Style(10, color.Black, 0, 0)

func (b box) String() (text string) {
	for _, r := range b.runs {
		text += r.text
	}
	return text
}

func TestSymbolsHaveGlyphsOfTheirOwn(t *testing.T) {
	all := "∝∈Ωℏℝ⊗≪𝒪ℒ𝟙⟨⟩∇‖" + strings.Join(classes[:], "")
	for _, s := range symbols {
		all += s
	}
	for _, r := range all {
		drawn := plain(string(r), sample.Font).runs[0]
		if glyph, _ := drawn.face.Face.GlyphIndex(nil, r); glyph == 0 || drawn.text != string(r) {
			t.Errorf("%c is drawn as %s, glyph %d", r, drawn.text, glyph)
		}
	}
	for _, s := range scripts {
		if len(s.from) != len(s.to) {
			t.Errorf("%c does not match %c", s.from, s.to)
		}
	}
}

func TestAccentsStandOverTheirLetter(t *testing.T) {
	for _, s := range []string{"ψ̄", "A\u0304", "v⃗", `$\bar\psi$`, `$\hat{H}$`, `$\vec k$`} {
		b := setLine(s, sample.Font)
		mark, letter := bounds(b.shapes), bounds(outline(b.runs[0].face, b.runs[0].at, b.runs[0].text))
		if off := (mark.Min.X + mark.Max.X - letter.Min.X - letter.Max.X) / 2; !(off > -0.1 && off < 1) ||
			mark.Min.Y < letter.Max.Y || mark.Min.Y > letter.Max.Y+1.5 {
			t.Errorf("%s: the mark is at %v, and the letter at %v", s, mark, letter)
		}
	}
}

func TestOnlyFormulasAreMarkup(t *testing.T) {
	for typed, want := range map[string]string{
		`$\alpha \le -\mathcal{O}(h)$ in $\mathbb R$`: "α≤−𝒪(h) in ℝ",
		`5 $\mu$m, the $n$th, H$_2$O`:                 "5 μm, the nth, H2O",
		`$\sin\theta_\text{max out}$`:                 "sinθmax out",
		`\$x\$`:                                       "$x$",
		`from $5 to $10`:                              "",
		`$5-$10`:                                      "",
		`cost ($) and price ($)`:                      "",
		`US$/kg or US$/t`:                             "",
		`$HOME/$USER`:                                 "",
		`$\frac{1}$ $\unknown$ $x^$ ${x$ $x^2^3}$`:    "",
		"$" + strings.Repeat("{", 1e4) + "$":          "",
	} {
		if want == "" {
			want = typed
		}
		if got := setLine(typed, sample.Font).String(); got != want {
			t.Errorf("%.50s is set as %.50s", typed, got)
		}
	}
}

func TestScriptsAndFractionsStack(t *testing.T) {
	r := setLine(`$x_i^2$`, sample.Font).runs
	if x, two, i := r[0], r[1], r[2]; x.face.Font.Style != xfont.StyleItalic || two.face.Font.Style != xfont.StyleNormal ||
		two.at.Y < 3 || i.at.Y > -1 || two.at.X-i.at.X > 1 || two.face.Font.Size > 8 {
		t.Errorf("x is at %v, 2 at %v and i at %v", x.at, two.at, i.at)
	}
	b := setLine(`$\frac{1}{abc}$`, sample.Font)
	if bar := bounds(b.shapes); b.runs[0].at.Y < bar.Max.Y || b.runs[1].at.Y+5 > bar.Min.Y || b.runs[0].at.X < 4 {
		t.Errorf("1 is at %v, abc at %v and the bar at %v", b.runs[0].at, b.runs[1].at, bar)
	}
	if sample.Height(`$\frac{\frac{a}{b}}{\frac{c}{d}}$`) < sample.Height("a")+5 {
		t.Error("a tall formula gets no more room")
	}
}

func TestWrapKeepsFormulasWhole(t *testing.T) {
	if got := Wrap(sample, "the error $a + b + c$, at last\nend", 60); got != "the error\n$a + b + c$, at\nlast\nend" {
		t.Errorf("got %q", got)
	}
}

func TestAnyFormulaHasASize(t *testing.T) {
	token := rapid.OneOf(rapid.StringOfN(rapid.RuneFrom(nil, unicode.Mn, unicode.Sm), 1, 1, -1),
		rapid.SampledFrom(strings.Fields(`x { } {} ^ _ $ \ \frac \sqrt [ ] \left \right . ( \hat \, \! \text \mathbb`)))
	property.Check(t, func(t *rapid.T) {
		b := setLine("$"+strings.Join(rapid.SliceOf(token).Draw(t, "tokens"), " ")+"$", sample.Font)
		for _, part := range append(b.outline(), vg.PathComp{Pos: vg.Point{X: b.width, Y: b.ascent + b.descent}}) {
			if p := part.Pos; !(p.Dot(p) < 1e9) {
				t.Fatalf("a point is at %v", p)
			}
		}
	})
}
