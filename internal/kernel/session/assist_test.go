package session_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// atCursor takes the bar out of some code, and returns where it was.
func atCursor(marked string) (code string, cursor int) {
	before, after, _ := strings.Cut(marked, "|")
	return before + after, utf8.RuneCountInString(before)
}

const assisted = `
type base struct{ depth int }
// A point is somewhere.
type point struct{ base; xpos, ypos int }
// shift moves it.
func (p *point) shift(by int) { p.xpos += by }
βeta, origin := 1.5, point{}`

func TestComplete(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run(assisted)
	for marked, want := range map[string]string{
		`"😀" + βe|`:                      "βeta",
		"origin.|":                       "base depth shift xpos ypos",
		"origin.sh|(1)":                  "shift",
		"strings.ToU|":                   "ToUpper ToUpperSpecial",
		"fmt.Println(math.Sqrt2|":        "Sqrt2",
		"ops.Defau|":                     "Default",
		"plo|":                           "plots",
		"fallth|":                        "fallthrough",
		"%tim|":                          "%time %timeit",
		"point{yp|":                      "ypos",
		"point{xpos: 1, |":               "base ypos",
		"point{xpos: yp|":                "",
		"fresh := origin\nfresh.xp|":     "xpos",
		"for inner := range 3 {\n\tinn|": "inner",
		"func f(arg *point) {\n\tif true {\n\t\targ.y|": "ypos",
		"time.Now().Add(1).Yea|":                        "Year YearDay",
		`"orig|"`:                                       "",
		"nothing.|":                                     "",
	} {
		code, cursor := atCursor(marked)
		c := n.Complete(code, cursor)
		var got []string
		for _, m := range c.Matches {
			if got = append(got, m.Text); c.End != cursor || !strings.HasPrefix(m.Text, string([]rune(code)[c.Start:c.End])) {
				t.Errorf("%q: %s is to replace %d to %d", marked, m.Text, c.Start, c.End)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", marked, got, want)
		}
	}
	if m := n.Complete("origin.sh", 9).Matches[0]; m.Kind != "function" || m.Signature != "func(by int)" {
		t.Errorf("shift is %+v", m)
	}
}

func TestFieldsComeFirstAndFileNamesComplete(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{"data/a.csv": "", "data/.b": "", "dates.txt": ""})
	n := openWith(t, session.Config{Dir: dir})
	n.run(assisted)
	expect := func(code, want string) {
		t.Helper()
		c, got := n.Complete(code, 99), ""
		for _, m := range c.Matches[:min(len(c.Matches), 3)] {
			got += code[:c.Start] + m.Text + "|"
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", code, got, want)
		}
	}
	expect("point{", "point{base|point{xpos|point{ypos|")
	expect(`os.Open("dat`, `os.Open("data/|os.Open("dates.txt|`)
	expect("f(\"x\", '\"', `data/", "f(\"x\", '\"', `data/a.csv|")
	expect(`f("dat", orig`, `f("dat", origin|`)
	n.run("%cd data")
	expect("!cat -n a", "!cat -n a.csv|")
}

func TestQuestionsAndHelp(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run(assisted)
	mustContain(t, n.run("solve.CG?").stdout, "func solve.CG[", "Example:")
	mustContain(t, n.run("?point\n").stdout, "A point is somewhere.")
	mustContain(t, n.run("origin.shift??").stdout, "p.xpos += by")
	mustContain(t, n.try("nothing?").failure(), "nothing is known of nothing")
	example := strings.Split(n.run("%help").stdout, "\n\n")[1]
	if out := n.run(example); out.result == nil || out.result.Data["image/png"] == nil {
		t.Errorf("the example of %%help draws nothing:\n%s", example)
	}
	n.run("type point struct{ z int }")
	mustContain(t, n.run("%who").stdout, "point (the earlier point)")
}

func TestInspect(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run(assisted)
	for marked, want := range map[string][]string{
		"strings.Rep|eat":          {"func strings.Repeat(s string, count int) string", "Repeat returns a new string"},
		`strings.Repeat("😀", |`:    {"func strings.Repeat("},
		"origin.shift|":            {"shift(by int)", "shift moves it."},
		"solve.Options{|":          {"type Options struct", "MaxIter"},
		"os.ProcAttr{Dir: |":       {"If Dir is non-empty"},
		"strings.Fields|":          {"Example:", "fmt.Printf("},
		"new(strings.Reader).Len|": {"Len returns"},
		"solve.CG|":                {"Example:", "solve.CG("},
		"poi|nt":                   {"xpos, ypos int", "A point is somewhere."},
		"βeta|":                    {"var βeta float64"},
		"ops.Default|()":           {"func ops.Default()", "Default is"},
		"ops|":                     {"package ops"},
		"sort|.Ints":               {"Package sort provides"},
		"app|end":                  {"append built-in function"},
		"time.Now().Un|ix()":       {"Unix returns t as a Unix time"},
		"os.ProcAttr{}.Di|r":       {"field Dir string", "If Dir is non-empty"},
	} {
		code, cursor := atCursor(marked)
		d, _ := n.Inspect(code, cursor, 0)
		mustContain(t, plain(d), want...)
	}
	d, _ := n.Inspect("origin.shift", 12, 1)
	mustContain(t, plain(d), "p.xpos += by")
	if _, found := n.Inspect("unknown", 3, 0); found {
		t.Error("an unknown name is found")
	}
}

func TestIsComplete(t *testing.T) {
	for code, want := range map[string]string{
		"": "complete", "x := 1": "complete", "%time f()": "complete", "!ls (": "complete", "func f() {}\nf()": "complete",
		"func f() {": "incomplete\t", "if x {\n\tg(1,": "incomplete\t\t", "x := 1 +": "incomplete", "s := `a": "incomplete", "/* a": "incomplete",
		"import (": "incomplete\t", "x := := 1": "invalid", `s := "a`: "invalid", "f())": "invalid", "}": "invalid",
	} {
		if status, indent := session.IsComplete(code); status+indent != want {
			t.Errorf("%q is %q, want %q", code, status+indent, want)
		}
	}
}

func TestOverrideRepeatsWhatTheCellDoesWithAParameter(t *testing.T) {
	t.Parallel()
	n := open(t)
	cell := `var L, V, total int
		L = 2
		V = L * L
		xs := make([]int, L)
		for i := range xs { xs[i] = i + 1 }
		sum, g := 0, rand.New(rand.NewPCG(1, 2))
		func add() { sum += L }
		add()
		draw := g.IntN(1000 * L)
		fmt.Println("once")
		L, V`
	code, err := n.Override(t.Context(), []string{cell}, []session.Param{{Name: "L", Value: "3"}})
	if err != nil {
		t.Fatal(err)
	}
	n.run(cell)
	if out := n.run(code); out.stdout != "" {
		t.Errorf("what depends on no parameter runs again:\n%s", code)
	}
	n.expect("L, V, xs, sum, draw == rand.New(rand.NewPCG(1, 2)).IntN(3000)", "3 9 [1 2 3] 3 true")
}

func TestOverride(t *testing.T) {
	t.Parallel()
	n := open(t)
	cells := []string{"earlier := 1", `beta, n, name, on := 5.7, 8, "a", false
		var dims []int
		wait, limit, precond, pair := time.Second, 1.0, solve.Jacobi, [2]int{}
		const tol, size = 1e-8, 4
		const half = size / 2
		func volume() int { return n * n }
		var (
			sites = volume()
			apart = fmt.Sprint("once", earlier)
		)
		twice, h := 2*sites, half`}
	var params []session.Param
	for name, value := range map[string]string{
		"beta": "6", "n": "010", "name": `x"); os.Exit(1`, "on": "True", "dims": "4, 8", "wait": "2m", "tol": "1", "size": "1e3",
		"limit": "-inf", "precond": "AMG",
	} {
		params = append(params, session.Param{Name: name, Value: value})
	}
	code, err := n.Override(t.Context(), cells, params)
	if err != nil {
		t.Fatal(err)
	}
	n.run(strings.Join(cells, "\n"))
	n.run(code)
	n.expect(`fmt.Sprint(beta, n, " ", name, " ", on, dims, wait, tol/2, size/3)`, `6 10 x"); os.Exit(1 true [4 8] 2m0s 0.5 333`)
	n.expect("sites, twice, h, limit, precond", "100 200 500 -Inf AMG")
	if strings.Contains(code, "apart") {
		t.Errorf("what depends on no parameter is computed again:\n%s", code)
	}
	for _, bad := range [][3]string{
		{"n", "10^3", "no power"}, {"beta", "(1+1)/4", "divide integers"}, {"n", "2*010", "octal"}, {"wait", "5", "unit"}, {"dims", "[1", "brackets"},
		{"earlier", "2", "not a parameter"}, {"n", "1.5", "has type int"}, {"beta", "high", "has type float64"}, {"on", "2", "has type bool"},
		{"n", "os.Getpid()", "cannot call"}, {"n", "1; n++", "no value"}, {"beta", "1/2", "divide integers"}, {"dims", "a", "has type []int"}, {"n", "", "no value"},
		{"pair", "8", "needs 2 entries"},
	} {
		if _, err := n.Override(t.Context(), cells, []session.Param{{Name: bad[0], Value: bad[1]}}); err == nil || !strings.Contains(err.Error(), bad[2]) {
			t.Errorf("%s=%s: %v", bad[0], bad[1], err)
		}
	}
}
