package session_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/ops"
)

const root = "../../.."

// block is an example, with the comment that says what else than a CPU it needs.
var block = regexp.MustCompile("(?ms)^(?:<!-- needs (a GPU|the network) -->\n)?```(go|cuda)\n(.*?)^```")

// examples returns the cells of a page that can run with a GPU or without, and with the network or without.
// The Go after a cell of CUDA calls that, so it needs a GPU too.
func examples(page string, gpu, network bool) (cells []string) {
	afterCUDA := false
	for _, m := range block.FindAllStringSubmatch(page, -1) {
		needs, isCUDA, code := m[1], m[2] == "cuda", m[3]
		onGPU := needs == "a GPU" || isCUDA || afterCUDA
		if (gpu || !onGPU) && (network || needs != "the network") && (!isCUDA || strings.HasPrefix(code, "%%cuda")) {
			cells = append(cells, code)
		}
		afterCUDA = isCUDA
	}
	return cells
}

// TestManual takes each page as a notebook. It starts in a folder with the lessons' meshes, and with
// what the page's cell in testdata/manual/files.txtar has written.
func TestManual(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(root + "/docs/*.md")
	setUp, found := archive(t, "testdata/manual/files.txtar"), 0
	for _, path := range append(pages, root+"/README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cells := examples(string(text), long.Wanted() && ops.Default().IsGPU(), long.Wanted() && os.Getenv("GOPROXY") != "off")
		if found += len(cells); cells != nil {
			name := filepath.Base(path)
			t.Run(name, func(t *testing.T) { checkOrRun(t, setUp[name], cells) })
		}
	}
	if found < len(pages) {
		t.Errorf("%d pages have only %d examples", len(pages), found)
	}
}

// The lessons of the first release check their own answers.
func TestLessonsOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	for name, lesson := range archive(t, "testdata/manual/first-lessons.txtar") {
		t.Run(name, func(t *testing.T) {
			if strings.Contains(lesson, "%%cuda") {
				long.Only(t, "times a GPU")
				devtest.GPU(t)
			}
			checkOrRun(t, "", strings.Split(lesson, "\n----\n"))
		})
	}
}

func archive(t *testing.T, path string) map[string]string {
	a, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, f := range a.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

// checkOrRun runs some cells among the long tests. Otherwise it only checks their types.
func checkOrRun(t *testing.T, setUp string, cells []string) {
	t.Parallel()
	if !long.Wanted() {
		checkTypes(t, cells)
		return
	}
	dir := t.TempDir()
	meshes, _ := filepath.Glob(root + "/notebooks/*.msh")
	for _, mesh := range meshes {
		mesh, _ := filepath.Abs(mesh)
		if err := os.Symlink(mesh, filepath.Join(dir, filepath.Base(mesh))); err != nil {
			t.Fatal(err)
		}
	}
	if setUp != "" { // in a notebook of its own, which lends the page no names
		openWith(t, session.Config{Dir: dir}).run(setUp)
	}
	n := openWith(t, session.Config{Dir: dir})
	n.Ahead(cells)
	for _, code := range cells {
		if out := n.try(code); out.err != nil || strings.Contains(out.stderr, "unchecked error") {
			t.Errorf("%s\nfails: %s%s", code, out.failure(), out.stderr)
		}
	}
}

func checkTypes(t *testing.T, cells []string) {
	in, err := toolchain.Install(t.Context(), "", func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	ws, err := in.NewWorkspace(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	state := compile.New(ws)
	for i, code := range cells {
		if plan, err := state.Plan(t.Context(), syntax.Split(code, state.Defines), i+1); err != nil {
			t.Errorf("%s\ndoes not compile: %v", code, err)
		} else {
			state = plan.Next
		}
	}
}
