// Package program gives a notebook that has been exported as a Go program what
// it would have had from gopherlab run: flags for its parameters, and files for
// its figures. Only generated code uses it.
package program

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/internal/safefile"
)

var (
	// They are apart from the command line's own set, which is the notebook's to use.
	flags = flag.NewFlagSet(filepath.Base(os.Args[0]), flag.ExitOnError)
	given = map[string]any{}
)

// Parameter defines the flag for a variable. names has the constants of its type, if there are any.
func Parameter[T any](name, usage string, names map[string]T) {
	define := flags.Func
	if reflect.TypeFor[T]().Kind() == reflect.Bool {
		define = flags.BoolFunc
	}
	define(name, usage, func(text string) (err error) {
		value, isNamed := names[text[strings.LastIndexByte(text, '.')+1:]]
		if !isNamed {
			err = parse(text, reflect.ValueOf(&value).Elem())
		}
		given[name] = value
		return err
	})
}

// Fixed defines the flag for a parameter that cannot be set once the program has been compiled.
func Fixed(name, why string) {
	advice := fmt.Sprintf("%s, so it is compiled in: export with -p %s=VALUE", why, name)
	flags.Func(name, advice, func(string) error { return errors.New(advice) })
}

// Apply gives a parameter the value of its flag, if there was one.
func Apply[T any](name string, variable *T) {
	if value, ok := given[name].(T); ok {
		*variable = value
	}
}

// ParseFlags reads the command line, or ends the program with a list of the flags.
func ParseFlags() {
	_ = flags.Parse(os.Args[1:]) // it exits
	if flags.NArg() > 0 && os.Args[len(os.Args)-flags.NArg()-1] != "--" {
		fmt.Fprintln(os.Stderr, flags.Arg(0), "is no flag: write -name=value, or put -- before other arguments")
		os.Exit(2)
	}
	os.Args = append(os.Args[:1:1], flags.Args()...)
}

// SaveFigures has each picture that is shown from now on written to a file, in
// the folder that the flag -figures names.
func SaveFigures() {
	dir := "figures"
	if flags.Lookup("figures") == nil { // or else it is a parameter
		flags.StringVar(&dir, "figures", dir, "the `folder` for figures")
	}
	start, _ := os.Getwd() // %cd must not scatter them
	var mu sync.Mutex
	numbers := map[string]int{} // by the ID of a display, whose updates replace its file
	wire.Unconnected = func(b *wire.Bundle) error {
		pictures, err := wire.Pictures(b.Data)
		if len(pictures) == 0 {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		id, folder := cmp.Or(b.ID, fmt.Sprint(len(numbers))), dir
		isNew := numbers[id] == 0
		if isNew {
			numbers[id] = len(numbers) + 1
		}
		if !filepath.IsAbs(dir) {
			folder = filepath.Join(start, dir)
		}
		err = os.MkdirAll(folder, 0o777)
		for extension, data := range pictures {
			name := fmt.Sprintf("figure-%d.%s", numbers[id], extension)
			err = cmp.Or(err, safefile.Write(filepath.Join(folder, name), data, 0o666))
			if isNew && err == nil {
				fmt.Fprintln(os.Stderr, "wrote", filepath.Join(dir, name))
			}
		}
		return err
	}
}
