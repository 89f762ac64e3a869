package session_test

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func goCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"run", "-trimpath", "-buildvcs=false", "."}, args...)...)
	cmd.Dir = dir
	return cmd
}

// goRun returns what the program in a folder prints.
func goRun(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := goCommand(t, dir, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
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

func TestExportTakesFlagsAndSavesFigures(t *testing.T) {
	t.Parallel()
	n, dir := open(t), t.TempDir()
	err := n.Export(t.Context(), []string{
		"const L = 8\nn, day, loud := 4, time.Monday, false\nhalf := n / 2\nbetas := []float64{1}",
		"n = 6\nhalf := n / 2",
		"fmt.Println(L, n, half, day, loud, betas, rand.IntN(1))\nimage.NewGray(image.Rect(0, 0, n, 1))",
	}, dir, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	mustContain(t, goRun(t, dir), "8 6 3 Monday false [1] 0\n")
	mustContain(t, goRun(t, dir, "-n=1e2", "-day", "Friday", "-loud", "-betas=5.5,6", "-figures=out"),
		"8 100 50 Friday true [5.5 6] 0\n")
	file, err := os.Open(filepath.Join(dir, "out", "figure-1.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if picture, err := png.DecodeConfig(file); err != nil || picture.Width != 100 {
		t.Errorf("the figure is %v: %v", picture, err)
	}
	for arg, want := range map[string]string{"-L=4": "-p L=", "-n=2.5": "is no int", "n=2": "is no flag", "-h": "(default 6)"} {
		out, _ := goCommand(t, dir, arg).CombinedOutput()
		if mustContain(t, string(out), want); strings.Contains(string(out), "Monday false") {
			t.Errorf("with %s the program runs", arg)
		}
	}
}

func TestExportKeepsAnImportThatOnlyRegistersSomething(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := open(t).Export(t.Context(), []string{`import "crypto/md5"`, "fmt.Print(crypto.MD5.Available())"}, dir); err != nil {
		t.Fatal(err)
	}
	if got := goRun(t, dir); got != "true" {
		t.Errorf("the program prints %s", got)
	}
}

func TestAnExportHasItsKernelsTranslated(t *testing.T) {
	cells := []string{
		"func f(x float64) float64 { return x * by }\nby, x := 2.0, ops.Linspace(0, 3, 4)\ng := func(i int) float64 { return f(x.At(i)) }",
		"func f(x float64) float64 { return x + by }",
		`fmt.Println(ops.SumOver(4, g), ops.Map(nil, x, f).At(3), ops.IsKernel(g) == nil)`,
	}
	dir := t.TempDir()
	if err := open(t).Export(t.Context(), cells, dir); err != nil {
		t.Fatal(err)
	}
	if got := goRun(t, dir); got != "14 5 true\n" {
		t.Errorf("it prints %q", got)
	}
	// An edit must not run the translation of what was there before.
	path := filepath.Join(dir, "main.go")
	source, _ := os.ReadFile(path)
	if err := os.WriteFile(path, []byte(strings.Replace(string(source), "x + by", "x - by", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOPHERLAB_DEVICE", "cpu")
	if got := goRun(t, dir); got != "-2 1 false\n" {
		t.Errorf("after an edit it prints %q", got)
	}
}
