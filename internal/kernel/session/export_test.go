package session_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// goRun returns what the program in a folder prints.
func goRun(t *testing.T, dir string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "run", "-trimpath", "-buildvcs=false", ".")
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		source, _ := os.ReadFile(filepath.Join(dir, "main.go"))
		t.Fatalf("%v\n%s\n%s", err, &stderr, source)
	}
	return string(out)
}

// printed returns all that some cells print and show.
func (n *notebook) printed(cells []string) string {
	var all string
	for _, cell := range cells {
		out := n.run(cell)
		if all += out.stdout; out.result != nil {
			all += plain(*out.result) + "\n"
		}
	}
	return all
}

func TestExportPrintsTheSame(t *testing.T) {
	t.Parallel()
	cells := strings.Split(`%env WHO=world
!echo hello $WHO
const tol = 1e-8
const ( a = iota; b )
// A point is somewhere.
type point struct{ x, y int }
func scale() int { return 2 }
func (p point) norm() int { return scale() * (p.x + p.y) }
----
p := point{1, 2} // the first
first := &p

var s interface{ norm() int } = p
f := func() int { return scale() + p.x }
unused, max := 1, 2
for i, v := range []int{b} {
	// in a loop
	fmt.Println(v, tol, s.norm(), f(), max)
}
----
func scale() int { return 10 }
func (p *point) grow() { p.x++ }
p := point{5, 5}
p.grow()
fmt.Printf("%T %v %v %d %d\n", p, p, *first, s.norm(), f())
----
p := "now a string"
order := binary.BigEndian
n, err := strconv.Atoi("4")
x := ops.Zeros[float64](n)
defer fmt.Println(p, order, err)
----
func init() { fmt.Println("init") }
sort := x.Len()
----
math.Modf(float64(sort) / 8)
----
sort`, "\n----\n")
	n, dir := open(t), filepath.Join(t.TempDir(), "out")
	for range 2 {
		if err := n.Export(t.Context(), cells, dir); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := goRun(t, dir), n.printed(cells); got != want {
		t.Errorf("the program prints\n%s\nand the notebook\n%s", got, want)
	}
	source, _ := os.ReadFile(filepath.Join(dir, "main.go"))
	mustContain(t, string(source), "const tol = 1e-8", "// A point is somewhere.\ntype point struct", "// in a loop", "\t\"fmt\"\n")
}

func TestExportRefusesWhatItCannotKeep(t *testing.T) {
	t.Parallel()
	n, dir := open(t), t.TempDir()
	for want, cells := range map[string][]string{
		"cell 2, line 1: undefined: y": {"x := 1", "y"},
		"define T.String once":         {"type T int\nfmt.Println(T(1))", `func (T) String() string { return "" }`},
		"define Q.n once":              {"type P int\nfunc (P) n() int { return 1 }\ntype Q struct{ P }\nQ{}.n()", "func (Q) n() int { return 2 }"},
		"define T.n once":              {"type T int\nfunc has() bool { _, ok := any(T(1)).(interface{ n() }); return ok }\nhas()", "func (T) n() {}"},
		"cannot do %reset":             {"%reset"},
	} {
		if err := n.Export(t.Context(), cells, dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", cells, err)
		}
	}
	write(t, dir, map[string]string{"main.go": "package mine"})
	if err := n.Export(t.Context(), []string{"1"}, dir); err == nil {
		t.Error("a file of the user's has been replaced")
	}
}
