// Gopherlab is a Jupyter kernel for numerical experiments in Go, and the tool
// that runs, verifies, sweeps and exports its notebooks.
//
// Run gopherlab help for the commands. The exit status is 0 for success, 1 for
// a failure and 2 for a command line that makes no sense.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// A command declares its flags and returns what to do with the other arguments.
type command struct {
	name     string
	operands string // as in the usage line: one word for each, or a last one that ends in "..."
	summary  string // "" for a command that only programs start
	declare  func(*flag.FlagSet) action
}

type action func(ctx context.Context, operands []string) error

func noFlags(do action) func(*flag.FlagSet) action { return func(*flag.FlagSet) action { return do } }

var commands = []command{
	{"install", "", "build the kernel once and register it with Jupyter", installCommand},
	{"lab", "[FILE...]", "open JupyterLab with the kernel, installing what is missing", labCommand},
	{"doctor", "", "check Go, the C compiler, the GPU and Jupyter", doctorCommand},
	{"run", "NOTEBOOK", "execute a notebook without Jupyter", runCommand},
	{"verify", "NOTEBOOK", "execute a finished notebook or sweep again and compare the results", verifyCommand},
	{"sweep", "NOTEBOOK", "execute a notebook for a grid of parameters and gather a table", sweepCommand},
	{"export", "NOTEBOOK", "turn a notebook into a Go program", exportCommand},
	{"go", "build|run|test|install [ARGUMENT...]", "run the go command with a program's kernels translated", noFlags(goCommand)},
	{"upgrade", "NOTEBOOK [MODULE...]", "move a notebook to newer versions of the modules that it imports", upgradeCommand},
	{"version", "", "print the version", versionCommand},
	{"kernel", "CONNECTION-FILE", "", kernelCommand},
	{"sweep-task", "PLAN", "", sweepTaskCommand},
}

// A usageError is a fault of the command line.
type usageError struct{ error }

func main() {
	log.SetFlags(0)
	log.SetPrefix("gopherlab: ")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	if err := dispatch(ctx, os.Args[1:]); err != nil {
		if status, ok := errors.AsType[exitStatus](err); ok {
			os.Exit(int(status))
		}
		log.Print(err)
		if errors.As(err, &usageError{}) {
			os.Exit(2)
		}
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return usageError{errors.New("name a command\n\n" + overview())}
	}
	switch strings.TrimLeft(args[0], "-") {
	case "help", "h":
		if len(args) == 1 {
			fmt.Println(overview())
			return nil
		}
		args = []string{args[1], "-h"}
	case "version":
		args[0] = "version"
	case "go":
		args = slices.Insert(args, 1, "--")
	}
	at := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if at < 0 {
		return usageError{fmt.Errorf("unknown command %q\n\n%s", args[0], overview())}
	}
	c := commands[at]
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	do := c.declare(flags)
	operands, err := c.parse(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Println(c.usage(flags))
		return nil
	} else if err != nil {
		return usageError{fmt.Errorf("%w\n\n%s", err, c.usage(flags))}
	}
	return do(ctx, operands)
}

// parse accepts flags before and after the operands, up to "--".
func (c command) parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	var verbatim []string
	if at := slices.Index(args, "--"); at >= 0 {
		args, verbatim = args[:at], args[at+1:]
	}
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			break
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
	operands = append(operands, verbatim...)
	switch want := len(strings.Fields(c.operands)); {
	case strings.Contains(c.operands, "..."):
	case len(operands) < want:
		return nil, fmt.Errorf("%s is missing", c.operands)
	case len(operands) > want:
		return nil, fmt.Errorf("unexpected argument %q", operands[want])
	}
	return operands, nil
}

func (c command) usage(flags *flag.FlagSet) string {
	var options strings.Builder
	flags.SetOutput(&options)
	flags.PrintDefaults()
	return strings.TrimSpace(fmt.Sprintf("usage: gopherlab %s [options] %s\n%s\n\n%s", c.name, c.operands, c.summary, &options))
}

func overview() string {
	text := "usage: gopherlab COMMAND [options]\n\n"
	for _, c := range commands {
		if c.summary != "" {
			text += fmt.Sprintf("  %-8s %s\n", c.name, c.summary)
		}
	}
	return text + "\ngopherlab help COMMAND lists its options."
}
