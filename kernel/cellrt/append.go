package cellrt

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A replay must not add to a file what it holds already. So each run reports the size of the
// files that it appends to, and its replay asks about those that have grown since.

// diverted holds the files whose descriptors lead elsewhere until the replay ends, with
// the descriptor that each should have.
var diverted sync.Map

// OpenFile stands in for [os.OpenFile].
func OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(name, flag, perm)
	if err != nil || flag&os.O_APPEND == 0 || !Current().appendsAgain(file) {
		return file, err
	}
	if err := divert(file, flag&os.O_RDWR != 0); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// appendsAgain reports whether the run would repeat what a file holds, against the user's wish.
func (r *Run) appendsAgain(file *os.File) bool {
	info, err := file.Stat()
	path, _ := filepath.Abs(file.Name())
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	decide, _ := r.appending.LoadOrStore(path, sync.OnceValue(func() bool {
		if r.request.Replay == nil {
			wire.Post(wire.Event{Appending: &wire.Appending{Path: path, Size: info.Size()}})
			return false
		}
		if info.Size() <= r.request.Replay.Sizes[path] { // an earlier cell of the replay has started it anew
			return false
		}
		answer, _ := ask(wire.Prompt{Text: wire.AppendAgain + path})
		return answer != "yes"
	}))
	return decide.(func() bool)()
}

// divert sends what is written to a file to a nameless one, which starts as a copy if it may be read.
func divert(file *os.File, readable bool) error {
	scratch, err := os.CreateTemp("", "gopherlab-replay")
	if err != nil {
		return err
	}
	defer scratch.Close()
	err = os.Remove(scratch.Name())
	if readable && err == nil {
		_, err = io.Copy(scratch, file)
	}
	if err != nil {
		return err
	}
	// Opened again, each has an offset of its own at the start, and appends.
	again := func(f *os.File) (*os.File, error) {
		mode := map[bool]int{false: os.O_WRONLY, true: os.O_RDWR}[readable]
		return os.OpenFile("/proc/self/fd/"+strconv.Itoa(int(f.Fd())), mode|os.O_APPEND, 0)
	}
	original, err := again(file)
	if err != nil {
		return err
	}
	diverted.Store(file, original)
	substitute, err := again(scratch)
	if err != nil {
		return err
	}
	return pointAt(file, substitute)
}

// pointAt makes a file's descriptor lead where another's does, and closes that one.
func pointAt(file, to *os.File) error {
	defer to.Close()
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	// Control does nothing for a closed file, whose number may be another's by now.
	_ = conn.Control(func(fd uintptr) { err = syscall.Dup3(int(to.Fd()), int(fd), syscall.O_CLOEXEC) })
	return err
}

// EndReplay lets the files that are still open be appended to again.
func EndReplay() (err error) {
	for file, original := range diverted.Range {
		err = errors.Join(err, pointAt(file.(*os.File), original.(*os.File)))
	}
	diverted.Clear()
	return err
}
