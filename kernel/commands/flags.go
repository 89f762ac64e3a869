package commands

import (
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	word   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	quoted = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

// parseFlags serves %%, with which GoNB starts a program. So it first gives the flags
// that have been set their defaults again.
func parseFlags(args string) error {
	flag.Visit(func(f *flag.Flag) {
		if _, isPlain := f.Value.(flag.Getter); isPlain {
			_ = f.Value.Set(f.DefValue) // it has printed that itself
		}
	})
	os.Args = os.Args[:1:1]
	for _, w := range word.FindAllString(args, -1) {
		os.Args = append(os.Args, quoted.ReplaceAllString(w, "$1$2"))
	}
	flags := keepFlags(func(string) bool { return true })
	flags.Init(flags.Name(), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	defer flags.Init(flags.Name(), flag.PanicOnError)
	defer flags.SetOutput(nil)
	if err := flags.Parse(os.Args[1:]); err != nil {
		return fmt.Errorf("%%%% %s: %w", args, err)
	}
	return nil
}

// forgetFlags lets a cell define some flags again, or with no names start as a new program.
func forgetFlags(names string) error {
	if names == "" {
		os.Args = os.Args[:1]
	}
	keepFlags(func(name string) bool { return names != "" && !slices.Contains(strings.Fields(names), name) })
	return nil
}

// keepFlags replaces the command line's flags with some of them, since package flag can remove none.
func keepFlags(keep func(name string) bool) *flag.FlagSet {
	flags := flag.NewFlagSet("main", flag.PanicOnError) // a cell's panic keeps the worker
	flag.VisitAll(func(f *flag.Flag) {
		if keep(f.Name) {
			flags.Var(f.Value, f.Name, f.Usage)
			flags.Lookup(f.Name).DefValue = f.DefValue
		}
	})
	flag.CommandLine = flags
	return flags
}
