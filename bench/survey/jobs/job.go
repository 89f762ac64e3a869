// Package jobs lists every public operation of the library, for bench/survey to
// time. Each file is also run as a notebook cell, so it imports only the
// standard library and the public packages, and uses no file but this one.
package jobs

import (
	"time"

	"github.com/gopherlab/gopherlab/ops"
)

// A Group is a list of jobs that share their inputs.
type Group struct {
	Area, Name string // such as "vectors" and "float64"
	// CPU and GPU are a small, a usual and a large n, whose work is ten times the
	// usual one's. The work grows as n to the power Dim.
	CPU, GPU [3]int
	Dim      int
	// Peer is Python that makes the same inputs. It has n, gpu (a bool), np, and xp
	// and sp: CuPy and its sparse package on a GPU, NumPy and SciPy's otherwise.
	// save(path, write) calls write with a new binary file, and waits for the disk.
	Peer string
	// Jobs makes the inputs on the default device. Files go to the working directory.
	Jobs func(n int) []Job
}

// A Job is one operation, which can be done any number of times.
type Job struct {
	Name  string
	Bytes int    // that it must read and write in the device's memory; 0 if they are not its limit
	Peer  string // a Python statement that does the same; "" if there is none
	Do    func()
}

// Groups are all groups, in the order of their files.
var Groups []Group

// add enters groups into the list. A file calls it in its init function.
func add(groups ...Group) { Groups = append(Groups, groups...) }

// Time returns the seconds that some calls of j take, with their work on the device.
func (j Job) Time(calls int) float64 {
	check(ops.Default().Sync())
	start := time.Now()
	for range calls {
		j.Do()
	}
	check(ops.Default().Sync())
	return time.Since(start).Seconds()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}
