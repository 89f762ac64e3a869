// Package setup fits Gopherlab to a machine: it registers the kernel, checks
// what is installed, and fetches NVRTC and JupyterLab where they are missing.
package setup

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/internal/kernel/jupyter"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/version"
	"github.com/gopherlab/gopherlab/internal/safefile"
)

//go:embed logo.svg
var logo []byte

// Version names this build of Gopherlab.
func Version() string { return version.String() }

// Install does the one-off build and registers the kernel with Jupyter, under
// prefix or, if that is "", for this user. It returns the kernel's folder, which
// holds a copy of the running program, so that the original can go.
func Install(ctx context.Context, prefix string, log io.Writer) (string, error) {
	dir, err := kernelDir(prefix)
	if err != nil {
		return "", err
	}
	program, spec := filepath.Join(dir, "gopherlab"), filepath.Join(dir, "kernel.json")
	if err := safefile.Check(spec); err != nil {
		return "", err
	}
	if err := session.Prepare(ctx, session.Config{Progress: func(step string) { fmt.Fprintln(log, step) }}); err != nil {
		return "", err
	}
	goPath, _, err := session.Toolchain()
	if err != nil {
		return "", err
	}
	self, err := readSelf()
	if err != nil {
		return "", err
	}
	if err := errors.Join(safefile.Write(program, self, 0o755), safefile.Write(filepath.Join(dir, "logo-svg.svg"), logo, 0o644)); err != nil {
		return "", err
	}
	data, err := json.MarshalIndent(map[string]any{
		"argv":           []string{program, "kernel", "{connection_file}"},
		"display_name":   jupyter.DisplayName,
		"language":       jupyter.Language,
		"interrupt_mode": "message",
		// Jupyter is often started without the PATH of the user's shell.
		"env":      map[string]string{"PATH": "${PATH}" + string(filepath.ListSeparator) + filepath.Dir(goPath)},
		"metadata": map[string]any{"debugger": false},
	}, "", " ")
	if err != nil {
		return "", err
	}
	return dir, safefile.Write(spec, append(data, '\n'), 0o644)
}

func readSelf() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// kernelDir follows Jupyter's rules for where kernels are.
func kernelDir(prefix string) (string, error) {
	home, err := os.UserHomeDir()
	var data string
	switch {
	case prefix != "":
		data = filepath.Join(prefix, "share", "jupyter")
	case os.Getenv("JUPYTER_DATA_DIR") != "":
		data = os.Getenv("JUPYTER_DATA_DIR")
	case os.Getenv("XDG_DATA_HOME") != "":
		data = filepath.Join(os.Getenv("XDG_DATA_HOME"), "jupyter")
	case err != nil:
		return "", fmt.Errorf("%w; choose a folder with --prefix", err)
	default:
		data = filepath.Join(home, ".local", "share", "jupyter")
	}
	return filepath.Abs(filepath.Join(data, "kernels", jupyter.KernelName))
}
