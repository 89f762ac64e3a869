package table_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops/stats"
	"github.com/gopherlab/gopherlab/ops/table"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fileOf(t *testing.T, contents string) string {
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func written(t *testing.T, tab *table.Table) string {
	path := fileOf(t, "")
	if err := tab.WriteCSV(path); err != nil {
		t.Fatal(err)
	}
	return string(must(os.ReadFile(path)))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name,x,y\nab,1.5,-2000\ncd,0.25,\nef,3,1234.5\n"
	german := "name;x;y\nab;1,5;-2.000\ncd;0,25;\nef;3;1.234,5\n"
	for name, contents := range map[string]string{
		"clean":          clean,
		"Windows":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"Mac":            strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":         "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(clean, ",", "\t"), ""), "\x00") + "\x00",
		"German":         german,
		"hint":           "sep=;\n" + german,
		"French":         "name;x;y\nab;1,5;−2\u202f000\ncd;0,25;#N/A\nef;3;1\u202f234,5",
		"quoted commas":  "name,x,y\nab,\"1,5\",-2000\ncd,\"0,25\",\nef,3,\"1234,5\"\n",
		"thousands":      "name,x,y\nab,1.5,\"-2,000\"\ncd,0.25,NA\nef,3,\"1,234.5\"\n",
		"title":          "Run 7, \"cold\" start\n\n" + german,
		"padded title":   "Results,,\nYear,2024,\n,,\n" + clean,
		"units":          strings.Replace(clean, "\n", "\n,m,[kg]\n", 1),
		"totals":         clean + "Total,4.75,-765.5\n",
		"full note":      "Day,3,May\n\n" + clean,
		"comments":       "# made by a, b, c\n" + clean + "# end\n",
		"empty rows":     "\n" + strings.ReplaceAll(clean, "\n", "\n,,\n \n"),
		"empty columns":  ",name,x,y,\n,ab,1.5,-2000,\n,cd,0.25,,\n,ef,3,1234.5,\n",
		"spaces":         strings.ReplaceAll(clean, ",", " , "),
		"aligned":        "name     x      y\n  ab   1.5  -2e3\n  cd  0.25   nan \n  ef     3  1234.5\n",
		"trailing comma": "name,x,y\nab,1.5,-2000,\ncd,0.25,,\nef,3,1234.5,\n",
	} {
		if tab, err := table.ReadCSV(fileOf(t, contents)); err != nil || written(t, tab) != clean {
			t.Errorf("%s: got\n%v\nand %v", name, tab, err)
		}
	}
}

func TestOtherLayouts(t *testing.T) {
	for contents, want := range map[string]string{
		"x\n1,5\n2,5\n":                 "x\n1.5\n2.5\n",
		"Title\nx\n1\n2,5\n":            "x\n1\n2.5\n",
		"1,2\n3,4\n":                    "A,B\n1,2\n3,4\n",
		"# t u\n1.0e+00 2\n3 4\n":       "t,u\n1,2\n3,4\n",
		"# t,u\n1,2\n3,4\n":             "t,u\n1,2\n3,4\n",
		",a\n0,5\n1,6\n":                "A,a\n0,5\n1,6\n",
		"a,,c\n1,2,3\n":                 "a,B,c\n1,2,3\n",
		"#,a\n1,5\n":                    "#,a\n1,5\n",
		"k,v\na,1\nb,2\ntotal,7\n":      "k,v\na,1\nb,2\ntotal,7\n",
		"1,,3\n4,5,6\n7,8,9\n":          "A,B,C\n1,,3\n4,5,6\n7,8,9\n",
		"a,b\n":                         "a,b\n",
		"city\nNew York\nSan Jose\n":    "city\nNew York\nSan Jose\n",
		"a;b\n1,234;5\n":                "a,b\n1.234,5\n",
		"a,b\n1.234,none\n":             "a,b\n1.234,none\n",
		"a,b\n1,none\n2,3\n":            "a,b\n1,\n2,3\n",
		"id,n\n007,9007199254740993\n":  "id,n\n007,9007199254740993\n",
		"dims,x\n\"4,8\",0.5\n":         "dims,x\n\"4,8\",0.5\n",
		"a,b\n\"two\nlines\",1_0\n":     "a,b\n\"two\nlines\",1_0\n",
		"land,2020,2021\nA,1,2\nB,3,4":  "land,2020,2021\nA,1,2\nB,3,4\n",
		"k,v\nx,a;b\ny,c;d\nz,e;f\n":    "k,v\nx,a;b\ny,c;d\nz,e;f\n",
		"a,b,note\n1,2,\n3,4,\n5,6,x\n": "a,b,note\n1,2,\n3,4,\n5,6,x\n",
	} {
		if tab, err := table.ReadCSV(fileOf(t, contents)); err != nil || written(t, tab) != want {
			t.Errorf("%q: got\n%v\nand %v", contents, tab, err)
		}
	}
}

func TestUnclearFilesAreErrors(t *testing.T) {
	for contents, want := range map[string]string{
		"\n \n":                            "no rows",
		"a;b\n1.234;5\n":                   `"1.234", whose mark may be decimal or for thousands`,
		"a,b\n\"1,234\",5\n":               "Format{Decimal",
		"a;b\n1,5;1\n2.5;2\n":              `decimal point in "2.5" and a decimal comma in "1,5"`,
		"a,b\n1,2\n3,4\n5\n":               "line 4 has 1 cells",
		"a,b\n1,5,2,5\n3,5,4,5\n":          "line 2 has 4 cells",
		"a,b,c\n1,2\n3,4\n":                "line 2 has 2 cells",
		"a,b\n1,2\n\"3,4\n5,6\n7,8":        "line 3",
		"sep=\"\na;b\n":                    "cannot stand between cells",
		"a\n" + strings.Repeat(",", 1<<20): "line 2 has over a million cells",
		"a,a\n1,2\n":                       `two columns are named "a"`,
		"a,b\n1,\xb5m\n":                   "line 2 is not text in UTF-8",
	} {
		if tab, err := table.ReadCSV(fileOf(t, contents)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got\n%v\nand %v, want %q", contents, tab, err, want)
		}
	}
	for decimal, want := range map[rune]float64{'.': 1.234, ',': 1234} {
		if got := must(table.Format{Decimal: decimal}.ReadCSV(fileOf(t, "a;b\n1.234;5\n"))).Floats("a"); got[0] != want {
			t.Errorf("with the mark %q got %v", decimal, got)
		}
	}
	typo := must(table.ReadCSV(fileOf(t, "a,b\n1,2\n3,4o\n")))
	devtest.Panics(t, func() { typo.Floats("b") }, `"4o"`, "row 1")
	devtest.Panics(t, func() { typo.Floats("c") }, `"c"`, `["a" "b"]`)
	typo = must(table.ReadCSV(fileOf(t, "M.VALUE,M.ERR\n1,2\n3,#DIV/0!\n5,6\n")))
	devtest.Panics(t, func() { typo.Errors("m") }, `"#DIV/0!"`, "row 1")
	names, shown := typo.Names(), typo.String()
	if !slices.Equal(names, []string{"M"}) || !strings.Contains(shown, "#DIV/0!") {
		t.Errorf("the columns are %q in\n%s", names, shown)
	}
}

func TestTableOfASweep(t *testing.T) {
	tab := must(table.ReadCSV(fileOf(t, `beta,dims,E.Err,E.Short,E.Tau,E.TauErr,E.Value,corr,status,error,notebook
5.5,"100,200",0.002,false,1.5,0.25,-0.496,"[1,0.5,""NaN""]",ok,,a.ipynb
5.6,"100,200",,,,,,,failed,'-1 is out of range,b.ipynb
5.7,"100,200",0.03,true,40,9,-0.55,[],ok,,c.ipynb
`)))
	want := []stats.Estimate{{Value: -0.496, Err: 0.002, Tau: 1.5, TauErr: 0.25},
		{Value: -0.55, Err: 0.03, Tau: 40, TauErr: 9, Short: true}}
	if got := tab.Where("status", "ok").Estimates("E"); !slices.Equal(got, want) {
		t.Errorf("the estimates are %#v", got)
	}
	got := fmt.Sprintf("%v %v %v %v %v %s %s", tab.Names(), tab.Floats("E"), tab.Errors("E"), tab.Floats("E.Tau"),
		tab.Row(0).List("corr"), tab.Row(1).Text("error"), tab.Row(0).Text("dims"))
	if got != "[beta dims E corr status error notebook] [-0.496 NaN -0.55] [0.002 NaN 0.03] [1.5 NaN 40] [1 0.5 NaN] "+
		"-1 is out of range 100,200" {
		t.Error("got", got)
	}
}

// Cores take a long file in blocks, which must agree on what each column is.
func TestLongFile(t *testing.T) {
	const n = 30_000
	var file strings.Builder
	file.WriteString("i;late;half;note\n")
	for i := range n {
		fmt.Fprintf(&file, "%d;1.50;%d;\"line\n%[1]d\"\n", i, i)
	}
	file.WriteString("30000;text;0,5;end\n")
	tab := must(table.ReadCSV(fileOf(t, file.String())))
	late, half, notes := tab.Strings("late"), tab.Floats("half"), tab.Strings("note")
	for i := range n {
		if late[i] != "1.50" || half[i] != float64(i) || notes[i] != fmt.Sprint("line\n", i) {
			t.Fatalf("row %d is\n%v", i, tab.Row(i))
		}
	}
	if _, err := table.ReadCSV(fileOf(t, file.String()+"1;2\n")); err == nil ||
		!strings.Contains(err.Error(), "line 60003 ") || half[n] != 0.5 {
		t.Errorf("the last row has %v, and a short one gives %v", half[n], err)
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	path := fileOf(t, "")
	property.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Just(math.NaN()), rapid.Just(1.234)), 0, 8).Draw(t, "x")
		texts := rapid.SliceOfN(rapid.StringMatching(`[-=+@'"#a;,|]{0,3}( \n\t)?[é<1]z`), len(x), len(x)).Draw(t, "texts")
		tab := table.New().With("x", x).With("text", texts)
		if rapid.Bool().Draw(t, "text first") {
			tab = tab.Select("text", "x")
		}
		if err := tab.WriteCSV(path); err != nil {
			t.Fatal(err)
		}
		back, err := table.ReadCSV(path)
		if err != nil || fmt.Sprint(back.Floats("x")) != fmt.Sprint(x) || !slices.Equal(back.Strings("text"), texts) {
			t.Fatalf("got\n%v\nand %v from\n%s", back, err, must(os.ReadFile(path)))
		}
	})
}
