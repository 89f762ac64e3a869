package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest/long"
)

// A variation is a lesson with other parameters, and something that it must print.
type variation struct{ lesson, parameters, prints string }

// exercises are what the lessons ask their readers to try, at small sizes.
var exercises = []variation{
	{"quickstart", "finest=13", ""},
	{"cavity", "n=32", ""},
	{"kernels", "n=32 L=32 sweeps=2000 seed=0", ""},
	{"roofline", "n=65536", ""},
	{"preconditioners", "n=64 contrast=1", "AMG"},
	{"darcy", "n=8 degree=0", "with it, in"},
	{"drum", "order=2 refinements=0", "times the lowest"},
	{"monte-carlo", "samples=1000 seed=3", "independent samples"},
	{"foam-residual", "n=16 norm=Cufflink", "Cufflink"},
	{"confinement", "L=4 sweeps=50 smearing=4", "βc ≈ 5."},
	{"pion", "fields=40", "κc = 0.18"},
}

// ranges reach the low end of each parameter, and as high as a CPU allows.
var ranges = map[string][]string{
	"quickstart":      {"finest=8", "finest=13", "finest=100"},
	"preconditioners": {"n=8", "n=9 contrast=1e-4", "n=64", "n=100 contrast=1e6", "contrast=1e-4", "n=400"},
	"cavity":          {"n=32", "n=50", "n=128"},
	"darcy":           {"n=4 degree=0", "n=5 degree=3", "n=12", "n=7 degree=2", "n=35 degree=0", "n=64 degree=3"},
	"drum":            {"order=2 refinements=0", "order=4 refinements=0", "order=2 refinements=3"},
	"monte-carlo":     {"samples=256", "samples=257 seed=0", "samples=5000 seed=1", "samples=100000 seed=2", "seed=10"},
	"kernels":         {"n=32 L=32 sweeps=2000 seed=0", "n=33 L=34 seed=2", "L=96 seed=3", "n=512 sweeps=10000 seed=4"},
	"roofline":        {"n=65536", "n=1000003"},
	"foam-residual":   {"n=4", "n=5 norm=Cufflink", "norm=Cufflink", "n=300"},
	"pion":            {"fields=40 seed=0", "seed=2", "L=6 fields=40 seed=3"},
	"confinement":     {"L=4", "L=4 sweeps=50 smearing=20 seed=0", "L=6 sweeps=50 seed=2", "sweeps=50 smearing=4 seed=3"},
}

func (v variation) run(f folder, status int) { v.runIn(f, "../../notebooks", status) }

func (v variation) runIn(f folder, dir string, status int) {
	path, err := filepath.Abs(filepath.Join(dir, v.lesson+".ipynb"))
	f.must(err)
	args := []string{"run", path, "-o", "out.ipynb", "--figures", "figures"}
	for p := range strings.FieldsSeq(v.parameters) {
		args = append(args, "-p", p)
	}
	f.contains(f.gopherlab(status, args...), v.prints)
}

// TestLessons runs each lesson once, with its exercise if it has one. The lessons check their own answers.
func TestLessons(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("../../notebooks/*.ipynb")
	if len(paths) == 0 {
		t.Fatal("there are no notebooks")
	}
	for _, path := range paths {
		lesson := strings.TrimSuffix(filepath.Base(path), ".ipynb")
		if filepath.Ext(lesson) != "" { // the output of a run
			continue
		}
		t.Run(lesson, func(t *testing.T) {
			if testing.Short() && lesson != "quickstart" {
				t.Skip("takes some seconds")
			}
			f, shipped := sideBySide(t), variation{lesson: lesson}
			i := slices.IndexFunc(exercises, func(v variation) bool { return v.lesson == lesson })
			if i >= 0 {
				exercises[i].run(f, 0)
			}
			if i < 0 || long.Wanted() {
				shipped.run(f, 0)
			}
			if !f.exists("figures/cell-*") {
				t.Error("the notebook shows no figure")
			}
		})
	}
}

// edits are the exercises that change a lesson's code: what is replaced, by what, and the exit status.
var edits = []struct {
	variation
	old, new string
	status   int
}{
	{variation{"cavity", "n=32", "from the table"}, "end = 100, 20", "end = 400, 40", 0},
	{variation{"drum", "order=2 refinements=0", "tabla 2.0"}, `plots.Panels(2, plots.Field(ovals[1]), plots.Field(ovals[2]))`,
		`density = func(r float64) float64 { return 1 + 8*math.Exp(-12*r*r) }; tones, _ := modes(mesh, order, 6); ` +
			"fmt.Println(`tabla`, math.Sqrt(tones[1]/tones[0]))", 0},
	{variation{"kernels", "n=32 L=32 sweeps=2000", "removed"}, "kill := 0.037, 0.06", "kill := 0.03, 0.062", 0},
	{variation{"kernels", "n=32 L=32 sweeps=2000", "index out of range [-1]"}, "u.Wrap(i-1, j)", "u.At(i-1, j)", 1},
}

func TestLessonsWithTheirCodeChanged(t *testing.T) {
	long.Only(t, "runs lessons again")
	for _, e := range edits {
		t.Run(e.lesson, func(t *testing.T) {
			f := sideBySide(t)
			f.must(os.CopyFS(f.dir, os.DirFS("../../notebooks")))
			name := e.lesson + ".ipynb"
			f.contains(f.read(name), e.old)
			f.write(name, strings.Replace(f.read(name), e.old, e.new, 1))
			e.runIn(f, f.dir, e.status)
		})
	}
}

func TestALessonAsAProgram(t *testing.T) {
	long.Only(t, "builds the library again")
	f := sideBySide(t)
	f.must(os.CopyFS(f.dir, os.DirFS("../../notebooks")))
	f.gopherlab(0, "export", "roofline.ipynb")
	f.contains(f.expect(0, f.command("go", "run", "-C", "roofline", ".", "-n=1<<16")), "float32: peak")
	if !f.exists("roofline/figures/figure-2.png") {
		t.Error("the program saves no figures")
	}
}

func TestADayOfWork(t *testing.T) {
	long.Only(t, "runs a sweep")
	t.Setenv("PATH", filepath.Dir(program)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	f := newFolder(t)
	f.must(os.CopyFS(f.dir, os.DirFS("../../examples/day")))
	variation{"kdv", "", "mean square 0.500000"}.runIn(f, f.dir, 0)
	variation{"elasticity", "", "sag 0.3019"}.runIn(f, f.dir, 0)
	variation{"sweep", "", "p[0] = 0.79"}.runIn(f, f.dir, 0)
	f.must(os.RemoveAll(f.path("scan.points")))
	f.must(os.Remove(f.path("walk.ipynb")))
	f.gopherlab(0, "verify", "colleague/scan.csv")
}

func TestALessonRefusesWhatIsOutOfRange(t *testing.T) {
	variation{"monte-carlo", "samples=10", "samples must be from 256"}.run(sideBySide(t), 1)
}

func TestLessonsOverTheirRanges(t *testing.T) {
	if os.Getenv("GOPHERLAB_LESSONS") == "" {
		t.Skip("takes minutes; set GOPHERLAB_LESSONS=1")
	}
	for lesson, all := range ranges {
		for _, parameters := range all {
			t.Run(lesson+" "+parameters, func(t *testing.T) { variation{lesson, parameters, ""}.run(newFolder(t), 0) })
		}
	}
}
