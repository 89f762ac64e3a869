package main

import (
	"os"
	"testing"
)

// All in testdata/first was written by the first release, and must not be written anew: its files
// of vectors, matrices and links, a generator's state, a saved lattice run, a run that has read them, and a sweep.
func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	f := sideBySide(t)
	f.must(os.CopyFS(f.dir, os.DirFS("testdata/first")))
	onCPU := func(args ...string) string {
		cmd := f.command(program, args...)
		cmd.Env = append(cmd.Environ(), "GOPHERLAB_DEVICE=cpu")
		return f.expect(0, cmd)
	}
	f.contains(onCPU("verify", "read.ipynb", "--rtol", "1e-10"), "reproduces")
	f.contains(onCPU("verify", "scan.sweep.csv"), "reproduces exactly (2 points)")
	f.contains(onCPU("sweep", "scan.ipynb", "-p", "n=1:3"), "2 done already")
	f.contains(f.table("scan.sweep.csv"), "| 1,1,", "| 2,4,", "| 3,9,")
}
