package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
)

// Each workload has declarations, statements that set it up, and statements to
// time, parted by lines of dashes.
//
//go:embed workloads.txtar
var workloads []byte

// code times the same code in cells and in a program, turn by turn.
func (l lab) code() {
	for _, workload := range txtar.Parse(workloads).Files {
		parts := strings.Split(string(workload.Data), "----\n")
		timed := "start := time.Now()\n" + parts[2] + "fmt.Println(time.Since(start).Seconds(), result)\n"
		program := fmt.Sprintf("package main\nimport (\"fmt\"; \"math\"; \"time\")\nvar _ = math.Pi\n%sfunc main() {\n%s%s}", parts[0], parts[1], timed)
		bench.Check(os.WriteFile(filepath.Join(l.dir, "program.go"), []byte(program), 0o600))
		bench.Check(goCommand(l.dir, "build", "program.go"))
		k := l.ours()
		k.run(parts[0])
		var ours, theirs []float64
		for range 3 * trials {
			k.run(parts[1])
			a, b := strings.Fields(k.run(timed)), strings.Fields(string(bench.Must(exec.Command(filepath.Join(l.dir, "program")).Output())))
			if a[1] != b[1] {
				bench.Check(fmt.Errorf("%s gives %s in cells and %s in a program", workload.Name, a[1], b[1]))
			}
			ours, theirs = append(ours, bench.Must(strconv.ParseFloat(a[0], 64))), append(theirs, bench.Must(strconv.ParseFloat(b[0], 64)))
		}
		k.stop()
		switch a, b := 1e3*slices.Min(ours), 1e3*slices.Min(theirs); {
		case strings.Contains(workload.Name, "unbuffered"): // each wait also waits for an interrupt
			untargeted(workload.Name, a, b, a/b)
		case strings.HasPrefix(workload.Name, "top level"):
			within(workload.Name, a, b, 1.5)
		default:
			within(workload.Name, a, b, 1.15)
		}
	}
}
