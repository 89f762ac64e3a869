package main

import (
	"bufio"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/bench/kernels/work"
)

//go:embed peers/*.py
var scripts embed.FS

// A process is a peer in Python that has some of the jobs. It compiles them as soon
// as it starts, and later times each when it is asked to.
type process struct {
	peer     string
	cmd      *exec.Cmd
	requests io.Writer
	answers  *bufio.Scanner
	log      string // the path of its standard error
}

// startPeer deals the jobs out to so many processes, and returns the process of each job.
func startPeer(dir, peer, device string, jobs []job, processes int) []*process {
	owners := make([]*process, len(jobs))
	for first := range min(processes, len(jobs)) {
		p := &process{peer: peer, log: filepath.Join(dir, fmt.Sprint(peer, first, ".log"))}
		args := []string{filepath.Join(dir, "peers", "serve.py"), peer, device}
		for k := first; k < len(jobs); k += processes {
			owners[k], args = p, append(args, jobs[k].request())
		}
		p.cmd = exec.Command(bench.Interpreter(), args...)
		p.cmd.Stderr = bench.Must(os.Create(p.log))
		p.requests, p.answers = bench.Must(p.cmd.StdinPipe()), bufio.NewScanner(bench.Must(p.cmd.StdoutPipe()))
		if err := p.cmd.Start(); err != nil {
			fmt.Fprintln(p.cmd.Stderr, err)
		}
	}
	return owners
}

// ask sends a line and returns the answer. A process that has none by the deadline is ended.
func (p *process) ask(request string, deadline time.Time) (work.Measurement, error) {
	defer time.AfterFunc(time.Until(deadline), p.stop).Stop()
	fmt.Fprintln(p.requests, request)
	if !p.answers.Scan() {
		lines := strings.Split(strings.TrimSpace(string(bench.Must(os.ReadFile(p.log)))), "\n")
		return work.Measurement{}, fmt.Errorf("it ended, or ran out of time: %s", lines[len(lines)-1])
	}
	var answer struct {
		work.Measurement
		Error string
	}
	err := json.Unmarshal(p.answers.Bytes(), &answer)
	if answer.Error != "" {
		err = fmt.Errorf("%s", answer.Error)
	}
	return answer.Measurement, err
}

func (p *process) stop() {
	if p.cmd.Process != nil {
		_ = p.cmd.Process.Kill() // it may have ended
	}
}
