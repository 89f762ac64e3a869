package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/translate/rewrite"
)

var goVerbs = []string{"build", "run", "test", "install"}

// goCommand runs the go command with the kernels of the user's packages translated.
// All arguments are that command's, and so is the exit status.
func goCommand(ctx context.Context, args []string) error {
	if len(args) == 0 || !slices.Contains(goVerbs, args[0]) {
		return usageError{errors.New("usage: gopherlab go " + strings.Join(goVerbs, "|") + " [arguments of the go command]")}
	}
	scratch, err := os.MkdirTemp("", "gopherlab")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	cmd, err := rewrite.Go(ctx, toolchain.GoCommand(), args, scratch)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitStatus(max(exit.ExitCode(), 1))
	}
	return err
}

// An exitStatus is that of another program, which has said why it failed.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }
