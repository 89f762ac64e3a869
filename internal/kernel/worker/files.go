package worker

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gopherlab/gopherlab/internal/fingerprint"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
)

// A FileLog is what package os tells of each file that it opens, for whichever
// package. It is the hook by which go test knows when a cached result is out of date.
type FileLog interface {
	Getenv(key string)
	Stat(name string)
	Open(name string)
	Chdir(dir string)
}

// Files is the worker's [FileLog]. Its package main installs it.
var Files FileLog = inputs

var inputs = &inputWatch{start: time.Now(), seen: map[string]bool{}, doubtful: map[string]*doubt{}}

// An inputWatch tells the session which files the results depend on: those that
// cells read or look for, unless the cells have made them.
type inputWatch struct {
	off   atomic.Bool
	start time.Time

	mu       sync.Mutex
	seen     map[string]bool
	doubtful map[string]*doubt
}

// A doubt is a file that may yet turn out to be the cells' own.
type doubt struct {
	info     fs.FileInfo // when it was opened; nil if it was missing
	writable bool        // it may have been opened for writing
	reported bool
}

func (*inputWatch) Getenv(string) {}
func (*inputWatch) Stat(string)   {}
func (*inputWatch) Chdir(string)  {}

// Open is called before the file is opened.
func (w *inputWatch) Open(name string) {
	if w.off.Load() {
		return
	}
	// Of programs, only the user's own count: ./solver, but not python3.
	if why := purposeOfOpen(); why != incidental && (why != running || !filepath.IsAbs(name)) {
		w.opened(name, why)
	}
}

func (w *inputWatch) opened(name string, why purpose) {
	path, err := filepath.Abs(name)
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	describesMachine := top == "proc" || top == "sys"
	if err != nil || describesMachine || w.off.Load() {
		return
	}
	info, _ := os.Stat(path)
	if info != nil && !info.IsDir() && !info.Mode().IsRegular() {
		return
	}
	w.mu.Lock()
	first := !w.seen[path] && why != writing
	w.seen[path] = true
	if first && (why == unknown || info == nil || info.ModTime().After(w.start)) {
		w.doubtful[path] = &doubt{info: info, writable: why == unknown, reported: why != unknown}
	}
	w.mu.Unlock()
	if first && why != unknown {
		report(path, info)
	}
}

func report(path string, info fs.FileInfo) {
	hash := fingerprint.Of(path, func() bool { return atomic.LoadInt32(&cellrt.Doomed) != 0 })
	wire.Post(wire.Event{Opened: &wire.File{Path: path, SHA256: hash, Folder: info != nil && info.IsDir()}})
}

// settle looks at the doubtful files after a cell. One that has appeared, gone or been written is its own.
func (w *inputWatch) settle() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, d := range w.doubtful {
		now, _ := os.Stat(path)
		own := (now == nil) != (d.info == nil)
		if !own && now != nil && d.writable {
			own = now.Size() != d.info.Size() || !now.ModTime().Equal(d.info.ModTime())
		}
		switch {
		case own:
			delete(w.doubtful, path)
			wire.Post(wire.Event{Opened: &wire.File{Path: path, Own: true}})
		case !d.reported:
			d.reported = true
			report(path, now)
		}
	}
}

// A purpose is why a file is opened. The hook is not told, but the calls that led to it show.
type purpose int

const (
	unknown purpose = iota // os.OpenFile
	reading
	writing
	running
	incidental // to how Go or Gopherlab works, or to removing it
)

var purposes = map[string]purpose{
	"os.Open": reading, "os.ReadDir": reading, "os.(*Root).Open": reading, "os.OpenRoot": incidental,
	"os.Create": writing, "os.CreateTemp": writing, "os.WriteFile": writing,
	"os.(*Root).Create": writing, "os.(*Root).WriteFile": writing,
	"os.StartProcess": running, "os.RemoveAll": incidental, "os.Getwd": incidental,
}

const library = "github.com/gopherlab/gopherlab/"

// plumbing is the packages that open the machine's settings and caches.
var plumbing = []string{
	"net", "crypto/x509", "mime", "os/user", "plugin", "github.com/google/renameio/v2",
	library + "internal/cuda", library + "internal/kernel/worker",
}

func purposeOfOpen() purpose {
	var calls [16]uintptr
	const ours = 3 // Callers, this function and Open
	frames := runtime.CallersFrames(calls[:runtime.Callers(ours, calls[:])])
	why := unknown
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch pkg := packageOf(frame.Function); {
		case slices.Contains([]string{"internal/testlog", "os", "io/fs", "path/filepath", "debug/elf"}, pkg):
			if p, known := purposes[frame.Function]; known {
				why = p
			}
		case slices.Contains(plumbing, pkg), strings.HasPrefix(pkg, library+"internal/"), strings.HasPrefix(pkg, library+"kernels/jit"):
			return incidental
		default:
			return why
		}
	}
	return why
}

// packageOf returns the path of the package in the name of a function.
func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	dir, name := filepath.Split(function)
	name, _, _ = strings.Cut(name, ".")
	return dir + name
}
