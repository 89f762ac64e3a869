package cellrt

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

var realStdin, realStderr = os.Stdin, os.Stderr

// Stderr stands in for [os.Stderr] where a cell only writes to it, so that
// what it writes keeps its place in the standard output.
var Stderr errorStream

type errorStream struct{}

// Write sends the bytes as an event, unless the cell has replaced os.Stderr.
func (errorStream) Write(p []byte) (int, error) {
	if os.Stderr != realStderr || !wire.Connected() {
		return os.Stderr.Write(p)
	}
	return len(p), wire.Send(wire.Event{Stderr: p})
}

// WriteString is Write for a string.
func (s errorStream) WriteString(text string) (int, error) { return s.Write([]byte(text)) }

// Barrier keeps the order of what is written to the real standard error, as by
// println, if it is called before and after.
func Barrier() { wire.Post(wire.Event{Barrier: true}) }

// Stdin stands in for [os.Stdin] where a cell only reads from it. It asks the
// user for a line at a time.
var Stdin = inputStream{bufio.NewReader(&prompter{})}

type inputStream struct{ *bufio.Reader }

type prompter struct{ rest string }

// Read asks for a line when the last one is used up.
func (p *prompter) Read(into []byte) (int, error) {
	if os.Stdin != realStdin || !wire.Connected() {
		return os.Stdin.Read(into)
	}
	if p.rest == "" {
		line, err := ask(wire.Prompt{})
		if err != nil {
			return 0, err
		}
		p.rest = line + "\n"
	}
	n := copy(into, p.rest)
	p.rest = p.rest[n:]
	return n, nil
}

var (
	asking  sync.Mutex
	answers = make(chan wire.Input, 1)
)

// Answer passes on what the user has typed.
func Answer(input wire.Input) {
	select {
	case answers <- input:
	default:
	}
}

func ask(prompt wire.Prompt) (string, error) {
	asking.Lock()
	defer asking.Unlock()
	if len(answers) > 0 { // for a cell that was interrupted while it asked
		<-answers
	}
	wire.Post(wire.Event{Prompt: &prompt})
	answer := Receive(answers)
	if answer.EOF {
		return "", io.EOF
	}
	return answer.Line, nil
}

// Input asks the user for a line. In a cell it needs no qualifier.
func Input(prompt string) (string, error) { return input(wire.Prompt{Text: prompt}) }

// Password is [Input] without showing what is typed.
func Password(prompt string) (string, error) { return input(wire.Prompt{Text: prompt, Password: true}) }

func input(prompt wire.Prompt) (string, error) {
	if wire.Connected() {
		return ask(prompt)
	}
	fmt.Fprint(os.Stderr, prompt.Text)
	line, _, err := Stdin.ReadLine()
	return string(line), err
}

// Scan stands in for [fmt.Scan].
func Scan(a ...any) (int, error) { return fmt.Fscan(Stdin, a...) }

// Scanln stands in for [fmt.Scanln].
func Scanln(a ...any) (int, error) { return fmt.Fscanln(Stdin, a...) }

// Scanf stands in for [fmt.Scanf].
func Scanf(format string, a ...any) (int, error) { return fmt.Fscanf(Stdin, format, a...) }

// A Logger is the method Output of a [log.Logger]. It has the methods that would
// end the process.
type Logger func(depth int, message string) error

// StandardLog stands in for package log in the same way.
var StandardLog = Logger(log.Default().Output)

// Fatal logs its arguments and ends the cell.
func (l Logger) Fatal(v ...any) { l.fatal(fmt.Sprint(v...)) }

// Fatalf logs its arguments and ends the cell.
func (l Logger) Fatalf(format string, v ...any) { l.fatal(fmt.Sprintf(format, v...)) }

// Fatalln logs its arguments and ends the cell.
func (l Logger) Fatalln(v ...any) { l.fatal(fmt.Sprintln(v...)) }

func (l Logger) fatal(message string) {
	_ = l(3, message) // as package log does
	exit(&wire.Fault{Kind: wire.Exit, Text: "log.Fatal: " + strings.TrimSpace(message), Stack: stack()})
}
