package paint

import (
	"slices"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// formula sets mathematics that is written in TeX, or reports that it cannot.
// Gonum's handler for TeX has no superscripts or subscripts.
func formula(source string, f font.Font) (b box, ok bool) {
	p := parser{rest: []rune(source)}
	b = p.list(manner{Font: f, slanted: true}, "")
	return b, !p.failed
}

// A manner is how a part of a formula is set.
type manner struct {
	font.Font
	slanted  bool            // letters are italic
	tight    bool            // signs have no space around them, as in a script
	alphabet func(rune) rune // nil for the ordinary one
}

func (m manner) script() manner {
	m.Size, m.tight = max(m.Size*scriptSize, min(m.Size, 4.5)), true
	return m
}

// A class decides the space around an atom.
type class int

const (
	opening class = iota // also the start of a list
	ordinary
	closing
	function
	operator
	relation
	comma
	space
)

type atom struct {
	box
	class
}

type parser struct {
	rest   []rune
	depth  int
	failed bool
}

// fail ends all parsing.
func (p *parser) fail() { p.rest, p.failed = nil, true }

// token returns the next character or command, or "" at the end.
func (p *parser) token() string {
	for len(p.rest) > 0 && unicode.IsSpace(p.rest[0]) {
		p.rest = p.rest[1:]
	}
	n := min(1, len(p.rest))
	if len(p.rest) > 1 && p.rest[0] == '\\' {
		n = 2
		for n < len(p.rest) && isLatin(p.rest[1]) && isLatin(p.rest[n]) {
			n++
		}
	}
	for n < len(p.rest) && unicode.Is(unicode.Mn, p.rest[n]) {
		n++
	}
	token := string(p.rest[:n])
	p.rest = p.rest[n:]
	return token
}

// take consumes the next token if it is the wanted one.
func (p *parser) take(wanted string) bool {
	before := p.rest
	if p.token() == wanted {
		return true
	}
	p.rest = before
	return false
}

func isLatin(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }

// list sets the atoms up to a token.
func (p *parser) list(m manner, end string) (b box) {
	for before := opening; !p.failed && !p.take(end); {
		a := p.scripted(m)
		if a.class == space {
			b.width += a.width
			continue
		}
		if a.class == operator && before != ordinary && before != closing { // the sign of a number
			a.class = ordinary
		}
		if !m.tight {
			b.width += m.Size * gap(before, a.class)
		}
		b.add(a.box)
		before = a.class
	}
	return b
}

// gap is the space between two atoms, relative to the font's size.
func gap(left, right class) vg.Length {
	switch {
	case (left == relation) != (right == relation) && left != opening:
		return 0.27
	case left == operator || right == operator:
		return 0.2
	case left == comma, left == function && right == ordinary, right == function && left != opening:
		return 0.17
	}
	return 0
}

// scripted sets an atom with its superscript and subscript.
func (p *parser) scripted(m manner) atom {
	a := atom{class: ordinary}
	if before := p.rest; p.take("^") || p.take("_") { // as in m$^2$
		p.rest = before
	} else {
		a = p.atom(m)
	}
	var upper, lower *box
	for {
		if upper == nil && p.take("^") {
			upper = new(p.atom(m.script()).box)
		} else if lower == nil && p.take("_") {
			lower = new(p.atom(m.script()).box)
		} else {
			break
		}
	}
	base, drop := a.box, subscriptRise*m.Size
	if upper != nil {
		a.put(*upper, vg.Point{X: base.width + 0.06*m.Size, Y: max(superscriptRise*m.Size, base.ascent-0.55*m.Size)})
		drop = -0.26 * m.Size
	}
	if lower != nil {
		a.put(*lower, vg.Point{X: base.width, Y: min(drop, 0.2*m.Size-base.descent)})
	}
	return a
}

func (p *parser) atom(m manner) atom {
	const deepest = 40
	p.depth++
	defer func() { p.depth-- }()
	token := p.token()
	switch {
	case p.depth > deepest, slices.Contains([]string{"", "}", "^", "_"}, token):
		p.fail()
		return atom{}
	case token == "{":
		return atom{p.list(m, "}"), ordinary}
	case token[0] == '\\':
		return p.command(token[1:], m)
	}
	return character(typed.Replace(token), m)
}

// typed gives the signs that keys stand for.
var typed = strings.NewReplacer("-", "−", "'", "′", "*", "∗", "~", " ")

// character sets one character with its combining marks.
func character(s string, m manner) atom {
	r := []rune(s)[0]
	if m.alphabet != nil {
		s = strings.Map(m.alphabet, s)
	} else if m.slanted && (isLatin(r) || unicode.IsLower(r)) {
		m.Style = xfont.StyleItalic
	}
	a := atom{plain(s, m.Font), ordinary}
	for c, members := range classes {
		if strings.ContainsRune(members, r) {
			a.class = class(c)
		}
	}
	return a
}
