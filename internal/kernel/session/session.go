// Package session runs the cells of one notebook.
//
// A [Session] compiles each cell, has a worker process run it, and passes on
// what it prints and shows. If the worker dies, the session names the cause and
// starts another. It knows nothing of Jupyter's wire protocol or files.
package session

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/modules"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// Config says where and how a notebook runs. Its zero value works.
type Config struct {
	Dir      string            // the working directory, where go.mod is looked for too
	Env      []string          // KEY=value, added to the worker's environment
	Cache    string            // if empty $GOPHERLAB_CACHE, or gopherlab in the user's cache
	Progress func(step string) // is told of each step of the one-off build, if not nil

	Modules     modules.Versions // those that the notebook carries
	ShowModules bool             // a cell that imports modules shows their versions, for Jupyter to save
	IgnoreFiles bool             // leave the files that cells read out of the [Provenance], which saves hashing them
}

func (c Config) install(ctx context.Context, progress func(string)) (*toolchain.Installation, error) {
	return toolchain.Install(ctx, c.Cache, func(step string) {
		if progress(step); c.Progress != nil {
			c.Progress(step)
		}
	})
}

// Prepare does the one-off build, unless that has been done. Any number of
// processes may call it at once.
func Prepare(ctx context.Context, cfg Config) error {
	in, err := cfg.install(ctx, func(string) {})
	if err != nil {
		return err
	}
	return in.Close()
}

// Toolchain returns the go command that cells are built with, and its version.
func Toolchain() (goPath, version string, err error) {
	g, err := toolchain.FindGo(context.Background())
	return g.Path(), g.Version, err
}

// A Session is a running notebook. Its methods are safe for concurrent use.
type Session struct {
	cfg      Config
	ctx      context.Context // ends with the session
	cancel   context.CancelFunc
	tasks    sync.WaitGroup // what runs in the background
	out      output
	record   provenance
	state    atomic.Pointer[compile.State] // nil until the session is ready
	ready    chan struct{}                 // closed then
	hint     hint
	workerID atomic.Int64 // of its process
	stray    atomic.Pointer[Error]
	current  atomic.Pointer[execution] // the latest

	versions versions

	turn    chan struct{} // holds a token while the fields below are in use
	step    atomic.Value  // of the one-off build, as a string
	install *toolchain.Installation
	worker  *process
	history []*execution
	numbers map[string]string // the variables that are numbers, as the history has left them
}

// New returns a session at once, and gets it ready in the background. If that
// is slow or fails, the first cell shows the progress or gets the error.
func New(cfg Config) *Session {
	s := &Session{cfg: cfg, turn: make(chan struct{}, 1), ready: make(chan struct{}), numbers: map[string]string{}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	if dir, err := filepath.Abs(cfg.Dir); err == nil {
		s.cfg.Dir = dir
	}
	s.turn <- struct{}{}
	s.tasks.Go(func() {
		defer s.release()
		_ = s.start(s.ctx) // the first cell tries again, and reports the error
	})
	return s
}

// acquire waits until nothing else uses the worker.
func (s *Session) acquire(ctx context.Context) error {
	select {
	case s.turn <- struct{}{}:
		if s.ctx.Err() != nil {
			s.release()
			return errors.New("the session is closed")
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Session) release() { <-s.turn }

// start makes sure that there is a worker.
func (s *Session) start(ctx context.Context) (err error) {
	if s.worker != nil {
		return nil
	}
	if s.install == nil {
		defer s.step.Store("")
		if s.install, err = s.cfg.install(ctx, func(step string) { s.step.Store(step) }); err != nil {
			return err
		}
	}
	if s.worker, err = s.startProcess(); err != nil {
		return err
	}
	s.workerID.Store(int64(s.worker.cmd.Process.Pid))
	s.record.use(s.worker.ws, s.cfg.Dir)
	if s.state.Swap(compile.New(s.worker.ws)) == nil {
		close(s.ready)
	}
	return nil
}

// stop ends the worker, with all that it has held.
func (s *Session) stop() {
	s.Ahead(nil)
	if s.worker != nil {
		s.worker.close()
		s.worker = nil
	}
}

// Close stops the worker and every process that it has started.
func (s *Session) Close() (err error) {
	s.cancel()
	s.turn <- struct{}{}
	s.stop()
	if s.install != nil {
		err = s.install.Close()
	}
	s.release()
	s.tasks.Wait()
	s.out.direct(nil)
	return err
}
