// Package worker is the process in which cells run. It loads each compiled
// cell as a plugin, so that all of them share one heap and one GPU context.
package worker

import (
	"encoding/json"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
	"github.com/gopherlab/gopherlab/kernel/commands"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

// Exports keeps in the worker what only cells refer to.
var Exports = []any{languageSupport, jit.Define, jit.NewTag, jit.Tag.Keep}

// Main serves a session until it closes the pipe of requests. The first thing
// on that pipe is the marker that announces events.
func Main() {
	if len(os.Args) > 1 {
		check(os.Args[1:])
		return
	}
	requests := connect()
	log.SetOutput(cellrt.Stderr)
	observe.Set(&observer{})
	cellrt.Sync = syncDevice
	cellrt.Command = runCommand
	cellrt.Moved, jit.Locate = jit.Moved, locate
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU) // a program that asks at the terminal would stop the worker
	// When memory runs out, the worker is the process to lose.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("500"), 0)

	var run *cellrt.Run
	for {
		var request wire.Request
		if requests.Decode(&request) != nil {
			_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) // with all that cells have started
			return
		}
		switch {
		case request.Input != nil:
			cellrt.Answer(*request.Input)
		case request.Move != nil:
			run = cellrt.Begin(wire.Run{})
			go finish(run, func() { move(request.Move) })
		case request.Forget != "":
			wire.Panels.Delete(request.Forget)
		case request.IgnoreFiles:
			inputs.off.Store(true)
		case request.Interrupt:
			run.Interrupt()
			jit.Interrupt()
			cuda.Signal(func() { _ = syscall.Kill(-os.Getpid(), syscall.SIGINT) }) // for the programs that it waits for
		case request.Command != nil:
			run = cellrt.Begin(wire.Run{})
			go finish(run, func() { runCommand(request.Command.Name, request.Command.Args) })
		case request.Run != nil:
			for name, place := range request.Run.Places {
				places.Store(name, place)
			}
			run = cellrt.Begin(*request.Run)
			go runCell(run, request.Run.Plugin)
		}
	}
}

func connect() *json.Decoder {
	var marker string
	requests := json.NewDecoder(os.NewFile(wire.RequestFD, "requests"))
	must(requests.Decode(&marker))
	// Copies, so that a cell may close or replace its standard streams.
	private := func(fd int) *os.File {
		copied, err := syscall.Dup(fd)
		must(err)
		syscall.CloseOnExec(copied)
		return os.NewFile(uintptr(copied), "session")
	}
	syscall.CloseOnExec(wire.RequestFD)
	syscall.CloseOnExec(wire.EventFD)
	wire.Connect(marker, private(syscall.Stdout), private(syscall.Stderr), os.NewFile(wire.EventFD, "events"))
	return requests
}

func runCommand(name, args string) {
	if name == "!" && cellrt.Replaying() {
		return // its effects have lasted
	}
	if err := commands.Run(name, args); err != nil {
		cellrt.Fail(wire.CommandError, err)
	}
}

func runCell(run *cellrt.Run, plugin string) {
	finish(run, func() {
		cell := load(plugin)
		run.NameUnderway()
		cell()
	})
}

func finish(run *cellrt.Run, cell func()) {
	done := run.Do(func() {
		cell()
		syncDevice()
	})
	if done.Fault != nil {
		jit.Settle()
	}
	inputs.settle()
	done.Device = describeDevice()
	wire.Post(wire.Event{Done: &done})
	if done.Unfinished != nil {
		run.Settle()
		wire.Post(wire.Event{Settled: true})
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
