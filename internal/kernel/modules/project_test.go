package modules_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/internal/kernel/modules"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
)

// app is a module whose package lib has a dependency, with a program that prints
// what the notebook does.
const app = `
-- app/go.mod --
module mine.test/app
go 1.22
require example.test/physics v0.7.1
require example.test/units v1.0.0 // indirect
-- app/lib/lib.go --
package lib
import "example.test/physics"
import _ "embed"
//go:embed data/label.txt
var label string
func Text() string { return physics.Version + tagged + label }
-- app/lib/data/label.txt --
!
-- app/lib/plain.go --
//go:build !fast
package lib
const tagged = ""
-- app/lib/fast.go --
//go:build fast
package lib
const tagged = " fast"
-- app/main.go --
package main
import ("fmt"; "mine.test/app/lib")
func main() { fmt.Print(lib.Text()) }
-- units/go.mod --
module example.test/units
go 1.22
-- units/units.go --
package units
const Version = "local"
`

func TestCellsGetTheCodeThatGoRunBuilds(t *testing.T) {
	const editedUnits = "package units\nconst Version = `edited`"
	for _, c := range []struct {
		name, want string
		prepare    func(t *testing.T, root, dir string)
	}{
		{"go.mod", "v0.7.1 v1.0.0!\n", func(*testing.T, string, string) {}},
		{"replaced by a release", "v0.7.1 v1.1.0!\n", func(t *testing.T, _, dir string) {
			goIn(t, dir, "mod", "edit", "-replace", units+"="+units+"@v1.1.0")
			goIn(t, dir, "mod", "tidy")
		}},
		{"one version replaced by a folder", "v0.7.1 local!\n", func(t *testing.T, _, dir string) {
			goIn(t, dir, "mod", "edit", "-replace", units+"@v1.0.0=../units", "-replace", "unused.test/m=../nowhere")
		}},
		{"go.work", "v0.7.1 local!\n", func(t *testing.T, root, _ string) {
			goIn(t, root, "work", "init", "app", "units")
		}},
		{"go.work replaces", "v0.7.1 local!\n", func(t *testing.T, root, dir string) {
			goIn(t, dir, "mod", "edit", "-replace", units+"="+units+"@v1.1.0")
			write(t, filepath.Join(root, "go.work"), "go 1.22\nuse ./app\nreplace "+units+" => ./units")
		}},
		{"GOWORK=off", "v0.7.1 v1.0.0!\n", func(t *testing.T, root, _ string) {
			goIn(t, root, "work", "init", "app", "units")
			t.Setenv("GOWORK", "off")
		}},
		{"vendor", "v0.7.1 edited!\n", func(t *testing.T, _, dir string) {
			goIn(t, dir, "mod", "vendor")
			write(t, filepath.Join(dir, "vendor", units, "code.go"), editedUnits)
			t.Setenv("GOPROXY", "off")
		}},
		{"vendor with -mod=mod", "v0.7.1 v1.0.0!\n", func(t *testing.T, _, dir string) {
			goIn(t, dir, "mod", "vendor")
			write(t, filepath.Join(dir, "vendor", units, "code.go"), editedUnits)
			t.Setenv("GOFLAGS", "-trimpath -mod=mod")
		}},
		{"vendor of a workspace", "v0.7.1 edited!\n", func(t *testing.T, root, _ string) {
			goIn(t, root, "work", "init", "app")
			goIn(t, root, "work", "vendor")
			write(t, filepath.Join(root, "vendor", units, "code.go"), editedUnits)
		}},
		{"tags", "v0.7.1 v1.0.0 fast!\n", func(t *testing.T, _, _ string) {
			t.Setenv("GOFLAGS", "-trimpath -tags=other,fast")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.name == "tags" {
				long.Only(t, "builds another worker")
				t.Setenv("GOFLAGS", "-tags=other,fast") // so that it is built with the usual cache of modules
			}
			newProxy(t)
			root := folder(t, app)
			dir := filepath.Join(root, "app")
			goIn(t, dir, "mod", "tidy")
			c.prepare(t, root, dir)
			if got := goIn(t, dir, "run", "."); got != c.want {
				t.Fatalf("go run prints %s", got)
			}
			nb := notebook.New(`import "mine.test/app/lib"`, "fmt.Print(lib.Text())")
			ran := expect(t, nb, dir, c.want)
			expect(t, ran, dir, c.want)
			program := exported(t, ran, dir, filepath.Join(dir, "program"))
			for _, gone := range []string{"app/lib", "app/vendor", "vendor", "units"} {
				if err := os.RemoveAll(filepath.Join(root, gone)); err != nil {
					t.Fatal(err)
				}
			}
			if got := goIn(t, program, "run", "."); got != c.want {
				t.Errorf("the export prints %s", got)
			}
		})
	}
}

func TestTheWorkersModulesAreNotTakenInSilence(t *testing.T) {
	nb := notebook.New(`import "github.com/ebitengine/purego"`)
	expectParts(t, nb, folder(t, `
-- go.mod --
module mine
replace github.com/ebitengine/purego => ./fork
-- fork/go.mod --
module github.com/ebitengine/purego
-- fork/fork.go --
package purego
`), "version clash", "fork")
	expectParts(t, nb, folder(t, "-- go.mod --\nmodule mine\nrequire github.com/ebitengine/purego v0.8.0"),
		"go.mod asks for github.com/ebitengine/purego v0.8.0", "Gopherlab is built with it")
}

func TestParseSettings(t *testing.T) {
	got := modules.ParseSettings("off", `-trimpath --mod=vendor '-tags=a b' -modfile=x.mod `+
		`"-ldflags=-X a.b=c" -gcflags=-N`)
	want := modules.Settings{Work: "off", Tags: "a,b", Mod: "vendor", ModFile: "x.mod", Ignored: []string{"-ldflags"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}
