package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// An edit is what it takes to compile a changed cell, in milliseconds.
type edit struct{ ours, goBuild []float64 }

// notebooks times edits of the cells of the shipped notebooks, from their text to
// a plugin, and so without their computation. GoNB cannot run these cells, which
// share values. It would at least have to go build each, so that stands in.
func (l lab) notebooks() {
	in := bench.Must(toolchain.Install(context.Background(), "", func(string) {}))
	defer in.Close()
	var number, statement edit
	for _, path := range bench.Must(filepath.Glob(filepath.Join(l.root, "notebooks", "*.ipynb"))) {
		ws := bench.Must(in.NewWorkspace(l.dir))
		state := compile.New(ws)
		for _, code := range notebook.Sources(runner.Runnable(bench.Must(notebook.Read(path)))) {
			plan, err := state.Plan(context.Background(), syntax.Split(code, state.Defines), 1)
			if err != nil || plan.Program.Source == "" { // it needs a GPU, or is no Go
				continue
			}
			program, extended := plan.Program, fmt.Sprintf("_ = %s\n%s", `struct{`+newName()+` int}{}`, code)
			goBuild := l.goBuild(recompile(state, extended, program, &statement))
			statement.goBuild = append(statement.goBuild, goBuild)
			if at := integer.FindStringSubmatchIndex(code); at != nil {
				recompile(state, code[:at[3]]+"1"+code[at[3]:], program, &number)
				number.goBuild = append(number.goBuild, goBuild)
			}
			ws.Loaded(program.Imports)
			state = plan.Next
		}
		bench.Check(ws.Close())
	}
	for i, e := range []edit{number, statement} {
		label := fmt.Sprintf("median of %d shipped cells: %s", len(e.ours), []string{"a number edited", "a statement added"}[i])
		faster(label, bench.Median(e.ours), bench.Median(e.goBuild), 5)
	}
}

// integer matches the first whole number of a cell outside its comments.
var integer = regexp.MustCompile(`(?m)^[^/\n"]*?[ (,]([1-9]\d*)\b`)

// recompile times an edited cell, whose earlier program is loaded.
func recompile(state *compile.State, code string, loaded toolchain.Program, times *edit) (program toolchain.Program) {
	ctx, ws := context.Background(), state.Workspace()
	times.ours = append(times.ours, milliseconds(func() {
		plan, err := state.Plan(ctx, syntax.Split(code, state.Defines), 1)
		if err != nil || plan.Program.Source == loaded.Source {
			return
		}
		program = plan.Program
		program.Source += "// " + newName() // so that no cache has it
		bench.Check(ws.Build(ctx, program, ws.Links(program)[0]))
	}))
	return program
}

func (l lab) goBuild(program toolchain.Program) float64 {
	file := filepath.Join(l.dir, "cell.go")
	source := strings.Replace(program.Source, "func main() {}", "func main() { Run() }", 1)
	bench.Check(os.WriteFile(file, []byte(source), 0o600))
	return milliseconds(func() { bench.Check(goCommand(l.root, "build", "-o", filepath.Join(l.dir, "cell"), file)) })
}
