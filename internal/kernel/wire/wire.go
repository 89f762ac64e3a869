// Package wire is what a session and its worker say to each other.
//
// Both ways, messages are JSON values on a pipe. So that events keep their
// place among what a cell prints, the worker announces each one by writing a
// random marker to its standard output.
package wire

import (
	"encoding/json"
	"io"
	"path"
	"regexp"
	"sync"
)

// The worker's file descriptors, after the standard three.
const (
	RequestFD = 3
	EventFD   = 4
)

// A Request asks the worker for one thing. All but Interrupt, Input, Forget and IgnoreFiles are
// answered by an event with Done.
type Request struct {
	Run         *Run     `json:",omitempty"`
	Command     *Command `json:",omitempty"`
	Interrupt   bool     `json:",omitempty"`
	Input       *Input   `json:",omitempty"`
	IgnoreFiles bool     `json:",omitempty"` // from now on, report none as Opened
	Move        *Move    `json:",omitempty"`
	Forget      string   `json:",omitempty"` // the ID of a panel
}

// Run asks for a compiled cell to be run.
type Run struct {
	Plugin   string             // "" if the cell has no code
	Literals [][]byte           // the constants that the cell takes as arguments
	Closures map[string]Closure // those whose state this cell changes
	Keep     []string           // variables whose old value a closure or a pointer still uses
	Underway map[string]Loss    // by the file name of code that this cell leaves behind
	Places   map[string]Place   // by the names that this cell's code has for them
	Replay   *Replay            // nil unless the cell has run before
}

// Replay is what a cell did the first time.
type Replay struct {
	Steps int              // after so many it has to stop, unless that is 0
	Sizes map[string]int64 // of the files that it appended to, beforehand
}

// Appending says that a cell has opened a file to append to it.
type Appending struct {
	Path string
	Size int64
}

// AppendAgain starts the prompt of a replayed cell that is about to repeat what a file
// holds. Its path follows, and the answer is "yes" or "no".
const AppendAgain = "\x00append again to "

// A Place is where the lines of some generated code are in the notebook.
type Place struct{ Cell, Above int }

// A Loss is what a call that is under way cannot see of a cell's definitions.
type Loss struct {
	Names   []string
	Warning string
}

// Closure is the state of the closures made from one function literal.
type Closure struct {
	Changed bool   // something that they use has been redefined
	Stale   string // the warning to give if they cannot see that change
}

// A Command is a line such as %cd that acts on the worker.
type Command struct{ Name, Args string }

// The commands that no user can type.
const (
	EndReplay   = "end replay"
	ForgetFlags = "forget flags" // those that Args names, or else all
)

// Input answers a Prompt.
type Input struct {
	Line string
	EOF  bool
}

// An Event is one thing that happened in the worker.
type Event struct {
	Stderr    []byte     `json:",omitempty"`
	Warning   *Warning   `json:",omitempty"`
	Display   *Bundle    `json:",omitempty"`
	Update    *Bundle    `json:",omitempty"`
	Clear     *bool      `json:",omitempty"` // true: wait for the next output
	Prompt    *Prompt    `json:",omitempty"`
	Fault     *Fault     `json:",omitempty"` // of a goroutine that outlived its cell
	Record    *Record    `json:",omitempty"`
	Seed      *uint64    `json:",omitempty"`
	Stream    *Stream    `json:",omitempty"`
	Opened    *File      `json:",omitempty"`
	Appending *Appending `json:",omitempty"`
	Settled   bool       `json:",omitempty"` // the unfinished call of the last Done has ended
	Barrier   bool       `json:",omitempty"` // all that came before on either stream comes first
	Done      *Done      `json:",omitempty"`
}

// A Warning is a remark about a place in a cell.
type Warning struct {
	Text  string
	Stack []Frame
}

// Unchecked starts the text of a warning of an error that a cell has not looked at.
const Unchecked = "unchecked error: "

// Bar is a key in the metadata of a progress bar, which must not outlast its cell.
const Bar = "gopherlab.bar"

// A Bundle is one value in several MIME types.
type Bundle struct {
	Data, Metadata map[string]any
	ID             string
	Panel          *Panel `json:",omitempty"` // controls, which a front end may show in its place
}

// A Prompt asks the user for a line.
type Prompt struct {
	Text     string
	Password bool
}

// A Record is a value that a cell has recorded by name.
type Record struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
	// Timings is true if the value depends on the clock. If parts of it do, it
	// maps their names or indices to the same.
	Timings any `json:"timings,omitempty"`
}

// A File is one that the results depend on.
type File struct {
	Path, SHA256 string // the hash is "" if the file is missing
	Folder       bool   // its names were listed
	Own          bool   // it turns out that the cells have made it, so it does not count
}

// A Stream is a sequence of random numbers that a cell has drawn from.
type Stream struct {
	Seed   uint64 `json:"seed"`
	Stream uint64 `json:"stream"`
}

// Done ends a request.
type Done struct {
	Fault    *Fault
	Result   *Bundle
	Declared []int // which of the cell's variables came into being
	Device   *Device

	Step, Steps int               // which step of the top level it had got to, and how many it had begun in all
	Numbers     map[string]string // the variables that are numbers and have changed; "" for one that is none any more
	Unfinished  *Call             // of a stopped cell. Nothing may be run until an event says Settled.
}

// A Call is one that is under way.
type Call struct {
	Function string // that of another package which a cell has called, or ""
	Stack    []Frame
}

// Device describes the default device, once it is open.
type Device struct {
	Name, Hardware, Driver string
	GPU                    bool
}

// The kinds of Fault.
const (
	Panic        = "Panic"
	Exit         = "Exit"
	Interrupt    = "Interrupt"
	CommandError = "CommandError"
	LoadError    = "LoadError"
	Died         = "WorkerDied" // the worker cannot go on
)

// A Fault is why a cell or a goroutine stopped early.
type Fault struct {
	Kind, Text string
	Stack      []Frame
}

// The file names that generated code gives itself.
const (
	CellDir       = "/cell/"    // starts that of code from a cell
	ForwarderFile = "forwarder" // that of code which only passes a call on
)

// A Frame is one call on a stack, the innermost first.
type Frame struct {
	Function, File string
	Line           int
}

var machinery = regexp.MustCompile(`^(runtime\.|panic$|internal/runtime/|\S+/kernel/(cellrt|commands|worker|loader)\.|plugin\.)`)

// IsMachinery reports whether a frame is of Go's runtime or the worker, and so means nothing to a user.
func IsMachinery(f Frame) bool { return machinery.MatchString(f.Function) }

// IsWritten reports whether a frame is of code that someone has written, and does more than pass a call on.
func IsWritten(f Frame) bool {
	return f.File != "<autogenerated>" && path.Base(f.File) != ForwarderFile
}

// sender is the worker's end. In any other program it stays unconnected.
var sender struct {
	sync.Mutex
	marker         []byte
	stdout, stderr io.Writer
	events         io.Writer
}

// Connect makes this process a worker. It is called once, before any cell runs.
func Connect(marker string, stdout, stderr, events io.Writer) {
	sender.marker, sender.stdout, sender.stderr, sender.events = []byte(marker), stdout, stderr, events
}

// Connected reports whether this process is a worker.
func Connected() bool { return sender.events != nil }

// Send passes an event to the session, if there is one. It fails only for a
// value that JSON cannot hold.
func Send(e Event) error {
	message, err := json.Marshal(e)
	if err != nil || !Connected() {
		return err
	}
	sender.Lock()
	defer sender.Unlock()
	// Writes fail once the session has gone, and then the worker is about to exit.
	if e.Done != nil || e.Barrier {
		_, _ = sender.stderr.Write(sender.marker)
	}
	_, _ = sender.stdout.Write(sender.marker)
	_, _ = sender.events.Write(message)
	return nil
}

// Post is [Send] for an event that holds no value of the user's.
func Post(e Event) { _ = Send(e) }
