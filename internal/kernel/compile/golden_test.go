package compile

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "write the golden files anew")

// TestGolden compares what is generated with the files in testdata. Each has a
// notebook, the worker's program for each of its cells, and the exported program.
func TestGolden(t *testing.T) {
	ws := workspace(t)
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		want, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		got := &txtar.Archive{Comment: want.Comment, Files: want.Files[:1:1]}
		cells, short := strings.Split(string(want.Files[0].Data), "\n----\n"), shortener()
		for i := range cells {
			source, err := format.Source([]byte(short(last(t, ws, cells[:i+1]...).Program.Source)))
			if err != nil {
				t.Fatal(file, err)
			}
			got.Files = append(got.Files, txtar.File{Name: fmt.Sprint("cell ", i+1), Data: source})
		}
		program, err := exported(t.Context(), ws, cells)
		if err != nil {
			t.Fatal(file, err)
		}
		got.Files = append(got.Files, txtar.File{Name: "export", Data: []byte(program.Source)})
		if text := txtar.Format(got); *update {
			if err := os.WriteFile(file, text, 0o666); err != nil {
				t.Fatal(err)
			}
		} else if string(text) != string(txtar.Format(want)) {
			t.Errorf("%s is not what is generated: run this test with -update, and read the difference", file)
		}
	}
}

var (
	lineDirective = regexp.MustCompile(`/\*line .*?\*/`)
	importSymbol  = regexp.MustCompile(`\b_(\w+)ǂ[0-9a-f]{6}\b`)
	hash          = regexp.MustCompile(`[0-9a-f]{16}`)
)

// shortener returns what makes generated code fit to read: it drops the line
// directives, and numbers the hashes.
func shortener() func(string) string {
	numbers := map[string]string{}
	return func(source string) string {
		source = importSymbol.ReplaceAllString(lineDirective.ReplaceAllString(source, ""), "$1")
		return hash.ReplaceAllStringFunc(source, func(h string) string {
			if numbers[h] == "" {
				numbers[h] = fmt.Sprint(len(numbers) + 1)
			}
			return numbers[h]
		})
	}
}
