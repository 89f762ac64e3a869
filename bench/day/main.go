// Command day times the notebooks of examples/day from start to end, each beside the Python version next to it.
// Both run twice, and the second time counts. Start it in the root of the checkout, after make build.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
)

var (
	only    = flag.String("run", "", "a regular expression for the notebooks to time")
	command = flag.String("gopherlab", "build/gopherlab", "the command that runs notebooks")
)

// lines counts those that are neither blank nor comments.
func lines(source string) int {
	return len(regexp.MustCompile(`(?m)^\s*[^\s#/"].*$`).FindAllString(source, -1))
}

// codeLines counts those of a notebook, and of any that it sweeps.
func codeLines(dir, name string) (count int) {
	for _, cell := range bench.Must(notebook.Read(filepath.Join(dir, name))).Cells {
		if cell.Type == notebook.Code {
			count += lines(cell.Source)
		}
		if rest, ok := strings.CutPrefix(cell.Source, "!gopherlab sweep "); ok {
			count += codeLines(dir, strings.Fields(rest)[0])
		}
	}
	return count
}

// twice returns the seconds of two runs, or zeros if one fails, and the first line of output that has a number.
func twice(dir, name string, args ...string) (seconds [2]float64, result string) {
	for i := range seconds {
		bench.Check(os.RemoveAll(filepath.Join(dir, "scan.points"))) // or a sweep would find its work done
		cmd, start := exec.Command(name, args...), time.Now()
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		if seconds[i] = time.Since(start).Seconds(); err != nil {
			fmt.Fprintf(os.Stderr, "%v: %v\n%s", cmd, err, output)
			return [2]float64{}, "failed"
		}
		result = string(regexp.MustCompile(`(?m)^.{0,40}\d\.\d+`).Find(output))
	}
	return seconds, result
}

func main() {
	flag.Parse()
	dev, dir := bench.Start("A day's notebooks, in seconds from start to end"), bench.Must(os.MkdirTemp("", "day"))
	defer os.RemoveAll(dir)
	bench.Check(os.CopyFS(dir, os.DirFS("examples/day")))
	bench.Check(os.Setenv("PATH", filepath.Dir(bench.Must(filepath.Abs(*command)))+":"+os.Getenv("PATH")))
	bench.Table("notebook", "lines", "Python's", "first run", "again", "Python", "Python / ours", "result", "Python's")
	for _, script := range bench.Must(filepath.Glob(filepath.Join(dir, "*.py"))) {
		name := strings.TrimSuffix(filepath.Base(script), ".py")
		if !bench.Must(regexp.MatchString(*only, name)) {
			continue
		}
		count := codeLines(dir, name+".ipynb")
		ours, result := twice(dir, bench.Must(filepath.Abs(*command)), "run", name+".ipynb", "-o", "done.ipynb", "--figures", ".")
		theirs, peers := twice(dir, bench.Interpreter(), script, map[bool]string{true: "gpu", false: "cpu"}[dev.IsGPU()])
		bench.Row(name, count, lines(string(bench.Must(os.ReadFile(script)))), ours[0], ours[1], theirs[1], theirs[1]/ours[1], result, peers)
	}
}
