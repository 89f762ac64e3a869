package corpus_test

import (
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// A library is a package that a cell can import.
type library struct {
	path, dir string
	tests     []string // the files of its external tests
}

func libraries(t *testing.T, patterns ...string) (all []library) {
	const format = `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}	{{.Dir}}	` +
		`{{join .XTestGoFiles " "}}.{{end}}`
	for line := range strings.Lines(goSays(t, append([]string{"list", "-e", "-find", "-f", format}, patterns...)...)) {
		fields := strings.Split(strings.TrimSuffix(strings.TrimSpace(line), "."), "\t")
		parts := strings.Split(fields[0], "/")
		if len(fields) == 3 && !slices.Contains(parts, "internal") && parts[0] != "vendor" {
			all = append(all, library{fields[0], fields[1], strings.Fields(fields[2])})
		}
	}
	return all
}

// An example is a whole program.
type example struct {
	*doc.Example
	source string
}

// examples returns those that go test checks and that stand on their own.
func (l library) examples(t *testing.T) (all []example) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range l.tests {
		file, err := parser.ParseFile(fset, filepath.Join(l.dir, name), nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	for _, e := range doc.Examples(files...) {
		var source strings.Builder
		if e.Play != nil && (e.Output != "" || e.EmptyOutput) && format.Node(&source, fset, e.Play) == nil {
			all = append(all, example{e, source.String()})
		}
	}
	return all
}

// check runs an example in its package's folder, and compares as go test does.
func (e example) check(t *testing.T, s *session.Session, way, dir string) (err error) {
	cells := []string{e.source}
	if way == "cut" {
		if cells, err = cut(e.source); err != nil {
			return err
		}
	}
	out, err := run(t.Context(), s, append([]string{"%cd " + dir}, cells...))
	if err != nil {
		return err
	}
	normal := func(text string) string {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		if e.Unordered {
			slices.Sort(lines)
		}
		return strings.Join(lines, "\n")
	}
	return differ(normal(out.stdout), normal(e.Output))
}

// TestExamples runs each Example as one cell, and cut into cells.
func TestExamples(t *testing.T) {
	long(t)
	for _, l := range libraries(t, "std", "gonum.org/v1/gonum/...") {
		examples := l.examples(t)
		for _, way := range []string{"whole", "cut"} {
			t.Run(way+"/"+strings.ReplaceAll(l.path, "/", ":"), func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				var shared *session.Session // which spares most of the full links
				for _, e := range examples {
					t.Run("Example"+e.Name, func(t *testing.T) {
						if shared != nil && e.check(t, shared, way, l.dir) == nil {
							return
						}
						if shared != nil { // what earlier examples have defined may be the cause
							_ = shared.Close()
						}
						// The tests of package time set that zone.
						shared = session.New(session.Config{Dir: dir, Env: []string{"TZ=America/Los_Angeles"}})
						judge(t, way, l.path+".Example"+e.Name, e.check(t, shared, way, l.dir))
					})
				}
				if shared != nil {
					_ = shared.Close()
				}
			})
		}
	}
}
