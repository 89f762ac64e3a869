package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func isOK(name string) bool { return name == "ok" }

// sketch returns the parts of a cell in short.
func sketch(c *Cell) string {
	var parts []string
	for _, command := range slices.Concat(c.Leading, c.Inline, c.Trailing) {
		parts = append(parts, fmt.Sprintf("%s(%s)%s", command.Name, command.Args, command.Body))
	}
	for _, chunk := range append(c.Imports, c.Decls...) {
		parts = append(parts, "<"+chunk.Doc+chunk.Text+">")
	}
	return strings.Join(append(parts, strings.Fields(c.Body)...), " ")
}

var sketches = map[string]string{
	"package main\nimport \"a\"; x := 1":         `<import "a"> x := 1`,
	"// doc\nfunc f() {}\nf()":                   "<// doc\nfunc f() {}> // doc f()",
	"func (t T) m() {}\nfunc(t T) (n N) {}(t)":   "<func (t T) m() {}> func(t T) (n N) {}(t)",
	"func (t T) m[E any]() {}\nfunc() N[E] {}()": "<func (t T) m[E any]() {}> func() N[E] {}()",
	"func() int { const c = 1 }()":               "func() int { const c = 1 }()",
	"for i := 0; i < 1; i++ {}; type T int":      "<type T int> for i := 0; i < 1; i++ {};",
	"  $ls -l\r\n%cd a b\r\nx":                   "!(ls -l) %cd(a b) x",
	"\ufeff!echo 'it \\\nis`\nx":                 "!(echo 'it \\\nis`) x",
	"s := `\n%a\n!b\n`\n/*\n$c\n*/":              "s := ` %a !b ` /* $c */",
	"a &&\n!b\nf(\n!c)":                          "a && !b f( !c)",
	"!echo a \\\r\nb\r\n":                        "!(echo a \\\nb)",
	"!ok":                                        "!ok",
	"!ls":                                        "!(ls)",
	"ls := true\n!ls":                            "ls := true !ls",
	"%time x := 1":                               "%time() x := 1",
	"%%cuda\nint x; // `":                        "%%cuda()int x; // `",
}

func TestSplit(t *testing.T) {
	for text, want := range sketches {
		if got := sketch(Split(text, isOK)); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for text := range sketches {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := Split(text, isOK)
		c.Status()
		for i := range len(text) {
			if c.Body[i] != text[i] && (c.Body[i] != ' ' || text[i] == '\n') {
				t.Fatalf("the body %q has moved at %d", c.Body, i)
			}
		}
		for _, chunk := range append(c.Imports, c.Decls...) {
			if !strings.HasPrefix(text[chunk.Offset:], chunk.Text) {
				t.Fatalf("%q is not at %d", chunk.Text, chunk.Offset)
			}
		}
	})
}
