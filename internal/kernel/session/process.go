package session

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// patience is how long a worker may take to answer an interrupt.
const patience = 10 * time.Second

// A process is a worker, with what has been built for it.
type process struct {
	session *Session
	ws      *toolchain.Workspace
	plugins map[string]string // those that it has loaded, by the path of the thin one
	cmd     *exec.Cmd
	marker  []byte

	sending  sync.Mutex
	requests *os.File
	done     chan *wire.Done
	prompts  chan wire.Prompt
	flushed  chan struct{} // where the readers of the two streams meet, at a barrier
	exited   chan struct{} // closed once all of its output has been read
	crash    crashLog

	unfinished atomic.Pointer[unfinished]
}

func (s *Session) startProcess() (*process, error) {
	ws, err := s.newWorkspace()
	if err != nil {
		return nil, err
	}
	p := &process{
		session: s, ws: ws, plugins: map[string]string{}, marker: []byte("\x01" + rand.Text()),
		done: make(chan *wire.Done, 1), prompts: make(chan wire.Prompt, 1), flushed: make(chan struct{}),
		exited: make(chan struct{}),
	}
	var readers, writers [4]*os.File // stdout, stderr, requests, events
	for i := range readers {
		var failure error
		readers[i], writers[i], failure = os.Pipe()
		err = errors.Join(err, failure)
	}
	p.cmd = exec.Command(s.install.Worker())
	p.cmd.Dir = s.cfg.Dir
	p.cmd.Env = append(p.cmd.Environ(), s.cfg.Env...)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.ExtraFiles = writers[0], writers[1], []*os.File{readers[2], writers[3]}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err == nil {
		err = p.cmd.Start()
	}
	closeAll(writers[0], writers[1], readers[2], writers[3])
	p.requests = writers[2]
	if err != nil {
		closeAll(readers[0], readers[1], p.requests, readers[3])
		return nil, errors.Join(err, ws.Close())
	}
	p.send(string(p.marker))
	if s.cfg.IgnoreFiles {
		p.send(wire.Request{IgnoreFiles: true})
	}
	go p.supervise(readers[0], readers[1], readers[3])
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // they are pipes
	}
}

// supervise reads the worker's output until it has ended.
func (p *process) supervise(stdout, stderr, events *os.File) {
	var readers sync.WaitGroup
	stdoutEnded, stderrEnded := make(chan struct{}), make(chan struct{})
	readers.Go(func() {
		defer close(stderrEnded)
		p.read(stderr, func(text []byte) { p.session.out.stream("stderr", p.crash.filter(text)) }, func() {
			p.session.out.stream("stderr", p.crash.release())
			select {
			case p.flushed <- struct{}{}:
			case <-stdoutEnded:
			}
		})
	})
	readers.Go(func() {
		defer close(stdoutEnded)
		decoder := json.NewDecoder(events)
		decoder.UseNumber()
		p.read(stdout, func(text []byte) { p.session.out.stream("stdout", text) }, func() {
			var e wire.Event
			if decoder.Decode(&e) == nil {
				p.handle(e, stderrEnded)
			}
		})
	})
	_ = p.cmd.Wait() // the outcome is in its ProcessState
	p.kill()
	// A program that has left the worker's process group may hold the pipes open.
	abandon := time.AfterFunc(time.Second, func() { closeAll(stdout, stderr) })
	readers.Wait()
	abandon.Stop()
	closeAll(stdout, stderr, events, p.requests)
	close(p.exited)
}

// read passes on what comes through a pipe, cut at the markers.
func (p *process) read(pipe io.Reader, text func([]byte), marker func()) {
	buffer := make([]byte, 64<<10)
	for held := 0; ; {
		n, err := pipe.Read(buffer[held:])
		rest := buffer[:held+n]
		for {
			before, after, found := bytes.Cut(rest, p.marker)
			if !found {
				break
			}
			text(before)
			marker()
			rest = after
		}
		end := bytes.LastIndexByte(rest, p.marker[0])
		if err != nil || end < 0 || !bytes.HasPrefix(p.marker, rest[end:]) {
			end = len(rest)
		}
		text(rest[:end])
		if held = copy(buffer, rest[end:]); err != nil {
			return
		}
	}
}

func (p *process) handle(e wire.Event, stderrEnded <-chan struct{}) {
	s := p.session
	if e.Done != nil || e.Barrier {
		select {
		case <-p.flushed:
		case <-stderrEnded:
		}
	}
	switch {
	case e.Done != nil:
		if e.Done.Unfinished != nil {
			p.noteUnfinished(e.Done.Unfinished)
		}
		p.done <- e.Done
	case e.Settled:
		close(p.unfinished.Swap(nil).ended)
	case e.Appending != nil:
		s.current.Load().noteAppending(e.Appending)
	case e.Prompt != nil:
		s.out.flush()
		select {
		case p.prompts <- *e.Prompt:
		default:
		}
	case e.Warning != nil:
		s.out.stream("stderr", []byte(s.remark(e.Warning.Text, e.Warning.Stack)))
	case e.Fault != nil:
		stray := s.faultError(e.Fault)
		s.stray.CompareAndSwap(nil, stray)
		s.out.stream("stderr", []byte("A goroutine has stopped. "+strings.Join(stray.Traceback, "\n")+"\n"))
	default:
		s.out.event(e)
		s.record.note(e, s.cfg.Dir)
	}
}

func (p *process) send(request any) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = json.NewEncoder(p.requests).Encode(request) // if the worker has died, exited tells
}

// do has the worker carry out a request. Cancelling ctx interrupts it.
func (p *process) do(ctx context.Context, request wire.Request, stdin Stdin) *wire.Done {
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	p.send(request)
	interrupt := ctx.Done()
	var deadline <-chan time.Time
	for {
		select {
		case done := <-p.done:
			return done
		case prompt := <-p.prompts:
			go p.ask(asking, stdin, prompt)
		case <-interrupt:
			p.send(wire.Request{Interrupt: true})
			interrupt, deadline = nil, time.After(patience)
		case <-deadline:
			return &wire.Done{Fault: &wire.Fault{Kind: wire.Died,
				Text: "the worker did not answer the interrupt, and was killed"}}
		case <-p.session.ctx.Done():
			return &wire.Done{Fault: &wire.Fault{Kind: wire.Interrupt, Text: "the session was closed"}}
		case <-p.exited:
			return &wire.Done{Fault: p.crash.fault(p.cmd.ProcessState)}
		}
	}
}

func (p *process) ask(ctx context.Context, stdin Stdin, prompt wire.Prompt) {
	input := wire.Input{EOF: true}
	if stdin != nil {
		line, err := stdin(ctx, prompt.Text, prompt.Password)
		input = wire.Input{Line: line, EOF: err != nil}
	}
	if ctx.Err() == nil {
		p.send(wire.Request{Input: &input})
	}
}

func (p *process) kill() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) } // it may have ended

func (p *process) dead() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) close() {
	if !p.dead() {
		p.kill()
	}
	<-p.exited
	_ = p.ws.Close() // what stays behind is evicted later
}
