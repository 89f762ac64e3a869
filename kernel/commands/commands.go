// Package commands carries out the lines of a cell that act on the process, such
// as %cd, for the worker and for exported programs.
package commands

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
	"github.com/gopherlab/gopherlab/kernel/display"
	"github.com/gopherlab/gopherlab/ops"
)

var commands = map[string]func(args string) error{
	"!": shell, "%cd": changeDir, "%env": environment, "%device": device, "%%": parseFlags,
	wire.ForgetFlags: forgetFlags, wire.EndReplay: func(string) error { return cellrt.EndReplay() },
}

// Run carries out a command. That of the shell has the name "!".
func Run(name, args string) error {
	if command := commands[name]; command != nil {
		return command(args)
	}
	return fmt.Errorf("%s is not a command that can stand here; %%help lists the commands", name)
}

func shell(line string) error {
	cellrt.Barrier()
	defer cellrt.Barrier()
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
	case <-cellrt.Stop():
		// It has been sent SIGINT, which it may ignore.
		time.AfterFunc(time.Second/4, func() { _ = cmd.Process.Kill() })
		<-ended
		cellrt.Poll()
	}
	return nil
}

func unquote(s string) string {
	if len(s) >= 2 && s[0] == s[len(s)-1] && strings.ContainsRune(`"'`, rune(s[0])) {
		return s[1 : len(s)-1]
	}
	return s
}

func changeDir(dir string) error {
	dir = unquote(dir)
	if rest, ok := strings.CutPrefix(dir+"/", "~/"); ok || dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		dir = filepath.Join(home, rest)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	return os.Setenv("PWD", dir)
}

func environment(args string) error {
	if args == "" {
		// Names only: outputs are saved and shared, and values may be secrets.
		var names []string
		for _, entry := range os.Environ() {
			name, _, _ := strings.Cut(entry, "=")
			names = append(names, name)
		}
		slices.Sort(names)
		fmt.Println(strings.Join(names, "\n"))
		return nil
	}
	if at := strings.IndexAny(args, "= \t"); at >= 0 {
		value := strings.TrimPrefix(strings.TrimSpace(args[at:]), "=")
		return os.Setenv(args[:at], unquote(strings.TrimSpace(value)))
	}
	value, ok := os.LookupEnv(args)
	if !ok {
		return fmt.Errorf("the environment has no variable %s", args)
	}
	fmt.Println(value)
	return nil
}

func device(name string) error {
	dev, err := ops.Current()
	if name != "" {
		dev, err = ops.Open(name)
	}
	if err != nil {
		return err
	}
	ops.SetDefault(dev)
	return display.Display(display.Transient(dev))
}
