package session

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A crashLog holds back the worker's standard error from where it looks like the
// Go runtime's last words, which run to thousands of lines.
type crashLog struct{ held []byte }

const maxHeld = 1 << 20

var (
	crashStart = regexp.MustCompile(`(?m)^(runtime: |fatal error: |panic: |SIG[A-Z]+: |unexpected fault address)`)
	crashCause = regexp.MustCompile(`(?m)^(?:fatal error: (.*)|(panic: .*|SIG[A-Z]+: .*))`)
	crashFrame = regexp.MustCompile(`(?m)^(\S*)\(.*\)\n\t(\S+):(\d+)`)
)

// filter returns the part of some text that can be shown now.
func (c *crashLog) filter(text []byte) []byte {
	start := 0
	if c.held == nil {
		at := crashStart.FindIndex(text)
		if at == nil {
			return text
		}
		start = at[0]
	}
	if len(c.held) < maxHeld {
		c.held = append(c.held, text[start:]...)
	}
	return text[:start]
}

// release returns what has been held back, since the worker lives after all.
func (c *crashLog) release() []byte {
	held := c.held
	c.held = nil
	return held
}

// fault names the cause of the worker's end.
func (c *crashLog) fault(state *os.ProcessState) *wire.Fault {
	fault := &wire.Fault{Kind: wire.Died, Text: fmt.Sprintf("the worker ended (%v)", state)}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() && status.Signal() == syscall.SIGKILL {
		fault.Text = "the worker was killed, by someone or by the system because it was out of memory"
	}
	log := string(c.held)
	if at := crashCause.FindStringSubmatchIndex(log); at != nil {
		fault.Text = strings.TrimPrefix(string(crashCause.ExpandString(nil, "$1$2", log, at)), "runtime: ")
		// The first goroutine after the runtime's own stack is the one at fault.
		_, trace, _ := strings.Cut(log[at[1]:], "\ngoroutine ")
		trace, _, _ = strings.Cut(trace, "\n\n")
		for _, m := range crashFrame.FindAllStringSubmatch(trace, -1) {
			line, _ := strconv.Atoi(m[3])
			fault.Stack = append(fault.Stack, wire.Frame{Function: m[1], File: m[2], Line: line})
		}
	}
	return fault
}
