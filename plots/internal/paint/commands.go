package paint

import (
	"slices"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/vg"
)

// command sets a command of TeX with its arguments.
func (p *parser) command(name string, m manner) atom {
	if s, ok := symbols[name]; ok {
		return character(s, m)
	}
	if width, ok := spaces[name]; ok {
		return atom{box{width: width * m.Size}, space}
	}
	if slices.Contains(functions, name) {
		return atom{plain(name, m.Font), function}
	}
	if mark, ok := accents[name]; ok {
		a := p.atom(m)
		if m.slanted {
			m.Style = xfont.StyleItalic
		}
		a.accent(mark, a.outline(), m.Font)
		return a
	}
	switch name {
	case "frac", "tfrac", "dfrac":
		return atom{fraction(p.atom(m.script()).box, p.atom(m.script()).box, m.Size), ordinary}
	case "sqrt":
		var index box
		if p.take("[") {
			index = p.list(m.script().script(), "]")
		}
		return atom{root(index, p.atom(m).box, m), ordinary}
	case "overline":
		a := p.atom(m)
		a.rule(0.08*m.Size, a.width+0.04*m.Size, a.ascent+0.12*m.Size, thickness*m.Size)
		return a
	case "left":
		return atom{p.delimited(m), closing}
	case "text", "textrm", "mbox":
		return atom{plain(p.words(), m.Font), ordinary}
	case "operatorname":
		return atom{plain(p.words(), m.Font), function}
	case "mathrm", "mathsf":
		m.slanted = false
	case "mathit":
		m.slanted = true
	case "mathbf":
		m.slanted, m.Weight = false, xfont.WeightBold
	case "boldsymbol", "bm":
		m.Weight = xfont.WeightBold
	case "mathcal", "mathscr":
		m.alphabet = alphabet('𝒜', "BℬEℰFℱHℋIℐLℒMℳRℛ")
	case "mathbb":
		m.alphabet = alphabet('𝔸', "CℂHℍNℕPℙQℚRℝZℤ1𝟙")
	case "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle": // a label has no room for larger signs
	default:
		p.fail()
	}
	return p.atom(m)
}

// words returns an argument in braces as it is written.
func (p *parser) words() string {
	if !p.take("{") || !slices.Contains(p.rest, '}') {
		p.fail()
		return ""
	}
	end := slices.Index(p.rest, '}')
	words := string(p.rest[:end])
	p.rest = p.rest[end+1:]
	return words
}

// delimited sets what follows \left, up to the sign after \right.
func (p *parser) delimited(m manner) (b box) {
	sign := func() box {
		if p.take(".") {
			return box{}
		}
		return p.atom(m).box
	}
	left, inner, right := sign(), p.list(m, `\right`), sign()
	if inner.ascent+inner.descent > 1.3*m.Size {
		left, right = left.stretched(-inner.descent, inner.ascent), right.stretched(-inner.descent, inner.ascent)
	}
	b.add(left)
	b.add(inner)
	b.add(right)
	return b
}

// thickness is that of a rule, relative to the font's size.
const thickness = 0.06

func fraction(upper, lower box, size vg.Length) (b box) {
	width, middle := max(upper.width, lower.width)+0.3*size, 0.3*size
	b.put(upper, vg.Point{X: (width - upper.width) / 2, Y: middle + 0.05*size + upper.descent})
	b.put(lower, vg.Point{X: (width - lower.width) / 2, Y: middle - 0.12*size - lower.ascent})
	b.rule(0.08*size, width-0.08*size, middle, thickness*size)
	b.width = width
	return b
}

func root(index, inner box, m manner) (b box) {
	top := inner.ascent + 0.14*m.Size
	sign := plain("√", m.Font).stretched(0.1*m.Size-inner.descent, top+thickness*m.Size/2)
	b.put(index, vg.Point{Y: 0.6 * top})
	start := max(0, index.width-0.3*m.Size)
	b.put(sign, vg.Point{X: start})
	start += bounds(sign.shapes).Max.X
	b.put(inner, vg.Point{X: start + 0.04*m.Size})
	b.width += 0.1 * m.Size
	b.rule(start, b.width, top, thickness*m.Size)
	return b
}

// alphabet maps capitals to one of Unicode's mathematical alphabets. Some of its
// letters are elsewhere: each follows its ordinary form in pairs.
func alphabet(a rune, pairs string) func(rune) rune {
	return func(r rune) rune {
		if i := slices.Index([]rune(pairs), r); i >= 0 && i%2 == 0 {
			return []rune(pairs)[i+1]
		}
		if 'A' <= r && r <= 'Z' {
			return a + r - 'A'
		}
		return r
	}
}

var classes = [...]string{
	opening:  "([{⟨⌊⌈",
	closing:  ")]}⟩⌋⌉",
	function: "∑∏∫∬∮",
	operator: "+−±∓×⋅·÷∗∘⊗⊕∪∩∧∨∖",
	relation: "=<>:≤≥≠≈∼≃≅≡∝≪≫≲≳∈∉⊂⊃⊆⊇→←↔⇒⇐⇔↦⊥∥∣",
	comma:    ",;",
}

var functions = strings.Fields(`sin cos tan cot sinh cosh tanh coth arcsin arccos arctan exp log ln lg
	min max sup inf lim det dim arg ker deg gcd Re Im tr Tr`)

var spaces = map[string]vg.Length{",": 0.17, ":": 0.22, ";": 0.27, " ": 0.28, "!": -0.17, "quad": 1, "qquad": 2}

var accents = map[string]rune{
	"hat": 0x302, "widehat": 0x302, "tilde": 0x303, "widetilde": 0x303, "bar": 0x304,
	"dot": 0x307, "ddot": 0x308, "check": 0x30c, "vec": 0x20d7,
}

// symbols are the commands that stand for one character.
var symbols = func() map[string]string {
	symbols := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(`
		alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
		lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ
		chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω
		pm ± mp ∓ times × cdot ⋅ div ÷ ast ∗ star ⋆ circ ∘ bullet • otimes ⊗ oplus ⊕ odot ⊙ cup ∪ cap ∩
		wedge ∧ vee ∨ setminus ∖ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ simeq ≃ cong ≅ equiv ≡
		propto ∝ ll ≪ gg ≫ lesssim ≲ gtrsim ≳ in ∈ notin ∉ subset ⊂ supset ⊃ subseteq ⊆ supseteq ⊇ perp ⊥
		parallel ∥ mid ∣ to → rightarrow → leftarrow ← leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐
		Leftrightarrow ⇔ mapsto ↦ uparrow ↑ downarrow ↓ sum ∑ prod ∏ int ∫ iint ∬ oint ∮ infty ∞ partial ∂
		nabla ∇ hbar ℏ ell ℓ aleph ℵ forall ∀ exists ∃ emptyset ∅ neg ¬ dagger † prime ′ degree ° angle ∠ top ⊤
		AA Å ldots … dots … cdots ⋯ langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ vert | lvert | rvert |
		Vert ‖ lVert ‖ rVert ‖ | ‖ { { } } % % $ $ & & # # _ _`), 2) {
		symbols[pair[0]] = pair[1]
	}
	return symbols
}()
